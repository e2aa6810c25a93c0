# Generated from shared/runtime/search/index_query.py by `nox -s vendor`. Do not edit.
"""One search: SQLite proposes candidates, and ``ranking`` weighs them with their neighbours."""

import json
import sqlite3
from array import array
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .ranking import NEIGHBOURS, Hit, Item, Scorer, cosine, fuse, rarity
from .terms import keywords, phrases, terms

FIELDS = "key, text, label, grp, scope, who, at, data"
AMONG = "IN (SELECT value FROM json_each(?))"
_MOST_KEYWORDS = 32
_LONGEST_QUERY = 4000
_REACH = max(NEIGHBOURS)


def storable(text: str) -> str:
    """SQLite refuses half of a surrogate pair, which a message cut short can hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def as_list(values: Iterable[str | int]) -> str:
    """The parameter that goes with ``AMONG``."""
    return json.dumps([storable(value) if isinstance(value, str) else value for value in values])


@dataclass(frozen=True)
class Filters:
    scopes: Collection[str] | None = None
    people: Collection[str] | None = None
    since: float | None = None
    until: float | None = None

    def as_sql(self) -> tuple[str, list[Any]]:
        conditions = {
            f"scope {AMONG}": None if self.scopes is None else as_list(self.scopes),
            f"who {AMONG}": None if self.people is None else as_list(self.people),
            "at >= ?": self.since,
            "at < ?": self.until,
        }
        given = {condition: value for condition, value in conditions.items() if value is not None}
        return " AND ".join(given) or "1", list(given.values())


class Query:
    def __init__(self, db: sqlite3.Connection, text: str, filters: Filters) -> None:
        self._db = db
        if len(text) > _LONGEST_QUERY:  # In a long paste, the question stands first or last.
            text = f"{text[: _LONGEST_QUERY // 2]} {text[-_LONGEST_QUERY // 2 :]}"
        self._where, self._values = filters.as_sql()
        self._phrases = [" ".join(phrase) for phrase in phrases(text)]
        meaningful = keywords(text)
        self._has_subject = bool(meaningful or self._phrases)
        total, length = db.execute("SELECT items, terms FROM state").fetchone()
        holders = {term: self._holders(term) for term in meaningful or terms(text)}
        self._present = sorted(filter(holders.get, holders), key=holders.__getitem__)[:_MOST_KEYWORDS]
        # A word that no item has is as rare as the rarest that one could have, and no rarer.
        rarities = {term: rarity(max(count, 1), max(total, 1)) for term, count in holders.items()}
        self._scorer = Scorer(rarities, length / max(total, 1))
        self.has_words = bool(holders)

    def newest(self, limit: int) -> list[Hit]:
        rows = self._db.execute(
            f"SELECT {FIELDS} FROM items WHERE {self._where} ORDER BY at DESC LIMIT ?", (*self._values, limit)
        )
        return [Hit(Item(*row), 0.0, 0.0, frozenset()) for row in rows]

    def allowed(self, rows: Sequence[int]) -> list[int]:
        """Those of the rows that are still there and pass the filters, in the same order."""
        passing = self._db.execute(
            f"SELECT id FROM items NOT INDEXED WHERE id {AMONG} AND {self._where}",
            (as_list(rows), *self._values),
        )
        return list(filter({row for (row,) in passing}.__contains__, rows))

    def similarities(self, vector: bytes, rows: Iterable[int]) -> dict[int, float]:
        if not vector:
            return {}
        stored = self._db.execute(f"SELECT id, vector FROM vectors WHERE id {AMONG}", (as_list(rows),))
        query = array("b", vector).tolist()
        return {row: cosine(query, array("b", other).tolist()) for row, other in stored}

    def by_words(self, limit: int) -> list[int]:
        wanted = [f'"{phrase}"' for phrase in self._phrases]
        if self._present:
            wanted.append("(" + " OR ".join(f'"{term}"' for term in self._present) + ")")
        if not wanted:
            return []
        join = f"CROSS JOIN items ON id = words.rowid AND {self._where}" if self._values else ""
        rows = self._db.execute(
            f"SELECT words.rowid FROM words {join} WHERE words MATCH ?"
            " ORDER BY bm25(words), words.rowid DESC LIMIT ?",
            (*self._values, " AND ".join(wanted), limit),
        )
        return [row for (row,) in rows]

    def surroundings(self, rows: Iterable[int]) -> dict[int, dict[int, int]]:
        """The rows and their nearest neighbours, each with its own neighbours by distance."""
        found: dict[int, dict[int, int]] = {}
        groups = self._db.execute(f"SELECT id, grp FROM items WHERE id {AMONG}", (as_list(rows),))
        for row, group in groups.fetchall():
            run = neighbourhood(self._db, row, group, _REACH + 1, _REACH + 1)
            centre = run.index(row)
            for place in range(max(centre - 1, 0), min(centre + 2, len(run))):
                found[run[place]] = {d: run[place + d] for d in NEIGHBOURS if 0 <= place + d < len(run)}
        return found

    def weigh(
        self, candidates: Mapping[int, Mapping[int, int]], similar: Mapping[int, float], ranked: Sequence[str]
    ) -> list[Hit]:
        needed = {*candidates, *(row for nearby in candidates.values() for row in nearby.values())}
        stored = self._db.execute(f"SELECT id, terms FROM items WHERE id {AMONG}", (as_list(needed),))
        gains = {row: self._scorer.gains(found.split()) for row, found in stored}
        places = {key: place for place, key in reversed(list(enumerate(ranked)))}
        hits = []
        for row, found, label, *fields in self._db.execute(
            f"SELECT id, terms, label_terms, {FIELDS} FROM items NOT INDEXED"
            f" WHERE id {AMONG} AND {self._where} ORDER BY id DESC",
            (as_list(candidates), *self._values),
        ):
            if all(f" {phrase} " in f" {found} | {label} " for phrase in self._phrases):
                item = Item(*fields)
                nearby = {distance: gains[other] for distance, other in candidates[row].items()}
                match = self._scorer.match(gains[row], label.split(), nearby)
                score = fuse(match.score, similar.get(row), places.get(item.key))
                coverage = match.coverage if self._has_subject else 0.0
                hits.append(Hit(item, score, coverage, match.matched, similar.get(row)))
        return sorted(hits, key=lambda hit: -hit.score)

    def _holders(self, term: str) -> int:
        row = self._db.execute("SELECT doc FROM vocabulary WHERE term = ?", (term,)).fetchone()
        return int(row[0]) if row else 0


def neighbourhood(db: sqlite3.Connection, row: int, group: str, before: int, after: int) -> list[int]:
    if not group:
        return [row]
    rows = db.execute(
        "SELECT * FROM (SELECT id FROM items WHERE grp = ?1 AND id < ?2 ORDER BY id DESC LIMIT ?3) UNION ALL "
        "SELECT * FROM (SELECT id FROM items WHERE grp = ?1 AND id >= ?2 ORDER BY id LIMIT ?4)",
        (group, row, before, after + 1),
    )
    return sorted(found for (found,) in rows)
