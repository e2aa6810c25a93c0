# Generated from shared/runtime/search/listing.py by `nox -s vendor`. Do not edit.
"""An index's items by time and by count, where none may be left out for ranking badly."""

import sqlite3
from typing import NamedTuple

from .index_query import FIELDS, Filters
from .ranking import Item
from .terms import keywords, phrases, terms


class Tally(NamedTuple):
    scope: str
    who: str
    items: int
    first: float
    last: float


def tallies(db: sqlite3.Connection) -> list[Tally]:
    rows = db.execute("SELECT scope, who, count(*), min(at), max(at) FROM items GROUP BY scope, who")
    return [Tally(*row) for row in rows]


def in_order(
    db: sqlite3.Connection, query: str, filters: Filters, limit: int, skip: int, newest_first: bool
) -> tuple[list[Item], int]:
    where, values = filters.as_sql()
    if match := _every_word(query):
        where += " AND id IN (SELECT rowid FROM words WHERE words MATCH ?)"
        values.append(match)
    (total,) = db.execute(f"SELECT count(*) FROM items WHERE {where}", values).fetchone()
    order = "at DESC, id DESC" if newest_first else "at, id"
    rows = db.execute(
        f"SELECT {FIELDS} FROM items WHERE {where} ORDER BY {order} LIMIT ? OFFSET ?", (*values, limit, skip)
    )
    return [Item(*row) for row in rows], total


def some_with(db: sqlite3.Connection, word: str, filters: Filters) -> list[Item]:
    where, values = filters.as_sql()
    join = f"words CROSS JOIN items ON id = words.rowid AND {where}"
    rows = db.execute(
        f"SELECT {FIELDS} FROM {join} WHERE words MATCH ? LIMIT 2", (*values, _every_word(word))
    )
    return [Item(*row) for row in rows]


def _every_word(query: str) -> str:
    wanted = [*map(" ".join, phrases(query)), *(keywords(query) or terms(query))]
    return " AND ".join(f'"{each}"' for each in wanted)
