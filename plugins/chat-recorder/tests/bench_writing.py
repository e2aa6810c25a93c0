"""The recorder beside hermes-chat-recorder 0.7.4, each driven through ``register()`` in a Hermes home."""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from shared.testing.stage import open_stage
from shared.tooling.environments import environment
from shared.tooling.hosts import selected_host

SIZES = (100, 1_000, 10_000, 100_000)
FIGURES = {
    "loop_ms": "Time on the loop for a text, ms",
    "text": "Written for a text, in sections",
    "voice": "Written for a voice note, in sections",
    "stall_ms": "Longest stall in a 3 s transcription, ms",
}
DRIVER = Path(__file__).with_name("bench_driver.py")


def measure(python, module, search_path, **settings):
    host = selected_host()
    with TemporaryDirectory() as scratch, open_stage(host, Path(scratch)) as stage:
        home, vault = stage.home, Path(scratch, "vault")
        stage.model.transcribe = lambda _: time.sleep(3) or "Three seconds of speech."
        home.set("plugins.chat_recorder", {"vault_root": str(vault), "timezone": "UTC", **settings})
        setup = json.dumps({"module": module, "path": str(search_path), "vault": str(vault), "sizes": SIZES})
        output = subprocess.check_output([python, DRIVER, setup], env=home.env, cwd=scratch, text=True)
        assert len(stage.model.recordings) == 1 + len(SIZES), "each voice note should be transcribed once"
    return json.loads(output.splitlines()[-1])


def main():
    host = selected_host()
    original_python = environment("chat-recorder-original", "hermes-chat-recorder==0.7.4")
    theirs = measure(original_python, "hermes_chat_recorder", host.site_packages)
    ours = measure(host.python, "hermes_recorder", Path(__file__).parents[1])
    appending = measure(host.python, "hermes_recorder", Path(__file__).parents[1], max_rewrite_kb=0)

    # Two sections are held to the size of the one that they stand for.
    for run, yardstick in ((ours, ours), (appending, ours), (theirs, theirs)):
        for day in run["days"]:
            day["voice"] = day["voice_bytes"] / yardstick["voice_section"]

    def figures(run, name):
        return [day[name] for day in run["days"]]

    print(f"{'Messages in the day':<48}" + "".join(f"{size:>11,}" for size in SIZES))
    for name, label in FIGURES.items():
        print(label)
        for who, run in {
            "this plugin": ours,
            "with max_rewrite_kb: 0": appending,
            "original": theirs,
        }.items():
            print(f"  {who:<46}" + "".join(f"{figure:>11,.2f}" for figure in figures(run, name)))
    first_stall = max(run["first_ms"] for run in (ours, appending))
    print(f"Stall in a process's first transcription: {first_stall:.1f} ms")
    print(f"Stall in 3 s with nothing to do, the machine's noise: {ours['idle_ms']:.1f} ms")
    print(f"Stall at start-up, while the speech client is imported: {ours['start_up_ms']:.0f} ms")

    times = figures(ours, "loop_ms")
    targets = {
        "a tenth of the original's time at 10,000": times[2] <= figures(theirs, "loop_ms")[2] / 10,
        "flat: 100,000 within twice the time of 100": times[-1] <= 2 * times[0],
        "at most twice the section for a text": max(figures(ours, "text")) <= 2,
    }
    for target, is_met in targets.items():
        print("met   " if is_met else "MISSED", target)
    return not all(targets.values())


if __name__ == "__main__":
    sys.exit(main())
