import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from shared.runtime.storage.database import Database, NewerFormat, is_damage

FIRST = """CREATE TABLE notes (text); CREATE TABLE log (text);
    CREATE TRIGGER noted AFTER INSERT ON notes BEGIN INSERT INTO log VALUES ('a;b'); END"""
SECOND = "ALTER TABLE notes ADD COLUMN day DEFAULT 'then'"


def rows(database, table="notes"):
    with database.connection() as db:
        return db.execute(f"SELECT * FROM {table}").fetchall()


@pytest.fixture
def path(tmp_path):
    with Database(tmp_path / "data/a.db", [FIRST], is_precious=True).transaction() as db:
        db.execute("INSERT INTO notes VALUES ('kept')")
    return tmp_path / "data/a.db"


def test_an_older_format_is_migrated_and_the_file_is_private(path):
    database = Database(path, [FIRST, SECOND], is_precious=True)
    assert (rows(database), rows(database, "log")) == ([("kept", "then")], [("a;b",)])
    assert path.stat().st_mode & 0o077 == 0


def test_a_migration_that_fails_its_check_changes_nothing(path):
    before = path.read_bytes()
    with pytest.raises(ZeroDivisionError):
        rows(Database(path, [FIRST, SECOND], is_precious=True, check=lambda db: 1 / 0))
    assert path.read_bytes() == before


@pytest.mark.parametrize("content", [b"", b"no database" * 100])
def test_damage_is_kept_where_the_data_is_precious_and_otherwise_starts_again(path, content):
    path.write_bytes(content)
    with pytest.raises(sqlite3.Error) as raised:
        rows(Database(path, [FIRST], is_precious=True))
    assert is_damage(raised.value)
    assert path.read_bytes() == content
    assert rows(Database(path, [FIRST], is_precious=False)) == []


def test_an_unknown_format_is_never_taken_for_ours(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 9")
    with pytest.raises(NewerFormat):
        rows(Database(path, [FIRST], is_precious=True))
    assert rows(Database(path, [FIRST], is_precious=False)) == []


@pytest.mark.parametrize("name", ["new.db", None])
def test_threads_that_begin_at_once_lose_nothing(tmp_path, name):
    database = Database(name and tmp_path / name, [FIRST], is_precious=False)

    def write(number):
        with database.transaction(), database.transaction() as db:
            db.execute("INSERT INTO notes VALUES (?)", (number,))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(16)))
    assert sorted(rows(database)) == [(number,) for number in range(16)]


def test_a_kept_connection_is_shared_until_it_fails_or_its_file_is_discarded(tmp_path):
    database = Database(tmp_path / "kept.db", ("CREATE TABLE t (x)",), is_precious=False)

    def used(statement="SELECT * FROM t"):
        with database.transaction() as db:
            return db, db.execute(statement).fetchall()

    with database.keeping():
        first, _ = used("INSERT INTO t VALUES (1)")
        assert used() == (first, [(1,)])
        with pytest.raises(sqlite3.OperationalError):
            used("NOT SQL")
        second, _ = used()
        database.discard()
        last, rows = used()
    assert len({first, second, last}) == 3 and rows == []
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        last.execute("SELECT 1")
