"""Attachments and their words, without Hermes."""

import asyncio
from types import SimpleNamespace

import pytest
from support import entries, entry, message

from hermes_recorder import host, media
from hermes_recorder.media import prompts
from hermes_recorder.messages import Attachment, Words
from hermes_recorder.platforms import events
from hermes_recorder.platforms.connection import detached
from shared.testing.servers import wait_for


@pytest.fixture
def read(monkeypatch):
    """The contents that the recorder has had read."""
    contents = []

    async def own_reading(kind, name, content):
        contents.append(content)
        return Words(f"own {content.decode()}")

    monkeypatch.setattr(host, "read_words", own_reading)
    monkeypatch.setattr(media, "_DOWNLOAD_PAUSES", (0, 0))
    return contents


@pytest.fixture
def cached(tmp_path):
    def file(name, content):
        (tmp_path / name).write_text(content)
        return str(tmp_path / name)

    return file


def voice(number, path, patience=0, **changes):
    return message(number, kind="voice", attachment=events.local_file(path, patience=patience), **changes)


def test_hermes_s_words_go_to_the_file_they_are_about(root, open_intake, read, cached):
    intake, paths = open_intake(), [cached(f"{n}.ogg", f"sound {n}") for n in range(3)]
    intake.media.claimed(paths)
    intake.media.released(paths[1], Words("early, PSY-123456"))
    for number, path in enumerate(paths):
        intake.add(voice(number, path, patience=0.01))
    assert entry(root, id=1).body.endswith("> early, \\[confidential]")
    intake.media.released(paths[2])
    assert entry(root, id=2).body.endswith("> own sound 2")
    intake.media.released(paths[0], Words("late\nand long"))
    assert entry(root, id=0).body.endswith("> late\n> and long")
    assert read == [b"sound 2"]


def test_a_file_over_the_limit_is_read_but_not_copied(root, record, read, cached):
    record(voice(1, cached("a.ogg", "sound")), max_attachment_mb=0)
    assert entry(root, id=1).body == "(not copied: larger than max_attachment_mb)\n\n> own sound"
    assert not list(root.rglob("attachments"))


@pytest.mark.parametrize("is_allowed", [False, True])
def test_an_unknown_sender_s_file_needs_the_setting(root, record, read, cached, is_allowed):
    record(
        voice(1, cached("a.ogg", "sound"), is_authorized=lambda: None), process_unauthorized_media=is_allowed
    )
    assert entry(root, id=1).stage == ("transcribed" if is_allowed else "recorded")
    assert bool(read) == bool(list(root.rglob("attachments"))) == is_allowed


def test_a_file_that_cannot_be_had(root, record, read):
    record(voice(1, "/nowhere/a.ogg"), voice(2, "https://a.invalid/a.ogg"))
    assert [(entry(root, id=n).stage, entry(root, id=n).body) for n in (1, 2)] == [
        ("transcribe_failed", "(download or io failure: the file is gone)"),
        ("transcribe_failed", "(no local media path and no download fallback)"),
    ]


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        (RuntimeError("File is too big"), "File is too big"),
        (TimeoutError(), "TimeoutError"),
        (ConnectionError(f"/bot12345678:{'a' * 35}/getFile"), "/bot\\[REDACTED]/getFile"),
    ],
)
def test_a_failed_download_says_why_without_secrets(root, record, read, error, reason):
    async def fetch():
        raise error

    record(message(1, kind="file", attachment=Attachment("a.zip", fetch)))
    assert entry(root, id=1).body == f"(download or io failure: {reason})"


def test_a_restart_finishes_what_was_pending_from_whatever_is_left(root, open_intake, read, cached):
    first, path = open_intake(), cached("a b.ogg", "copied")
    never = Attachment("b.ogg", lambda: asyncio.sleep(999), fields={"mxc": "mxc://x/b"})
    first.add(voice(1, path, patience=999))
    first.add(message(2, kind="voice", attachment=never))
    first.add(message(3, kind="video", attachment=Attachment("c.mp4", never.fetch)))
    wait_for(lambda: list(root.rglob("*a-b.ogg")) and len(entries(root)) == 3, "the copy")
    first.close()
    cached("a b.ogg", "overwritten")
    open_intake().files.resume(
        "telegram", lambda fields: (lambda: asyncio.sleep(0, b"again")) if "mxc" in fields else None
    )
    assert entry(root, id=1).body.endswith("> own copied")
    assert (entry(root, id=2).stage, entry(root, id=2).file) == ("transcribed", b"again")
    assert (entry(root, id=3).stage, entry(root, id=3).body[:20]) == ("recorded", "(no local media path")


def test_every_attachment_of_a_text_event_gets_a_section(root, record, read, cached):
    source = SimpleNamespace(
        chat_id="9",
        chat_name="general",
        chat_type="group",
        parent_chat_id=None,
        thread_id=None,
        user_id=None,
        user_name=None,
    )
    event = SimpleNamespace(
        source=source,
        text="look",
        message_type="document",
        message_id=None,
        timestamp=None,
        reply_to_message_id=None,
        media_urls=[cached("doc_1a2b_plan.pdf", "plan"), cached("song.mp3", "song")],
        media_types=["", "audio/mpeg"],
    )
    record(*events.messages_of(event, detached("discord")), process_unauthorized_media=True)
    plan, song = entry(root, kind="file"), entry(root, kind="voice")
    assert (plan.sender, plan.file, song.id, song.stage) == (
        "unknown",
        b"plan",
        f"{plan.id}:2",
        "transcribed",
    )
    assert plan.body.startswith("look\n\n![plan.pdf](")


@pytest.mark.parametrize(
    ("prompt", "other_text", "expected"),
    [
        ('"one\n\ntwo"', [""], Words("one\n\ntwo")),
        ('[Replying to: "x"\n\n"y"]\n\n"hi"\n\n[Ada] "typed"', ['"typed"', 'x"\n\n"y'], Words("hi")),
        ("[voice message could not be transcribed automatically; at: /c/a.ogg]", [], prompts.FAILED),
        ('"hi"\n\n"something unexplained"', [], None),
        ('"rewritten by a plugin"', ["typed"], None),
    ],
)
def test_a_transcript_is_taken_from_a_prompt_only_without_doubt(prompt, other_text, expected):
    assert prompts.transcripts_in(prompt, ["a.ogg"], *other_text).get("a.ogg") == expected
