"""Search: how often it finds the right message, and how fast it is beside grep at five years of 50 chats.

``python tests/bench_search.py [DAYS]`` exits with 1 on a missed target.
"""

import json
import random
import statistics
import sys
from datetime import date, timedelta
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from shared.testing.home import Home
from shared.testing.locomo import PlainBM25, conversations, holds_evidence
from shared.tooling.hosts import selected_host

CHATS, MESSAGES_A_NOTE = 50, 5
ASK = """
import json, subprocess, sys, time
from hermes_cli.plugins import discover_plugins
from tools.registry import registry

def timed(work):
    began = time.perf_counter()
    return work(), time.perf_counter() - began

discover_plugins()
queries, vault = json.load(open(sys.argv[1])), sys.argv[2:]
registry.dispatch("chat_recorder_search", {"query": "first"})
rows = []
for query in queries:
    answer, seconds = timed(lambda: registry.dispatch("chat_recorder_search", {"query": query}))
    grep = ["grep", "-r", query.split()[-1], *vault]
    rows.append([answer, seconds, timed(lambda: vault and subprocess.run(grep, stdout=subprocess.PIPE))[1]])
print(json.dumps(rows))
"""


def ask(home, queries, *vault):
    home.run("chat-recorder", "index")
    (file := home.root / "queries.json").write_text(json.dumps(queries))
    return json.loads(home.python(ASK, str(file), *map(str, vault)))


def new_home(folder):
    home = Home(selected_host(), Path(folder))
    home.add_plugin("chat-recorder")
    return home


def as_telegram_export(talk):
    messages = [
        {
            "id": number,
            "type": "message",
            "date_unixtime": str(int(turn.at.timestamp()) + number),
            "from": turn.speaker,
            "from_id": f"user{1 + (turn.speaker == talk.turns[0].speaker)}",
            "text": turn.text,
        }
        for number, turn in enumerate(talk.turns, 1)
    ]
    return json.dumps({"name": "Friends", "type": "private_group", "id": 7, "messages": messages})


def quality(variable, lead):
    """``lead`` is the target: by how much it must beat plain BM25."""
    ours, plain = [], []
    for talk in conversations(variable):
        with TemporaryDirectory() as folder:
            home = new_home(folder)
            (export := home.root / "result.json").write_text(as_telegram_export(talk))
            home.run("chat-recorder", "import", str(export))
            answers = ask(home, [question.text for question in talk.questions])
        texts = [turn.text for turn in talk.turns]
        baseline = PlainBM25(texts, neighbours=True)
        for question, (answer, _, _) in zip(talk.questions, answers, strict=True):
            shown = "\n".join(message.get("text", "") for message in json.loads(answer)["messages"])
            ours.append(holds_evidence(shown, question.turns))
            plain.append(
                holds_evidence("\n".join(texts[n] for n in baseline.search(question.text)), question.turns)
            )
    if not ours:
        print(f"Skipped, because {variable} is not set")
        return True
    found = statistics.mean(ours)
    print(
        f"{variable}, {len(ours)} questions: {found:.1%} in ten results (target: {lead:.0%} ahead); "
        f"plain BM25 {statistics.mean(plain):.1%}"
    )
    return found >= statistics.mean(plain) + lead


def speed(days):
    chance = random.Random(1)
    words = [
        "".join(chance.choices("bcdfghklmnprtvz", k=3))
        + "o"
        + f"{n:x}".translate(str.maketrans("0123456789", "ghijklmnop"))
        for n in range(30_000)
    ]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))  # Zipf's law, as in real talk.
    with TemporaryDirectory() as folder:
        home = new_home(folder)
        vault = home.data_dir("chat_recorder") / "vault"
        for chat in range(CHATS):
            (notes := vault / f"telegram/Chat-{chat}").mkdir(parents=True)
            head = f'platform: "telegram"\nchat: "Chat {chat}"\nchat_id: "{chat}"\nrecorder_format: 1'
            for day in (date(2021, 1, 1) + timedelta(n) for n in range(days)):
                sections = (
                    f"<!-- event:{day.toordinal()}{n} -->\n### 09:0{n} Ada · text · stage:received\n"
                    f"**sender_id:** 42\n**at:** {day}T09:0{n}:00+00:00 "
                    f"^{chance.getrandbits(48):012x}-00000{n}\n\n"
                    f"{' '.join(chance.choices(words, cum_weights=weights, k=12))}\n\n---\n"
                    for n in range(MESSAGES_A_NOTE)
                )
                (notes / f"{day}.md").write_text(f"---\n{head}\n---\n" + "".join(sections))
        # Past the hundred commonest words, which in real talk are function words.
        queries = [
            " ".join(chance.choices(words[100:], [1 / r for r in range(101, 30_001)], k=3)) for _ in range(30)
        ]
        rows = ask(home, queries, vault)
        size = (home.data_dir("chat_recorder") / "search.db").stat().st_size
    assert all(json.loads(answer)["messages"] for answer, _, _ in rows)
    ours, grep = (statistics.median(row[column] for row in rows) for column in (1, 2))
    print(
        f"{CHATS * days:,} notes: a query takes {ours * 1000:.0f} ms, "
        f"and grep -r {grep / ours:.1f} times as long (target 10); the index is {size / 2**20:.0f} MB"
    )
    return grep / ours >= 10


if __name__ == "__main__":
    sys.exit(
        not all(
            [
                quality("LOCOMO_DIR", 0),
                quality("REALTALK_DIR", 0.05),
                speed(int(sys.argv[1]) if sys.argv[1:] else 1825),
            ]
        )
    )
