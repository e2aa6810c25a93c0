"""What a turn pays for Bilinc, in a real Hermes against the stand-in. Exits with 1 on a missed target."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from shared.testing.bilinc import BILLED, Bilinc, stall
from shared.testing.stage import open_stage
from shared.tooling.hosts import selected_host

TURNS = 300
# The calling thread's CPU time leaves out network waits, and the machine's other work.
TIME_TURNS = """
import json, statistics, sys, time
from hermes_cli.env_loader import load_hermes_dotenv; load_hermes_dotenv()
import agent.memory_manager, hermes_cli.plugins, httpx
from gateway.session_context import set_session_vars
from plugins.memory import load_memory_provider

set_session_vars(platform="telegram", chat_id="42", chat_type="dm", user_id="42")
provider = load_memory_provider("bilinc")
provider.initialize("bench", platform="telegram")
provider.shutdown()
times, messages = {"start": [], "recall": [], "finish": [], "wait": []}, []

def timed(name, call, *args, **options):
    began = time.thread_time()
    result = call(*args, **options)
    times[name].append((time.thread_time() - began) * 1000)
    return result

for turn in range(int(sys.argv[1])):
    words = f"Remind me about plant{turn} please"
    timed("start", provider.on_turn_start, turn, words, author_id="42")
    began = time.monotonic()
    block = timed("recall", provider.prefetch, words)
    times["wait"].append(time.monotonic() - began)
    assert bool(block) == (sys.argv[2] == "found")
    messages = messages[: turn % 30 * 2]
    messages += [{"role": "user", "content": words}, {"role": "assistant", "content": "Here."}]
    timed("finish", provider.sync_turn, words, "Here.", messages=messages)
medians = {name: statistics.median(values) for name, values in times.items()}
print(json.dumps(medians | {"waits": times["wait"]}))
"""


def measure(scale, *, stalled=False):
    with TemporaryDirectory() as root, open_stage(selected_host(), Path(root)) as stage:
        home, server, release = stage.home, stage.open(Bilinc()), Event()
        home.add_plugin("bilinc")
        home.set_secrets(BILINC_API_KEY=server.key, BILINC_BASE_URL=server.url)
        (home.path / "memories").mkdir(exist_ok=True)
        entries = (f"Built-in entry number {number}" for number in range(10 * scale))
        (home.path / "memories/USER.md").write_text("\n§\n".join(entries), encoding="utf-8")
        for number in range(TURNS * scale):
            server.put(f"hermes1::default::owner::n{number}", f"Water plant{number} on Sundays")
        home.run("bilinc", "sync")
        server.received.clear()
        if stalled:
            server.fail(stall(release), "recall")
        result = json.loads(home.python(TIME_TURNS, str(TURNS), "none" if stalled else "found"))
        release.set()
        return result | {"billed": len(server.calls(*BILLED))}


def main():
    small, large, stalled = measure(1), measure(10), measure(1, stalled=True)
    hooks = [result["start"] + result["finish"] for result in (small, large)]
    rows = [
        ("hooks at a turn's start and end, ms", hooks[0], 0.35),
        ("  at ten times the data, as a ratio", hooks[1] / hooks[0], 1.5),
        ("a recall that finds a memory, ms", small["recall"], 1.0),
        ("  at ten times the data, as a ratio", large["recall"] / small["recall"], 1.5),
        ("billed calls a turn", small["billed"] / TURNS, 1),
        ("first wait for a hung server, s", stalled["waits"][0], 2.3),
        ("turns that waited for it", sum(wait > 1 for wait in stalled["waits"]), 1),
    ]
    print(f"{'':46}{'measured':>9}{'target':>9}")
    for name, measured, target in rows:
        print(f"{name:46}{measured:9.2f}{target:9.2f}{'' if measured <= target else '  MISSED'}")
    return int(any(measured > target for _, measured, target in rows))


if __name__ == "__main__":
    sys.exit(main())
