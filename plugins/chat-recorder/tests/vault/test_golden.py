"""What earlier releases wrote."""

import shutil
from datetime import datetime
from pathlib import Path

from importing import said_in
from support import entries, everything_in, message

from hermes_recorder.messages import Chat
from hermes_recorder.vault import Vault, notes, sections
from hermes_recorder.vault.journal import Journal

GOLDEN = Path(__file__).parents[1] / "golden/vault"
DATA_1_1_0 = GOLDEN.with_name("1.1.0") / "data"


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


def test_the_data_of_1_1_0_opens_whole(tmp_path):
    data = shutil.copytree(DATA_1_1_0, tmp_path / "data")
    root = data / "vault"
    read = {each.text: each for each in said_in(root)}
    assert len(said_in(root)) == len(entries(root)) == everything_in(root).count("<!-- event:") == 28
    assert (read["our door"].words, read["See you"].fields["imported"]) == ("A green door.", "telegram")
    assert read["The boiler costs 450"].fields["edits"] == read["The boiler costs 420"].id
    [journal] = data.glob("journal/*/telegram/Family-Chat/*.journal")
    assert read["That much?"].section.text == Journal(journal).read()[read["That much?"].block_id].text
    forgotten = Vault(root, data=data).forgotten()
    assert forgotten.covers(message(1, chat=Chat("whatsapp", "export:725f96ac25a6", "Voss")))
    assert not forgotten.covers(message(1))
