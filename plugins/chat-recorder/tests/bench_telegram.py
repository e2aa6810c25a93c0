"""What waiting to acknowledge costs, seen from Telegram's side of two real gateways that take turns."""

import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from support import everything_in, install, vault_of

from shared.testing.servers import wait_for
from shared.testing.stage import open_stage
from shared.testing.telegram import FAMILY, HOUSEMATE, Group
from shared.tooling.hosts import selected_host

SAMPLES, BACKLOG, CHATS = 40, 10_000, 50
COMMAND = "/imported sys"
PAUSE_SECONDS = 0.7
"""Twice this lies between a gateway's answers. Hermes holds back one that follows within a second."""


def answer_ms(telegram, *, is_next):
    """From a command to its answer. ``is_next`` sends it just as the gateway has fetched a group's line."""
    time.sleep(PAUSE_SECONDS)
    if is_next:
        fetched = telegram.fetched
        telegram.say("Some talk", HOUSEMATE, FAMILY)
        wait_for(lambda: telegram.fetched > fetched, "the poll", interval=0.0002)
    answers, began = len(telegram.sent), time.perf_counter()
    telegram.say(COMMAND)
    wait_for(lambda: len(telegram.sent) > answers, "the answer", interval=0.0005)
    return (time.perf_counter() - began) * 1000


def catch_up(stage, gateway):
    """Seconds from the first poll to the last acknowledgement, and the gateway's processor time in them."""
    telegram = stage.telegram
    gateway.stop()
    for number in range(BACKLOG):
        group = Group(-1000 - number % CHATS, f"Circle {number % CHATS}")
        telegram.say(f"Backlog line {number}, of about the length that a line has.", HOUSEMATE, group)
    fetched = telegram.fetched

    def clocks():
        return time.perf_counter(), sum(psutil.Process(gateway.process.pid).cpu_times()[:2])

    with ThreadPoolExecutor() as pool:
        starting = pool.submit(gateway.start)
        wait_for(lambda: telegram.fetched > fetched, "the first poll")
        began = clocks()
        wait_for(lambda: not telegram.undelivered, "the last acknowledgement", timeout=600)
        ended = clocks()
        starting.result()
    assert everything_in(vault_of(stage.home)).count("Backlog line") == BACKLOG
    return ended[0] - began[0], ended[1] - began[1]


def main():
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        bare, ours = (stack.enter_context(open_stage(selected_host(), Path(scratch, n))) for n in "ab")
        for stage in (bare, ours):
            install(stage.home)
            stage.home.set("platforms.telegram.extra.require_mention", True)
        bare.home.set("plugins.enabled", ["neighbour"])
        _, gateway = (stage.open(stage.home.gateway()) for stage in (bare, ours))
        medians = {}
        for label, is_next in (("A message", False), ("The message after one", True)):
            rows = [[answer_ms(s.telegram, is_next=is_next) for s in (bare, ours)] for _ in range(SAMPLES)]
            without, with_it = medians[is_next] = [
                statistics.median(each) for each in zip(*rows, strict=True)
            ]
            print(f"{label} is answered in {with_it:.1f} ms, and in {without:.1f} ms without the recorder")
        seconds, cpu = catch_up(ours, gateway)
    print(
        f"A backlog of {BACKLOG:,} in {CHATS} chats takes {seconds:.1f} s, with {cpu:.1f} s of processor time"
    )
    is_met = medians[False][1] <= 1.5 * medians[False][0]
    print("met   " if is_met else "MISSED", "a message's own answer takes at most 1.5 times as long")
    return not is_met


if __name__ == "__main__":
    sys.exit(main())
