"""What the local store costs as it grows, in a real Hermes. Exits with 1 on a missed target."""

import json
import random
import resource
import sys
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from shared.testing.stage import open_stage
from shared.tooling.hosts import selected_host

SIZES, ROUNDS, TARGET = (1_000, 10_000, 100_000), 60, 2
# The process's CPU time takes in the background thread, and leaves out the machine's other work.
TIME = """
import json, statistics, sys, time
from hermes_cli.env_loader import load_hermes_dotenv; load_hermes_dotenv()
from agent.memory_manager import MemoryManager
from plugins.memory import load_memory_provider

manager, provider, cpu = MemoryManager(), load_memory_provider("bilinc"), {}
manager.add_provider(provider)
manager.initialize_all("bench", platform="cli")

def timed(name, work, *args):
    began = time.process_time()
    work(*args)
    provider._store.upkeep.wake()
    provider._store.upkeep.settle(None, with_meaning=True)
    cpu.setdefault(name, []).append((time.process_time() - began) * 1000)

def turn(question, wanted):
    manager.on_turn_start(1, question)
    assert wanted in manager.prefetch_all(question), question

def tool(verb, args):
    assert json.loads(manager.handle_tool_call(f"bilinc_{verb}", args))["success"]

for number, (question, wanted, new) in enumerate(json.loads(sys.argv[1])):
    timed("A turn's recall", turn, question, wanted)
    timed("Remembering", tool, "remember", {"key": f"new{number}", "value": new})
    timed("Revising", tool, "revise", {"key": f"new{number}", "value": f"{new} again"})
    if number % 20 == 0:
        timed("Forgetting", tool, "forget", {"key": f"new{number}"})
print(json.dumps({name: statistics.median(times) for name, times in cpu.items()}))
"""


def sentences(count):
    """Words are as unevenly common as a language's, and every second memory names Ada."""
    chance = random.Random(1)
    words = ["".join(chance.choices("bdfgklmnprtvz", k=7)) for _ in range(30_000)]
    weights = list(accumulate(1 / rank for rank in range(50, len(words) + 50)))
    for number in range(count):
        yield " ".join(["Ada" if number % 2 else "Ben", *chance.choices(words, cum_weights=weights, k=8)])


def measure(size):
    texts = list(sentences(size + ROUNDS))
    memories = [{"key": f"n{number}", "value": text} for number, text in enumerate(texts[:size])]
    rounds = [
        (f"What about {' '.join(old.split()[:5])}?", old, new)
        for old, new in zip(texts[:ROUNDS], texts[size:], strict=True)
    ]
    with TemporaryDirectory() as root, open_stage(selected_host(), Path(root)) as stage:
        home = stage.home
        home.add_plugin("bilinc")
        (home.root / "all.json").write_text(
            json.dumps({"version": 1, "memories": memories}), encoding="utf-8"
        )
        began = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        home.run("bilinc", "import", "all.json")
        importing = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - began
        megabytes = sum(file.stat().st_size for file in home.data_dir("bilinc").iterdir()) / 2**20
        return json.loads(home.python(TIME, json.dumps(rounds))) | {"Import, s": importing, "MB": megabytes}


def main():
    results = [measure(size) for size in SIZES]
    print(
        f"{'Local store, CPU ms':24}"
        + "".join(f"{size:>10,}" for size in SIZES)
        + f"{'ratio':>8}{'target':>8}"
    )
    missed = []
    for name in results[0]:
        ratio, has_target = results[-1][name] / results[0][name], name in list(results[0])[:3]
        missed += [name] * (has_target and ratio > TARGET)
        figures = "".join(f"{result[name]:10.1f}" for result in results)
        print(
            f"{name:24}{figures}{ratio:8.2f}{TARGET if has_target else '':>8}{'  MISSED' * (name in missed)}"
        )
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
