# Generated from shared/runtime/search/index_file.py by `nox -s vendor`. Do not edit.
"""The SQLite database under an index. It is private, and a damaged or outdated one starts again."""

import sqlite3
from pathlib import Path

from ..storage.database import Database
from . import vocabulary

_LAYOUT = "3"
_TABLES = f"""
    CREATE TABLE items(id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, text, label, grp TEXT,
        scope TEXT, who TEXT, at REAL, data, weight, terms, label_terms);
    CREATE INDEX items_by_group ON items(grp);
    CREATE INDEX items_by_time ON items(at, scope, who);
    CREATE INDEX items_by_scope ON items(scope, at);
    CREATE VIRTUAL TABLE words USING fts5(terms, label_terms, content=items, content_rowid=id,
        tokenize=ascii);
    CREATE TABLE stamps(grp TEXT PRIMARY KEY, stamp TEXT) WITHOUT ROWID;
    CREATE TABLE vectors(serial INTEGER PRIMARY KEY AUTOINCREMENT, id INTEGER UNIQUE, vector BLOB);
    CREATE TABLE unembedded(id INTEGER PRIMARY KEY);
    CREATE TRIGGER embedded AFTER INSERT ON vectors BEGIN DELETE FROM unembedded WHERE id = new.id; END;
    CREATE TABLE state(version, items, terms, has_remains, model, edition);
    {vocabulary.TABLES}
"""


class Outdated(sqlite3.DatabaseError):
    """The file was written for another layout, or another version of its source."""


class IndexFile(Database):
    def __init__(self, path: Path | None, version: str) -> None:
        pragmas = ("journal_mode = WAL", "cache_size = -16000")
        super().__init__(path, (_TABLES, self._start), is_precious=False, pragmas=pragmas, patience=60)
        self._version = f"{_LAYOUT}:{version}"

    def check(self, db: sqlite3.Connection) -> None:
        if db.execute("SELECT version FROM state").fetchone() != (self._version,):
            raise Outdated

    def _start(self, db: sqlite3.Connection) -> None:
        db.execute("INSERT INTO state VALUES (?, 0, 0, 0, '', random())", (self._version,))
