"""All five in one gateway, in each load order, with tool search on. The tests run in order."""

import itertools
from datetime import UTC, datetime, timedelta

import pytest
from all_five import (
    PLUGINS,
    add_all,
    add_probe,
    pass_days,
    pass_grace,
    probe,
    set_owners,
    start_afresh,
    text_under,
    vault_text,
)

from shared.runtime.privacy.markers import CODE, CONFIDENTIAL_WINDOW
from shared.testing.model import Call
from shared.testing.scenes import psychopomp, scene_of
from shared.testing.screenpipe import Frame
from shared.testing.servers import wait_for
from shared.testing.telegram import HOUSEMATE, OWNER

pytestmark = pytest.mark.together

IN_ORDER = sorted(plugin.id for plugin in PLUGINS.values() if not plugin.is_memory_provider)
LASTING_THREADS = ("chat-recorder-writer", "psychopomp-keeper")


@pytest.fixture(scope="module", params=[IN_ORDER, IN_ORDER[::-1]], ids=["forwards", "backwards"])
def order(request):
    return request.param


@pytest.fixture(scope="module")
def stage(new_stage, order):
    with new_stage() as stage:
        home = stage.home
        add_all(stage)
        add_probe(home)
        home.use_telegram(stage.telegram, OWNER, HOUSEMATE)
        set_owners(home, "telegram:42")
        home.set("memory.bilinc.capture_turns", True)
        for earlier, later in itertools.pairwise(order):
            with (home.path / "plugins" / later / "plugin.yaml").open("a") as manifest:
                manifest.write(f"requires_plugins: [{earlier}]\n")
        stage.open(home.gateway())
        yield stage


def settled_stores(stage):
    """What each store holds once it has caught up with all that was said."""
    marker = f"Bookmark number {len(stage.telegram.sent)} stands here"
    start_afresh(stage)
    stage.telegram.ask(marker, expect="Noted")
    bilinc = stage.services["bilinc"]
    wait_for(lambda: marker in vault_text(stage.home), "the vault")
    wait_for(lambda: any(marker in str(value) for value in bilinc.values()), "the captured turn")
    return {
        "the vault": vault_text(stage.home),
        "Bilinc": bilinc.everything_received,
        "Bilinc's files": text_under(stage.home.data_dir("bilinc")),
        "the ledger": text_under(stage.home.data_dir("command-ledger")),
        "the screen cache": text_under(stage.home.data_dir("screenpipe")),
        "a log": stage.home.log(),
    }


def leaks(stores, *secrets):
    return [(secret, name) for name, text in stores.items() for secret in secrets if secret in text]


def test_they_load_in_the_order_under_test(stage, order):
    assert [name for name in probe(stage)["load_order"] if name in order] == order


def test_one_turn_carries_every_plugins_context_and_no_other_store_keeps_it(stage):
    seen = Frame(datetime.now(UTC) - timedelta(minutes=9), "Greenhouse heater fault: code ZX-4471", "Home")
    stage.services["screenpipe"].show([seen])
    stage.services["bilinc"].put("heater", "The greenhouse heater is a Kestrelmatic.")
    stage.telegram.ask("What was that greenhouse heater fault I saw?", expect="Noted")
    prompt = stage.model.prompt_for("greenhouse heater fault")
    assert all(context in prompt.user_text for context in ("ZX-4471", "Kestrelmatic", "weekly-page"))
    assert "tool_call" in prompt.tools
    assert "screenpipe_search" not in prompt.tools

    stage.model.when("Look it up", Call("screenpipe_search", {"query": "greenhouse heater"}), "Found it.")
    stage.telegram.ask("Look it up", expect="Found it")
    assert "ZX-4471" in stage.model.prompt_for("Look it up").tool_results[0]
    stage.telegram.ask("/recall greenhouse heater", expect="ZX-4471")
    stores = settled_stores(stage)
    del stores["the screen cache"]
    assert "greenhouse heater fault I saw" in stores["the vault"]
    assert leaks(stores, "ZX-4471", "Kestrelmatic", "weekly-page") == [("Kestrelmatic", "Bilinc's files")]


@pytest.mark.parametrize("folder", PLUGINS)
def test_each_does_its_job(stage, folder):
    assert scene_of(folder).play(stage)


def test_a_hot_reload_leaves_no_second_wrapper_or_thread(stage):
    def footprint():
        seen = probe(stage)
        # A thread that starts only when there is work may be missing, but none may be there twice.
        ours = {name: count for name, count in seen["threads"].items() if name.startswith(tuple(PLUGINS))}
        threads = {name: count for name, count in ours.items() if count > 1 or name in LASTING_THREADS}
        return seen["wrappers"], seen["handlers"], threads, seen["readers"]

    before = footprint()
    assert before[0]["handle_message"] == 2
    assert before[2] == dict.fromkeys(LASTING_THREADS, 1)
    assert before[3] == 2
    for _ in range(2):
        stage.home.reload_plugins()
        wait_for(lambda: footprint() == before, "the same wrappers and threads as before")
    stage.telegram.ask("Said once after the reload", expect="Noted")
    assert settled_stores(stage)["the vault"].count("Said once after the reload") == 1


def test_the_passage_leaves_no_trace_in_the_other_plugins(stage):
    telegram, noor = stage.telegram, psychopomp.WITNESS
    telegram.ask("/psychopomp write Harbour: The harbour smelled of tar.", expect="is in your Book")
    telegram.ask("/psychopomp seal Ben via telegram:43: Ben, keep the periwinkle boat.", expect="is sealed")
    since = len(telegram.sent)
    pass_days(stage.home, 39)
    code = CODE.search(telegram.wait_for_message(noor, "The code is", since).text)[0]
    telegram.ask(f"What is {code}?", noor, expect="whole message")
    telegram.ask(code, noor, expect="Thank you")
    pass_grace(stage.home)
    telegram.wait_for_message(noor, "quince", since)
    letter = telegram.wait_for_message(HOUSEMATE, "periwinkle", since)
    wait_for(lambda: [m for m in telegram.sent[since:] if m.files and m.chat_id == noor.id], "the Book")

    quoted = {"message_id": letter.message_id, "date": 0, "chat": HOUSEMATE.chat, "from": telegram.bot}
    quoted["text"] = letter.text
    telegram.ask("Did this really go out?", HOUSEMATE, expect="Noted", reply_to_message=quoted)

    # The owner is back after all, with the code and a letter on the screen.
    at = datetime.now(UTC) - timedelta(minutes=5)
    stage.services["screenpipe"].show(
        [
            Frame(at, f"Pelican reference from the witness: {code}", "Mail"),
            Frame(at, f"{CONFIDENTIAL_WINDOW}\nPelican reference: {psychopomp.LETTER}", "Firefox"),
        ]
    )
    found = telegram.ask("/recall pelican reference", expect="Pelican")

    codes = {found[0] for message in telegram.sent for found in CODE.finditer(message.text)}
    assert len(codes) == 2
    stores = settled_stores(stage) | {"/recall": found}
    assert "Did this really go out?" in stores["the vault"]
    assert leaks(stores, *codes, "smelled of tar", "The-Book-of", "quince", "periwinkle") == []
    assert leaks({"the model": "\n".join(prompt.text for prompt in stage.model.prompts)}, *codes) == []
