"""``hermes screenpipe doctor`` and ``meaning``, in a real Hermes."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from shared.testing.meaning import equip, model_folder
from shared.testing.screenpipe import Screenpipe

pytestmark = pytest.mark.slow
SAID = (
    "The invoice goes out on Friday.",
    "I adopted a puppy from the shelter.",
    "My train was late again.",
    "We should move the launch.",
    "The slides need another pass.",
    "Thanks for joining, everyone.",
)
TURN = """
import sys
from hermes_cli.plugins import invoke_hook

# Words answer until the model has loaded.
turns = (
    invoke_hook("pre_llm_call", user_message="What pet does Jon have?", session_id="one", platform="cli")
    for _ in range(int(sys.argv[1]))
)
print(next(filter(None, turns), None))
"""


@pytest.fixture
def desk(stage):
    server = stage.open(Screenpipe())
    stage.home.add_plugin("screenpipe", api_url=server.url)
    stage.home.set_secrets(SCREENPIPE_API_KEY=server.key)
    return server


def doctor(home):
    """Its exit code, and its checks by name."""
    result = home.run("screenpipe", "doctor", "--json", check=False)
    return result.returncode, {check["name"]: check for check in json.loads(result.stdout)["checks"]}


def test_the_doctor_names_each_fault_and_its_cure(home, desk):
    desk.health["audio_status"] = "active_no_data"
    code, checks = doctor(home)
    assert (code, checks["Screenpipe"]["state"], checks["Recording"]["state"]) == (1, "ok", "failed")
    assert "Reconnect it" in checks["Recording"]["cure"]

    desk.health["audio_status"], desk.key = "ok", "another key"
    code, checks = doctor(home)
    assert (code, checks["Screenpipe"]["state"]) == (1, "failed")
    assert "screenpipe auth token" in checks["Screenpipe"]["cure"]

    home.set("plugins.entries.screenpipe.settings.exclude_app", "Mail")
    desk.requests.clear()
    code, checks = doctor(home)
    assert (code, desk.requests) == (1, [])
    assert "Did you mean exclude_apps" in str(checks)


def test_meaning_finds_a_paraphrase_until_it_is_turned_off(home, desk):
    def added(tries):
        return home.python(TURN, str(tries), env={"SCREENPIPE_API_KEY": desk.key})

    equip(home)
    for minutes, line in enumerate(SAID):
        desk.hear(datetime.now(UTC) - timedelta(minutes=minutes), line, "Jon")
    home.run("screenpipe", "meaning", "on", "--yes", "--model", str(model_folder()))
    code, checks = doctor(home)
    assert (code, checks["Search by meaning"]["state"]) == (0, "ok")
    assert "puppy" in added(tries=200)

    home.run("screenpipe", "meaning", "off")
    assert "puppy" not in added(tries=1)
    assert not (home.data_dir("extras") / "meaning").exists()
