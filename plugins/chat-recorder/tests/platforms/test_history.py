"""Catching up from a platform's history, with a connection that stands for any such platform."""

import asyncio
from dataclasses import replace

import pytest
from support import CHAT, entries, everything_in, ids, message

from hermes_recorder._shared.platforms.base import Activity, Platform
from hermes_recorder.messages import Attachment, now
from hermes_recorder.platforms import history
from hermes_recorder.platforms.connection import Connection
from hermes_recorder.platforms.history import CatchUp


class Remembering(Platform):
    has_history = True

    def __init__(self, said):
        super().__init__(CHAT.platform, None)
        self.said, self.answers = said, asyncio.Event()

    async def history(self, chat_id, after_id, after):
        await self.answers.wait()
        for each in self.said[int(after_id or 0) :]:
            if each is None:
                raise ConnectionError
            kind = "message" if each.text or each.attachment else "unreadable"
            yield Activity(kind, "annika", chat_id, each.id, each.time.timestamp(), raw=each)


class Reading(Connection):
    def read(self, activity):
        return [activity.raw]


def lines(count):
    return [message(number, f"line {number}", time=now()) for number in range(1, count + 1)]


def restart(open_intake, said, meanwhile=(), *, is_stopped=False, is_patient=False):
    """One run of the gateway, in which ``meanwhile`` arrives before the history does."""

    async def run():
        connection = Reading(Remembering(said), None)
        stop = CatchUp(connection, intake).listen()
        for each in meanwhile:
            intake.add(each)
        if is_stopped:
            stop()
        connection.platform.answers.set()
        for _ in range(2 if is_patient else 1):  # The second task tries the holes that the first has left.
            await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)

    intake = open_intake()
    asyncio.run(run())
    intake.close()


@pytest.fixture
def said(open_intake):
    """Six lines, of which the first is in the vault."""
    said = lines(6)
    restart(open_intake, said, said[:1])
    return said


def test_the_hole_is_filled_before_what_has_arrived_since(root, open_intake, said):
    restart(open_intake, said[:5], said[4:])
    assert ids(root) == list("123456")


def test_a_stop_while_catching_up_leaves_the_hole_to_the_next_start(root, open_intake, said):
    restart(open_intake, said, said[5:], is_stopped=True)
    restart(open_intake, said)
    assert ids(root) == list("123456")


@pytest.mark.parametrize("fault", ["a failure", "no key"])
def test_history_that_cannot_be_had_is_marked_once_and_filled_when_it_can(
    root, open_intake, said, monkeypatch, fault
):
    def recorded():
        return [each.id if each.kind == "text" else each.kind for each in entries(root)]

    monkeypatch.setattr(history, "_PAUSES", (0,))
    monkeypatch.setattr(history, "_PAUSES_FOR_HOLES", (0,))
    broken = [*said[:2], None] if fault == "a failure" else [*said[:2], replace(said[2], text=""), *said[3:5]]
    marked = ["1", "2", "gap", "6"] if fault == "a failure" else ["1", "2", "gap", "4", "5", "6"]
    for _ in range(2):
        restart(open_intake, broken, said[5:])
        assert recorded() == marked
    restart(open_intake, said, is_patient=True)
    assert recorded() == marked + [number for number in "345" if number not in marked]


def test_history_keeps_codes_and_letters_out(root, open_intake, said):
    texts = ["my code is PSY-123456", "/psychopomp seal Bo: " + "dearest " * 500, "dearest, the rest"]
    restart(open_intake, [said[0], *(replace(m, text=t) for m, t in zip(said[1:], texts, strict=False))])
    assert [each.body.replace("\\", "") for each in entries(root)[1:]] == [
        "my code is [confidential]",
        "/psychopomp seal [confidential]",
        "[confidential]",
    ]


@pytest.mark.parametrize(
    ("command", "sequel"),
    [
        ("/psychopomp seal Bo: " + "dearest " * 500, {"text": "dearest, the rest"}),
        ("/psychopomp attach 1", {"kind": "image", "attachment": Attachment("dearest.png")}),
    ],
    ids=["a split text", "a file"],
)
def test_a_restart_between_the_parts_of_a_letter_lets_none_in(root, record, command, sequel):
    record(message(1, command))
    record(message(2, **sequel), message(3, "and now the shopping"))
    assert "dearest" not in everything_in(root.parent)
    assert entries(root)[2].body == "and now the shopping"
