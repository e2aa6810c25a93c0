"""An afternoon on two computers, in a real Hermes."""

import json
from datetime import UTC, datetime, timedelta

import afternoon
import pytest
from afternoon import EXCLUSIONS, HIDDEN

from shared.testing.model import Call
from shared.testing.screenpipe import Screenpipe


@pytest.fixture
def desks(stage):
    desktop, laptop = stage.open(Screenpipe()), stage.open(Screenpipe("the laptop's"))
    noon = (datetime.now(UTC) - timedelta(days=2)).replace(hour=12, minute=0, second=0, microsecond=0)
    lines = afternoon.play(laptop, desktop, noon)
    exclusions = {name: list(entries) for name, entries in EXCLUSIONS.items()}
    stage.home.add_plugin("screenpipe", api_url=desktop.url, devices={"laptop": laptop.url}, **exclusions)
    stage.home.set("timezone", "UTC")
    stage.home.set_secrets(SCREENPIPE_API_KEY=desktop.key, SCREENPIPE_API_KEY_LAPTOP=laptop.key)
    return laptop, f"{noon:%Y-%m-%d}", lines


def test_the_agent_has_the_length_of_the_meetings_and_every_line_of_one(home, model, telegram, desks):
    laptop, day, lines = desks
    question, wanted = f"How long was I in meetings on {day}?", {"meeting": "Planning", "period": day}
    calls = [Call("screenpipe_transcript", {**wanted, "page": number}) for number in (1, 2)]
    model.when(question, Call("screenpipe_timeline", {"period": f"{day} afternoon"}), *calls, "Done.")
    with home.gateway():
        telegram.ask(f"/recall timeline {day}", expect="1h 45m in meetings")
        telegram.ask(question, expect="Done.")
        replies = [
            telegram.ask(f"/recall timeline {day} afternoon", expect="On laptop"),
            telegram.ask(f"/recall clip {day} 13:30 to 13:45", expect="cannot be redacted"),
            telegram.ask("/recall clip yes", expect="No clip is waiting"),
            telegram.ask(f"/recall clip {day} 12:00 to 12:10", expect="To agree"),
            telegram.ask("/recall timeline soonish", expect="Write it like"),
        ]
        assert laptop.exports == []
        telegram.ask("/recall clip yes", expect="The clip is on laptop")
    prompt = model.prompt_for(question)
    assert "1 hour 45 minutes in 2 meetings" in prompt.user_text
    timeline, *pages = (json.JSONDecoder().raw_decode(r, r.index("{"))[0] for r in prompt.tool_results[-3:])
    assert [(m["minutes"], m["device"]) for m in timeline["meetings"]] == [(45, "laptop"), (60, "main")]
    assert [line.partition("] ")[2] for page in pages for line in page["lines"]] == lines
    assert len(laptop.exports) == 1
    assert not any(name in str([prompt.user_text, prompt.tool_results, replies]) for name in HIDDEN)


OPEN_NETWORK = """
import sys
from importlib import import_module
from hermes_cli.plugins import discover_plugins

discover_plugins()
package = next(name for name in sys.modules if name.endswith("hermes_screenpipe"))
host, doctor = import_module(".host", package), import_module(".doctor", package)
doctor.is_in_the_clear = lambda url: url == sys.argv[1]
print([check for check in doctor.diagnose(host.Profile()) if check.state == "failed"])
"""


@pytest.mark.slow
def test_the_doctor_sends_no_key_in_the_clear(home, desks):
    laptop, *_ = desks
    report = home.python(OPEN_NETWORK, laptop.url, env={"SCREENPIPE_API_KEY": "a key"})
    assert f"The key and your captures would cross the network to {laptop.url}" in report
    assert laptop.requests == []


@pytest.mark.slow
def test_in_a_shell(home, desks, tmp_path):
    laptop, day, _ = desks
    assert "█" in home.run("screenpipe", "timeline", day).stdout
    assert json.loads(home.run("screenpipe", "timeline", day, "--json").stdout)["meeting_minutes"] == 105
    home.run("screenpipe", "timeline", day, "--html", str(page := tmp_path / "day.html"))
    assert ("Code (laptop)" in page.read_text("utf-8"), page.stat().st_mode & 0o077) == (True, 0)

    clip = ("screenpipe", "clip", day, "12:00", "to", "12:10")
    assert (home.run(*clip, check=False).returncode, laptop.exports) == (1, [])
    assert ".mp4" in home.run(*clip, "--yes").stdout

    assert "✓ Screenpipe on laptop" in home.run("screenpipe", "doctor").stdout
    home.set("mcp_servers", {"Screenpipe": {"command": "true"}})
    (skill := home.path / "skills/screenpipe-api").mkdir(parents=True)
    (skill / "SKILL.md").write_text("---\nname: screenpipe-api\ndescription: Query it.\n---\n")
    report = home.run("screenpipe", "doctor", check=False).stdout
    assert "✗ Other ways in: Hermes has the MCP server Screenpipe, the skill screenpipe-api" in report
