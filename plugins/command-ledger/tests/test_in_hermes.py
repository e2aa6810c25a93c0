import csv
import json
import threading

import pytest

from shared.testing.servers import wait_for
from shared.testing.telegram import FAMILY, HOUSEMATE, OWNER, STRANGER

OWNERS = "plugins.entries.command-ledger.settings.owners"


def recorded(home):
    lines = (home.data_dir("command-ledger") / "commands.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def add_skills(home, *names):
    for name in names:
        (folder := home.path / "skills" / name).mkdir(parents=True)
        (folder / "SKILL.md").write_text(f"---\nname: {name}\ndescription: Helps.\n---\nBe brief.\n")


@pytest.fixture(scope="module")
def household(module_stage):
    home = module_stage.home
    home.use_telegram(module_stage.telegram, OWNER, HOUSEMATE)
    home.add_plugin("command-ledger", owners="Telegram: 42")
    add_skills(home, "plan-week", "tidy")
    module_stage.open(home.gateway())
    module_stage.telegram.ask("/title a private title")
    module_stage.telegram.ask("/version", HOUSEMATE)
    return module_stage


def test_commands_are_counted_without_their_arguments(household):
    reply = household.telegram.ask("/command-log ALL", expect="Slash commands")
    assert "```\ncommand uses share sess ago\n/title     1  100%    1" in reply
    assert "Other people ran 1 more" in reply
    rows = recorded(household.home)
    assert [(row["command"], row["surface"], row["platform"]) for row in rows] == [
        ("title", "gateway", "telegram"),
        ("version", "gateway", "telegram"),
    ]
    assert (rows[1]["guest"], rows[1]["session"]) == (True, "")
    assert "private" not in json.dumps(rows)
    assert household.home.data_dir("command-ledger").stat().st_mode & 0o777 == 0o700


def test_unused_lists_the_hosts_commands(household):
    telegram, since = household.telegram, len(household.telegram.sent)
    telegram.ask("/command_log unused", expect="TUI and Desktop")
    listing = "\n".join(sent.text for sent in telegram.sent[since:])
    assert "/plan-week – Helps." in listing
    assert "(you use /title)" in listing
    assert not {"/title", "/command-log", "/quit"} & set(listing.split())


@pytest.mark.parametrize("command", ["/command-log all", "/command_log clear"])
def test_a_housemate_can_neither_read_nor_clear(household, command):
    assert OWNERS in household.telegram.ask(command, HOUSEMATE)
    assert len(recorded(household.home)) == 2


def test_a_group_is_not_shown_the_ledger(household):
    assert "Other people can read this chat" in household.telegram.ask("/command_log", to=FAMILY)


def test_the_shell_gives_the_same_reports(household):
    home = household.home
    assert json.loads(home.run("command-ledger", "all", "platforms", "--json").stdout)["rows"][0]["uses"] == 1
    rows = csv.DictReader(home.run("command-log", "--csv", "recent", "1", "others").stdout.splitlines())
    assert [row["command"] for row in rows] == ["/version"]


def test_a_shell_started_for_a_housemate_is_theirs(household):
    caller = {"PLATFORM": "telegram", "USER_ID": "43", "CHAT_ID": "43", "CHAT_TYPE": "dm"}
    env = {f"HERMES_SESSION_{name}": value for name, value in caller.items()}
    result = household.home.run("command-log", env=env, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert "telegram:43" in result.stderr


def test_a_bad_setting_is_named(household):
    household.home.set(OWNERS, "42")
    assert f"{OWNERS} must be a list of platform:user-id" in household.telegram.ask("/command-log")
    household.home.set(OWNERS, ["telegram:42"])


def test_only_a_lone_clear_clears(household):
    assert "Nothing was deleted" in household.telegram.ask("/command-log 7d clear")
    assert len(recorded(household.home)) == 2
    assert "is deleted" in household.telegram.ask("/command-log clear")
    assert "No slash commands" in household.telegram.ask("/command-log all")


def test_skills_and_commands_during_a_turn_count_once_each(household):
    telegram, may_answer = household.telegram, threading.Event()
    household.model.when("think hard", lambda _: may_answer.wait(60) and "Thought.")
    telegram.say("/version", STRANGER)
    telegram.ask("/plan_week /tidy a private aim")
    telegram.ask("/hunter2")
    telegram.ask("/modle")
    telegram.say("think hard")
    wait_for(lambda: "think hard" in household.model.prompts[-1].user_text, "the turn")
    telegram.ask("/status")
    may_answer.set()
    rows = recorded(household.home)
    assert [(row["command"], row["alias"]) for row in rows] == [
        ("plan-week", "plan_week"),
        ("tidy", ""),
        ("unknown", ""),
        ("unknown", ""),
        ("status", ""),
    ]
    assert [row["meant"] for row in rows if "meant" in row] == ["model"]
    assert len({row["session"] for row in rows}) == 1


def test_the_doctor_names_a_misplaced_setting_and_the_owner(household):
    home = household.home
    healthy = home.run("command-log", "doctor").stdout
    assert f"✓ Owner: telegram:42 (named in {OWNERS})" in healthy
    assert "✓ Gateway" in healthy
    assert "session_search" in healthy
    home.set("plugins.entries.command-log.owners", ["telegram:43"])
    result = home.run("command-log", "doctor", "--json", check=False)
    [fault] = [check for check in json.loads(result.stdout)["checks"] if check["state"] == "failed"]
    assert result.returncode == 1
    assert fault["detail"].endswith(f"command-log.owners is in the wrong place. It belongs at {OWNERS}.")


def test_the_terminal_extends_the_originals_file(home):
    home.add_plugin("command-ledger")
    add_skills(home, "tidy")
    home.data_dir("command-ledger").mkdir(parents=True)
    old = '{"ts":1700000000.5,"session":"0a1b","surface":"cli","platform":"cli","command":"model","alias":""}'
    (home.data_dir("command-ledger") / "commands.jsonl").write_text(f"{old}\n{old[:30]}")
    with home.repl() as repl:
        repl.expect("❯")
        repl.type("/version", expect="Python")
        repl.type("/tidy the shed", expect="Noted.")
        screen = repl.type("/command-log all", expect="Skipped 1 damaged line")
    for command in ("/model  ", "/version", "/tidy   "):
        assert f"{command}     1    33%         1" in screen
