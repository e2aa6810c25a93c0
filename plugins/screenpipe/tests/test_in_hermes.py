"""The plugin in a real Hermes gateway, which serves two profiles."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from hermes_screenpipe.schemas import SCHEMAS
from shared.testing.model import Call
from shared.testing.scenes import screenpipe as scene
from shared.testing.screenpipe import Frame, Screenpipe
from shared.testing.servers import wait_for
from shared.testing.telegram import FAMILY, HOUSEMATE, OWNER, Telegram

SETTINGS = "plugins.entries.screenpipe.settings"
BLOCK = "Captured screen/audio context"
KEY = "sk-" + "Ab3" * 12
_turns = count(100)


@pytest.fixture(scope="module")
def live(module_stage):
    stage, home = module_stage, module_stage.home
    scene.prepare(stage)
    home.use_telegram(stage.telegram, OWNER, HOUSEMATE)
    home.add_plugin("screenpipe", owners=f"telegram:{OWNER.id}")
    home.set("timezone", "Asia/Tokyo")
    stage.services["screenpipe"].show([Frame(datetime.now(UTC), f"parcel locker Q471, with {KEY}", "Mail")])

    work = home.profile("work")
    bot = stage.services["work bot"] = stage.open(Telegram(7001, "work_bot"))
    desk = stage.services["work desk"] = stage.open(Screenpipe("work-key"))
    desk.show([Frame(datetime.now(UTC) - timedelta(minutes=5), "parcel locker W902", "Mail")])
    work.use_model(stage.model)
    work.use_telegram(bot)
    work.add_plugin("screenpipe", api_url=stage.services["screenpipe"].url)
    work.set_secrets(SCREENPIPE_API_URL=desk.url, SCREENPIPE_LOCAL_API_KEY=desk.key)
    stage.open(home.gateway())
    return stage


def say(stage, text, *steps, bot=None, **where):
    """What the model was last sent in the turn."""
    reply = f"done {next(_turns)}"
    stage.model.when(text, *steps, reply)
    (bot or stage.telegram).ask(text, expect=reply, **where)
    return stage.model.prompt_for(text)


def tool(stage, name, arguments=None, **where):
    result = say(stage, f"use tool {next(_turns)}", Call(name, arguments or {}), **where).tool_results[-1]
    return json.JSONDecoder().raw_decode(result, result.index("{"))[0]


def test_the_scene_twice(live):
    for _ in range(2):
        assert BLOCK in scene.play(live)


def test_search_around_and_status(live):
    [result] = tool(live, "screenpipe_search", {"query": "parcel locker"})["results"]
    assert (result["app_name"], result["text"]) == ("Mail", "parcel locker Q471, with [REDACTED]")
    assert result["timestamp"].endswith("+09:00")
    assert result["text"] in str(
        tool(live, "screenpipe_around", {"timestamp": result["timestamp"]})["results"]
    )
    before = tool(live, "screenpipe_status")
    assert (before["searchable"], before["config"]["history_hours"]) == (True, 24)
    assert "Q471" in say(live, "which parcel locker was it again?").user_text
    assert tool(live, "screenpipe_status")["session_injections"] == before["session_injections"] + 1


@pytest.mark.parametrize(
    ("where", "refusal"), [({"by": HOUSEMATE}, "telegram:43"), ({"to": FAMILY}, "private one")]
)
def test_only_the_owner_in_private(live, where, refusal):
    requests = len(live.services["screenpipe"].requests)
    assert BLOCK not in say(live, "what was the parcel locker I saw?", **where).user_text
    for name in SCHEMAS:
        assert refusal in tool(live, name, {"query": "parcel", "timestamp": "now"}, **where)["error"]
    for words in ("parcel locker", "timeline", "clip last 5 minutes", "clip yes"):
        assert "Q471" not in live.telegram.ask(f"/recall {words}", expect=refusal, **where)
    assert len(live.services["screenpipe"].requests) == requests


@pytest.mark.parametrize(
    ("name", "value"), [("enabled", "no"), ("cooldown_seconds", 9999), ("min_query_words", 20)]
)
def test_settings_that_hold_an_injection_back(live, name, value):
    assert BLOCK in say(live, "what was that parcel locker number?").user_text
    earlier = live.home.config["plugins"]["entries"]["screenpipe"]["settings"]
    live.home.set(f"{SETTINGS}.{name}", value)
    try:
        assert BLOCK not in say(live, "what was that parcel locker, again?").user_text
        assert live.telegram.ask("/recall parcel locker", expect="Q471")
    finally:
        live.home.set(SETTINGS, earlier)


def test_a_bad_setting_shows_nothing_and_is_named(live):
    earlier = live.home.config["plugins"]["entries"]["screenpipe"]["settings"]
    live.home.set(f"{SETTINGS}.exclude_app", "Mail")
    try:
        assert BLOCK not in say(live, "which parcel locker did I see?").user_text
        assert live.telegram.ask("/recall parcel locker", expect="Did you mean exclude_apps")
    finally:
        live.home.set(SETTINGS, earlier)


def test_an_outage_is_logged_once_and_keeps_no_turn(live):
    server, log = live.services["screenpipe"], live.home.path / "logs/agent.log"
    say(live, "what was the bus I saw?")
    server.stop()
    for thing in ("invoice", "booking"):
        assert BLOCK not in say(live, f"what was the {thing} I saw?").user_text
    assert live.telegram.ask("/recall invoice", expect="Start it")
    server.start()
    say(live, "what was the ferry I saw?")

    def since_outage():
        return log.read_text().partition("Screenpipe is not answering")[2]

    wait_for(lambda: "Recall is working again" in since_outage(), "the recovery to be logged")
    assert "not answering" not in since_outage()


def test_profiles_share_no_server_key_or_cache(live):
    assert live.telegram.ask("/recall parcel locker", expect="Q471")
    assert live.services["work bot"].ask("/recall parcel locker", expect="W902")
    injected = say(live, "what parcel locker was it?", bot=live.services["work bot"]).user_text
    assert "W902" in injected
    assert "Q471" not in injected
    assert {r.headers["Authorization"] for r in live.services["work desk"].requests} == {"Bearer work-key"}


def test_the_cache_is_private_and_redacted(live):
    live.telegram.ask("/recall locker", expect="Q471")
    file = live.home.data_dir("screenpipe") / "data.db"
    with closing(sqlite3.connect(file)) as database:
        stored = str(database.execute("SELECT * FROM excerpts").fetchall())
    assert "Q471" in stored
    assert "Ab3" not in stored + live.home.log()
    assert "W902" not in stored
    assert file.stat().st_mode & 0o077 == 0


def test_a_housemates_file_tools_do_not_reach_the_cache(live):
    live.telegram.ask("/recall locker", expect="Q471")
    file = str(live.home.data_dir("screenpipe") / "data.db")
    assert "private data" in tool(live, "read_file", {"path": file}, by=HOUSEMATE)["error"]


def test_a_subagent_is_not_the_owner(live):
    goal, report = "which parcel locker was shown earlier?", "I could not look."
    live.model.when(goal, Call("screenpipe_search", {"query": "parcel"}), report)
    live.model.when(report, "The subagent is back.")
    live.model.when("hand it over", Call("delegate_task", {"goal": goal}))
    # The report starts a turn of its own, which would swallow the next test's message.
    live.telegram.ask("hand it over", expect="The subagent is back.")
    prompt = next(p for p in live.model.prompts if p.user_text.startswith(goal) and p.tool_results)
    assert "in person" in prompt.tool_results[-1]
    assert "Q471" not in prompt.text


@pytest.mark.parametrize(
    ("question", "text", "window", "clutter"),
    [
        ("what was the turbine serial I saw?", "Turbine serial: TX-88213", "", "serial ports and turbine"),
        ("how much was the scaffolding I saw?", "Total due: £412.80", "Scaffolding", "roof scaffolding"),
    ],
    ids=["as a phrase", "in a title"],
)
def test_words_on_thousands_of_newer_frames_are_found(live, question, text, window, clutter):
    desk, morning = live.services["screenpipe"], datetime.now(UTC) - timedelta(hours=6)
    desk.show([Frame(morning, text, "Preview", window)])
    desk.show(Frame(morning + timedelta(seconds=n), clutter, "Notion") for n in range(1, 3000))
    assert text in say(live, question).user_text
