"""The local store's file is precious, and a profile's choice and id last."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC

import pytest

from hermes_bilinc.memories.errors import FileError
from hermes_bilinc.stores.choice import ChoiceFile
from hermes_bilinc.stores.memory_file import MemoryFile

WRITE_FOR_EVER = """
import itertools, pathlib, sys
from hermes_bilinc.memories.writes import Write
from hermes_bilinc.mirror.builtin import BuiltinMemory
from hermes_bilinc.stores.local import LocalStore
from hermes_bilinc.stores.memory_file import MemoryFile

home = pathlib.Path(sys.argv[1])
store = LocalStore(MemoryFile(home, None), BuiltinMemory(home, str), lambda: True)
for number in itertools.count():
    store.submit(Write("create", (key := f"{sys.argv[2]}n{number}",), f"Parcel {key}"), 0)
    print(key, flush=True)
"""


@pytest.fixture
def kind():
    return "local"


def test_kills_lose_no_confirmed_write(process, chat):
    confirmed = []
    for run in range(3):
        command = [sys.executable, "-c", WRITE_FOR_EVER, str(process.home), f"r{run}"]
        env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as writer:
            confirmed += [writer.stdout.readline().strip() for _ in range(4 + run)]
            writer.kill()
    process.store.table.check()
    assert all(chat.tool("recall", query=key)["memories"][0]["key"] == key for key in confirmed)
    assert {path.stat().st_mode & 0o077 for path in process.home.glob("*.db")} == {0}


def test_a_full_disk_fails_the_new_write_and_keeps_the_old(process, chat):
    chat.tool("remember", key="bins", value="The bins go out on Tuesday")
    process.store.file.database._pragmas += ("max_page_count = 1",)
    assert "disk is full" in chat.tool("revise", key="bins", value="x " * 15_000)["error"]
    assert "Tuesday" in process.chat().recall("When do the bins go out?")


@pytest.mark.parametrize("damage", ["garbage", "empty", "cut", "newer"])
def test_damage_is_reported_and_never_replaced(process, chat, damage):
    chat.tool("remember", key="bins", value="The bins go out on Tuesday")
    assert process.store.upkeep.settle(90)
    path = process.store.file.path
    if damage == "newer":
        with closing(sqlite3.connect(path)) as db:
            db.execute("PRAGMA user_version = 99")
    else:
        path.write_bytes({"garbage": b"junk" * 999, "empty": b"", "cut": path.read_bytes()[:5000]}[damage])
    content = path.read_bytes()
    assert str(path) in chat.tool("remember", key="gate", value="The gate sticks")["error"]
    assert chat.tool("recall", query="bins")["success"] is False
    assert (chat.recall("When do the bins go out?"), str(path) in chat.turn.notice(UTC)) == ("", True)
    assert path.read_bytes() == content


@pytest.mark.parametrize("spoil", ["lost", "damaged", "old"])
def test_the_next_turn_mends_the_index(process, chat, spoil):
    index = process.home / "search.db"
    chat.tool("remember", key="day", value="The bins go out on Tuesday")
    assert process.store.upkeep.settle(90, with_meaning=True)
    old = index.read_bytes()
    chat.tool("revise", key="day", value="The recycling goes out on Friday")
    assert process.store.upkeep.settle(90, with_meaning=True)
    index.unlink() if spoil == "lost" else index.write_bytes(old if spoil == "old" else b"junk" * 999)
    assert "Friday" in process.chat().recall("When is the recycling?")


def folder(root, name):
    (root / name).mkdir()
    return root / name


def test_only_someone_who_came_with_a_key_is_on_bilinc(tmp_path):
    def store(name, has_key):
        return ChoiceFile(tmp_path / name).settle("default", (), has_key, ()).store

    MemoryFile(folder(tmp_path, "lost its choice"), None).check()
    (folder(tmp_path, "lost its key") / "outbox.db").touch()
    folder(tmp_path, "fresh")
    folder(tmp_path, "keyed")
    assert [store("fresh", False), store("fresh", True), store("lost its choice", True)] == ["local"] * 3
    assert [store("keyed", True), store("keyed", False), store("lost its key", False)] == ["hosted"] * 3


def test_an_id_follows_a_renaming_and_no_other_profile_gets_it(tmp_path):
    job = folder(tmp_path, "job")
    ChoiceFile(job).settle("work", (), True, ())
    clone = shutil.copytree(job, tmp_path / "clone")
    assert ChoiceFile(job).settle("job", ["work"], True, [clone]).id == "work"
    assert ChoiceFile(clone).settle("clone", (), True, [job]).id == "clone"
    assert ChoiceFile(folder(tmp_path, "work")).settle("work", (), True, [job, clone]).id.startswith("work-")


@pytest.mark.parametrize("content", ["", '{"format": 2, "store": "local", "id": "a", "name": "a"}'])
def test_a_choice_that_cannot_be_read_is_not_guessed(tmp_path, content):
    (tmp_path / "profile.json").write_text(content)
    with pytest.raises(FileError, match="damaged, or a newer"):
        ChoiceFile(tmp_path).is_hosted(has_key=True)
    assert (tmp_path / "profile.json").read_text() == content
