"""What the five plugins cost together, measured from outside beside a bare host.

``python tests/bench.py [ROUNDS]`` exits with 1 on a missed target.
"""

import json
import statistics
import sys
import time
from collections import defaultdict
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from all_five import add_all

from shared.testing.meaning import equip, model_folder
from shared.testing.scenes import scene_of
from shared.testing.servers import wait_for
from shared.testing.stage import open_stage
from shared.testing.telegram import OWNER
from shared.tooling.hosts import selected_host

# Each gateway's name, how much data it has, and whether search by meaning is on.
GATEWAYS = {"none": (0, False), "five": (1, False), "10× data": (10, False), "meaning": (1, True)}
TARGETS = {"CPU a turn, ms": 1.15, "memory, MB": 1.10, "message to reply, ms": 1.10, "discovery, ms": 1.25}
DISCOVERIES, IDLE_SECONDS = 9, 30
AFTERMATH_SECONDS = 1.0
TALK = (
    "Write a short note about plant{} for my neighbour",
    "Thanks, that is lovely",
    "Give me {} ideas for dinner",
    "Translate 'room {} is upstairs' into French",
    "Make it a little shorter",
)
DISCOVER = """
import time
import hermes_cli.main
from hermes_cli.plugins import discover_plugins
began = time.perf_counter()
discover_plugins()
print((time.perf_counter() - began) * 1000)
"""


def store_data(stage, scale):
    """For each unit of scale: 1,000 messages today, 1,000 commands, 300 memories and 10 pages."""
    from hermes_psychopomp.actions.service import Service
    from hermes_psychopomp.settings import Settings
    from hermes_psychopomp.storage.profile import Profile

    home = stage.home
    for number in range(300 * scale):
        stage.services["bilinc"].put(f"plant{number}", f"Water plant{number} on Sundays")
    with home.gateway() as gateway:
        scene_of("psychopomp").play(stage)
        note = wait_for(lambda: max(home.data_dir("chat_recorder").glob("vault/telegram/Ada/*.md")), "a note")
        gateway.stop()
    row = {"ts": time.time(), "surface": "cli", "platform": "cli", "command": "help"}
    (home.data_dir("command-ledger") / "commands.jsonl").write_text(f"{json.dumps(row)}\n" * 1000 * scale)
    book = Service(Profile(home.data_dir("psychopomp"), Settings()), "a benchmark")
    for number in range(10 * scale):
        book.write_page(f"Page {number}", "We walked to the lighthouse. " * 50)
    header = f"### {datetime.now(UTC):%H:%M} Ada · text · stage:received"
    with note.open("a", encoding="utf-8") as file:
        file.writelines(f"<!-- event:old{n} -->\n{header}\n\nSome talk\n\n---\n" for n in range(1000 * scale))


def prepare(stage, scale, by_meaning):
    stage.home.set("platforms.telegram.typing_indicator", True)  # Hermes's default, which the tests turn off.
    if scale:
        add_all(stage)
        store_data(stage, scale)
    if by_meaning:
        equip(stage.home)
        for command in ("bilinc", "screenpipe", "chat-recorder"):
            stage.home.run(command, "meaning", "on", "--yes", "--model", str(model_folder()))


def summed(gateway, measure):
    """Over the gateway and the processes that it has started."""
    process, total = psutil.Process(gateway.process.pid), 0.0
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += measure(each)
    return total


def cpu_ms(gateway):
    return summed(gateway, lambda process: sum(process.cpu_times()[:4]) * 1000)


def play_round(stage, gateway, number, figures):
    """A new conversation each round, so that no gateway's history grows. Its first turn is not counted."""
    telegram = stage.telegram
    telegram.ask("/new")
    telegram.ask("/approve")
    telegram.ask("Let us plan the week", expect="Noted")
    time.sleep(AFTERMATH_SECONDS)
    before = cpu_ms(gateway)
    for words in TALK:
        since, began = len(telegram.sent), time.perf_counter()
        telegram.say(words.format(number + 2))
        while not any(sent.chat_id == OWNER.id and "Noted" in sent.text for sent in telegram.sent[since:]):
            assert time.perf_counter() - began < 60, "no reply came"
            time.sleep(0.002)
        figures["message to reply, ms"].append((time.perf_counter() - began) * 1000)
        time.sleep(AFTERMATH_SECONDS)  # What the plugins do after the reply is part of the turn's cost.
    figures["CPU a turn, ms"].append((cpu_ms(gateway) - before) / len(TALK))
    figures["memory, MB"].append(summed(gateway, lambda process: process.memory_info().rss / 2**20))


def measure(rounds):
    figures = {name: defaultdict(list) for name in GATEWAYS}
    with ExitStack() as stack:
        stages = {}
        for name, kind in GATEWAYS.items():
            root = Path(stack.enter_context(TemporaryDirectory()))
            stages[name] = stack.enter_context(open_stage(selected_host(), root))
            prepare(stages[name], *kind)
        for _ in range(DISCOVERIES):
            for name, stage in stages.items():
                figures[name]["discovery, ms"].append(float(stage.home.python(DISCOVER)))
        gateways = {name: stage.open(stage.home.gateway()) for name, stage in stages.items()}
        for number in range(rounds + 1):
            for name, stage in stages.items():
                play_round(stage, gateways[name], number, figures[name] if number else defaultdict(list))
        before = {name: cpu_ms(gateway) for name, gateway in gateways.items()}
        time.sleep(IDLE_SECONDS)
        for name, gateway in gateways.items():
            figures[name]["idle CPU, ms a second"].append((cpu_ms(gateway) - before[name]) / IDLE_SECONDS)
    return figures


def report(figures):
    print(f"{'Medians':24}", *(f"{name:>17}" for name in figures), f"{'target':>8}")
    missed = False
    for label in (*TARGETS, "idle CPU, ms a second"):
        medians = {name: statistics.median(figures[name][label]) for name in figures}
        ratios = {name: median / medians["none"] for name, median in medians.items()}
        cells = (f"{medians[name]:9.1f} ({ratios[name]:.2f}×)" for name in figures)
        print(f"{label:24}", *cells, f"{TARGETS.get(label, ''):>8}")
        missed |= label in TARGETS and max(ratios["five"], ratios["10× data"]) > TARGETS[label]
    return int(missed)


if __name__ == "__main__":
    sys.exit(report(measure(int(sys.argv[1]) if sys.argv[1:] else 6)))
