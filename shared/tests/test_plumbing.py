"""Files, failures and wrappers."""

import asyncio
import inspect
import itertools
import logging

import pytest

from shared.runtime.hermes.adapters import wrap
from shared.runtime.hermes.failures import never_raises
from shared.runtime.storage import exported
from shared.runtime.storage.files import locked, write_atomically


def test_a_lock_has_one_holder(tmp_path):
    with locked(tmp_path / "lock"), pytest.raises(TimeoutError), locked(tmp_path / "lock", timeout=0):
        pass
    with locked(tmp_path / "lock", timeout=0):
        assert (tmp_path / "lock").stat().st_mode & 0o777 == 0o600


def test_a_failed_write_keeps_the_old_content(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    write_atomically(tmp_path / "data", b"old")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        write_atomically(tmp_path / "data", b"new")
    assert [(file.read_bytes(), file.stat().st_mode & 0o777) for file in tmp_path.iterdir()] == [
        (b"old", 0o600)
    ]


def test_a_failing_hook_logs_once_without_the_data_and_once_on_recovery(caplog):
    caplog.set_level(logging.INFO)
    hook = never_raises(lambda text: int(text), "Counting")
    assert [hook(text) for text in ("my diary", "my diary", "1", "2")] == [None, None, 1, 2]
    assert [record.levelname for record in caplog.records] == ["WARNING", "INFO"]
    assert "ValueError" in caplog.text
    assert "diary" not in caplog.text


class Adapter:
    async def send(self, text, metadata=None):
        return text


@pytest.mark.parametrize("order", list(itertools.permutations("abc")))
def test_wrappers_come_off_in_any_order(order):
    def signed(letter):
        async def around(call_next, text):
            return await call_next(text) + letter

        return around

    adapter, left = Adapter(), "abc"
    undo = {letter: wrap(adapter, "send", signed(letter)) for letter in left}
    kept_by_the_host = adapter.send
    assert inspect.iscoroutinefunction(adapter.send)
    assert "metadata" in inspect.signature(adapter.send).parameters
    for letter in order:
        assert asyncio.run(adapter.send("")) == left
        undo[letter]()
        left = left.replace(letter, "")
    assert vars(adapter) == {}
    assert asyncio.run(kept_by_the_host("")) == ""


def test_an_export_is_listed_while_it_exists_and_remembered_while_its_drive_is_away(tmp_path):
    data, drive, book = tmp_path / "data", tmp_path / "drive", tmp_path / "book.html"
    drive.mkdir()
    exported.note(data, card := drive / "card.html", book)
    card.touch(), book.touch()
    assert exported.listed(data) == [card, book]
    book.unlink()
    drive.rename(tmp_path / "unplugged")
    exported.note(data, tmp_path / "site")
    (tmp_path / "unplugged").rename(drive)
    book.touch()  # Somebody else's file of that name.
    assert exported.listed(data) == [card]
