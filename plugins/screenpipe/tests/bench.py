"""Recall quality by kind of question, among 100,000 further frames too, and what the hook costs a turn.

``python tests/bench.py [PART ...]`` runs the parts named in ``PARTS``, or all of them. The sets are asked
with the clock at a fixed afternoon, so the time of the run changes nothing.
"""

import statistics
import sys
import threading
import time
import timeit
from itertools import repeat

import bench_in_hermes
import bench_timeline
from recall_sets import AFTERNOON, HELD_OUT, NAMES, Score, further_frames, injected, load, recall_from, rows

from hermes_screenpipe.hooks import before_turn
from hermes_screenpipe.host import Profile
from hermes_screenpipe.question.intent import recall_intent
from shared.testing.screenpipe import Screenpipe
from shared.testing.servers import Response

FURTHER_FRAMES = 100_000
DEADLINE = 1.5
missed = []


def check(is_met, target):
    if not is_met:
        missed.append(target)


def measure(name, further=0, target=(0.9, 0.07)):
    searches = []

    def ask(message):
        server.requests.clear()
        began = time.perf_counter()
        context = injected(recall_from(server), message)
        if server.requests:
            searches.append((time.perf_counter() - began, len(server.requests)))
        return context

    with Screenpipe() as server:
        load(server, name, AFTERNOON.now)
        if further:
            server.show(further_frames(name, AFTERNOON.now, further))
        score = Score(name, ask)
    title = f"{name} + {further:,}" if further else name
    seconds, requests = zip(*searches, strict=True)
    print(
        f"{title:22}{score.answered:9.1%}{score.false:7.1%}{statistics.median(requests):10.0f}"
        f"{statistics.median(seconds) * 1000:11.0f}{max(seconds) * 1000:12.0f}"
    )
    answered, false = target
    is_met = score.answered >= answered and score.false <= false
    check(max(seconds) <= DEADLINE, f"{title}: {DEADLINE} s")
    check(is_met, f"{title}: {answered:.0%} answered and {false:.0%} false")
    return score


def quality():
    print(f"{'set':22}{'answered':>9}{'false':>7}{'requests':>10}{'median ms':>11}{'slowest ms':>12}")
    alone, *_ = map(measure, NAMES)
    crowded = measure(NAMES[0], FURTHER_FRAMES)
    print("\nheld out")
    for name in HELD_OUT:
        measure(name, target=(0.8, 0.06))
        measure(name, FURTHER_FRAMES, target=(0.8, 0.06))
    print(f"\n{NAMES[0] + ', by kind':28}{'alone':>7}{'crowded':>9}")
    for kind, asked in alone.asked.items():
        has_answer, name = kind
        counts = (
            score.right[kind] if has_answer else asked - score.right[kind] for score in (alone, crowded)
        )
        print(
            f"{name:16}{'answered' if has_answer else 'false':10}"
            + "".join(f"{f'{n}/{asked}':>9}" for n in counts)
        )


def ordinary_turn():
    profile = Profile()
    messages = [row["message"] for row in rows(NAMES[0], "questions") if not recall_intent(row["message"])]
    for title, group in (("ordinary message", messages), ("1 MB paste", ["a line of some log\n" * 55_000])):
        costs = [min(timeit.repeat(lambda m=m: before_turn(profile, m), number=5)) / 5 for m in group]
        print(
            f"{title:22}median {statistics.median(costs) * 1000:.3f} ms, slowest {max(costs) * 1000:.3f} ms"
        )
        check(max(costs) < 0.001, f"{title}: under 1 ms")


def bad_servers():
    over = threading.Event()
    drip = (b" " for _ in repeat(None) if not time.sleep(0.05))
    for title, respond in (("hangs", lambda _: over.wait() and None), ("drips", lambda _: Response(drip))):
        with Screenpipe() as server:
            server.intercept = respond
            began = time.perf_counter()
            injected(recall_from(server), "what was that connection error?")
            seconds = time.perf_counter() - began
            over.set()
        print(f"{'server that ' + title:22}{seconds:.2f} s, {seconds / DEADLINE:.2f} of the deadline")
        check(seconds <= DEADLINE, f"a server that {title}: {DEADLINE} s")


PARTS = {
    "words": lambda: missed.extend(bench_in_hermes.measure()),
    "meaning": lambda: missed.extend(bench_in_hermes.measure(by_meaning=True)),
    "sets": quality,
    "timeline": lambda: missed.extend(bench_timeline.measure()),
    "cost": ordinary_turn,
    "deadline": bad_servers,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
        print()
    sys.exit("Missed: " + "; ".join(missed) if missed else 0)
