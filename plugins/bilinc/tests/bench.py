"""What a turn pays for Bilinc, in a real Hermes against the stand-in. Exits with 1 on a missed target."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import bench_local
import bench_recall

from shared.testing.bilinc import BILLED, Bilinc, stall
from shared.testing.stage import open_stage
from shared.tooling.hosts import selected_host

TURNS, MEMORIES = 100, 1000
# The process's CPU time takes in every thread, and leaves out network waits and the machine's other work.
TIME_TURNS = """
import json, statistics, sys, time
from hermes_cli.env_loader import load_hermes_dotenv; load_hermes_dotenv()
from agent.memory_manager import MemoryManager
from agent.memory_provider import MemoryProvider
from gateway.session_context import set_session_vars
from plugins.memory import load_memory_provider

class Idle(MemoryProvider):
    name = "idle"
    def is_available(self): return True
    def initialize(self, session_id, **_): pass
    def get_tool_schemas(self): return []

set_session_vars(platform="telegram", chat_id="42", chat_type="dm", user_id="42")
providers = {"idle": Idle(), "bilinc": load_memory_provider("bilinc")}
managers, began = {}, time.process_time()
for name, provider in providers.items():
    managers[name] = MemoryManager()
    managers[name].add_provider(provider)
    managers[name].initialize_all("bench", platform="telegram")
providers["bilinc"]._store.upkeep.settle(None)
providers["bilinc"]._store.sender.settle(None)
filling, cpu, waits, messages = time.process_time() - began, {name: [] for name in providers}, [], []
managers["bilinc"].prefetch_all("Thanks a lot, Hermes")  # It loads the conversation, and asks nothing.

for turn in range(int(sys.argv[1])):
    words = f"Write a note about plant{turn} for my neighbour"
    messages = [*messages[: turn % 10 * 2], {"role": "user", "content": words}]
    messages.append({"role": "assistant", "content": "Here."})
    for name, manager in managers.items():
        began, started = time.process_time(), time.monotonic()
        manager.on_turn_start(turn, words, author_id="42")
        block = manager.prefetch_all(words)
        waited = time.monotonic() - started
        manager.sync_all(words, "Here.", messages=messages)
        manager.flush_pending(60)
        cpu[name].append((time.process_time() - began) * 1000)
    waits.append(waited)
    assert f"plant{turn} " in block
print(json.dumps({name: statistics.median(cpu[name]) for name in cpu} | {"waits": waits, "filling": filling}))
"""


def measure(scale, *, stalled=False):
    with TemporaryDirectory() as root, open_stage(selected_host(), Path(root)) as stage:
        home, server, release = stage.home, stage.open(Bilinc()), Event()
        home.add_plugin("bilinc", server_recall=stalled)
        home.set_secrets(BILINC_API_KEY=server.key, BILINC_BASE_URL=server.url)
        for number in range(MEMORIES * scale):
            text = f"Water plant{number} on Sundays, and turn it to the window once in {number % 9 + 2} weeks"
            server.put(f"hermes1::default::owner::n{number}", text)
        if stalled:
            server.fail(stall(release), "recall")
        result = json.loads(home.python(TIME_TURNS, str(TURNS)))
        release.set()
        size = sum(file.stat().st_size for file in home.data_dir("bilinc").iterdir()) / 2**20
        return result | {
            "billed": len(server.calls(*BILLED)),
            "free": len(server.calls("list")),
            "size": size,
        }


def main():
    small, large, stalled = measure(1), measure(10), measure(1, stalled=True)
    rows = [
        ("CPU a turn with a provider that does nothing, ms", small["idle"], None),
        ("CPU a turn with Bilinc, ms", small["bilinc"], None),
        ("  at ten times the data, as a ratio", large["bilinc"] / small["bilinc"], 1.5),
        ("billed calls a turn", small["billed"] / TURNS, None),
        *(
            (f"{figure}, {MEMORIES * scale:,} memories", result[name], None)
            for name, figure in (
                ("filling", "CPU s to fill the copy"),
                ("size", "MB"),
                ("free", "list calls"),
            )
            for scale, result in ((1, small), (10, large))
        ),
        ("first wait for a hung server, s", stalled["waits"][0], 2.3),
        ("turns that waited for it", sum(wait > 1 for wait in stalled["waits"]), 1),
    ]
    missed = [name for name, measured, target in rows if target and measured > target]
    print(f"{'':52}{'measured':>9}{'target':>9}")
    for name, measured, target in rows:
        print(f"{name:52}{measured:9.2f}{target or '':>9}{'  MISSED' * (name in missed)}")
    missed += ["the local store"] * bench_local.main()
    bench_recall.main(*sys.argv[1:])
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
