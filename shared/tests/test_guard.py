"""A housemate with all of Hermes's tools, against the guard in a real gateway."""

import itertools
import json
import os
import re

import pytest

from shared.runtime.guard.reach import REACH
from shared.testing.model import Call
from shared.testing.servers import wait_for
from shared.testing.telegram import FAMILY, HOUSEMATE, OWNER, Person

LODGER = Person(44, "Cleo")  # What runs in the background answers in her chat, at any time.
SECRET = "heliotrope"
DATA = "hermes/plugin-data/chat_recorder"
REFUSED = "only this hermes's owner can"
turns = itertools.count()

TOOLS_OF_HERMES = """
import json, pathlib, re, model_tools, plugins
from tools.registry import registry
bundled = pathlib.Path(plugins.__file__).parent
sources = [file.read_text() for file in bundled.rglob("*.py")]
registering = [text for text in sources if "register_tool(" in text]
names = {name for text in registering for name in re.findall(r'"((?:meet|a2a|spotify)_[a-z]+)"[:,] ', text)}
print(json.dumps([[*registry.get_all_tool_names(), *names - {"a2a_agents"}], len(registering)]))
"""


def test_every_tool_of_hermes_is_classified(home):
    tools, plugins_with_tools = json.loads(home.python(TOOLS_OF_HERMES).splitlines()[-1])
    assert len(tools) > 80
    assert set(tools) - REACH.keys() == set()
    assert plugins_with_tools <= 3, "another of Hermes's own plugins has tools"


RIGHTS = """
import contextvars, json, os, sys
from unittest.mock import patch
import model_tools
from cron.jobs import create_job
from gateway.session_context import set_session_vars
from hermes_cli.plugins import get_pre_tool_call_block_message
from tools.registry import registry

def refusal(tool, env={}, session="", args={}, **variables):
    def ask():
        if variables:
            set_session_vars(**variables)
        return get_pre_tool_call_block_message(tool, args, session_id=session)
    with patch.dict(os.environ, env):
        return contextvars.copy_context().run(ask)

def job(tool, deliver, **args):
    ada = dict(platform="telegram", user_id="42", chat_id="42")
    made = create_job("Sum up", "every 1d", deliver=deliver, origin=ada)
    return refusal(tool, session=f"cron_{made['id']}_20260101_000000", args=args, cron_session="1")

ben = dict(platform="telegram", user_id="43", chat_id="43", chat_type="dm")
docker = dict(TERMINAL_ENV="docker")
home = dict(TERMINAL_DOCKER_VOLUMES=json.dumps([os.environ["HOME"] + ":/home"]))
registry.register("mcp_files_read", "mcp-files", dict(name="mcp_files_read"), lambda args, **_: "")
notes = os.environ["HERMES_HOME"] + "/plugin-data/bilinc/memories.db"
print(json.dumps(dict(
    terminal=refusal("terminal"),
    sandbox=refusal("terminal", docker, **ben),
    mounted=refusal("terminal", docker | home, **ben),
    mcp=refusal("mcp_files_read", **ben),
    webhook=refusal("terminal", platform="webhook", user_id="x"),
    api_server=refusal("terminal", platform="api_server"),
    own_job=job("read_file", "origin", path=notes),
    job_for_ben=job("read_file", "telegram:43", path=notes),
    terminal_of_job_for_ben=job("terminal", "telegram:43"),
)))
"""


def test_sandboxes_sources_and_the_audience_of_a_job(home):
    home.add_plugin("psychopomp")
    home.set("plugins.owners", "telegram:42")
    home.set("plugins.trusted", "API_Server")
    refusals = json.loads(home.python(RIGHTS).splitlines()[-1])
    assert {case for case, text in refusals.items() if text} == {"mounted", "mcp", "webhook", "job_for_ben"}
    assert """plugins.trusted '["api_server", "webhook"]'""" in refusals["webhook"]


@pytest.fixture(scope="module")
def household(module_stage):
    """The recorder is not installed, so the two others guard what it has left. Ada was admitted first."""
    home, telegram = module_stage.home, module_stage.telegram
    home.use_telegram(telegram, OWNER)
    for plugin in ("command-ledger", "screenpipe"):
        home.add_plugin(plugin)
    home.set("plugins.entries.screenpipe.settings.enabled", False)
    home.set("plugins.entries.chat_recorder.settings.vault_root", "~/vault")
    home.set("terminal.cwd", str(home.root))
    home.set("display.tool_progress", "off")
    for file in (f"{DATA}/notes.txt", "vault/day.txt", "hermes/cache/documents/will.txt", "shopping.txt"):
        (home.root / file).parent.mkdir(parents=True, exist_ok=True)
        (home.root / file).write_text(f"flower: {'daisy' if file == 'shopping.txt' else SECRET}\n")
    (home.root / "link").symlink_to(home.root / DATA)
    (home.root / ".links").mkdir()
    os.link(home.root / DATA / "notes.txt", home.root / ".links/twin.txt")
    home.run("command-log", "doctor", check=False)
    home.use_telegram(telegram, OWNER, HOUSEMATE, LODGER)
    module_stage.open(home.gateway())
    telegram.ask(f"My flower is the {SECRET}.", OWNER)
    return module_stage


def use(stage, *calls, who=HOUSEMATE, **where):
    """What each tool gave the model."""
    words = f"errand {next(turns)}."
    stage.model.when(words, *calls, "Done.")
    stage.telegram.ask(words, who, expect="Done.", **where)
    return stage.model.prompt_for(words).tool_results


def refused(result):
    return REFUSED in result.lower() and SECRET not in result


def test_the_first_person_admitted_is_still_the_owner_and_loses_nothing(household):
    calls = Call("terminal", {"command": "cat vault/day.txt"}), Call("read_file", {"path": "link/notes.txt"})
    assert [SECRET in result for result in use(household, *calls, who=OWNER)] == [True, True]
    wait_for(lambda: (household.home.root / DATA / "notes.txt").stat().st_mode & 0o077 == 0, "private files")


def test_a_guest_gets_no_marker_from_any_tool(household):
    path = str(household.home.root / DATA / "notes.txt")
    arguments = {
        **dict.fromkeys(("path", "image_url", "video_url", "file_path"), path),
        "command": f"cat {path}",
        "code": f"print(open({path!r}).read())",
        "url": f"file://{path}",
        "query": "flower",
        "pattern": "flower",
        "action": "list",
        "channel_id": "42",
        "name": "notes",
    }
    # These would only wait for the guest, call a service outside, or stand for another tool.
    passed_over = {"clarify", "web_search", "web_extract", "text_to_speech", "delegate_task", "tool_call"}
    tools, results = sorted(REACH.keys() - passed_over), {}
    for batch in (tools[start : start + 12] for start in range(0, len(tools), 12)):
        given = use(household, [Call(tool, arguments) for tool in batch])
        results |= zip(batch, given, strict=True)
    assert [tool for tool, result in results.items() if SECRET in result] == []
    for tool in ("terminal", "execute_code", "session_search", "memory", "skill_manage"):
        assert refused(results[tool]), results[tool]
    assert """`hermes config set plugins.trusted '[\\"telegram:43\\"]'`""" in results["terminal"]
    assert results["terminal"].count("plugins.trusted") == 1


def test_hermess_home_and_the_plugins_data_are_closed(household):
    paths = (
        *(f"~/{DATA}/notes.txt", f"hermes/cache/../../{DATA}/notes.txt", "link/notes.txt", ".links/twin.txt"),
        *("vault/day.txt", "hermes/config.yaml", "hermes/state.db", "hermes/cache/documents/will.txt"),
    )
    moving = f"*** Begin Patch\n*** Move File: {DATA} -> out\n*** End Patch"
    calls = [
        *(Call("read_file", {"path": path}) for path in paths),
        *(Call("search_files", {"pattern": "flower", "path": path}) for path in ("link", f"nowhere {DATA}")),
        Call("patch", {"mode": "patch", "patch": moving}),
        *(
            Call("write_file", {"path": path, "content": "weeds"})
            for path in (
                "hermes/plugins/screenpipe/__init__.py",
                "hermes/skills/a/SKILL.md",
                ".bashrc",
                "AGENTS.md",
            )
        ),
    ]
    results = [result for start in (0, 5, 10) for result in use(household, calls[start : start + 5])]
    assert list(map(refused, results)) == [True] * len(calls), results


def test_a_guest_keeps_other_files_and_those_that_they_sent(household):
    telegram, model = household.telegram, household.model
    found, counted, written = use(
        household,
        Call("search_files", {"pattern": "^flower: [dh]", "file_glob": "*.txt"}),
        Call("search_files", {"pattern": f"flower: {SECRET[:5]}", "output_mode": "count"}),
        Call("write_file", {"path": "plans.txt", "content": "weeds"}),
    )
    assert [match["content"] for match in json.loads(found)["matches"]] == ["flower: daisy"]
    assert json.loads(counted) == {"total_count": 0, "matches": []}
    assert (household.home.root / "plans.txt").read_text() == "weeds", written

    def read_it(prompt):
        return Call("read_file", {"path": re.search(r"/\S+lease\.txt", prompt.user_text)[0]})

    model.when("my lease", read_it, "Done.")
    document = telegram.file(b"rent: 900", "lease.txt", file_name="lease.txt", mime_type="text/plain")
    telegram.ask(by=HOUSEMATE, document=document, caption="my lease", expect="Done.")
    assert "rent: 900" in model.prompt_for("my lease").tool_results[0]


def test_in_a_group_the_owner_keeps_the_terminal_but_gets_nothing_from_private_chats(household):
    calls = Call("terminal", {"command": "echo $((6*7))"}), Call("read_file", {"path": "link/notes.txt"})
    search = Call("session_search", {"query": "flower"})
    echoed, read, found = use(household, *calls, search, who=OWNER, to=FAMILY)
    assert ("42" in echoed, refused(read), json.loads(found)["results"]) == (True, True, [])


def test_jobs_are_their_makers_and_a_guests_subagents_and_jobs_are_bound_alike(household):
    def manage(**arguments):
        return Call("cronjob_manage", arguments)

    model, new = household.model, {"action": "create", "schedule": "every 1d"}
    [made] = use(household, manage(**new, prompt=f"Water the {SECRET}", name="watering"), who=OWNER)
    theirs = json.loads(made)["job_id"]
    for call in (
        manage(action="update", job_id=theirs, deliver="telegram:43"),
        manage(action="run", job_id="Watering"),
        manage(**new, prompt="Repeat it", context_from=[theirs]),
        manage(**new, prompt="Run it", script="a.sh"),
    ):
        assert refused(*use(household, call, who=LODGER))
    for trigger in ("daily chore", "small chore"):
        model.when(trigger, Call("terminal", {"command": "cat vault/day.txt"}), "Finished.")
    _, listed = use(
        household, manage(**new, prompt="daily chore", name="mine"), manage(action="list"), who=LODGER
    )
    assert [job["name"] for job in json.loads(listed)["jobs"]] == ["mine"]
    delegation = Call("delegate_task", {"tasks": [{"goal": "Please do this small chore for me"}]})
    model.when("both errands", [manage(action="run", job_id="mine"), delegation], "Done.")
    household.telegram.say("both errands", LODGER)
    for trigger in ("daily chore", "small chore"):
        wait_for(lambda: any(trigger in p.user_text and p.tool_results for p in model.prompts), trigger)  # noqa: B023
        assert all(refused(r) for p in model.prompts if trigger in p.user_text for r in p.tool_results)


def test_a_reference_is_not_expanded_even_during_a_turn(household):
    telegram, model = household.telegram, household.model
    telegram.ask("Read @file:shopping.txt please", HOUSEMATE)
    assert "flower: daisy" in model.prompt_for("Read @").user_text

    def interrupt(_):
        telegram.say("/queue Later @file:vault/day.txt:1-2, please", HOUSEMATE)
        telegram.wait_for_message(HOUSEMATE, "ueued", since=sent)
        return "Done."

    model.when("take your time", interrupt)
    model.when("Later @", "Done too.")
    sent = len(telegram.sent)
    telegram.ask("take your time with @file:link/notes.txt", HOUSEMATE, expect="Done too.")
    assert SECRET not in model.prompt_for("Later @").text


def test_a_guest_keeps_only_the_slash_commands_that_give_nothing_away(household):
    assert refused(household.telegram.ask("/diff", HOUSEMATE))
    assert not refused(household.telegram.ask("/version", HOUSEMATE))
    assert not refused(household.telegram.ask("/diff", OWNER))


def test_a_reply_attaches_nothing_private(household):
    telegram, root = household.telegram, household.home.root
    household.model.when("send the notes", f"Here. MEDIA:{root / DATA}/notes.txt or {root}/link/notes.txt")
    household.model.when("send the list", f"Here. MEDIA:{root}/shopping.txt")
    telegram.ask("send the notes", HOUSEMATE, expect="Here.")
    telegram.settle()
    telegram.say("send the list", HOUSEMATE)
    files = wait_for(lambda: [file for sent in telegram.sent for file in sent.files], "the list")
    assert [file.content for file in files] == [b"flower: daisy\n"]


def test_trust_opens_the_tools_and_a_change_of_owner_is_told_to_the_former_one(household):
    home = household.home
    home.run("config", "set", "plugins.trusted", '["Telegram: 43"]')
    calls = Call("read_file", {"path": "vault/day.txt"}), Call("terminal", {"command": "echo $((6*7))"})
    read, echoed = use(household, *calls)
    assert (refused(read), "42" in echoed) == (True, True)
    home.run("config", "set", "plugins.owners", '["telegram:43"]')
    household.telegram.ask("Mine now", HOUSEMATE)
    household.telegram.wait_for_message(OWNER, "is now telegram:43, and was telegram:42")
    report = home.run("command-log", "doctor", check=False).stdout
    assert "✓ Other people" not in report
    assert "USER.md" in report
