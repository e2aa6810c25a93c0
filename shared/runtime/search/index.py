"""A search index: by words always, and by meaning once that is on. Calls block, so keep off the loop."""

import logging
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from ..storage.database import is_damage
from . import listing, vocabulary
from .index_file import IndexFile, Outdated
from .index_query import AMONG, FIELDS, Filters, Search, as_list, neighbourhood, storable
from .meaning import Line, Meaning, ModelError
from .ranking import Hit, Item
from .terms import terms

T = TypeVar("T")
Row = tuple[Any, ...]
_EMBEDDED_AT_ONCE = 128
_MORE_BY_WORDS, _MORE_BY_MEANING = 60, 40
_FEW = 5000
"""Filters that pass no more rows than this are applied before the comparison of vectors, others after."""
logger = logging.getLogger(__name__)


class Index:
    """Without a path it lives in memory. Threads and processes may share it, and it needs no closing.

    A file that is damaged, or was made for another ``version``, is replaced by an empty one, which
    its owner notices by its length or its stamps.
    """

    def __init__(
        self,
        path: Path | None = None,
        version: str = "",
        meaning: Meaning | None = None,
    ) -> None:
        self._file = IndexFile(path, version)
        self._meaning = meaning

    def __len__(self) -> int:
        return int(self._select("SELECT items FROM state")[0][0])

    def keys(self) -> list[str]:
        return [key for (key,) in self._select("SELECT key FROM items")]

    def get(self, keys: Iterable[str]) -> list[Item]:
        rows = self._select(f"SELECT {FIELDS} FROM items WHERE key {AMONG} ORDER BY id", as_list(keys))
        return [Item(*row) for row in rows]

    def stamps(self) -> dict[str, str]:
        """What ``replace`` was told of each group's source, to tell which ones have changed since."""
        return dict(self._select("SELECT grp, stamp FROM stamps"))

    def restamp(self, stamps: Mapping[str, str]) -> None:
        """For groups whose source has changed only as the index has."""
        self._write(lambda db: db.executemany("REPLACE INTO stamps VALUES (?, ?)", stamps.items()))

    def some_with(self, word: str, filters: Filters) -> list[Item]:
        """Two of the items that hold a word, which is quick however many do."""
        return self._read(lambda db: listing.some_with(db, word, filters))

    def holding(self, query: str) -> list[Item]:
        """All items that hold every keyword and phrase of the query, be it as part of a compound."""
        return self._read(lambda db: listing.holding(db, query))

    def tallies(self) -> list[listing.Tally]:
        return self._read(listing.tallies)

    def in_order(
        self, query: str, filters: Filters, limit: int = -1, skip: int = 0, *, newest_first: bool = False
    ) -> tuple[list[Item], int]:
        """Items that hold every keyword and phrase of the query, by time, and how many there are in all."""
        return self._read(lambda db: listing.in_order(db, query, filters, limit, skip, newest_first))

    def around(self, key: str, before: int = 1, after: int = 1) -> list[Item]:
        """An item among its neighbours, in order."""

        def read(db: sqlite3.Connection) -> list[Item]:
            found = db.execute("SELECT id, grp FROM items WHERE key = ?", (storable(key),)).fetchone()
            run = as_list(neighbourhood(db, found[0], found[1], before, after) if found else ())
            rows = db.execute(f"SELECT {FIELDS} FROM items WHERE id {AMONG} ORDER BY id", (run,))
            return [Item(*row) for row in rows]

        return self._read(read)

    def search(
        self,
        query: str,
        limit: int = 10,
        *,
        scopes: Collection[str] | None = None,
        people: Collection[str] | None = None,
        since: float | None = None,
        until: float | None = None,
        ranked: Sequence[str] = (),
        patience: float = 0.4,
        depth: int = 0,
    ) -> list[Hit]:
        """The best items first or, for a query without words, the newest. Quoted phrases are required.

        ``ranked`` is somebody else's ranking, as keys. The model gets ``patience`` seconds to answer.
        Words and meaning each propose ``depth`` candidates, or else well over ``limit``.
        """
        filters = Filters(scopes, people, since, until)
        by_words, by_meaning = depth or limit + _MORE_BY_WORDS, depth or limit + _MORE_BY_MEANING
        vector, nearest = self._by_meaning(query, filters, by_meaning, patience) or (b"", [])

        def find(db: sqlite3.Connection) -> list[Hit]:
            search = Search(db, query, filters)
            if not search.has_words and not ranked:
                return search.newest(limit)
            theirs = db.execute(f"SELECT id FROM items WHERE key {AMONG}", (as_list(ranked),)).fetchall()
            rows = search.by_words(by_words) + [row for (row,) in theirs]
            candidates = search.surroundings(rows + search.allowed(nearest)[:by_meaning])
            hits = search.weigh(candidates, search.similarities(vector, candidates), ranked)
            return [hit for hit in hits if hit.score > 0][:limit]

        return self._read(find)

    def keeping(self) -> AbstractContextManager[None]:
        """For several reads in a row. See ``Database.keeping``."""
        return self._file.keeping()

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Make the writes inside one transaction, which is much faster than one for each."""
        len(self)  # Most damage is found, and mended, by opening the file.
        try:
            with self._file.transaction():
                yield
        except sqlite3.DatabaseError as error:
            if is_damage(error) and not self._file.is_open:
                self._file.discard()
            raise

    def put(self, items: Iterable[Item]) -> None:
        """Add items, in place of any that have the same keys."""
        rows = _rows(items)
        self._write(lambda db: _put(db, rows))

    def replace(self, group: str, items: Iterable[Item], stamp: str = "") -> None:
        """Make these the items of a group."""
        group = storable(group)
        rows = _rows(items, group)

        def write(db: sqlite3.Connection) -> None:
            old = db.execute(f"SELECT id, {FIELDS} FROM items WHERE grp = ? ORDER BY id", (group,)).fetchall()
            pairs = enumerate(zip(old, rows, strict=False))
            same = next((place for place, (was, now) in pairs if was[1:] != now), min(len(old), len(rows)))
            _put(db, rows[same:], instead_of=[was[0] for was in old[same:]])
            db.execute("REPLACE INTO stamps VALUES (?, ?)", (group, stamp))

        self._write(write)

    def remove(self, keys: Iterable[str]) -> None:
        listed = as_list(keys)
        self._write(lambda db: _delete(db, "key", listed))

    def remove_groups(self, groups: Iterable[str]) -> None:
        listed = as_list(groups)

        def write(db: sqlite3.Connection) -> None:
            _delete(db, "grp", listed)
            if db.execute(f"DELETE FROM stamps WHERE grp {AMONG}", (listed,)).rowcount:
                db.execute("UPDATE state SET has_remains = 1")

        self._write(write)

    def clear(self) -> None:
        """Delete the whole index, file and all."""
        self._file.discard()

    def scrub(self) -> None:
        """Leave no byte of removed text in the file. It rewrites the file if anything was removed."""

        def rewrite() -> None:
            len(self)  # An outdated file is removed whole.
            with self._file.connection() as db:
                if not db.execute("SELECT has_remains FROM state").fetchone()[0]:
                    return
                with self._file.transaction():
                    # FTS5 records a deletion by writing the words again, and merging may keep that record.
                    db.execute("INSERT INTO words(words) VALUES ('rebuild')")
                    db.execute("UPDATE state SET has_remains = 2, edition = random()")
                db.execute("VACUUM")
                is_busy, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
                if not is_busy:  # A removal in the meantime has set it to 1 again.
                    db.execute("UPDATE state SET has_remains = 0 WHERE has_remains = 2")

        self._mending(rewrite)

    def unembedded(self) -> int:
        """How many items have no vector yet."""
        model = self._meaning.model if self._meaning else ""
        counted = "SELECT iif(model = ? AND model != '', (SELECT count(*) FROM unembedded), items) FROM state"
        return int(self._select(counted, model)[0][0])

    def embed(
        self,
        progress: Callable[[int, int], object] | None = None,
        should_stop: Callable[[], bool] | None = None,
    ) -> None:
        """Give a vector to each item that lacks one, newest first. With meaning off, drop the vectors."""
        model = self._meaning.model if self._meaning else ""
        if self._select("SELECT model FROM state") != [(model,)]:
            self._write(lambda db: _change_model(db, model))
        if not (self._meaning and model and self.unembedded()):
            return
        lacking = self._select("SELECT id FROM unembedded ORDER BY id DESC")
        for done in range(0, len(lacking), _EMBEDDED_AT_ONCE):
            if (should_stop and should_stop()) or self._meaning.model != model:
                return
            try:
                self._embed(
                    self._meaning, model, [row for (row,) in lacking[done : done + _EMBEDDED_AT_ONCE]]
                )
            except ModelError:  # It has been logged, and words answer.
                return
            if progress:
                progress(min(done + _EMBEDDED_AT_ONCE, len(lacking)), len(lacking))

    def _embed(self, meaning: Meaning, model: str, rows: list[int]) -> None:
        found = self._select(f"SELECT id, key, text FROM items WHERE id {AMONG}", as_list(rows))
        vectors = meaning.embed([text for _, _, text in found])
        made = [(vector, *item, model) for item, vector in zip(found, vectors, strict=True)]
        still_wanted = "FROM items, state WHERE id = ? AND key = ? AND text = ? AND model = ?"
        insert = f"INSERT OR IGNORE INTO vectors(id, vector) SELECT id, ? {still_wanted}"
        self._write(lambda db: db.executemany(insert, made))

    def _by_meaning(
        self, query: str, filters: Filters, count: int, patience: float
    ) -> tuple[bytes, list[int]] | None:
        """The query's vector, and the rows nearest to it."""
        if not (self._meaning and query.strip() and (model := self._meaning.model)):
            return None
        state = self._select("SELECT edition FROM state WHERE model = ?", model)
        if not state:
            return None
        where, values = filters.as_sql()
        passing = (
            self._select(f"SELECT id FROM items WHERE {where} LIMIT {_FEW}", *values) if values else None
        )
        among = None if passing is None or len(passing) == _FEW else [row for (row,) in passing]
        # The model's copy still has the rows that were removed, and those that the filters will drop.
        wanted = count * (50 if values and among is None else 4)

        def compare(line: Line) -> tuple[bytes, list[int]]:
            collection = str(self._file.path or id(self))
            self._hand_over(line, collection, state[0][0])
            vector, rows = line.ask("nearest", collection, storable(query[:2000]), wanted, among)
            return vector, rows

        return self._meaning.within(patience, compare)

    def _hand_over(self, line: Line, collection: str, edition: int) -> None:
        """Give the model's process the vectors that it has not got yet."""
        held, serial = line.held.get(collection, (None, 0))
        if held != edition:
            line.ask("hold", collection, [], b"")
            serial = 0
        while new := self._select(
            "SELECT * FROM vectors WHERE serial > ? ORDER BY serial LIMIT 4096", serial
        ):
            serials, rows, vectors = zip(*new, strict=True)
            line.ask("hold", collection, rows, b"".join(vectors))
            serial = serials[-1]
        line.held[collection] = (edition, serial)

    def _select(self, statement: str, *values: object) -> list[Row]:
        return self._read(lambda db: db.execute(statement, values).fetchall())

    def _read(self, work: Callable[[sqlite3.Connection], T]) -> T:
        return self._write(work, "DEFERRED")

    def _write(self, work: Callable[[sqlite3.Connection], T], kind: str = "IMMEDIATE") -> T:
        def attempt() -> T:
            with self._file.transaction(kind) as db:
                self._file.check(db)
                return work(db)

        return self._mending(attempt)

    def _mending(self, attempt: Callable[[], T]) -> T:
        try:
            return attempt()
        except sqlite3.DatabaseError as error:
            if self._file.is_open or not (isinstance(error, Outdated) or is_damage(error)):
                raise
        logger.info("The search index %s is damaged or outdated, and is being rebuilt", self._file.path)
        self._file.discard()
        return attempt()


def _rows(items: Iterable[Item], group: str | None = None) -> list[Row]:
    """The values of ``FIELDS``. Of two items with one key, the later stands."""
    rows = {}
    for item in items:
        texts = (item.key, item.text, item.label, group or item.group, item.scope, item.who)
        rows[storable(item.key)] = (*map(storable, texts), item.at, storable(item.data), item.weight)
    return list(rows.values())


def _put(db: sqlite3.Connection, rows: list[Row], instead_of: Sequence[int] = ()) -> None:
    keys = as_list(row[0] for row in rows)
    # An item that only moves, or whose details change, keeps its vector.
    vectors = db.execute(
        f"SELECT vector, key, text FROM items JOIN vectors USING (id) WHERE key {AMONG}", (keys,)
    )
    kept = vectors.fetchall()
    _delete(db, "id", as_list(instead_of))
    unchanged = set(db.execute(f"SELECT {FIELDS} FROM items WHERE key {AMONG}", (keys,)))
    new = [(*row, " ".join(terms(row[1])), " ".join(terms(row[2]))) for row in rows if row not in unchanged]
    if not new:
        return
    _delete(db, "key", as_list(row[0] for row in new))
    (last,) = db.execute("SELECT coalesce(max(id), 0) FROM items").fetchone()
    db.executemany(f"INSERT INTO items({FIELDS}, terms, label_terms) VALUES (?,?,?,?,?,?,?,?,?,?,?)", new)
    added = db.execute("SELECT id, terms, label_terms FROM items WHERE id > ?", (last,)).fetchall()
    db.executemany("INSERT INTO words(rowid, terms, label_terms) VALUES (?, ?, ?)", added)
    db.executemany("INSERT INTO unembedded VALUES (?)", (row[:1] for row in added))
    vocabulary.count(db, ((row[1], row[2], row[-2], row[-1]) for row in new), 1)
    db.executemany(
        "INSERT OR IGNORE INTO vectors(id, vector) SELECT id, ? FROM items WHERE key = ? AND text = ?", kept
    )
    db.execute("UPDATE state SET items = items + ?, terms = terms + ?", (len(added), _length(added)))


def _delete(db: sqlite3.Connection, column: str, listed: str) -> None:
    gone = db.execute(
        f"SELECT id, terms, label_terms FROM items WHERE {column} {AMONG} ORDER BY id", (listed,)
    ).fetchall()
    if gone:
        db.executemany("INSERT INTO words(words, rowid, terms, label_terms) VALUES ('delete', ?, ?, ?)", gone)
        texts = f"SELECT text, label, terms, label_terms FROM items WHERE {column} {AMONG}"
        vocabulary.count(db, db.execute(texts, (listed,)).fetchall(), -1)
        for table in ("items", "vectors", "unembedded"):
            db.execute(f"DELETE FROM {table} WHERE id {AMONG}", (as_list(row[0] for row in gone),))
        counts = (len(gone), _length(gone))
        db.execute("UPDATE state SET items = items - ?, terms = terms - ?, has_remains = 1", counts)


def _length(rows: list[Row]) -> int:
    return sum(found.count(" ") + 1 for _, found, _ in rows)


def _change_model(db: sqlite3.Connection, model: str) -> None:
    had_vectors = db.execute("DELETE FROM vectors").rowcount > 0
    db.execute("INSERT OR IGNORE INTO unembedded SELECT id FROM items")
    db.execute(
        "UPDATE state SET model = ?, edition = random(), has_remains = has_remains OR ?", (model, had_vectors)
    )
