"""Conversations with questions, from the folder that ``LOCOMO_DIR`` names, and plain BM25 to compare with.

LoCoMo is the work of Maharana, Lee, Tulyakov, Bansal, Barbieri and Fang, "Evaluating Very Long-Term
Conversational Memory of LLM Agents" (2024). It is research data, and is never copied into this repository.
REALTALK, in ``REALTALK_DIR``, is the same for Lee, Maharana, Pujara, Ren and Barbieri (2025).
Each folder holds a JSON file for each conversation, with ``turns``, ``facts`` and ``questions``.
"""

import calendar
import json
import os
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

_COMMON_SENSE = 3
_DATED = re.compile(rf"\b(?:{'|'.join(calendar.month_name[1:])}|(?:19|20)\d\d)\b")


@dataclass(frozen=True)
class Turn:
    id: str
    at: datetime
    speaker: str
    text: str

    @property
    def session(self) -> str:
        return self.id.partition(":")[0]


@dataclass(frozen=True)
class Fact:
    text: str
    sources: tuple[str, ...]


@dataclass(frozen=True)
class Question:
    text: str
    evidence: tuple[str, ...]
    """The ids of the turns that answer it."""
    turns: tuple[str, ...]
    """Their texts."""
    facts: tuple[str, ...]
    """The texts of the facts that come from them."""


@dataclass(frozen=True)
class Conversation:
    name: str
    turns: list[Turn]
    facts: list[Fact]
    questions: list[Question]
    """Without those that name a month or a year."""


def conversations(variable: str = "LOCOMO_DIR") -> list[Conversation]:
    """Nothing when the variable is not set."""
    folder = os.environ.get(variable)
    return [_read(path) for path in sorted(Path(folder).glob("*.json"))] if folder else []


def unrelated_messages() -> list[str]:
    """The ``text`` of each JSON line of the file that ``UNRELATED_FILE`` names."""
    file = os.environ.get("UNRELATED_FILE")
    return [json.loads(line)["text"] for line in Path(file).read_bytes().splitlines()] if file else []


def _read(path: Path) -> Conversation:
    data = json.loads(path.read_bytes())
    turns = [Turn(t["id"], datetime.fromisoformat(t["at"]), t["speaker"], t["text"]) for t in data["turns"]]
    facts = [Fact(fact["text"], tuple(fact["from"])) for fact in data.get("facts", ())]
    questions = [
        Question(
            asked["question"],
            tuple(asked["evidence"]),
            tuple(turn.text for turn in turns if turn.id in asked["evidence"]),
            tuple(fact.text for fact in facts if set(fact.sources) & set(asked["evidence"])),
        )
        for asked in data["questions"]
        if not _DATED.search(asked["question"]) and asked.get("category") != _COMMON_SENSE
    ]
    return Conversation(path.stem, turns, facts, questions)


def holds_evidence(output: str, texts: Iterable[str]) -> bool:
    """Whether the output has a whole sentence, of 20 letters or more, from one of the texts."""
    sentences = (_letters(sentence) for text in texts for sentence in re.split(r"(?<=[.!?])\s+", text))
    shown = _letters(output)
    return any(len(sentence) >= 20 and sentence in shown for sentence in sentences)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


class PlainBM25:
    """FTS5 with the porter tokenizer, and the question's words joined by OR.

    With ``neighbours``, a text also gets half the score of the one before it and a quarter of the next one's.
    """

    def __init__(self, texts: Sequence[str], neighbours: bool = False) -> None:
        self._db = sqlite3.connect(":memory:")
        self._db.execute("CREATE VIRTUAL TABLE texts USING fts5(text, tokenize=porter)")
        self._db.executemany("INSERT INTO texts(rowid, text) VALUES (?, ?)", enumerate(texts))
        self._db.commit()
        self._count = len(texts)
        self._neighbours = neighbours

    def search(self, question: str, limit: int = 10) -> list[int]:
        """The places of the best texts."""
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question)) or '""'
        found = self._db.execute(
            "SELECT rowid, -bm25(texts) FROM texts WHERE texts MATCH ? ORDER BY 2 DESC LIMIT ?",
            (words, 1000 if self._neighbours else limit),
        )
        shares = {0: 1.0, 1: 0.5, -1: 0.25} if self._neighbours else {0: 1.0}
        scores: Counter[int] = Counter()
        for place, score in found:
            for step, share in shares.items():
                if 0 <= place + step < self._count:
                    scores[place + step] += score * share
        return [place for place, _ in scores.most_common(limit)]
