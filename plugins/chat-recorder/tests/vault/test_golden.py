"""A vault that the first release wrote."""

import shutil
from datetime import datetime
from pathlib import Path

from support import entries, message

from hermes_recorder.vault import notes, sections

GOLDEN = Path(__file__).parents[1] / "golden/vault"


def test_every_section_is_read_whole():
    found = [section for path in sorted(GOLDEN.rglob("*.md")) for section in sections.parse(notes.read(path))]
    assert [section.id for section in found] == [each.id for each in entries(GOLDEN)]
    assert len(found) == sum(notes.read(path).count("<!-- event:") for path in GOLDEN.rglob("*.md")) > 10
    assert all(section.is_whole and section.block_id and section.fields["at"] for section in found)


def test_its_day_carries_on_and_a_redelivery_is_known(root, record):
    shutil.copytree(GOLDEN, root)
    [note] = root.glob("telegram/Family-Chat/*.md")
    before, first = note.read_bytes(), next(each for each in entries(root) if each.note == note)
    time = datetime.fromisoformat(first.fields["at"])
    record(
        message(first.id, "The boiler costs $420 [roughly]", time=time), message(900, "And now", time=time)
    )
    after = note.read_bytes()
    assert after.startswith(before)
    assert after[len(before) :].count(b"<!-- event:") == 1
