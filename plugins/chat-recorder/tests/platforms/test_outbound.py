"""The ways of sending that the end-to-end tests cannot bring about."""

import asyncio
import itertools
from contextvars import ContextVar
from functools import partial
from types import SimpleNamespace

import pytest

from hermes_recorder._shared.platforms.base import Platform
from hermes_recorder.platforms import handover, streams
from hermes_recorder.platforms.connection import Connection
from hermes_recorder.platforms.outbound import Outbound, Trigger

PREVIEW, FINAL = {"expect_edits": True}, {"notify": True}


class Adapter:
    def __init__(self):
        self.ids = itertools.count(1)

    async def send(self, chat_id, content, reply_to=None, metadata=None):
        if content == "raise":
            raise ConnectionError
        return SimpleNamespace(success=content != "fail", message_id=next(self.ids))

    async def edit_message(self, chat_id, message_id, content, *, finalize=False):
        return SimpleNamespace(success=True, message_id=message_id)

    async def delete_message(self, chat_id, message_id):
        return True

    async def send_image(self, chat_id, image_url, caption=None, metadata=None):
        return await self.send(chat_id, f"{caption} {image_url}")

    async def send_voice(self, chat_id, audio_path):
        return SimpleNamespace(success=True, message_id=None)

    async def send_clarify(self, chat_id, question, choices):
        return await self.send(chat_id, question)

    async def send_stream_frame(self, text, *, finalize=False, chat_id=None):
        return True


@pytest.fixture
def run(monkeypatch):
    """Runs a turn against an observed adapter, and returns the messages recorded."""
    monkeypatch.setattr(streams, "config_value", lambda *_: None)

    def ran(*calls):
        async def turn():
            trigger.set(Trigger("7", "100", "", lambda: True, None))
            for call in calls:
                await call(adapter)
            outbound.streams.finish(trigger.get())

        recorded, adapter, trigger = [], Adapter(), ContextVar("trigger")
        outbound = Outbound(recorded.append, trigger)
        undos = outbound.observe(connection := Connection(Platform("test", adapter), None))
        handover.on(connection).take(sending=partial(outbound.note, connection))
        asyncio.run(turn())
        for undo in undos:
            undo()
        assert not any(map(callable, vars(adapter).values()))
        return recorded

    return ran


def send(text, metadata=None):
    return lambda adapter: adapter.send("7", text, None, metadata)


def edit(text, finalize=False):
    return lambda adapter: adapter.edit_message("7", "1", text, finalize=finalize)


def frame(text, finalize=False):
    return lambda adapter: adapter.send_stream_frame(text, finalize=finalize, chat_id="7")


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ([send("a ▉", PREVIEW), edit("a b", True), edit("a b", True)], ["reply a b"]),
        ([send("a ▉", PREVIEW), edit("a b ▉")], ["reply a b"]),
        ([send("a ▉", PREVIEW), send("a b", FINAL), lambda a: a.delete_message("7", "1")], ["reply a b"]),
        ([send("a ▉", PREVIEW), send("b", FINAL)], ["reply a", "reply b"]),
        ([send("a", FINAL), edit("b", True)], ["reply a", "reply edited b"]),
        ([frame(""), frame("a"), frame("a b", True)], ["reply a b"]),
        ([send("working"), edit("still working", True)], ["notice working"]),
        ([send("fail", FINAL)], []),
        ([send("♻️ Recovered reply: a")], ["reply ♻️ Recovered reply: a"]),
        ([send("report", {"job_id": "1"})], ["reply report"]),
        ([send('psychopomp_write: "Dear Leo"')], ["notice [confidential]"]),
        ([lambda a: a.send_image("7", "http://a.invalid", "look")], ["reply look http://a.invalid"]),
        ([lambda a: a.send_image("7", "http://a.invalid", "look", {"confidential": True})], []),
        ([lambda a: a.send_clarify("7", "Which?", ["tea"])], ["reply Which? - tea"]),
    ],
)
def test_what_is_recorded(run, calls, expected):
    assert [" ".join(f"{m.kind} {m.change} {m.text}".split()) for m in run(*calls)] == expected


def test_an_error_passes_through(run):
    with pytest.raises(ConnectionError):
        run(send("raise"))


def test_a_spoken_reply_outlives_its_file(run, tmp_path):
    (tmp_path / "tts.ogg").write_bytes(b"speech")
    [spoken] = run(lambda adapter: adapter.send_voice("7", str(tmp_path / "tts.ogg")))
    (tmp_path / "tts.ogg").unlink()
    assert (spoken.id[:4], spoken.reply_to, asyncio.run(spoken.attachment.fetch())) == (
        "out:",
        "100",
        b"speech",
    )
