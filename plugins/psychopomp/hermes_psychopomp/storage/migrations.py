"""The database's formats. A new database takes every step too, so there is one way to each format."""

import sqlite3

from ..model.state import State
from .records import STATE, pack


def _first_tables(db: sqlite3.Connection) -> None:
    db.execute("CREATE TABLE watch (body BLOB NOT NULL, checksum INTEGER NOT NULL)")
    db.execute(
        "CREATE TABLE pages (id TEXT PRIMARY KEY, kind TEXT NOT NULL, is_draft INTEGER NOT NULL, "
        "written_at REAL NOT NULL, body BLOB NOT NULL, checksum INTEGER NOT NULL)"
    )
    db.execute("CREATE INDEX pages_by_time ON pages (is_draft, written_at, kind)")
    db.execute("CREATE TABLE letters (id TEXT PRIMARY KEY, body BLOB NOT NULL, checksum INTEGER NOT NULL)")
    db.execute("INSERT INTO watch VALUES (?, ?)", pack(STATE, State()))


def _files_days_and_the_kit(db: sqlite3.Connection) -> None:
    db.execute("ALTER TABLE pages ADD COLUMN day TEXT NOT NULL DEFAULT ''")
    db.execute("ALTER TABLE pages ADD COLUMN kept_back INTEGER NOT NULL DEFAULT 0")
    db.execute(
        "UPDATE pages SET day = json_extract(CAST(body AS TEXT), '$.day'), "
        "kept_back = json_extract(CAST(body AS TEXT), '$.kept_back')"
    )
    db.execute("CREATE INDEX pages_by_day ON pages (is_draft, day, written_at, id, kept_back, checksum)")
    db.execute("CREATE TABLE files (id TEXT PRIMARY KEY, size INTEGER NOT NULL)")
    db.execute("CREATE TABLE requests (request TEXT PRIMARY KEY, made TEXT NOT NULL)")
    db.execute("CREATE TABLE kit (body BLOB NOT NULL, checksum INTEGER NOT NULL)")


def _new_fields(_: sqlite3.Connection) -> None:
    """No table changes. An older plugin must refuse the file, since it would drop what guards a letter."""


STEPS = (_first_tables, _files_days_and_the_kit, _new_fields)
