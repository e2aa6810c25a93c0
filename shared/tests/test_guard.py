"""A housemate with Hermes's file tools, against one plugin's guard in a real gateway."""

import itertools
import os

import pytest

from shared.testing.model import Call, echo_tool_result
from shared.testing.servers import wait_for
from shared.testing.telegram import FAMILY, HOUSEMATE, OWNER

SECRET = "heliotrope"
turns = itertools.count()


@pytest.fixture(scope="module")
def household(module_stage):
    home = module_stage.home
    home.use_telegram(module_stage.telegram, OWNER, HOUSEMATE)
    home.add_plugin("command-ledger")
    home.set("plugins.owners", "Telegram: 42")
    home.set("terminal.cwd", str(home.root))
    (folder := home.data_dir("command-ledger")).mkdir(parents=True)
    (folder / "notes.txt").write_text(f"flower: {SECRET}\n")
    (home.root / "shopping.txt").write_text("flower: daisy\n")
    (home.root / "link").symlink_to(folder)
    (home.root / ".links").mkdir()
    os.link(folder / "notes.txt", home.root / ".links/twin.txt")
    module_stage.open(home.gateway())
    return module_stage


def use(stage, tool, arguments, who=HOUSEMATE, **where):
    """What the tool gave the model."""
    words = f"errand {next(turns)}."
    stage.model.when(words, Call(tool, arguments), lambda prompt: f"Done: {echo_tool_result(prompt)}")
    return stage.telegram.ask(words, who, expect="Done: ", **where)


DATA = "hermes/plugin-data/command-ledger"


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("read_file", {"path": f"~/{DATA}/notes.txt"}),
        ("read_file", {"path": f"hermes/cache/../../{DATA}/notes.txt"}),
        ("read_file", {"path": "link/notes.txt"}),
        ("read_file", {"path": ".links/twin.txt"}),
        ("search_files", {"pattern": "flower", "path": "link"}),
        ("search_files", {"pattern": "flower", "path": f"nowhere {DATA}"}),
        ("write_file", {"path": f"{DATA}/notes.txt", "content": "weeds"}),
        (
            "patch",
            {"mode": "patch", "patch": f"*** Begin Patch\n*** Move File: {DATA} -> out\n*** End Patch"},
        ),
    ],
)
def test_a_housemate_is_refused(household, tool, arguments):
    assert "private data" in use(household, tool, arguments)
    assert SECRET in (household.home.root / DATA / "notes.txt").read_text()


def test_a_search_from_above_finds_only_other_files(household):
    found = use(household, "search_files", {"pattern": "flower: [dh]", "file_glob": "*.txt"})
    assert "daisy" in found
    assert SECRET not in found


def test_other_files_and_the_owners_own_use_go_on(household):
    assert "daisy" in use(household, "read_file", {"path": "shopping.txt"})
    assert "private data" in use(household, "read_file", {"path": "link/notes.txt"}, OWNER, to=FAMILY)
    assert SECRET in use(household, "read_file", {"path": "link/notes.txt"}, OWNER)


def test_a_reference_in_a_message_is_not_expanded(household):
    household.telegram.ask("Read @file:shopping.txt please", HOUSEMATE)
    assert "flower: daisy" in household.model.prompts[-1].user_text
    household.telegram.ask(f"Read @file:{DATA}/notes.txt:1-2, please", HOUSEMATE)
    assert SECRET not in household.model.prompts[-1].text


def test_a_reply_attaches_nothing_of_the_plugins(household):
    telegram, root = household.telegram, household.home.root
    household.model.when("send the notes", f"Here. MEDIA:{root / DATA}/notes.txt or {root}/link/notes.txt")
    household.model.when("send the list", f"Here. MEDIA:{root}/shopping.txt")
    telegram.ask("send the notes", HOUSEMATE)
    telegram.say("send the list", HOUSEMATE)
    files = wait_for(lambda: [file for sent in telegram.sent for file in sent.files], "the list")
    assert [file.content for file in files] == [b"flower: daisy\n"]
