"""One owner's story in a real gateway, on Telegram. The tests share the gateway and run in order."""

import json
import re
import threading

import pytest
from world import LETTER, PAGE, files_holding, pass_days, pass_grace

from hermes_psychopomp._shared.privacy.markers import CODE
from hermes_psychopomp.actions.service import Service
from hermes_psychopomp.settings import Settings
from hermes_psychopomp.storage.profile import Profile
from shared.testing.model import Call, echo_tool_result
from shared.testing.servers import wait_for
from shared.testing.telegram import FAMILY, HOUSEMATE, OWNER, Person, Telegram
from shared.testing.telegram import STRANGER as LEO

MIA, EVE = Person(77, "Mia"), Person(66, "Eve")
LONG_LETTER = "\n".join(f"Line {number}: (a) long-ish letter." for number in range(180))


@pytest.fixture(scope="module")
def stage(module_stage):
    home = module_stage.home
    home.use_telegram(module_stage.telegram, OWNER, HOUSEMATE)
    home.add_plugin("psychopomp", owners=["telegram:42"])
    other, bot = home.profile("work"), module_stage.open(Telegram(7001, "work_bot"))
    other.use_model(module_stage.model)
    other.use_telegram(bot, HOUSEMATE)
    other.add_plugin("psychopomp")
    module_stage.services["work"] = other, bot
    module_stage.open(home.gateway())
    return module_stage


@pytest.fixture
def folder(home):
    return home.data_dir("psychopomp")


@pytest.fixture
def service(folder):
    return Service(Profile(folder, Settings()), "a test's setup")


def reload(home):
    def wirings():
        return (home.path / "logs/agent.log").read_text().count("handlers from plugin 'psychopomp'")

    before = wirings()
    home.reload_plugins()
    wait_for(lambda: wirings() > before, "the reloaded plugin to be given its adapter")


def fall_silent(telegram, folder):
    """Thirty-nine days pass. Returns the code that Leo is sent."""
    since = len(telegram.sent)
    pass_days(folder, 39)
    return CODE.search(telegram.wait_for_message(LEO, "The code is", since).text)[0]


def test_the_owner_alone_is_offered_the_weekly_page(telegram, model):
    telegram.ask("Morning, says Ben", HOUSEMATE, expect="Noted")
    telegram.ask("Morning, says Ada", expect="Noted")
    telegram.ask("Afternoon, says Ada", expect="Noted")
    offered = [
        "weekly-page" in model.prompt_for(text).user_text
        for text in ("says Ben", "Morning, says Ada", "Afternoon")
    ]
    assert offered == [False, True, False]


def test_setting_up_with_a_witness_whom_hermes_does_not_admit(telegram, service):
    assert "cannot keep watch yet" in telegram.ask("/psychopomp watch")
    telegram.ask("/psychopomp here", expect="where I will check in")
    invitation = telegram.ask("/psychopomp invite Leo", expect="PSY-JOIN")
    assert "@hermes_test_bot" in invitation
    telegram.ask(CODE.search(invitation)[0].lower(), LEO, expect="to be Ada's witness")
    wait_for(lambda: service.status().witnesses[0].state == "ready", "the round trip")
    telegram.ask("/psychopomp watch", expect="Hermes is keeping watch")
    assert "Last sign of life: a message on Telegram" in telegram.ask(
        "/psychopomp", expect="Leo (telegram:99): ready"
    )


def test_nobody_else_can_use_the_commands_or_tools_nor_the_owner_in_a_group(telegram, model):
    model.when("read her Book", Call("psychopomp_read_book"), echo_tool_result)
    telegram.ask("/psychopomp rest", HOUSEMATE, expect="Only this Hermes's owner")
    telegram.ask("read her Book", HOUSEMATE, expect="Only this Hermes's owner")
    telegram.ask("/psychopomp here", to=FAMILY, expect="Other people can read this chat")


def test_a_second_profile_has_its_own_owner_bot_and_data(stage, service):
    other, bot = stage.services["work"]
    bot.ask("/psychopomp here", HOUSEMATE, expect="where I will check in")
    assert "Witnesses: none yet" in bot.ask("/psychopomp status", HOUSEMATE, expect="telegram:43")
    assert [chat.address for chat in service.status().chats] == ["telegram:42"]
    assert (other.data_dir("psychopomp") / "psychopomp.db").exists()
    bot.ask("/psychopomp seal Zoe via telegram:55: Goodbye.", HOUSEMATE, expect="is sealed")
    bot.ask("/psychopomp rehearse", HOUSEMATE, expect="Rehearsal")  # It plays while the next tests run.


def test_a_draft_joins_the_book_only_by_the_owners_act(telegram, model, service):
    page = {"title": "The lighthouse", "text": PAGE}
    model.when(
        "write my page",
        Call("skill_view", {"name": "psychopomp:weekly-page"}),
        Call("psychopomp_draft_page", page),
        "Drafted.",
    )
    telegram.ask("Let's write my page", expect="Drafted.")
    skill, drafted = model.prompt_for("write my page").tool_results
    assert "one intention" in skill and "::psychopomp-page" not in drafted
    draft_id = json.loads(drafted)["id"]
    model.when("add it yourself", Call("psychopomp_write_page", {"id": draft_id}), echo_tool_result)
    telegram.ask("add it yourself", expect="to your Book")
    telegram.ask("/deny", expect="did not approve")
    assert not service.pages()
    for _ in range(2):
        telegram.ask(f"/psychopomp add {draft_id}", expect="is in your Book")
    assert [page.text for page in service.pages()] == [PAGE]


def test_letters_are_sealed_by_approval_or_by_command(telegram, model, service):
    letter = {"to": "Sam", "text": "Sam, the periwinkle boat is yours."}
    model.when("seal it", Call("psychopomp_seal_letter", letter), echo_tool_result)
    assert "periwinkle" not in telegram.ask("seal it", expect="characters to Sam")
    assert not service.status().envelopes
    telegram.ask("/approve", expect="It has no channel")
    telegram.ask(f"/psychopomp seal Mia via telegram:77: {LETTER}", expect="Your letter to Mia is sealed")
    service.seal("Mia", f"{LONG_LETTER}\nMEDIA:{__file__}", channel="telegram:77")
    service.seal("Ben", "Ben, the marzipan is behind the clock.", channel="telegram:43")


def test_the_owner_is_heard_while_the_agent_is_busy_and_after_a_reload(
    stage, telegram, model, folder, service
):
    reload(stage.home)
    release = threading.Event()
    model.when("think hard", lambda _: release.wait(90) and "Thought.")
    telegram.say("think hard")
    model.prompt_for("think hard")
    try:
        code = fall_silent(telegram, folder)
        since = len(telegram.sent)
        telegram.ask("/psychopomp status", expect="Hermes is keeping watch")
        telegram.wait_for_message(LEO, "A message came from Ada's account", since)
        telegram.ask(code, LEO, expect="not a code I am waiting for")
    finally:
        release.set()
    telegram.wait_for_message(OWNER, "Thought.", since)
    assert sum(sent.chat_id == LEO.id for sent in telegram.sent[since:]) == 2


def test_the_rehearsal_has_edited_one_message_and_names_each_envelope(stage):
    _, bot = stage.services["work"]
    message = bot.wait_for_message(HOUSEMATE, "Now play your witness")
    assert len(message.earlier_texts) >= 4 and "day 0" in message.earlier_texts[0]
    passage = bot.ask(message.text.rpartition("Send: ")[2], HOUSEMATE, expect="the whole passage")
    assert "to Zoe goes to telegram:55" in passage
    assert {sent.chat_id for sent in bot.sent} == {HOUSEMATE.id}


def test_the_passage(stage, telegram, model, folder, service):
    code, since = fall_silent(telegram, folder), len(telegram.sent)
    quoted = {"reply_to_message": telegram.message(f"The code is {code}", HOUSEMATE)}
    telegram.ask(f"Ben asks: what is {code}?", HOUSEMATE, expect="Noted", **quoted)
    telegram.ask(f"What is {code}?", LEO, expect="whole message")
    telegram.ask("What has happened?", LEO, expect="reply FINE")
    assert service.status().watch.phase == "asking"

    telegram.ask(code, EVE, expect="Thank you, Leo")
    pass_grace(folder)
    wait_for(lambda: service.status().watch.phase == "carried", "the passage", interval=0.3)
    telegram.wait_for_message(OWNER, "Leo has confirmed", since)
    telegram.wait_for_message(LEO, "periwinkle boat", since)
    [book] = [sent for sent in telegram.sent[since:] if sent.files]
    assert (book.chat_id, book.files[0].name) == (LEO.id, "The-Book-of-Ada.html")
    assert PAGE.encode() in book.files[0].content
    to_mia = "\n".join(sent.text for sent in telegram.sent if sent.chat_id == MIA.id)
    assert to_mia.count(LETTER) == to_mia.count(LONG_LETTER) == 1

    # Ben, whom Hermes admits, replies to his letter, and to the Book, in a gateway that did not send them.
    reload(stage.home)
    letter = telegram.wait_for_message(HOUSEMATE, "marzipan", since)
    for content in ({"text": letter.text}, {"document": telegram.file(book.files[0].content, "Book.html")}):
        quoted = telegram.message(by=HOUSEMATE, **{"from": telegram.bot}) | content
        telegram.ask("Is this real?", HOUSEMATE, expect="Noted", reply_to_message=quoted)
        assert not re.search("marzipan|Book.html", model.prompt_for("Is this real?").text)

    assert not any(CODE.search(prompt.text) or "quince" in prompt.text for prompt in model.prompts)
    codes = {match[0] for sent in telegram.sent for match in CODE.finditer(sent.text)}
    assert not files_holding(
        stage.home.root, *codes, *map(str.lower, codes), "quince", "long-ish", "marzipan"
    )
    assert not files_holding(stage.home.path / "logs", "periwinkle", "lighthouse")
