"""Nothing written is lost: to a kill, a second process, a full disk, a bad byte or an editor."""

import itertools
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from support import HEARD, add_voice, entries, entry, ids, message

from hermes_recorder.messages import Chat
from hermes_recorder.vault import Vault
from hermes_recorder.vault.markup import PLACEHOLDER
from hermes_recorder.vault.sections import Outcome


def add(vault, number, text="hello"):
    return vault.add(message(number, text), stage="received")


def script(name, *args):
    """Runs one of this file's functions in a process without pytest's threads, which can fork safely."""
    code = f"import sys, {__name__}; {__name__}.{name}(*sys.argv[1:])"
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.Popen([sys.executable, "-c", code, *map(str, args)], env=env)


def kill_writers(root, receipts):
    """200 writers, each killed at a random moment of appending, filling in and continuing sections."""
    chance, vault = random.Random(0), Vault(Path(root))
    for round_number in range(200):
        add(vault, f"parent-{round_number}")
        lifetime = chance.uniform(0.0005, 0.012)
        if (writer := os.fork()) == 0:
            with Path(receipts).open("a", buffering=1) as log:
                os.kill(os.getpid(), signal.SIGSTOP)
                for n in itertools.count():
                    number = f"{round_number}-{n}"
                    if n % 3 == 2:
                        vault.complete(add_voice(vault, number), HEARD)
                    elif n % 3 == 1:
                        vault.complete(add_voice(vault, number, limit=0), HEARD)
                        log.write(f"{number}:continued\n")
                    else:
                        add(vault, number, "word " * 100)
                    log.write(f"{number}\n")
        os.waitpid(writer, os.WUNTRACED)
        os.kill(writer, signal.SIGCONT)
        time.sleep(lifetime)
        os.kill(writer, signal.SIGKILL)
        os.waitpid(writer, 0)


def test_two_hundred_kills(root, tmp_path):
    assert script("kill_writers", root, tmp_path / "receipts").wait() == 0
    written, recorded = (tmp_path / "receipts").read_text().split(), ids(root)
    assert written
    assert {*written, *(f"parent-{n}" for n in range(200))} <= set(recorded)
    assert len(recorded) == len(set(recorded))


def write_many(root, name):
    vault = Vault(Path(root))
    for n in range(120):
        add(vault, f"both-{n}")
        vault.complete(add_voice(vault, f"{name}-{n}"), HEARD)


def test_two_processes(root):
    writers = [script("write_many", root, name) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert sorted(ids(root)) == sorted(f"{name}-{n}" for name in ("a", "b", "both") for n in range(120))
    assert {each.stage for each in entries(root) if each.kind == "voice"} == {"transcribed"}


def overflow(root):
    import resource

    vault = Vault(Path(root))
    note = add(vault, 1).note
    place, before = add_voice(vault, 2), note.read_bytes()
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 50, -1))
    for write in (lambda: add(vault, 3), lambda: vault.complete(place, Outcome("x" * 99))):
        with pytest.raises(OSError, match="too large"):
            write()
        assert note.read_bytes() == before
    resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))
    add(vault, 3)
    vault.complete(place, HEARD)


def test_a_write_that_fails_halfway_leaves_no_trace_and_can_be_repeated(root):
    assert script("overflow", root).wait() == 0
    assert [(each.id, each.body) for each in entries(root)] == [
        ("1", "hello"),
        ("2", "> heard"),
        ("3", "hello"),
    ]
    assert [path.name for path in root.glob("telegram/*/*")] == ["2026-03-14.md"]


def test_a_chat_that_cannot_be_written_waits_in_order_and_holds_up_no_other(root, open_intake, caplog):
    (root / "telegram/Family-Chat/2026-03-14.md").mkdir(parents=True)
    intake = open_intake()
    for number in range(5):
        intake.add(message(number, "held"))
    intake.add(message(9, "free", chat=Chat("signal", "1")))
    intake.flush()
    (root / "telegram/Family-Chat/2026-03-14.md").rmdir()
    assert entry(root, id=4).body == "held"
    assert ids(root) == ["9", "0", "1", "2", "3", "4"]
    assert caplog.text.count("is not working") == 1


@pytest.mark.parametrize("cut", [3, 25, 60])
def test_a_torn_section_hides_nothing_and_is_written_again(root, cut):
    text = "```\nfirst line of code\nsecond line\n```"
    note = add(Vault(root), 1, text).note
    note.write_bytes(note.read_bytes()[:-cut])
    add(Vault(root), 1, text)
    assert (
        "<h3>09:14 Annika · text · stage:received</h3>"
        in MarkdownIt().render(note.read_text()).split("event:1")[2]
    )


@pytest.mark.parametrize(
    ("write", "written"),
    [
        (lambda vault, _: add(vault, 2), "2"),
        (lambda vault, place: vault.complete(place, HEARD), "1:continued"),
    ],
    ids=["a message", "a continuation"],
)
def test_a_tear_at_any_byte_spoils_neither_its_neighbours_nor_a_second_try(root, write, written):
    place = add_voice(Vault(root), 1, limit=0)
    start = place.note.stat().st_size
    write(Vault(root), place)
    whole = place.note.read_bytes()
    for end in range(start, len(whole)):
        place.note.write_bytes(whole[:end])
        restarted = Vault(root)
        add(restarted, 3)
        write(restarted, place)
        assert sorted(ids(root)) == ["1", written, "3"], whole[start:end]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text + b"my note, with a bad byte \xff and no line end",
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b'"', b"'").replace(b"date:", b"tags:\n  - kin\ndate:"),
        lambda text: text.replace(PLACEHOLDER.encode(), PLACEHOLDER.encode() + b"\n\nask about this"),
    ],
    ids=["bad byte", "Windows", "properties", "under a pending section"],
)
def test_an_edited_note_keeps_its_edits_and_carries_on(root, save):
    vault = Vault(root)
    add(vault, 1)
    place = add_voice(vault, 2)
    place.note.write_bytes(saved := save(place.note.read_bytes()))
    restarted = Vault(root)
    assert add(restarted, 1) is None
    assert add(restarted, 3).note == place.note
    vault.complete(place, HEARD)
    expected = saved.replace(PLACEHOLDER.encode(), b"> heard")
    assert place.note.read_bytes().startswith(
        expected.replace(b"voice \xc2\xb7 stage:received", b"voice \xc2\xb7 stage:transcribed")
    )
    assert ids(root) == ["1", "2", "3"]


def test_what_an_editor_saves_over_comes_back(root):
    vault = Vault(root)
    place = add_voice(vault, 1)
    stale = place.note.read_text()
    vault.complete(place, HEARD)
    add(vault, 2)
    add(vault, 3)
    for typed in ("my", "my note"):
        place.note.write_text(f"{stale}\n{typed}\n")
        vault.settle()
    assert [(each.id, each.body) for each in entries(root)] == [
        ("1", "> heard"),
        ("2", "hello"),
        ("3", "hello"),
    ]
    assert "my note" in place.note.read_text()


def test_a_section_can_be_deleted_on_purpose(root):
    vault = Vault(root)
    note = add(vault, 1).note
    first = note.read_text()
    add(vault, 2)
    second = note.read_text().removeprefix(first)
    add(vault, 3)
    note.write_text(note.read_text().replace(second, ""))
    vault.settle()
    assert ids(root) == ["1", "3"]
    for remaining in (["1", "3"], ["1"]):  # The newest looks like a stale save, but only the first time.
        note.write_text(first)
        vault.settle()
        assert ids(root) == remaining
    note.unlink()
    add(vault, 4)
    assert ids(root) == ["4"]
