"""A reply that somebody saw is in the vault once, whenever the gateway is killed or its plugins reloaded."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from support import entries, entry, everything_in, install, vault_of

from hermes_recorder._shared.storage.database import read_only
from hermes_recorder._shared.storage.files import locked
from shared.testing.platforms import PHOTO, open_platform
from shared.testing.servers import wait_for
from shared.testing.telegram import FAMILY, HOUSEMATE, OWNER, Person

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]

LODGER = Person(44, "Cem")
SLOW_PLUGIN = """
import time
from hermes_constants import get_hermes_home

def register(ctx):
    hold = get_hermes_home() / "hold"
    if hold.exists():
        hold.write_text("held")
    while hold.exists():
        time.sleep(0.02)
"""


def bodies(folder):
    return [each.body for each in entries(folder) if each.kind in ("text", "reply")]


def states(home, content):
    with read_only(home.path / "state.db") as db:
        return [
            row[0]
            for row in db.execute("SELECT state FROM delivery_obligations WHERE content = ?", [content])
        ]


@contextmanager
def slow_sends(telegram, *texts):
    """Telegram takes these messages, and answers only at the end. Gives the ones that it has taken."""
    respond, taken, over = telegram.respond, [], threading.Event()

    def slowly(request):
        response = respond(request)
        if request.path.endswith("sendMessage") and any(text in request.form()["text"] for text in texts):
            taken.append(request)
            over.wait(120)
        return response

    telegram.respond = slowly
    try:
        yield taken
    finally:
        del telegram.respond
        over.set()


def test_a_kill(stage, home, model, telegram):
    mattermost, vault = open_platform("mattermost", stage), vault_of(home)
    mattermost.connect(home)
    home.use_telegram(telegram, OWNER, HOUSEMATE, LODGER)
    install(home)
    answer = "It is **under** the [stairs](https://example.org/a_b)."
    model.when("Where", answer)
    model.when("blocked", "Never seen.")
    model.when("slowly", "Half way there.")
    with home.gateway() as gateway:
        telegram.ask("Where is it?", expect="stairs")
        written = entry(vault, "stairs").body
        telegram.blocked_chats.add(HOUSEMATE.id)
        telegram.say("I have blocked you", HOUSEMATE)
        wait_for(lambda: states(home, "Never seen.") == ["failed"], "the refusal")
        with slow_sends(telegram, "Half way") as taken:
            telegram.say("Answer slowly", LODGER)
            wait_for(lambda: taken, "the send")
            with locked(vault / ".chat-recorder.lock"):  # The writer falls behind.
                telegram.ask("Where again?", expect="stairs")
                mattermost.ask("Where on earth?", expect="stairs")
                # Within one of Telegram's whole seconds, the order is not known.
                telegram.ask("/recall", expect="PRIVATE", date=int(time.time()) + 3)
                wait_for(lambda: states(home, answer) == ["delivered"] * 3, "the ledger")
                gateway.kill()
        assert bodies(vault).count(written) == 1
        for _ in range(2):
            gateway.start()
            wait_for(lambda: bodies(vault).count(written) >= 3, "the replies")
            assert entry(vault, "Half way there.").kind == "reply"
            entry(vault, id=telegram.say("That is all", to=FAMILY)["message_id"])
            gateway.kill()
    assert bodies(vault / "telegram/Ada") == ["Where is it?", written, "Where again?", written, "/recall"]
    assert bodies(vault / "mattermost") == ["Where on earth?", written]
    assert bodies(vault / "telegram/Ben") == ["I have blocked you"]
    assert "PRIVATE" not in everything_in(vault)


def test_a_reload(stage, home, model, telegram):
    signal, vault, hold = open_platform("signal", stage), vault_of(home), home.path / "hold"
    signal.connect(home)
    home.use_telegram(telegram, OWNER, HOUSEMATE, LODGER)
    install(home)
    (slow := home.path / "plugins/a_slow_one").mkdir()
    (slow / "plugin.yaml").write_text("name: a_slow_one\nversion: '1'\n")
    (slow / "__init__.py").write_text(SLOW_PLUGIN)
    home.set("plugins.enabled", ["a_slow_one", "chat_recorder", "neighbour"])
    home.set("streaming", {"enabled": True, "transport": "edit", "edit_interval": 0.2})
    home.set("display.platforms.telegram.streaming", False)
    story, go_on = " ".join(f"word{number}" for number in range(40)), threading.Event()
    model.when("Early", "Sent before.")
    model.when("Late", lambda _: go_on.wait(120) and "Sent during.")
    model.when("A story", story)

    @contextmanager
    def reloading():
        hold.touch()
        with ThreadPoolExecutor() as pool:
            reload = pool.submit(home.reload_plugins)
            try:
                wait_for(hold.read_text, "the old plugins to be gone")
                yield
            finally:
                hold.unlink()
            reload.result()

    with home.gateway():
        signal.ask("Hello", expect="Noted")
        telegram.say("Late", LODGER)
        model.prompt_for("Late")
        with slow_sends(telegram, "Sent before", "PRIVATE") as taken:
            telegram.say("Early", HOUSEMATE)
            telegram.say("/recall")
            wait_for(lambda: len(taken) == 2, "both sends")
            with reloading():
                go_on.set()
                signal.say("Not for the bot", to=FAMILY)
                signal.say(to=FAMILY, file=PHOTO, viewOnce=True)
                telegram.wait_for_message(LODGER, "Sent during")
            entry(vault, "view-once")
        for question, answer in [("Early", "Sent before."), ("Late", "Sent during.")]:
            reply = entry(vault, answer, kind="reply")
            assert reply.fields["reply_to"] == entry(vault, question).id
        entry(vault / "telegram/Ada", "confidential")
        entry(vault, "Not for the bot")

        home.set("display.platforms.telegram.streaming", True)
        model.seconds_per_word = 0.3
        telegram.say("A story", HOUSEMATE)
        telegram.wait_for_message(HOUSEMATE, "word1")
        home.reload_plugins()
        entry(vault, "word39")
    assert bodies(vault / "telegram/Ben") == ["Early", "Sent before.", "A story", story]
    assert "gap" not in {each.kind for each in entries(vault)}
    assert "PRIVATE" not in everything_in(vault)
