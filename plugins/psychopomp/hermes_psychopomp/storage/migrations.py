"""The database's formats. A new database takes every step too, so there is one way to each format."""

import sqlite3


def _first_tables(db: sqlite3.Connection) -> None:
    db.execute("CREATE TABLE watch (body BLOB NOT NULL, checksum INTEGER NOT NULL)")
    db.execute(
        "CREATE TABLE pages (id TEXT PRIMARY KEY, kind TEXT NOT NULL, is_draft INTEGER NOT NULL, "
        "written_at REAL NOT NULL, body BLOB NOT NULL, checksum INTEGER NOT NULL)"
    )
    db.execute("CREATE INDEX pages_by_time ON pages (is_draft, written_at, kind)")
    db.execute("CREATE TABLE letters (id TEXT PRIMARY KEY, body BLOB NOT NULL, checksum INTEGER NOT NULL)")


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


_STEPS = (_first_tables, _files_days_and_the_kit)
VERSION = len(_STEPS)


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection) -> None:
    """Take the missing steps. The caller holds a write transaction, so all are taken or none."""
    for step in _STEPS[version_of(db) :]:
        step(db)
    db.execute(f"PRAGMA user_version = {VERSION}")
