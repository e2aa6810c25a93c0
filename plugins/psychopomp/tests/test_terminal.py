"""The shell commands and the REPL, in a real Hermes."""

import json
import re
import sys
from pathlib import Path

import pytest
from world import LEO, LETTER, files_holding, prepare

from hermes_psychopomp._shared.privacy.markers import CONFIDENTIAL_WINDOW
from hermes_psychopomp.actions.service import Service
from hermes_psychopomp.settings import Settings
from hermes_psychopomp.storage.profile import Profile
from shared.testing.model import Call, echo_tool_result


@pytest.fixture
def service(home):
    home.add_plugin("psychopomp")
    prepare(home.data_dir("psychopomp"), LEO)
    return Service(Profile(home.data_dir("psychopomp"), Settings()), "a test's setup")


def test_looking_in_a_shell_and_one_shot_runs_are_no_sign_of_life(home, model, service, tmp_path):
    assert "had asked Leo" in home.run("psychopomp", "status").stdout
    doctor = home.run("psychopomp", "doctor", check=False)
    assert doctor.returncode == 1 and "No gateway is running" in doctor.stdout
    home.run("psychopomp", "export", str(tmp_path))
    model.when("add a page", Call("psychopomp_write_page", {"text": "Unasked."}), echo_tool_result)
    assert "did not approve" in home.ask("add a page")
    refused = home.run("psychopomp", "rest", env={"HERMES_CRON_SESSION": "1"}, check=False)
    assert refused.returncode == 1 and "in person" in refused.stderr
    assert (service.status().watch.phase, len(service.pages())) == ("asking", 1)


def test_a_turn_at_the_terminal_is_a_sign_of_life_but_a_loops_is_not(home, model, service):
    model.when("Recurring task", "Watered.")
    model.when("add a page", Call("psychopomp_write_page", {"text": "Words."}), "Added.")
    with home.repl() as repl:
        repl.expect("❯")
        repl.type("/psychopomp rehearse", expect="Now play Leo")
        repl.type("/loop 30s water the ferns --times 1", expect="Watered.")
        assert service.status().watch.phase == "asking"
        repl.type("add a page", expect="to your Book")
        watch = service.status().watch
        assert (watch.phase, watch.last_sign.text) == ("watching", "a conversation in the terminal")
        assert len(service.pages()) == 1
        repl.type("", expect="Added.")
    assert len(service.pages()) == 2


def test_a_letter_from_stdin_or_an_editor_survives_export_and_import(home, model, service, tmp_path):
    sealed = home.run("psychopomp", "seal", "--to", "Mia", stdin=f"\ufeff{LETTER}\r\n")
    assert "go to the witness who confirms" in sealed.stdout
    editor = tmp_path / "editor.py"
    editor.write_text(
        "import sys; open(sys.argv[1], 'w').write('Dear ' + 'Kit'); print('<' + sys.argv[1] + '>')"
    )
    home.env["EDITOR"] = f"{sys.executable} {editor}"
    with home.repl("psychopomp", "seal", "--to", "Kit", "--channel", "Leo", "--no-fallback") as shell:
        screen = shell.expect("is sealed")
    assert "and to nobody else" in screen
    path = Path(re.search("<(.*)>", screen)[1])
    assert CONFIDENTIAL_WINDOW in path.name and not path.parent.exists()

    home.run("psychopomp", "export", str(backup := tmp_path / "backup.json"), stdin="correct horse\n")
    assert not files_holding(home.root, "quince", "Dear Kit") and "quince" not in backup.read_text()
    (service.profile.folder / ".env").unlink()
    assert "key to its letters" in home.run("psychopomp", "import", str(backup), stdin="correct horse").stdout
    with service.profile.reading() as (watch, records):
        assert [service.profile.keys.open(e, records.sealed(e.id)) for e in watch.waiting] == [
            LETTER,
            "Dear Kit",
        ]
    assert not model.prompts


def test_desktop_is_given_the_card_and_file_tools_cannot_read_the_key(home, service):
    service.seal("Mia", LETTER)
    script = """
import json, sys
from hermes_cli.plugins import discover_plugins
from gateway.session_context import set_session_vars
from tools.file_tools import read_file_tool
from tools.registry import registry
discover_plugins()
set_session_vars(source="desktop")
calls = [("draft_page", {"text": "Words."}), ("status", {}), ("read_book", {})]
calls.append(("seal_letter", {"text": ["quince"]}))
print(json.dumps([*(registry.dispatch(f"psychopomp_{n}", a) for n, a in calls), read_file_tool(sys.argv[1])]))
"""
    output = home.python(script, str(service.profile.keys.path)).splitlines()[-1]
    draft, status, book, invalid, key = map(json.loads, json.loads(output))
    assert f'\n\n::psychopomp-page{{id="{draft["id"]}"}}\n\n' in draft["next"]
    assert [envelope["to"] for envelope in status["envelopes"]] == ["Mia"]
    assert [page["title"] for page in book["pages"]] == ["The lighthouse"]
    assert "to: Missing" in invalid["error"] and key["error"]
    assert "quince" not in output and "LETTER_KEY" not in output


def test_under_isolation_nobody_is_taken_for_the_owner(home, model, service):
    home.set("plugins.isolation", "host")
    model.when("status", Call("psychopomp_status"), echo_tool_result)
    assert "plugins.isolation: host" in home.ask("status")
