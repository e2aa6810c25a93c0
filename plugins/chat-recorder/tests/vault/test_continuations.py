"""A note that is too large to rewrite is only ever appended to."""

import asyncio
from functools import partial

import pytest
import support
from support import HEARD, entries, entry, ids, message

from hermes_recorder import doctor, host
from hermes_recorder.messages import Attachment, Chat, Words
from hermes_recorder.vault import Vault, continuations
from hermes_recorder.vault.sections import Outcome
from shared.testing.servers import wait_for

NEVER = Attachment("a.ogg", lambda: asyncio.sleep(999))
add_voice = partial(support.add_voice, limit=0)


@pytest.fixture(autouse=True)
def _hearing(monkeypatch):
    monkeypatch.setattr(host, "read_words", lambda _, __, sound: asyncio.sleep(0, Words(sound.decode())))


def fetching(content):
    return lambda: asyncio.sleep(0, content)


def test_the_result_is_appended_and_the_message_links_to_it(root):
    vault = Vault(root)
    place = add_voice(vault, "$a b", "listen")
    vault.add(message(2, "meanwhile"), stage="received")
    before, inode = place.note.read_text(), place.note.stat().st_ino
    vault.complete(place, Outcome("![a](attachments/a.ogg)\n\n> heard", "transcribed", "attachments/a.ogg"))
    target = continuations.block_id_after(place.block_id)
    assert entry(root, "listen").body == f"listen\n\n[[#^{target}|continued below]]"
    assert place.note.stat().st_ino == inode
    assert place.note.read_text() == before + (
        "<!-- event:$a%20b:continued -->\n"
        "### 09:14 Annika · voice · stage:transcribed\n"
        f'**<a id="^{target}"></a>**<span hidden><!--\n'
        "**media_path:** attachments/a.ogg\n"
        "**at:** 2026-03-14T09:14:00+00:00\n"
        f"**continues:** $a%20b --> ^{target}\n\n"
        "![a](attachments/a.ogg)\n\n> heard\n\n---\n"
    )


@pytest.mark.parametrize(
    ("settings", "characters", "result"),
    [
        ({}, 1_000_000, "2"),
        ({}, 1_050_000, "2:continued"),
        ({"max_rewrite_kb": " 2 "}, 1_000, "2"),
        ({"max_rewrite_kb": " 2 "}, 2_000, "2:continued"),
        ({"max_rewrite_kb": 0}, 0, "2:continued"),
    ],
)
def test_the_note_s_size_decides(root, record, settings, characters, result):
    voice = message(2, kind="voice", attachment=Attachment("a.ogg", fetching(b"spoken")))
    record(message(1, "x" * characters), voice, **settings)
    heard = entry(root, "> spoken")
    assert (heard.id, heard.stage, heard.file) == (result, "transcribed", b"spoken")


def test_a_second_process_and_a_redelivery_change_no_byte(root):
    one, other = Vault(root), Vault(root)
    place = add_voice(one, 1)
    assert add_voice(other, 1) is None
    one.complete(place, HEARD)
    before = place.note.read_bytes()
    for vault in (one, other, Vault(root)):
        vault.complete(place, HEARD)
        assert add_voice(vault, 1) is None
        assert not list(vault.unfinished("telegram"))
    assert place.note.read_bytes() == before


def test_a_continuation_is_no_version_of_the_caption(root):
    vault = Vault(root)
    place = add_voice(vault, 1, "five")
    add_voice(vault, 1, "six", change="edited", change_id="2")
    vault.complete(place, HEARD)
    add_voice(vault, 1, "five", change="edited", change_id="3")
    assert ids(root) == ["1", "2", "1:continued", "3"]


def test_a_restart_finishes_each_section_in_the_way_it_was_begun(root, open_intake):
    vault = Vault(root)
    add_voice(vault, 1, limit=2**20, attachment=NEVER)
    vault.complete(add_voice(vault, 2, attachment=NEVER), HEARD)
    add_voice(vault, 3, attachment=NEVER)
    open_intake(max_rewrite_kb=0).files.resume("telegram", lambda _: fetching(b"again"))
    assert entry(root, id=1).file == entry(root, id="3:continued").file == b"again"
    wait_for(lambda: not list(vault.unfinished("telegram")), "nothing to be pending")
    assert ids(root) == ["1", "2", "2:continued", "3", "3:continued"]


def test_a_torn_continuation_is_written_again(root):
    vault = Vault(root)
    place = add_voice(vault, 1)
    vault.complete(place, HEARD)
    place.note.write_bytes(place.note.read_bytes().removesuffix(b"ard\n\n---\n"))
    restarted = Vault(root)
    assert [found for found, _ in restarted.unfinished("telegram")] == [place]
    restarted.complete(place, HEARD)
    assert place.note.read_text().endswith("> heard\n\n---\n")
    assert not list(restarted.unfinished("telegram"))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_editor_s_saves_before_and_after_the_result(root, line_end):
    vault = Vault(root)
    place = add_voice(vault, 1)
    edited = place.note.read_text().replace("below]]", "below]]\n\nask about this")
    place.note.write_text(edited, newline=line_end)
    vault.complete(place, HEARD)
    place.note.write_text(edited.replace("this", "that"), newline=line_end)
    vault.settle()
    first, result = entries(root)
    assert (first.body.split("\n\n")[1], result.body) == ("ask about that", "> heard")


def test_a_message_that_was_deleted_from_the_note_is_not_continued(root):
    vault = Vault(root)
    place = add_voice(vault, 1)
    deleted = place.note.read_text().partition("<!--")
    vault.add(message(2, "kept"), stage="received")
    place.note.write_text(place.note.read_text().replace("".join(deleted[1:]), ""))
    vault.complete(place, HEARD)
    assert ids(root) == ["2"]


def test_in_a_shared_note_a_continuation_names_its_chat(root):
    vault = Vault(root, is_flat=True)
    for place in [add_voice(vault, 1), add_voice(vault, 1, chat=Chat("signal", "a b"))]:
        vault.complete(place, HEARD)
    assert [each.fields.get("chat") for each in entries(root)] == [None, "signal:a%20b"] * 2


def test_status_counts_a_message_once(root):
    vault = Vault(root)
    done, failed, _ = (add_voice(vault, number) for number in range(3))
    vault.complete(done, HEARD)
    vault.complete(failed, Outcome("(transcription failed: static)", "transcribe_failed"))
    assert list(doctor._contents(root))[1:] == [
        ("Messages", "3 received, 0 replies, 0 notices, 0 edits and deletions"),
        ("Files", "0 copied, 1 being processed"),
        ("Failures", "1"),
        ("Failures", "telegram/Family-Chat/2026-03-14.md: message 1, transcribe_failed"),
    ]
