"""The recorder beside hermes-chat-recorder 0.7.4, each driven through ``register()`` in a Hermes home."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from shared.testing.stage import open_stage
from shared.tooling.environments import environment
from shared.tooling.hosts import selected_host

SIZES = (100, 1_000, 10_000, 100_000)
DRIVER = Path(__file__).with_name("bench_driver.py")


def measure(python, module, search_path):
    host = selected_host()
    with TemporaryDirectory() as scratch, open_stage(host, Path(scratch)) as stage:
        home, vault = stage.home, Path(scratch, "vault")
        stage.model.transcribe = lambda _: time.sleep(3) or "Three seconds of speech."
        home.set("plugins.chat_recorder", {"vault_root": str(vault), "timezone": "UTC"})
        setup = json.dumps({"module": module, "path": str(search_path), "vault": str(vault), "sizes": SIZES})
        output = subprocess.check_output([python, DRIVER, setup], env=home.env, cwd=scratch, text=True)
        assert len(stage.model.recordings) == 3, "each voice note should be transcribed once"
    return json.loads(output.splitlines()[-1])


def main():
    host = selected_host()
    original_python = environment("chat-recorder-original", "hermes-chat-recorder==0.7.4")
    theirs = measure(original_python, "hermes_chat_recorder", host.site_packages)
    ours = measure(host.python, "hermes_recorder", Path(__file__).parents[1])

    print(f"{'Messages':>8}  {'loop ms':>8} {'original':>9}  {'written / section':>17} {'original':>9}")
    for size, mine, original in zip(SIZES, ours["days"], theirs["days"], strict=True):
        print(
            f"{size:>8}  {mine['loop_ms']:>8.3f} {original['loop_ms']:>9.3f}  "
            f"{mine['written']:>17.2f} {original['written']:>9.0f}"
        )
    stall, their_stall = (statistics.median(run["stalls_ms"]) for run in (ours, theirs))
    print(
        f"Longest stall of the loop in a 3 s transcription: {stall:.1f} ms (original: {their_stall:.0f} ms)"
    )
    print(f"In the first, during which Hermes imports its speech client: {ours['stalls_ms'][0]:.1f} ms")

    times = [day["loop_ms"] for day in ours["days"]]
    targets = {
        "a tenth of the original's time at 10,000": times[2] <= theirs["days"][2]["loop_ms"] / 10,
        "flat: 100,000 within twice the time of 100": times[-1] <= 2 * times[0],
        "at most twice the section written for a text": all(day["written"] <= 2 for day in ours["days"]),
        "a stall under 10 ms, once the speech client is imported": stall < 10,
    }
    for target, is_met in targets.items():
        print("met   " if is_met else "MISSED", target)
    return not all(targets.values())


if __name__ == "__main__":
    sys.exit(main())
