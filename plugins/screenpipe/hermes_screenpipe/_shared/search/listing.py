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
    if wanted := [*map(" ".join, phrases(query)), *(keywords(query) or terms(query))]:
        where += " AND id IN (SELECT rowid FROM words WHERE words MATCH ?)"
        values.append(" AND ".join(f'"{each}"' for each in wanted))
    (total,) = db.execute(f"SELECT count(*) FROM items WHERE {where}", values).fetchone()
    order = "at DESC, id DESC" if newest_first else "at, id"
    rows = db.execute(
        f"SELECT {FIELDS} FROM items WHERE {where} ORDER BY {order} LIMIT ? OFFSET ?", (*values, limit, skip)
    )
    return [Item(*row) for row in rows], total
