"""``repair`` runs what failed again, and changes nothing else."""

import pytest
from support import entries, entry, message

from hermes_recorder import host
from hermes_recorder.messages import Attachment, Words
from hermes_recorder.recording import upkeep
from hermes_recorder.vault import Vault, census


async def content():
    return b"OggS"


def reading(words):
    async def read(*_):
        return words

    return read


@pytest.mark.parametrize("max_rewrite_kb", [1024, 0])
@pytest.mark.parametrize(("kind", "stage"), [("voice", "transcribed"), ("image", "described")])
def test_a_failed_reading_is_run_again(root, data, record, monkeypatch, capsys, kind, stage, max_rewrite_kb):
    monkeypatch.setattr(host, "read_words", reading(Words(failure="no credit")))
    record(
        message(1, "a caption", kind=kind, attachment=Attachment("a.ogg", content)),
        message(2, "(transcription failed: only typed)"),
        max_rewrite_kb=max_rewrite_kb,
    )
    note = entry(root, "no credit").note
    note.write_text(f"{note.read_text()}\nmy own line\n")
    vault = Vault(root, data=data)

    assert upkeep.repair(vault, 99, reading(Words(failure="still none"))) == 1
    assert "Still failing: telegram/Family-Chat/2026-03-14.md, message 1" in capsys.readouterr().out
    assert upkeep.repair(vault, 99, reading(Words("at last"))) == 0
    repaired = entry(root, "at last")
    assert (repaired.stage, repaired.file, repaired.body.count("](attachments/")) == (stage, b"OggS", 1)
    assert [each.id for each in entries(root) if "failed" in each.body] == ["2"]
    assert all(words in note.read_text() for words in ("a caption", "my own line"))
    assert census.take(root).failures == []

    before = note.read_bytes()
    assert upkeep.repair(vault, 99, reading(Words("again"))) == 0
    assert note.read_bytes() == before


def test_a_download_waits_for_the_gateway(root, data, record, open_intake, capsys):
    record(message(1, kind="file", attachment=Attachment("a.pdf", fields={"file_id": "7"})))
    entry(root, "no download fallback")
    assert upkeep.repair(Vault(root, data=data), 99, reading(Words())) == 1
    assert "The gateway will download from telegram as soon as it can" in capsys.readouterr().out
    open_intake().files.resume("telegram", lambda fields: content if fields["file_id"] == "7" else None)
    assert entry(root, "](attachments/").file == b"OggS"
