"""An index's items by time and by count, where none may be left out for ranking badly."""

import sqlite3
from typing import NamedTuple

from ..text.folding import words
from ..text.languages import languages_of
from . import vocabulary
from .index_query import FIELDS, Filters
from .ranking import Item
from .spelling import SAME_WORD
from .terms import Keyword, phrases, terms, weighted_keywords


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
    if match := _every_word(db, query):
        where += " AND id IN (SELECT rowid FROM words WHERE words MATCH ?)"
        values.append(match)
    (total,) = db.execute(f"SELECT count(*) FROM items WHERE {where}", values).fetchone()
    order = "at DESC, id DESC" if newest_first else "at, id"
    rows = db.execute(
        f"SELECT {FIELDS} FROM items WHERE {where} ORDER BY {order} LIMIT ? OFFSET ?", (*values, limit, skip)
    )
    return [Item(*row) for row in rows], total


def holding(db: sqlite3.Connection, query: str) -> list[Item]:
    if not (match := _every_word(db, query, in_compounds=True)):
        return []
    where = "id IN (SELECT rowid FROM words WHERE words MATCH ?)"
    return [
        Item(*row)
        for row in db.execute(f"SELECT {FIELDS} FROM items WHERE {where} ORDER BY at, id", (match,))
    ]


def some_with(db: sqlite3.Connection, word: str, filters: Filters) -> list[Item]:
    where, values = filters.as_sql()
    join = f"words CROSS JOIN items ON id = words.rowid AND {where}"
    rows = db.execute(
        f"SELECT {FIELDS} FROM {join} WHERE words MATCH ? LIMIT 2", (*values, _every_word(db, word))
    )
    return [Item(*row) for row in rows]


def _every_word(db: sqlite3.Connection, query: str, *, in_compounds: bool = False) -> str:
    forms = [_forms(db, keyword, query, in_compounds) for keyword in weighted_keywords(query)]
    exactly = [*map(" ".join, phrases(query)), *(() if forms else terms(query))]
    return " AND ".join([*forms, *(f'"{each}"' for each in exactly)])


def _forms(db: sqlite3.Connection, keyword: Keyword, query: str, in_compounds: bool) -> str:
    """Only the word itself, with any ending: a synonym or a near spelling is a guess."""
    languages = languages_of(words(query))
    variants = vocabulary.variants(db, keyword, languages, is_held=False)
    same = [keyword.term, *(term for term, worth in variants.items() if worth >= SAME_WORD)]
    if in_compounds:
        same += vocabulary.within(db, keyword, languages)
    return '("' + '" OR "'.join(same) + '")'
