"""Recall quality through the plugin's hook and tool in a real Hermes process, beside plain BM25.

LoCoMo is read from ``LOCOMO_DIR``, and left out when that is not set.
"""

import json
from collections import Counter
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import accumulate, groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from recall_sets import HELD_OUT, LONDON, load, rows

from shared.testing.home import Home
from shared.testing.locomo import PlainBM25, conversations, holds_evidence, unrelated_messages
from shared.testing.meaning import equip, model_folder
from shared.testing.screenpipe import Screenpipe
from shared.tooling.hosts import selected_host

BUDGET = 600
AT_LEAST = {"LoCoMo: in the turn": 0.66, "LoCoMo: in ten results": 0.85, "held-out screens: answered": 0.85}
AT_MOST = {
    "LoCoMo: false": 0.05,
    "LoCoMo: false, about a namesake": 0.15,
    "unrelated: false": 0.05,
    "held-out screens: false": 0.04,
}
ASK = """
import json, sys
from pathlib import Path
from hermes_cli.plugins import discover_plugins, invoke_hook
from tools.registry import registry

def turn(message, session):
    added = invoke_hook("pre_llm_call", user_message=message, session_id=str(session), platform="cli")
    return "".join(each["context"] for each in added)

def search(query):
    answer = json.loads(registry.dispatch("screenpipe_search", {"query": query, "limit": 10}))
    return " ".join(result["text"] for result in answer.get("results", []))

discover_plugins()
search("warm up")
messages, queries = json.loads(Path(sys.argv[1]).read_bytes())
print(json.dumps([[turn(message, n) for n, message in enumerate(messages)], list(map(search, queries))]))
"""


class Tally:
    def __init__(self):
        self.asked, self.ours, self.plain = Counter(), Counter(), Counter()

    def add(self, measure, ours, plain):
        self.asked[measure] += 1
        self.ours[measure] += bool(ours)
        self.plain[measure] += bool(plain)

    def missed(self):
        """Print the figures, and name the targets that they miss."""
        print(f"{'':34}{'asked':>7}{'plugin':>9}{'BM25':>9}{'target':>9}")
        for measure, asked in self.asked.items():
            share, target = self.ours[measure] / asked, (AT_LEAST | AT_MOST).get(measure)
            figures = f"{asked:7}{share:9.1%}{self.plain[measure] / asked:9.1%}"
            print(f"{measure:34}{figures}{f'{target:.0%}' if target else '':>9}", flush=True)
            if not AT_LEAST.get(measure, 0) <= share <= AT_MOST.get(measure, 1):
                yield f"{measure}: {target:.0%}"


@contextmanager
def hermes(by_meaning):
    with TemporaryDirectory() as root:
        home = Home(selected_host(), Path(root))
        home.add_plugin("screenpipe")
        home.set("timezone", LONDON.key)
        if by_meaning:
            equip(home)
            home.run("screenpipe", "meaning", "on", "--yes", "--model", str(model_folder()))
        yield home


def ask(home, server, messages, queries=()):
    """What each message has added to its turn, each in a new session, and what each query finds."""
    (job := home.root / "questions.json").write_text(json.dumps([messages, queries]), encoding="utf-8")
    variables = {"SCREENPIPE_API_URL": server.url, "SCREENPIPE_API_KEY": server.key}
    return json.loads(home.python(ASK, str(job), env=variables))


def plain_search(texts):
    """For a question, plain BM25's ten best texts, and as many of them as fit into a turn."""
    index = PlainBM25(texts, neighbours=True)

    def search(question):
        best = [texts[place] for place in index.search(question)]
        fitting = sum(length <= BUDGET for length in accumulate(map(len, best)))
        return " ".join(best), " ".join(best[: max(fitting, 1)])[:BUDGET]

    return search


def load_calls(server, conversation):
    """Each session is a call within the last 20 hours, with a line every 15 seconds."""
    sessions = [list(turns) for _, turns in groupby(conversation.turns, lambda turn: turn.session)]
    for number, turns in enumerate(sessions):
        start = datetime.now(UTC) - timedelta(hours=20) * (1 - number / len(sessions))
        for line, turn in enumerate(turns):
            server.hear(start + timedelta(seconds=15 * line), turn.text, turn.speaker)


def measure_calls(home, tally, conversation, another):
    own = [question.text for question in conversation.questions]
    foreign = [question.text for question in another.questions[::2]]
    unrelated = unrelated_messages()
    with Screenpipe() as server:
        load_calls(server, conversation)
        added, found = ask(home, server, own + foreign + unrelated, own)
    plain = plain_search([turn.text for turn in conversation.turns])
    for question, context, results in zip(conversation.questions, added, found, strict=False):
        ten, fitting = plain(question.text)
        for measure, outputs in (("in the turn", (context, fitting)), ("in ten results", (results, ten))):
            tally.add(f"LoCoMo: {measure}", *(holds_evidence(output, question.turns) for output in outputs))
    speakers = {turn.speaker for turn in conversation.turns}
    for question, context in zip(foreign, added[len(own) :], strict=False):
        # Several conversations have a John, and nothing in a question says which one it means.
        has_namesake = any(speaker in question for speaker in speakers)
        tally.add("LoCoMo: false" + ", about a namesake" * has_namesake, context, plain(question)[1])
    for message, context in zip(unrelated, added[len(own + foreign) :], strict=True):
        tally.add("unrelated: false", context, plain(message)[1])


def measure_screens(home, tally, name):
    questions = rows(name, "questions")
    with Screenpipe() as server:
        load(server, name, datetime.now(UTC))
        added, _ = ask(home, server, [question["message"] for question in questions])
    plain = plain_search([line for row in rows(name, "captures") for line in row["text"].splitlines()])
    for question, context in zip(questions, added, strict=True):
        outputs = context, plain(question["message"])[1]
        if answer := question["answer"]:
            tally.add("held-out screens: answered", *(answer in output for output in outputs))
        else:
            tally.add("held-out screens: false", *outputs)


def measure(by_meaning=False):
    """The targets that are missed."""
    print(f"In a real Hermes, by {'words and meaning' if by_meaning else 'words'}")
    tally, talks = Tally(), conversations()
    with hermes(by_meaning) as home:
        for name in HELD_OUT:
            measure_screens(home, tally, name)
        for conversation, another in zip(talks, talks[1:] + talks[:1], strict=True):
            measure_calls(home, tally, conversation, another)
    return list(tally.missed())
