# Generated from shared/runtime/search/index_query.py by `nox -s vendor`. Do not edit.
"""One search: SQLite proposes candidates, and ``ranking`` weighs them with their neighbours."""

import json
import sqlite3
from array import array
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations
from typing import Any

from ..text.folding import words
from ..text.languages import languages_of
from . import vocabulary
from .ranking import NEIGHBOURS, Hit, Item, Scorer, cosine, fuse, rarity
from .terms import Keyword, phrases, terms, weighted_keywords

FIELDS = "key, text, label, grp, scope, who, at, data, weight"
AMONG = "IN (SELECT value FROM json_each(?))"
_MOST_KEYWORDS = 32
_MOST_RANKED = 1500
"""SQLite ranks at most so many items, so that a search costs about the same in an index of any size."""
_LONGEST_QUERY = 4000
_UNSEEN = 20
"""Items assumed beyond those at hand, so that among a handful no word looks common."""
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


class Search:
    def __init__(self, db: sqlite3.Connection, text: str, filters: Filters) -> None:
        self._db = db
        if len(text) > _LONGEST_QUERY:  # In a long paste, the question stands first or last.
            text = f"{text[: _LONGEST_QUERY // 2]} {text[-_LONGEST_QUERY // 2 :]}"
        self._where, self._values = filters.as_sql()
        self._phrases = [" ".join(phrase) for phrase in phrases(text)]
        spoken, meaningful = words(text), weighted_keywords(text)
        self._asks_when = "when" in spoken[:2]
        asked = meaningful or [Keyword(term, term, 1e-6) for term in dict.fromkeys(terms(text))]
        total, length = db.execute("SELECT items, terms FROM state").fetchone()
        held, languages = vocabulary.holders(db, (keyword.term for keyword in asked)), languages_of(spoken)
        self._variants = {
            keyword: vocabulary.variants(db, keyword, languages, is_held=keyword.term in held)
            for keyword in meaningful[:_MOST_KEYWORDS]
        }
        held |= vocabulary.holders(db, (term for found in self._variants.values() for term in found))
        self._holders = {k: sum(held.get(t, 0) for t in (k.term, *self._variants.get(k, ()))) for k in asked}
        # A word that no item has is as rare as the rarest that one could have, and no rarer.
        counts = {keyword: max(count, 1) for keyword, count in self._holders.items()}
        rarities = {keyword: rarity(count, max(total, 1)) for keyword, count in counts.items()}
        self._scorer = Scorer(rarities, self._variants, length / max(total, 1))
        among = total + _UNSEEN
        self._rarities = {k: rarity(counts[k], among) / rarity(1, among) for k in meaningful}
        self.has_words = bool(asked)

    def newest(self, limit: int) -> list[Hit]:
        rows = self._db.execute(
            f"SELECT {FIELDS} FROM items WHERE {self._where} ORDER BY at DESC LIMIT ?", (*self._values, limit)
        )
        return [Hit(Item(*row), 0.0, {}, {}) for row in rows]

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
        present = sorted(filter(self._holders.get, self._holders), key=self._holders.__getitem__)
        present = present[:_MOST_KEYWORDS]
        sought = [_any_of(f'"{term}"' for term in (k.term, *self._variants.get(k, ()))) for k in present]
        few = sum(total <= _MOST_RANKED for total in accumulate(map(self._holders.__getitem__, present)))
        if not sought:
            return self._matching([], limit) if self._phrases else []
        rare, common = [_any_of(sought[:few])] * bool(few), sought[few:]
        rows = self._matching(rare, limit, "bm25(words),") if rare else []
        if not common:
            return rows
        # Common words count where they meet others. Of those items, the newest are weighed.
        meetings = [sought, *combinations([*rare, *common][:4], 3), *combinations([*rare, *common][:4], 2)]
        for together in dict.fromkeys(map(tuple, meetings)):
            rows += self._matching(together, limit)
        if len(set(rows)) < limit:
            rows += self._matching(common[:1], limit) + self._matching([_any_of(common)], limit)
        found = self._db.execute(
            f"SELECT id, terms, label_terms FROM items WHERE id {AMONG}", (as_list(rows),)
        )
        scorer = self._scorer
        scored = [
            (scorer.match(scorer.read(own.split()), label.split(), {})[0], row) for row, own, label in found
        ]
        return [row for _, row in sorted(scored, reverse=True)[:limit]]

    def _matching(self, parts: Iterable[str], limit: int, order: str = "") -> list[int]:
        wanted = " AND ".join([*(f'"{phrase}"' for phrase in self._phrases), *parts])
        join = f"CROSS JOIN items ON id = words.rowid AND {self._where}" if self._values else ""
        rows = self._db.execute(
            f"SELECT words.rowid FROM words {join} WHERE words MATCH ?"
            f" ORDER BY {order} words.rowid DESC LIMIT ?",
            (*self._values, wanted, limit),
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
        gains = {row: self._scorer.read(found.split()) for row, found in stored}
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
                by_words, matched = self._scorer.match(gains[row], label.split(), nearby)
                if item.group:
                    by_words *= self._scorer.promise(item.text, found.split(), self._asks_when)
                score = fuse(by_words, similar.get(row), places.get(item.key)) * item.weight
                hits.append(Hit(item, score, matched, self._rarities, similar.get(row), not gains[row]))
        return sorted(hits, key=lambda hit: -hit.score)


def _any_of(parts: Iterable[str]) -> str:
    return f"({' OR '.join(parts)})"


def neighbourhood(db: sqlite3.Connection, row: int, group: str, before: int, after: int) -> list[int]:
    if not group:
        return [row]
    rows = db.execute(
        "SELECT * FROM (SELECT id FROM items WHERE grp = ?1 AND id < ?2 ORDER BY id DESC LIMIT ?3) UNION ALL "
        "SELECT * FROM (SELECT id FROM items WHERE grp = ?1 AND id >= ?2 ORDER BY id LIMIT ?4)",
        (group, row, before, after + 1),
    )
    return sorted(found for (found,) in rows)
