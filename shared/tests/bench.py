"""What the five plugins cost together, beside a bare host. Exits with 1 on a missed target."""

import json
import statistics
import sys
import time
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from all_five import add_all, add_probe, probe

from shared.testing.scenes import scene_of
from shared.testing.servers import wait_for
from shared.testing.stage import open_stage
from shared.tooling.hosts import selected_host

DISCOVERIES, TURNS = 15, 30
PARTS = ("hooks", "adapter", "after the reply")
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
    from hermes_psychopomp.profile import Profile
    from hermes_psychopomp.service import Service
    from hermes_psychopomp.settings import Settings

    home = stage.home
    row = {
        "ts": time.time(),
        "session": "",
        "surface": "cli",
        "platform": "cli",
        "command": "help",
        "alias": "",
    }
    home.data_dir("command-ledger").mkdir(exist_ok=True)
    (home.data_dir("command-ledger") / "commands.jsonl").write_text(f"{json.dumps(row)}\n" * 1000 * scale)
    for number in range(300 * scale):
        stage.services["bilinc"].put(f"plant{number}", f"Water plant{number} on Sundays")
    book = Service(Profile(home.data_dir("psychopomp"), Settings()), "a benchmark")
    for number in range(10 * scale):
        book.write_page(f"Page {number}", "We walked to the lighthouse. " * 50)
    note = wait_for(lambda: max(home.data_dir("chat_recorder").glob("vault/telegram/Ada/*.md")), "a note")
    header = f"### {datetime.now(UTC):%H:%M} Ada · text · stage:received"
    with note.open("a", encoding="utf-8") as file:
        file.writelines(f"<!-- event:old{n} -->\n{header}\n\nSome talk\n\n---\n" for n in range(1000 * scale))


def main():
    with ExitStack() as stack:
        stages = {}
        for scale in (0, 1, 10):
            root = Path(stack.enter_context(TemporaryDirectory()))
            stages[scale] = stage = stack.enter_context(open_stage(selected_host(), root))
            if scale:
                add_all(stage)
        discoveries = {scale: [] for scale in stages}
        costs = {scale: [] for scale in stages}
        for scale, stage in stages.items():
            if scale:
                with stage.home.gateway():
                    scene_of("psychopomp").play(stage)
                store_data(stage, scale)
        for _ in range(DISCOVERIES):
            for scale, stage in stages.items():
                discoveries[scale].append(float(stage.home.python(DISCOVER)))
        for stage in stages.values():
            add_probe(stage.home)
            stage.open(stage.home.gateway())
            for _ in range(3):
                stage.telegram.ask("Let us plan the week", expect="Noted")
            probe(stage, "time")
        # A probe is a message too, so what one costs is measured and taken off.
        for turn in range(TURNS):
            for scale, stage in stages.items():
                probing = probe(stage)["milliseconds"]
                stage.telegram.ask(f"Write a short note about plant{turn} for my neighbour", expect="Noted")
                spent = probe(stage)["milliseconds"]
                costs[scale].append({part: spent.get(part, 0) - probing.get(part, 0) for part in PARTS})
    return report(discoveries, costs)


def report(discoveries, costs):
    discovery = [statistics.median(times) for times in discoveries.values()]

    def spent_in(*parts):
        return [statistics.median(sum(map(turn.get, parts)) for turn in turns) for turns in costs.values()]

    rows = [
        ("plugin discovery, ms", discovery, None),
        ("  beside the bare host's", [each / discovery[0] for each in discovery], 1.25),
        ("hooks on an ordinary turn, CPU ms", spent_in("hooks"), 2),
        ("  with the adapter's wrappers and handlers", spent_in("hooks", "adapter"), None),
        ("Bilinc's work after the reply, CPU ms", spent_in("after the reply"), None),
    ]
    print(f"{'Medians':44}{'bare':>8}{'five':>8}{'10× data':>10}{'target':>8}")
    for label, (bare, five, tenfold), target in rows:
        print(f"{label:44}{bare:8.2f}{five:8.2f}{tenfold:10.2f}{target or '':>8}")
    return int(any(target and max(values) > target for _, values, target in rows))


if __name__ == "__main__":
    sys.exit(main())
