"""What the vault cannot take waits in the spool, and reaches the vault as it would have at once."""

import errno
import os
import zlib
from contextlib import closing

import pytest
from support import entries, ids, message

from hermes_recorder._shared.settings.parsers import SettingsError
from hermes_recorder.messages import Chat
from hermes_recorder.recording import spool, writer
from hermes_recorder.recording.intake import Intake
from hermes_recorder.text import marks, ranges

STRUCK = [{"type": "strikethrough", "offset": 0, "length": 4}]
MESSAGES = [
    message(1, "late 😀 \ud83d", formatting=str, sender="", find_sender=lambda: "Bo", cc=("a@b.c",)),
    message(2, "late again", formatting=ranges.telegram("late again", STRUCK), reply_to="1", thread="7"),
    message(3, "*bold* and ~gone~", formatting=marks.whatsapp, is_disappearing=True),
    message(4, "# An **answer**", kind="reply", chat=Chat("telegram", "-100200"), sender="", is_unique=True),
    message(2, "early", change="edited"),
    message(5, "code PSY-314159"),
    message(6, "/psychopomp seal Bo: the marzipan"),
    message(7, "> the marzipan\nIs it?", reply_to="99", may_hold_quote=True),
]


@pytest.fixture
def spool_up(data):
    """A run of the gateway in which no setting can be read."""

    def unreadable():
        raise SettingsError("timezone must be a time zone")

    def run(*messages):
        with closing(Intake(unreadable, lambda _: None, None, data)) as intake:
            for each in messages:
                intake.add(each)
            intake.saved("telegram").result(60)

    return run


def unpacked(data):
    with closing(spool.Spool(data / "spool/0.spool")) as held:
        return b"".join(map(held.read, held.scan(pytest.fail))).decode()


@pytest.mark.parametrize("in_memory", [5000, 0])
def test_a_note_is_the_same_by_way_of_the_spool(
    root, data, spool_up, record, tmp_path, monkeypatch, in_memory
):
    monkeypatch.setattr(writer, "_MOST_IN_MEMORY", in_memory)
    spool_up(*MESSAGES[:3])
    spool_up(*MESSAGES[3:])
    assert "again" in (kept := unpacked(data)) and "marzipan" not in kept and "314159" not in kept
    assert (data / "spool/0.spool").stat().st_mode & 0o077 == 0
    record(*MESSAGES[1:3])  # A platform may bring them again.
    record(*MESSAGES, vault_root=str(tmp_path / "direct"))
    [note], [direct] = root.rglob("*.md"), (tmp_path / "direct").rglob("*.md")
    assert note.read_text() == direct.read_text()
    assert not (data / "spool/0.spool").read_bytes().partition(b"\n")[2].strip(b"\0")


def test_an_exclusion_applies_once_it_can_be_read(root, spool_up, record):
    spool_up(message(1, "private", chat=Chat("telegram", "5", "Surgery")), message(2, "open"))
    record(exclude_chats=["surgery"])
    assert ids(root) == ["2"]


def test_the_spool_needs_no_new_room_on_a_full_disk(root, data, spool_up, record, monkeypatch):
    spool_up()
    write = spool.Spool._write

    def in_place(self, offset, content):
        if offset + len(content) > self.path.stat().st_size:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        write(self, offset, content)

    monkeypatch.setattr(spool.Spool, "_write", in_place)
    spool_up(*(message(number, f"Line {number} of an ordinary chat") for number in range(300)))
    record()
    assert ids(root) == [str(number) for number in range(300)]


def test_a_second_process_has_a_spool_of_its_own_which_the_first_adopts(root, data, spool_up, open_intake):
    gateway = open_intake()
    gateway.flush(60)
    spool_up(message(1, "from elsewhere"))
    gateway.flush(60)
    assert ids(root) == ["1"]
    assert (data / "spool/1.spool").stat().st_size == 0


@pytest.mark.parametrize("damage", ["a record", "the version"])
def test_a_damaged_spool_is_kept_and_reported(root, data, spool_up, record, caplog, damage):
    spool_up(message(1, "first"), message(2, "second"))
    content = bytearray((data / "spool/0.spool").read_bytes())
    content[content.index(zlib.compress(b"")[:2]) + 9 if damage == "a record" else 20] ^= 3
    (data / "spool/0.spool").write_bytes(content)
    record(message(3, "third"))
    assert [each.id for each in entries(root)] == (["2", "3"] if damage == "a record" else ["3"])
    assert [copy.read_bytes() for copy in data.glob("spool/*damaged*")] == [content]
    assert "part of the spool cannot be read" in caplog.text
