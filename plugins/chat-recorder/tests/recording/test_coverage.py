"""A hole that cannot be filled is marked where it is, and only then."""

from datetime import UTC, datetime

import pytest
from support import CHAT, entries, message

from hermes_recorder.messages import Chat, now
from hermes_recorder.recording.coverage import Coverage, wording
from hermes_recorder.vault import census

NIGHT = datetime(2026, 3, 14, 2, 10, tzinfo=UTC).timestamp()


class Clock:
    at = NIGHT

    def __call__(self):
        return self.at


@pytest.fixture
def clock():
    return Clock()


def test_a_break_starts_at_the_last_sign_of_life(data, clock):
    first = Coverage(data, clock)
    clock.at -= 100
    assert first.began("irc") is None
    clock.at += 100
    first.beat(is_writing=True)
    clock.at += 5 * 3600 + 35 * 60
    assert "not recording from 02:10 to 07:45," in wording([Coverage(data, clock).began("irc")], UTC)


def test_a_sleep_is_a_break(data, clock):
    coverage = Coverage(data, clock)
    coverage.began("irc")
    assert coverage.beat(is_writing=True) == {}
    clock.at += 3600
    assert coverage.beat(is_writing=True) == {"irc": (NIGHT, NIGHT + 3600)}


@pytest.mark.parametrize(("following", "is_gap"), [(99, False), (101, False), (105, True), (9**9, False)])
def test_only_a_jump_in_the_updates_numbers_is_a_gap(data, clock, following, is_gap):
    first = Coverage(data, clock)
    first.began("telegram")
    first.skipped("telegram", [99, 100])
    first.save_number("telegram")
    clock.at += 600
    second = Coverage(data, clock)
    second.began("telegram")
    assert second.skipped("telegram", [following]) == ((NIGHT, NIGHT + 600) if is_gap else None)


@pytest.mark.parametrize("damage", ["", "[]", '{"platforms": {"irc": 1}}'])
def test_a_damaged_record_stops_nothing(data, clock, damage):
    for name in ("coverage.json", "irc.number"):
        (data / name).write_text(damage)
    coverage = Coverage(data, clock)
    coverage.began("irc")
    assert coverage.skipped("irc", [5]) is None


def test_each_chat_is_told_once_at_the_place_of_the_hole(root, open_intake):
    quiet, private = Chat("telegram", "1", "Quiet"), Chat("telegram", "2", "Private")

    def run(*messages):
        intake = open_intake(exclude_chats=["Private"])
        intake.gaps.began("telegram", None)
        intake.flush()
        for number, chat in messages:
            intake.add(message(number, "hello", chat=chat, **{"time": now()} if number > 1 else {}))
        intake.close()

    def kinds(folder):
        return [each.kind for each in entries(root / "telegram" / folder)]

    run((1, quiet), (2, CHAT), (3, private))
    run((4, CHAT), (5, private))
    assert (kinds("Family-Chat"), kinds("Quiet")) == (["text", "gap", "text"], ["text"])
    run((6, quiet))
    assert kinds("Quiet") == ["text", "gap", "text"]
    assert "not recording 2 times between" in entries(root / "telegram/Quiet")[1].body
    assert not (root / "telegram/Private").exists()
    assert len(census.take(root).gaps) == sum(each.kind == "gap" for each in entries(root))
