"""Timelines of a synthetic week of 100,000 frames, against the spells from which the frames were made."""

import random
import time
from collections import Counter
from datetime import timedelta

from recall_sets import AFTERNOON, injected, recall_from

from hermes_screenpipe.activity.report import WHOLE, report
from hermes_screenpipe.recall import act, periods
from shared.testing.screenpipe import Frame, Screenpipe

APPS = {
    "Code": 30,
    "Firefox": 25,
    "Slack": 15,
    "Terminal": 12,
    "Mail": 8,
    "Figma": 5,
    "Notes": 3,
    "1Password": 2,
}
FRAMES, DAYS = 100_000, 7


def week(server):
    """Each day's true minutes in each app. Frames come at random, and the first after a switch comes late."""
    chance, truth, filler = random.Random(0), {}, "a line of text as a screen might show it\n" * 50
    for day in (AFTERNOON.today - timedelta(days=back) for back in range(DAYS, 0, -1)):
        at, frames, truth[day] = AFTERNOON.at(day, 7), [], Counter()
        while len(frames) < FRAMES / DAYS:
            [app] = chance.choices(list(APPS), list(APPS.values()))
            window, seconds = f"{app} {chance.randrange(40)}", min(5 + chance.lognormvariate(4.3, 1.2), 2400)
            offset = chance.uniform(0.2, 1.5)
            while offset < seconds:
                frames.append(Frame(at + timedelta(seconds=offset), f"{filler}{offset}", app, window))
                offset += min(30, 0.2 + chance.expovariate(1 / 2.3))
            truth[day]["Private" if app == "1Password" else app] += seconds / 60
            at += timedelta(seconds=seconds + (chance.uniform(400, 2400) if chance.random() < 0.03 else 0))
        server.show(frames)
    return truth


def worst_error(answer, truth):
    found = {app["app_name"]: app["minutes"] for app in answer["apps"]} | {
        "Private": answer["private_minutes"]
    }
    return max(abs(found.get(app, 0) / minutes - 1) for app, minutes in truth.items())


def timed(work):
    """Wall time, and CPU time, which includes the stand-in's."""
    began = time.perf_counter(), time.process_time()
    return work(), time.perf_counter() - began[0], time.process_time() - began[1]


def measure():
    with Screenpipe() as server:
        truth, recall = week(server), recall_from(server)

        def timeline(period, seconds):
            return timed(lambda: report(periods.timeline_of(recall, period, seconds), WHOLE))

        for server.has_only_search in (False, True):
            kind = "only /search" if server.has_only_search else "current server"
            days = {day: timeline(str(day), act.TOOL_SECONDS) for day in truth}
            error = max(worst_error(days[day][0], truth[day]) for day in truth)
            seconds, cpu = (max(row[column] for row in days.values()) for column in (1, 2))
            print(f"a day, {kind:15} worst app {error:.1%}, slowest {seconds:.2f} s ({cpu:.2f} s of CPU)")
            if (
                error > 0.05
                or seconds > act.TOOL_SECONDS
                or not all(row[0]["complete"] for row in days.values())
            ):
                yield f"a day's timeline, {kind}: whole, within 5% and 5 s"
        server.has_only_search = False
        answer, seconds, cpu = timeline(f"{min(truth)} to {max(truth)}", 120)
        error = worst_error(answer, sum(truth.values(), Counter()))
        print(f"the week{'':15}worst app {error:.1%}, {seconds:.2f} s ({cpu:.2f} s of CPU)")
        if error > 0.05:
            yield "the week's timeline: within 5%"
        context, seconds, cpu = timed(lambda: injected(recall, "what was I working on yesterday?"))
        print(f"a day, in a turn: {seconds:.2f} s ({cpu:.2f} s of CPU), whole: {'Incomplete' not in context}")
