"""Loading a recall set into the stand-in, and scoring the plugin on it."""

import json
import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from hermes_screenpipe._shared.text.periods import Clock
from hermes_screenpipe.question.intent import own_words, recall_intent, word_count
from hermes_screenpipe.recall.act import Recall
from hermes_screenpipe.recall.turn import for_turn
from hermes_screenpipe.server.client import Server
from hermes_screenpipe.settings import Settings
from shared.testing.screenpipe import Frame

SETS = Path(__file__).with_name("sets")
NAMES = (
    "logistics", "catering", "research", "property", "film", "clinic",
    "teacher", "gamedev", "accountant", "vetnurse",
)  # fmt: skip
HELD_OUT = ("registrar", "solar", "sre")
"""No rule may be changed for these, or they stop predicting how a new person fares."""
LONDON = ZoneInfo("Europe/London")
AFTERNOON = Clock(datetime(2026, 12, 9, 15, 30, tzinfo=UTC), LONDON)


def rows(name, file):
    return [json.loads(line) for line in (SETS / name / f"{file}.jsonl").read_text("utf-8").splitlines()]


def load(server, name, now):
    for row in rows(name, "captures"):
        at = now - timedelta(minutes=row["age_minutes"])
        if row["kind"] == "audio":
            server.hear(at, row["text"], row["speaker"])
            continue
        moments = (at - timedelta(seconds=5 * repeat) for repeat in range(row["repeat"]))
        server.show(
            Frame(moment, f"{row['text']}\n{moment:%a %H:%M:%S}", row["app"], row["window"], row["url"])
            for moment in moments
        )


def further_frames(name, now, count):
    """Distinct frames over 72 hours: the set's screens that hold no answer, plus stray words.

    The stray words come from the whole set, so every word of every answer turns up where it means nothing.
    """
    chance = random.Random(0)
    answers = [question["answer"] for question in rows(name, "questions") if question["answer"]]
    captures = rows(name, "captures")
    words = [w for row in captures for w in row["text"].split() if w.isalpha() and w not in answers]
    screens = [r for r in captures if r["kind"] == "ocr" and not any(a in r["text"] for a in answers)]
    step = timedelta(hours=72) / count
    for number in range(count):
        if number % 20 == 0:
            screen = chance.choice(screens)
            lines = screen["text"].splitlines()
            shown = "\n".join(chance.sample(lines, max(1, len(lines) // 2)))
        text = f"{shown}\n{' '.join(chance.choices(words, k=8))}"
        yield Frame(now - step * (count - number), text, screen["app"], f"Window {number // 20}")


def recall_from(server, clock=AFTERNOON, **settings):
    return Recall(Settings(api_url=server.url, **settings), (Server(server.url, server.key),), clock)


def injected(recall, message):
    """What the hook adds to the owner's turn in a new conversation."""
    message = own_words(message)
    intent = recall_intent(message)
    if not intent or word_count(message) < recall.settings.min_query_words:
        return None
    addition = for_turn(recall, message, intent)
    return addition and addition.context


class Score:
    def __init__(self, name, ask, only=None):
        self.asked, self.right, self.wrong = Counter(), Counter(), []
        for question in rows(name, "questions"):
            if only not in (None, question["kind"]):
                continue
            context, answer = ask(question["message"]), question["answer"]
            assert len(context or "") <= 600
            kind = (answer is not None, question["kind"])
            self.asked[kind] += 1
            if answer in (context or "") if answer else context is None:
                self.right[kind] += 1
            else:
                self.wrong.append((question, context))

    def _share_right(self, has_answer):
        kinds = [kind for kind in self.asked if kind[0] is has_answer]
        return sum(self.right[kind] for kind in kinds) / sum(self.asked[kind] for kind in kinds)

    @property
    def answered(self):
        return self._share_right(True)

    @property
    def false(self):
        return 1 - self._share_right(False)
