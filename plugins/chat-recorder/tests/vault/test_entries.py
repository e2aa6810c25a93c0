"""Any note can be read back, and a section keeps its sense through what is done to it later."""

import re
from datetime import timedelta
from pathlib import Path

from rendered import Page, section_of
from support import CHAT, MORNING, add_voice, message

from hermes_recorder.messages import Attachment, Words
from hermes_recorder.vault import Vault, entries, sections

OLD_VAULT = Path(__file__).parents[1] / "old-vault/group"
RICH = message(
    1,
    "a*b*c\n\n> mine",
    sender="_ben_",
    sender_id="43",
    reply_to="9",
    reply_sender="An*ni*ka",
    quote="her\n\nwords",
    forwarded_from="Ines",
    subject="The roof",
    cc=("leo@example.org",),
    topic="House",
    kind="image",
    attachment=Attachment("my roof.png"),
)
CLOSING = "\n\n".join(
    [sections.embed("attachments/a.png", "a.png"), sections.wording("image", Words("**Slates**.", "No 4"))]
)


def test_the_fields_are_in_the_file_and_out_of_sight():
    note = section_of(RICH, CLOSING, answered=("2026-03-01", "0" * 12 + "-000000"))
    page = Page(note)
    assert "\n**sender_id:** 43\n" in note
    assert [line for line in page.text.split("\n") if line] == [
        "09:14 _ben_ · image · stage:received",
        "In House · ↩ Reply to An*ni*ka of 2026-03-01 · Cc leo@example.org",
        *("her", "words", "Forwarded from Ines", "Subject: The roof", "a*b*c", "> mine"),
        *("Described by a machine:", "Slates.", "text:", "No 4"),
    ]
    assert (page.links, page.ids) == (
        ["2026-03-01.md#%5E000000000000-000000"],
        [f"^{sections.block_id_of(RICH)}"],
    )


def test_the_sender_s_words_are_told_from_all_others():
    [entry] = entries.read(section_of(RICH, CLOSING), "2026-03-14")
    assert (entry.sender, entry.time, entry.text, entry.quote) == (
        "_ben_",
        MORNING,
        "a*b*c\n> mine",
        "her\nwords",
    )
    assert (entry.words, entry.file, entry.file_name) == ("Slates.\nNo 4", "attachments/a.png", "my roof.png")


def test_a_reply_can_lose_the_name_and_words_that_it_answers():
    for answered in (None, ("2026-03-14", "0" * 12 + "-000000")):
        text = sections.without_quotation(section_of(RICH, answered=answered))
        assert not re.search("ni|her|words", text.replace("hidden", ""))
        assert entries.read(text, "2026-03-14")[0].text == "a*b*c\n> mine"


def test_a_formatter_s_blank_lines_hide_nothing():
    note = section_of(RICH, CLOSING)
    [before], [after] = (
        entries.read(text, "2026-03-14") for text in (note, re.sub(r"(?m)^### .*\n", r"\n\g<0>\n", note))
    )
    assert (after.block_id, after.fields, after.text) == (before.block_id, before.fields, before.text)


def test_a_continuation_is_part_of_its_message(root):
    vault = Vault(root)
    place = add_voice(vault, 1, "listen", limit=0)
    vault.complete(place, sections.Outcome("![a](attachments/a.ogg)\n\n> heard", "transcribed"))
    [entry] = entries.read(place.note.read_text(), "2026-03-14")
    assert (entry.text, entry.words, entry.file, entry.stage) == (
        "listen",
        "heard",
        "attachments/a.ogg",
        "transcribed",
    )
    assert entries.chat_of(place.note.read_text()) == CHAT


def test_the_original_s_format():
    found = {
        each.id: each
        for each in entries.read((OLD_VAULT / "telegram/Family-Chat/2026-03-14.md").read_text(), "2026-03-14")
    }
    assert found["103"].text == "Fine. Plan:\n\n---\n\n### Shopping\n**bread:** two loaves"
    assert (found["104"].text, found["104"].words) == (
        "",
        "the train gets in at ten past six\nso start without me",
    )
    assert (found["105"].words, found["105"].remark) == ("", "(transcription failed: provider timed out)")
    assert (found["109"].text, found["109"].file_name, f"{found['109'].time}") == (
        "the lease",
        "doc_1a2b_lease.pdf",
        "2026-03-14 09:20:00",
    )


def test_the_first_format():
    note = (
        "<!-- event:1 -->\n### 09:14 Ben · voice (1:12) · stage:transcribed\n**file_name:** voice.ogg\n"
        "**at:** 2026-03-14T09:14:00+00:00 ^053a925c9125-055539\n\ncosts \\$420\n\n"
        "![voice.ogg](attachments/v.ogg)\n\n> on my way\n\n---\nMy own remark.\n"
    )
    [entry] = entries.read(note, "2026-03-14")
    assert (entry.text, entry.words, entry.file, entry.time) == (
        "costs $420",
        "on my way",
        "attachments/v.ogg",
        MORNING,
    )


def test_a_live_location_keeps_its_start_and_its_latest_position():
    def at(minute):
        return message(1, f"latitude: {minute}", kind="location", time=MORNING + timedelta(minutes=minute))

    section = section_of(at(0))
    for minute in (1, 3, 2):
        section = sections.moved(section, at(minute))
    assert section.endswith("\n\nlatitude: 0\n\nLast position, at 2026-03-14 09:17:00:\nlatitude: 3\n\n---\n")


def test_the_user_s_own_daily_note_is_left_alone(root, record):
    root.mkdir()
    (root / "2026-03-14.md").write_text("Dear diary\n")
    record(message(1, "a stranger's words"), bot_type="1on1")
    assert (root / "2026-03-14.md").read_text() == "Dear diary\n"
    assert "a stranger's words" in (root / "telegram/Family-Chat/2026-03-14.md").read_text()
