import itertools
import json
import shutil
from pathlib import Path

import pytest
from support import everything_in, vault_of

from shared.testing.meaning import equip, model_folder
from shared.testing.model import Call
from shared.testing.telegram import FAMILY, HOUSEMATE, OWNER

pytestmark = pytest.mark.slow
GOLDEN = Path(__file__).parents[1] / "golden/vault"
turns = itertools.count()


@pytest.fixture(scope="module")
def household(module_stage):
    home = module_stage.home
    home.use_telegram(module_stage.telegram, OWNER, HOUSEMATE)
    home.add_plugin("chat-recorder", owners="telegram:42")
    equip(home)
    shutil.copytree(GOLDEN, vault_of(home))
    # More notes than a gateway indexes by itself.
    (folder := vault_of(home) / "irc/garden").mkdir(parents=True)
    for year in range(1971, 2001):
        for day in range(10, 18):
            section = (
                f"<!-- event:{year}{day} -->\n### 09:00 Ines · text · stage:received\n\nWeeding\n\n---\n"
            )
            (folder / f"{year}-01-{day}.md").write_text(section)
    module_stage.open(home.gateway())
    return module_stage


def search(stage, who=OWNER, to=None, **arguments):
    words = f"Errand {next(turns)}: {arguments.get('query', 'read on')}"
    stage.model.when(words, Call("chat_recorder_search", arguments), "Looked.")
    stage.telegram.ask(words, who, to=to, expect="Looked")
    return json.loads(stage.model.prompt_for(words).tool_results[-1])


def test_the_owner_finds_a_message_and_reads_around_it(household):
    query = "what does the boiler cost?"
    answer = next(a for _ in range(10) if "note" not in (a := search(household, query=query, chat="family")))
    assert "Untrusted" in answer["notice"]
    hit = next(message for message in answer["messages"] if "$420" in message["text"])
    assert (hit["sender"], hit["chat"]) == ("Ada", "Family Chat")
    assert "Too much!" in json.dumps(search(household, around=hit["ref"]))
    assert "Errand" not in json.dumps(search(household, query="weeding", limit=3))


def test_nobody_else_is_served_and_no_group(household):
    assert "owner" in search(household, HOUSEMATE, query="boiler")["error"]
    assert "Other people" in search(household, to=FAMILY, query="boiler")["error"]


def test_the_shell_shows_words_who_where_and_when(household):
    home = household.home
    shown = home.run("chat-recorder", "search", "ladder", "--limit", "1").stdout.splitlines()
    assert shown[0] == "2026-12-26 23:44 · Ada · telegram / Family Chat"
    assert shown[1:3] == ["  [before] Ada: The boiler costs $380", "  [transcript] Bring the ladder"]
    assert shown[-1].startswith("  → telegram/Family-Chat/2026-12-26.md#^")
    hits = json.loads(
        home.run("chat-recorder", "search", "--person", "ines", "--on", "1990", "--json").stdout
    )
    assert len(hits["hits"]) == 8
    caller = {"PLATFORM": "telegram", "USER_ID": "43", "CHAT_ID": "43", "CHAT_TYPE": "dm"}
    env = {f"HERMES_SESSION_{name}": value for name, value in caller.items()}
    refused = home.run("chat-recorder", "search", "ladder", env=env, check=False)
    assert (refused.returncode, refused.stdout) == (1, "")


def test_meaning_finds_a_paraphrase_in_the_running_gateway(household):
    asked = {"query": "cycling", "chat": "family", "limit": 1}
    assert search(household, **asked)["messages"] == []
    household.home.run("chat-recorder", "meaning", "on", "--yes", "--model", str(model_folder()))
    [hit] = next(found for _ in range(10) if (found := search(household, **asked)["messages"]))
    assert "red bicycle" in hit["description"]


def test_forget_works_with_the_recorder_alone(household):
    household.telegram.ask("The zqspare key is with Oma.")
    assert "the vault's chat Ada, Hermes's history" in household.telegram.ask("/forget zqspare")
    household.telegram.ask("/forget yes", expect="Removed")
    household.telegram.ask("Where is it?")
    assert "zqspare" not in household.model.prompt_for("Where is it?").text
    assert "zqspare" not in everything_in(household.home.data_dir("chat_recorder"))
