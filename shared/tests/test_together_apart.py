"""All five where Hermes keeps things apart: in two profiles of one gateway, and under plugin isolation."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from all_five import add_all, set_owners, text_under, vault_text

from shared.testing.model import Call, echo_tool_result
from shared.testing.screenpipe import Frame
from shared.testing.servers import wait_for
from shared.testing.telegram import HOUSEMATE, OWNER, Telegram

pytestmark = pytest.mark.together


def use_every_plugin(stage, person, word, command):
    """Leave ``word`` with each plugin, as the only person whom this profile admits."""
    telegram = stage.telegram
    at = datetime.now(UTC) - timedelta(minutes=5)
    stage.services["screenpipe"].show([Frame(at, f"Vet appointment for {word}", "Mail")])
    remember = Call("bilinc_remember", {"key": "pet", "value": f"The cat is {word}."})
    stage.model.when(f"cat is {word}", remember, "Remembered.")
    telegram.ask(f"My cat is {word}", person, expect="Remembered")
    telegram.ask("/recall vet appointment", person, expect=word)
    telegram.ask(command, person)
    assert command in telegram.ask("/command-log", person, expect="Slash commands")
    telegram.ask("/psychopomp here", person, expect="where I will check in")
    telegram.ask(f"/psychopomp write Cat: {word} slept all week.", person, expect="is in your Book")
    wait_for(lambda: word in vault_text(stage.home), "the vault")


def test_two_profiles_share_no_data_key_owner_or_bot(stage):
    work = replace(stage, home=stage.home.profile("work"), telegram=stage.open(Telegram(7001)), services={})
    work.home.use_model(stage.model)
    work.home.use_telegram(work.telegram, HOUSEMATE)
    for profile, key in ((stage, "home-key"), (work, "work-key")):
        add_all(profile)
        profile.home.set("memory.bilinc.capture_turns", True)
        profile.services["bilinc"].key = profile.services["screenpipe"].key = key
        profile.home.set_secrets(BILINC_API_KEY=key, SCREENPIPE_API_KEY=key)

    with stage.home.gateway():
        use_every_plugin(stage, OWNER, "Marzipan", "/version")
        use_every_plugin(work, HOUSEMATE, "Gingerbread", "/approvals")

    for profile, person, own, foreign in (
        (stage, OWNER, "Marzipan", ("Gingerbread", "approvals", "work-key", "telegram:43")),
        (work, HOUSEMATE, "Gingerbread", ("Marzipan", '"command":"version"', "home-key", "telegram:42")),
    ):
        bilinc, screenpipe = profile.services["bilinc"], profile.services["screenpipe"]
        assert f"The cat is {own}." in bilinc.values("::owner::")
        assert {sent.chat_id for sent in profile.telegram.sent} == {person.id}
        held = text_under(profile.home.path / "plugin-data") + repr(bilinc.received)
        held += "".join(str(request.headers) for request in screenpipe.requests)
        assert [word for word in foreign if word in held] == []


@pytest.mark.parametrize("person", [OWNER, HOUSEMATE], ids=["owner", "housemate"])
def test_under_isolation_each_works_or_says_why_and_nobody_is_the_owner(isolated, person):
    telegram, model = isolated.telegram, isolated.model
    for command in ("/command-log", "/recall connection error", "/psychopomp watch"):
        assert "plugins.isolation" in telegram.ask(command, person)
    for tool, arguments in (("screenpipe_search", {"query": "error"}), ("psychopomp_read_book", {})):
        model.when(f"Use {tool}", Call(tool, arguments), echo_tool_result)
        assert "isolation" in telegram.ask(f"Use {tool}", person, expect="error")
    question = f"What was that connection error, and who serviced the boiler, asks {person.name}?"
    telegram.ask(question, person, expect="Noted")
    assert model.prompt_for(question).user_text.strip().endswith(question)
    assert not isolated.services["screenpipe"].requests
    assert not isolated.services["bilinc"].received
    assert "Bilinc cannot keep" in isolated.home.log()

    telegram.ask("/version", person)
    assert "version" in text_under(isolated.home.data_dir("command-ledger"))
    wait_for(lambda: question in vault_text(isolated.home), "the vault")


@pytest.fixture(scope="module")
def isolated(module_stage):
    home = module_stage.home
    home.use_telegram(module_stage.telegram, OWNER, HOUSEMATE)
    add_all(module_stage)
    set_owners(home, "telegram:42")
    home.set("plugins.isolation", "host")
    module_stage.open(home.gateway())
    return module_stage
