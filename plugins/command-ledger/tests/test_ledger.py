import json
import multiprocessing
import shutil
import threading
from pathlib import Path

import pytest

from hermes_ledger._shared.storage.files import locked
from hermes_ledger.storage import ledger as ledger_module
from hermes_ledger.storage.ledger import Ledger
from hermes_ledger.storage.rows import Row, new_row

ORIGINAL = (
    b'{"ts":1700000000.5,"session":"0a1b2c3d4e5f",'
    b'"surface":"cli","platform":"cli","command":"quit","alias":"exit"}'
)
QUIT = Row(1700000000.5, "0a1b2c3d4e5f", "cli", "cli", "quit", "exit")


def row(ts, command="help"):
    return new_row(ts, "key", "cli", "cli", command, command)


def finish_background_work():
    while threads := [thread for thread in threading.enumerate() if thread.name == "command-ledger"]:
        threads[0].join()


def test_rows_have_the_original_format(tmp_path):
    ledger = Ledger(tmp_path)
    ledger.append(QUIT)
    assert ledger.file.read_bytes() == ORIGINAL + b"\n"
    assert ledger.file.stat().st_mode & 0o777 == 0o600


def test_the_session_key_is_hashed_and_an_alias_kept_only_when_typed():
    assert new_row(1, "abc", "gateway", "telegram", "help", "help") == Row(
        1, "ba7816bf8f01", "gateway", "telegram", "help", ""
    )
    assert new_row(1, "", "cli", "cli", "queue", "q") == Row(1, "", "cli", "cli", "queue", "q")


@pytest.mark.parametrize(
    "content", [b"\xef\xbb\xbf" + ORIGINAL + b"\r\n\r\n", b"  " + ORIGINAL, ORIGINAL + b"\r"]
)
def test_a_file_saved_by_an_editor_reads_the_same(tmp_path, content):
    ledger = Ledger(tmp_path)
    ledger.file.write_bytes(content)
    assert (ledger.read().rows, ledger.read().damaged) == ([QUIT], [])


@pytest.mark.parametrize(
    "damage",
    [
        ORIGINAL[:40],
        ORIGINAL.replace(b"quit", b"qu\xffit"),
        ORIGINAL.replace(b"1700000000.5", b'"noon"'),
        ORIGINAL.replace(b"1700000000.5", b"NaN"),
        ORIGINAL.replace(b"1700000000.5", b"true"),
        ORIGINAL.replace(b"1700000000.5", b"1e30"),
        ORIGINAL.replace(b'"quit"', b'["quit"]'),
        ORIGINAL.replace(b'"quit"', b"null"),
        b"[1]",
        b"\0" * 50,
        pytest.param(b"[" * 100_000, id="deep"),
    ],
)
def test_damage_costs_its_own_line_only(tmp_path, damage):
    ledger = Ledger(tmp_path)
    ledger.file.write_bytes(ORIGINAL + b"\n" + damage)
    ledger.append(row(1800000000))
    contents = ledger.read()
    assert contents.rows == [QUIT, row(1800000000)]
    assert contents.damaged == [damage]


def test_a_full_file_is_trimmed_to_its_newest_rows_and_keeps_damage_aside(tmp_path):
    ledger = Ledger(tmp_path)
    ledger.file.write_bytes(b"torn\n" + b"".join(row(ts).encode() for ts in range(22_000)))
    ledger.append(row(22_000))
    finish_background_work()
    rows = ledger.read().rows
    assert [kept.ts for kept in rows] == list(range(17_001, 22_001))
    assert ledger.read().history == [row(ts) for ts in range(22_001)]
    assert (tmp_path / "commands.damaged").read_bytes() == b"torn\n"
    ledger.clear()
    assert not any(file.stat().st_size for file in tmp_path.iterdir())


def test_a_trim_that_cannot_write_leaves_the_file_whole(tmp_path, monkeypatch, caplog):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    ledger = Ledger(tmp_path, largest_file=500, rows_kept=2)
    for ts in range(10):
        ledger.append(row(ts))
        finish_background_work()
    assert len(ledger.read().rows) == 10
    assert "No space left" in caplog.text


def test_the_released_ledger_opens_whole_and_survives_a_trim(tmp_path):
    shutil.copy(Path(__file__).with_name("golden") / "commands.jsonl", tmp_path)
    ledger = Ledger(tmp_path, largest_file=500, rows_kept=2)
    released = ledger.read()
    assert released.damaged == []
    assert [use.command for use in released.rows] == ["queue", "model", "help"] * 2 + ["queue", "model"]
    assert released.rows[0].trimmed
    ledger.append(row(1_800_000_000))
    finish_background_work()
    assert len(ledger.read().rows) == 2
    assert [use[1:] for use in ledger.read().history[:-1]] == [use[1:] for use in released.rows]


def test_a_trim_killed_at_any_byte_neither_loses_nor_doubles_a_use(tmp_path):
    uses = [row(day * 50_000, command) for day in range(6) for command in ("help", "model")]
    ledger = Ledger(tmp_path, largest_file=500, rows_kept=2)

    def trim_with(content):
        ledger.file.write_bytes(content)
        ledger._trim()

    trim_with(b"".join(use.encode() for use in uses[:6]))
    before, content = ledger.totals_file.read_bytes(), b"".join(use.encode() for use in uses[4:])
    trim_with(content)
    after = ledger.totals_file.read_bytes()
    assert len(after) > len(before) > 0
    for written in range(len(before), len(after) + 1):
        ledger.totals_file.write_bytes(after[:written])
        ledger.file.write_bytes(content + row(10**6).encode())
        assert (ledger.read().history, ledger.read().damaged) == ([*uses, row(10**6)], [])
        if written % 20 == 0:
            ledger._trim()
            assert (len(ledger.read().rows), ledger.read().history) == (2, [*uses, row(10**6)])


@pytest.mark.parametrize("damage", [(b'"uses":1', b'"uses":2'), (b"1970", b"x"), (b"[0]", b'["0"]')])
def test_a_damaged_total_is_reported_and_kept(tmp_path, damage):
    ledger = Ledger(tmp_path, largest_file=100, rows_kept=1)
    for day in range(4):
        ledger.append(row(day * 86_400))
        finish_background_work()
        if day == 2:
            ledger.totals_file.write_bytes(ledger.totals_file.read_bytes().replace(*damage, 1))
    assert (len(ledger.read().history), len(ledger.read().damaged)) == (3, 1)


def test_a_held_lock_delays_the_row_and_not_the_caller(tmp_path):
    ledger = Ledger(tmp_path)
    with locked(tmp_path / "commands.lock"):
        ledger.append(QUIT)
        assert not ledger.file.exists()
    finish_background_work()
    assert ledger.read().rows == [QUIT]


def write_until_20_trims(folder, name):
    """Each trim notes the rows it means to drop, so that any other missing row is a lost one."""
    parse, replace, seen = ledger_module._parse, ledger_module.write_atomically, []

    def note_and_replace(path, content):
        with (folder / "dropped").open("a") as log:
            print(json.dumps([f"{old.command}:{old.ts}" for old in seen[-1].rows[:-50]]), file=log)
        replace(path, content)

    ledger_module._parse = lambda content: seen.append(parse(content)) or seen[-1]
    ledger_module.write_atomically = note_and_replace
    ledger, count = Ledger(folder, largest_file=10_000, rows_kept=50), 0
    while (folder / "dropped").read_bytes().count(b"\n") < 20:
        ledger.append(row(count := count + 1, name))
        threading.Event().wait(0.001)
    finish_background_work()
    return [f"{name}:{ts}" for ts in range(1, count + 1)]


def test_four_processes_lose_no_row_across_20_trims(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    (tmp_path / "dropped").touch()
    with multiprocessing.get_context("spawn").Pool(4, maxtasksperchild=1) as pool:
        written = pool.starmap(write_until_20_trims, [(tmp_path, name) for name in "abcd"], chunksize=1)
    dropped = [name for line in (tmp_path / "dropped").read_text().splitlines() for name in json.loads(line)]
    kept = [f"{kept.command}:{kept.ts}" for kept in Ledger(tmp_path).read().rows]
    assert sorted(dropped + kept) == sorted(name for names in written for name in names)


def test_rows_and_totals_of_1_1_open_whole(tmp_path):
    shutil.copytree(Path(__file__).with_name("golden") / "1.1.0", tmp_path, dirs_exist_ok=True)
    contents = Ledger(tmp_path).read()
    assert contents.earlier and not contents.damaged
    uses = [(row.ts, row.command, row.guest) for row in contents.history]
    assert uses == [(1780000000 + n * 30000, ("help", "new", "model")[n % 3], False) for n in range(12)]
