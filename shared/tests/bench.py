"""What the five plugins cost together, measured from outside beside a bare host.

``python tests/bench.py [ROUNDS [GATEWAY …]]`` exits with 1 on a missed target.
"""

import json
import statistics
import sys
import time
from collections import defaultdict
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from all_five import PLUGINS, set_owners

from shared.testing.home import Home
from shared.testing.meaning import equip, model_folder
from shared.testing.model import Call
from shared.testing.scenes import scene_of
from shared.testing.servers import wait_for
from shared.testing.stage import open_stage
from shared.testing.telegram import HOUSEMATE, OWNER
from shared.tooling.hosts import selected_host

# Each gateway's name, how much data it has, and whether search by meaning is on.
GATEWAYS = {"none": (0, False), "five": (1, False), "10× data": (10, False), "meaning": (1, True)}
TARGETS = {
    "CPU, the owner's turn, ms": 1.12,
    "CPU, a guest's turn, ms": 1.12,
    "CPU, a turn with tools, ms": 1.12,
    "memory, MB": 1.06,
    "message to reply, ms": 1.10,
    "discovery, ms": 1.10,
    "idle CPU, ms a second": 1.05,
}
DISCOVERIES, IDLE_SECONDS = 21, 120
AFTERMATH_SECONDS = 1.0
TALK = ("When do I water plant{}?", "Thanks, that is lovely", "And when do I water plant{}?")
ERRANDS = ("Look up plant{} in my list", "Look up plant{} and its neighbour in my list")
TURNS = {
    "the owner's turn": (OWNER, TALK),
    "a guest's turn": (HOUSEMATE, TALK),
    "a turn with tools": (OWNER, ERRANDS),
}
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
    spaces = ("hermes1::local::owner::", "hermes1::local::household::")  # A guest recalls the household's.
    facts = [
        {"key": f"{spaces[n % 2]}plant{n}", "value": f"Water plant{n} on Sundays"} for n in range(300 * scale)
    ]
    (home.root / "memories.json").write_text(json.dumps({"version": 1, "memories": facts}))
    home.run("bilinc", "import", "memories.json", "--yes")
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
    home = stage.home
    home.use_telegram(stage.telegram, OWNER, HOUSEMATE)
    home.set("platforms.telegram.typing_indicator", True)  # Hermes's default, which the tests turn off.
    # Hermes comes with skills, which the pinned wheels lack, and with any skill it checks them each turn.
    (skill := home.path / "skills/gardening/SKILL.md").parent.mkdir(parents=True, exist_ok=True)
    skill.write_text("---\nname: gardening\ndescription: Look after plants.\n---\nWater them.\n")
    (home.root / "list.txt").write_text("plant1\n" * 50)
    reading = Call("read_file", {"path": "~/list.txt"})
    stage.model.when("Look up", reading, Call("terminal", {"command": "wc ~/list.txt"}), "Noted.")
    if scale:
        set_owners(home, f"telegram:{OWNER.id}")
        for folder in PLUGINS:
            home.add_plugin(folder)
            scene_of(folder).prepare(stage)
        store_data(stage, scale)
    if by_meaning:
        equip(stage.home)
        home.run("bilinc", "meaning", "on", "--yes", "--model", str(model_folder()))


def hollow_home(root):
    """What Hermes itself spends on finding five plugins."""
    home = Home(selected_host(), root)
    for folder, plugin in PLUGINS.items():
        home.add_plugin(folder)
        (home.path / "plugins" / plugin.id / "__init__.py").write_text("def register(ctx): pass\n")
    return home


def summed(gateway, measure):
    """Over the gateway and the processes that it has started."""
    process, total = psutil.Process(gateway.process.pid), 0.0
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += measure(each)
    return total


def cpu_ms(gateway):
    return summed(gateway, lambda process: sum(process.cpu_times()[:4]) * 1000)


def play_round(stages, gateways, number, figures):
    """A new conversation each round, so that no gateway's history grows. Its first turn is not counted.

    The gateways take each turn one after the other, because a machine's speed drifts.
    """
    for stage, person in product(stages.values(), (OWNER, HOUSEMATE)):
        stage.telegram.ask("/new", person)
        stage.telegram.ask("/approve", person)
        stage.telegram.ask("Let us plan the week", person, expect="Noted")
    time.sleep(AFTERMATH_SECONDS)
    for kind, (person, talk) in TURNS.items():
        spent = dict.fromkeys(stages, 0.0)
        for (position, words), (name, stage) in product(enumerate(talk), stages.items()):
            before = cpu_ms(gateways[name])
            wait = take_turn(stage.telegram, person, words.format(10 * number + 2 * position + 1))
            time.sleep(AFTERMATH_SECONDS)  # What the plugins do after the reply is part of the turn's cost.
            spent[name] += cpu_ms(gateways[name]) - before
            figures[name]["message to reply, ms"] += [wait] * (talk is TALK)
        for name, stage in stages.items():
            figures[name][f"CPU, {kind}, ms"].append(spent[name] / len(talk))
            if talk is TALK and name != "none":
                assert "on Sundays" in stage.model.prompt_for("And when").user_text, f"no recall in {kind}"
                searches = stage.services["screenpipe"].requests
                assert any(f"plant{10 * number + 1}" in str(search.query) for search in searches)
    for name, gateway in gateways.items():
        figures[name]["memory, MB"].append(summed(gateway, lambda process: process.memory_info().rss / 2**20))


def take_turn(telegram, person, words):
    since, began = len(telegram.sent), time.perf_counter()
    telegram.say(words, person)
    while not any(sent.chat_id == person.id and "Noted" in sent.text for sent in telegram.sent[since:]):
        assert time.perf_counter() - began < 60, "no reply came"
        time.sleep(0.002)
    return (time.perf_counter() - began) * 1000


def measure(rounds, names):
    figures = {name: defaultdict(list) for name in ("none", *names)}
    with ExitStack() as stack:
        stages = {}
        for name in figures:
            root = Path(stack.enter_context(TemporaryDirectory()))
            stages[name] = stack.enter_context(open_stage(selected_host(), root))
            prepare(stages[name], *GATEWAYS[name])
        hollow, hollow_times = hollow_home(Path(stack.enter_context(TemporaryDirectory()))), []
        for _ in range(DISCOVERIES):
            for name, stage in stages.items():
                figures[name]["discovery, ms"].append(float(stage.home.python(DISCOVER)))
            hollow_times.append(float(hollow.python(DISCOVER)))
        floor = ratio_of(hollow_times, figures["none"]["discovery, ms"])
        print(f"Five plugins with these manifests and no code make discovery take {floor:.2f}×.")
        gateways = {name: stage.open(stage.home.gateway()) for name, stage in stages.items()}
        for number in range(rounds + 1):
            warming_up = {name: defaultdict(list) for name in stages}
            play_round(stages, gateways, number, figures if number else warming_up)
        before = {name: cpu_ms(gateway) for name, gateway in gateways.items()}
        time.sleep(IDLE_SECONDS)
        for name, gateway in gateways.items():
            figures[name]["idle CPU, ms a second"].append((cpu_ms(gateway) - before[name]) / IDLE_SECONDS)
    return figures


def ratio_of(these, bare):
    """The median over pairs that were measured one after the other."""
    return statistics.median(this / that for this, that in zip(these, bare, strict=True))


def report(figures):
    print(f"{'Medians':27}", *(f"{name:>17}" for name in figures), f"{'target':>8}")
    missed = False
    for label in TARGETS:
        medians = {name: statistics.median(figures[name][label]) for name in figures}
        ratios = {name: ratio_of(figures[name][label], figures["none"][label]) for name in figures}
        cells = (f"{medians[name]:9.1f} ({ratios[name]:.2f}×)" for name in figures)
        print(f"{label:27}", *cells, f"{TARGETS[label]:>8}")
        missed |= any(ratio > TARGETS[label] for name, ratio in ratios.items() if name != "meaning")
    return int(missed)


if __name__ == "__main__":
    sys.exit(report(measure(int(sys.argv[1]) if sys.argv[1:] else 8, sys.argv[2:] or GATEWAYS)))
