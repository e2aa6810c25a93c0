"""Time, check-ins and the way back."""

import pytest
from world import ADA, ADA_ON_SIGNAL, LEO, NOOR, World

from hermes_psychopomp.model.refusal import Refusal
from hermes_psychopomp.model.state import DAY, HOUR
from hermes_psychopomp.storage import signs


def days_of(world, days, to, holding):
    """The days on which such a message arrives."""
    found = []
    world.tick()
    for day in range(1, days + 1):
        before = len(world.texts(to, holding))
        world.tick(DAY)
        found += [day] * (len(world.texts(to, holding)) - before)
    return found


def test_check_ins_go_on_days_30_33_and_36(world):
    assert days_of(world, 45, ADA, "Check-in") == [30, 33, 36]


def test_the_witness_is_asked_on_day_39_and_reminded_without_end(world):
    assert days_of(world, 80, LEO, "The code is") == [39, 42, 45, 48, 55, 62, 69, 76]
    assert not world.carried()


def test_nothing_happens_a_second_early(world):
    world.wait(days=29)
    world.tick(DAY - 1)
    assert not world.post.sent


def test_a_resting_watch_sends_nothing(world):
    world.service.rest()
    world.wait(days=60)
    assert not world.post.sent


def test_downtime_is_not_silence(world):
    world.wait(days=29)
    world.calendar += 400 * DAY
    world.stopwatch += 400 * DAY
    world.restart()
    world.tick()
    assert world.service.status().watch.silent_days == 29


def test_a_sleeping_machine_counts_nothing(tmp_path):
    world = World(tmp_path).set_up()
    world.tick()
    for seconds in (30, 20 * 60, 30):
        world.tick(seconds)
    assert world.state.silence == 60


@pytest.mark.parametrize("jump", [-1_700_000_000, 20 * 365 * DAY])
def test_a_wrong_calendar_neither_hastens_nor_delays(world, jump):
    world.calendar += jump
    world.owner_speaks()
    world.tick()
    world.calendar -= jump
    assert days_of(world, 31, ADA, "Check-in") == [30]


def test_silence_counts_only_while_an_owners_chat_is_connected(world):
    world.add_witness("Noor", NOOR)
    world.post.platforms.remove("telegram")
    world.wait(days=60)
    assert world.state.silence == 0
    assert len(world.texts(NOOR, "no connection")) == 1


def test_a_check_in_counts_only_once_it_was_accepted(world):
    world.post.blocked.add(ADA.identity)
    world.wait(days=40)
    assert (world.state.check_ins, world.texts(LEO)) == (0, [])
    world.post.blocked.clear()
    assert days_of(world, 11, LEO, "The code is") == [10]
    assert len(world.texts(ADA, "Check-in")) == 3


def test_a_closed_account_is_reported_after_14_days_and_unanswered_after_28(world):
    world.post.blocked.add(ADA.identity)
    assert days_of(world, 57, LEO, "I cannot reach Ada") == [44]
    assert not world.texts(LEO, "PSY-")
    world.tick(DAY)
    assert "no longer reach them" in world.texts(LEO, "The code is")[0]


def test_one_working_chat_is_enough_and_a_broken_one_gets_no_backlog(world):
    world.service.enrol(ADA_ON_SIGNAL, "Ada")
    world.post.blocked.add(ADA.identity)
    world.wait(days=39)
    assert world.code()
    world.post.blocked.clear()
    world.wait(hours=2)
    assert len(world.texts(ADA, "Check-in")) == 1


def test_a_sign_of_life_voids_the_code_and_tells_the_witness_its_source(asked):
    code = asked.code()
    asked.owner_speaks()
    asked.says(LEO, code)
    assert not asked.carried()
    assert len(asked.texts(LEO, "A message came from Ada's account (a message on Telegram)")) == 1
    assert asked.service.status().watch.last_sign.text == "a message on Telegram"


def test_a_witness_who_was_never_worried_is_not_disturbed(world):
    world.wait(days=37)
    world.owner_speaks()
    assert days_of(world, 31, ADA, "Check-in 1") == [30]
    assert not world.texts(LEO)


def test_rest_voids_the_code_for_good(asked):
    code = asked.code()
    asked.service.rest()
    asked.says(LEO, code)
    asked.service.watch()
    asked.wait(days=39)
    asked.says(LEO, code)
    assert not asked.carried()


def test_reading_and_testing_are_no_sign_of_life(asked):
    service = asked.service
    service.status(), service.pages(), service.book(), service.year(), service.send_test()
    service.draft("A model's idea", "Words.")
    assert asked.state.phase == "asking"


def test_a_sign_that_cannot_be_read_still_counts(asked):
    (asked.folder / signs.FILE).write_bytes(b"\xff\x00 torn")
    assert asked.state.phase == "watching"


def test_nothing_moves_while_a_sign_cannot_be_written(asked, monkeypatch):
    asked.receive(LEO, asked.code())

    def refuse(*_):
        raise OSError("No space left on device")

    with monkeypatch.context() as full_disk:
        full_disk.setattr(signs, "leave", refuse)
        asked.keeper.note_sign("a message on Telegram")
        asked.tick()
    asked.tick()
    assert (asked.state.phase, asked.carried()) == ("watching", [])


def test_grace_delays_the_passage(asked):
    asked.configure(grace_hours=12)
    assert "in 12 hours" in asked.says(LEO, asked.code())
    asked.wait(hours=11)
    assert "1 hour of grace" in asked.service.status().watch.sentence
    assert not asked.carried()
    asked.tick(HOUR)
    assert len(asked.carried()) == 3


def test_grace_ends_even_if_the_owners_platform_never_returns(world):
    world.add_witness("Noor", NOOR)
    world.configure(grace_hours=1)
    world.wait(days=39)
    world.post.platforms.remove("telegram")
    world.says(NOOR, world.code(NOOR))
    world.wait(days=13)
    assert not world.carried()
    world.wait(days=2)
    assert world.carried()


def test_arming_needs_a_round_trip_with_the_owner_and_a_witness(fresh):
    with pytest.raises(Refusal, match=r"(?s)where to reach you.*no witness"):
        fresh.service.watch()
    fresh.post.blocked = {ADA.identity, LEO.identity}
    fresh.service.enrol(ADA, "Ada")
    fresh.add_witness("Leo", LEO)
    with pytest.raises(Refusal, match=r"(?s)reached your chat.*reached a witness"):
        fresh.service.watch()
    fresh.post.blocked.clear()
    fresh.wait(hours=1)
    fresh.service.watch()
    assert fresh.state.phase == "watching"


def test_the_watch_rests_when_its_last_witness_or_chat_goes(world):
    world.service.remove_witness(" LEO ")
    assert world.state.phase == "resting"
    world.add_witness("Leo", LEO)
    world.service.watch()
    world.service.forget_chat("Telegram:42")
    assert world.state.phase == "resting"


def test_the_weekly_nudge_comes_once_a_week_and_not_during_check_ins(world):
    world.configure(weekly_page=True)
    assert days_of(world, 45, ADA, "write my page") == [7, 14, 21, 28]
