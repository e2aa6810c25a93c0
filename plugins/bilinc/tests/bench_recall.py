"""How often the right memory is in the turn, through Hermes's own memory manager, beside plain BM25.

It needs ``LOCOMO_DIR``. ``UNRELATED_FILE`` adds messages that should get nothing.
Further files of labelled questions can be named as arguments.
"""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from shared.testing import locomo
from shared.testing.bilinc import Bilinc
from shared.testing.meaning import equip, model_folder
from shared.testing.stage import open_stage
from shared.tooling.hosts import selected_host

LABELLED = Path(__file__).with_name("recall") / "labelled"
SPEAKERS = {"held-back": "Ravi"}
ASK = """
import json, sys
from importlib import import_module
from hermes_cli.env_loader import load_hermes_dotenv; load_hermes_dotenv()
from agent.memory_manager import MemoryManager
from plugins.memory import load_memory_provider

manager, provider = MemoryManager(), load_memory_provider("bilinc")

# No result may depend on the machine's load, so this process waits longer than a turn would.
def lift(module, *limits):
    for limit in limits:
        loaded = import_module(f"..{module}", type(provider).__module__)
        assert getattr(loaded, limit)
        setattr(loaded, limit, 90)

lift("tools", "PATIENCE")
lift("turns.turn", "DEADLINE")
lift("recall.finder", "_PATIENCE_WITH_MODEL", "_PATIENCE_WHILE_IT_LOADS")
lift("stores.base", "PATIENCE_WHILE_CHECKING", "PATIENCE_WHILE_FILLING")
manager.add_provider(provider)
manager.initialize_all("bench", platform="cli")

def recalled(question, speaker):
    manager.on_session_switch("bench", reset=True)
    manager.on_turn_start(1, question, author_name=speaker)
    return manager.prefetch_all(question)

for line in sys.stdin:
    questions, speaker = json.loads(line)
    manager.handle_tool_call("bilinc_recall", {"query": "a search ends any pause"})
    manager.handle_tool_call("bilinc_recall", {})
    provider._store.upkeep.settle(None, with_meaning=True)
    print(json.dumps([recalled(question, speaker) for question in questions]), flush=True)
"""


@contextmanager
def asking(home):
    command, pipe = [str(home.host.python), "-c", ASK], subprocess.PIPE
    with subprocess.Popen(command, env=home.env, cwd=home.root, stdin=pipe, stdout=pipe, text=True) as hermes:

        def ask(questions, speaker=""):
            print(json.dumps([questions, speaker]), file=hermes.stdin, flush=True)
            return json.loads(hermes.stdout.readline())

        yield ask


def hold(server, memories):
    """Make these the server's memories, and leave those that it has already as they are."""
    for key in server.entries.keys() - memories.keys():
        del server.entries[key]
    for key in memories.keys() - server.entries.keys():
        server.put(key, memories[key])


def facts_of(*conversations):
    return {f"{c.name}-{place}": fact.text for c in conversations for place, fact in enumerate(c.facts)}


def answered(conversation, blocks):
    pairs = zip(conversation.questions, blocks, strict=True)
    return [any(fact in block for fact in question.facts) for question, block in pairs]


def plain_bm25(texts, questions):
    index = locomo.PlainBM25(texts)
    return ["\n".join(texts[place] for place in index.search(question, 6)) for question in questions]


def measure_locomo(ask, server, conversations, mode, results):
    for conversation in conversations:
        facts, questions = facts_of(conversation), [question.text for question in conversation.questions]
        hold(server, facts)
        blocks = {"plain BM25": plain_bm25(list(facts.values()), questions), mode: ask(questions)}
        for name, found in blocks.items():
            results.setdefault(f"LoCoMo {conversation.name}", {})[name] = answered(conversation, found)
        measure_unrelated(ask, "one conversation's facts", facts, mode, results)


def measure_unrelated(ask, among, facts, mode, results):
    if messages := locomo.unrelated_messages():
        given = results.setdefault(f"unrelated, given one of {among}", {})
        given.setdefault(mode, []).extend(map(bool, ask(messages)))
        if mode == "words":
            given.setdefault("plain BM25", []).extend(map(bool, plain_bm25(list(facts.values()), messages)))


def measure_labelled(ask, server, others, file, mode, results):
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    memories = others | {row["key"]: row["memory"] for row in rows if "key" in row}
    questions = [row["question"] for row in rows]
    hold(server, memories)
    blocks = {
        "plain BM25": plain_bm25(list(memories.values()), questions),
        mode: ask(questions, SPEAKERS.get(file.stem, "Ada")),
    }
    if mode == "meaning":
        blocks["meaning, no name"] = ask(questions)
    for name, found in blocks.items():
        pairs = list(zip(rows, found, strict=True))
        right = [row["memory"] in block for row, block in pairs if "key" in row]
        results.setdefault(f"{file.stem}: answered", {})[name] = right
        if wrong := [bool(block) for row, block in pairs if "key" not in row]:
            results.setdefault(f"{file.stem}: unrelated, given one", {})[name] = wrong


def main(*more_files):
    if not (conversations := locomo.conversations()):
        print("Recall is not measured, because LOCOMO_DIR is not set.")
        return
    results = {}
    with TemporaryDirectory() as root, open_stage(selected_host(), Path(root)) as stage:
        home, server = stage.home, stage.open(Bilinc())
        server.credits = 10**6
        home.add_plugin("bilinc")
        home.set("memory.provider", "bilinc")
        home.set_secrets(BILINC_API_KEY=server.key, BILINC_BASE_URL=server.url)
        equip(home)
        others = facts_of(*conversations)
        for mode in ("words", "meaning"):
            if mode == "meaning":
                hold(server, {})
                home.run("bilinc", "meaning", "on", "--yes", "--model", str(model_folder()))
            with asking(home) as ask:
                measure_locomo(ask, server, conversations, mode, results)
                hold(server, others)
                measure_unrelated(ask, "all facts", others, mode, results)
                for file in [*sorted(LABELLED.glob("*.jsonl")), *map(Path, more_files)]:
                    measure_labelled(ask, server, others, file, mode, results)
    parts = [results[f"LoCoMo {conversation.name}"] for conversation in conversations]
    results["LoCoMo, all"] = {name: [hit for part in parts for hit in part[name]] for name in parts[0]}
    for case, measured in results.items():
        shares = ", ".join(f"{name} {fmean(hits):.1%}" for name, hits in measured.items())
        print(f"{case} ({len(measured['words'])}): {shares}")


if __name__ == "__main__":
    main(*sys.argv[1:])
