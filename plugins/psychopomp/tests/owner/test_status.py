"""The one checked state that `status`, `doctor` and the page all show."""

import os

import pytest
from world import ADA, LEO, NOOR

from hermes_psychopomp import doctor
from hermes_psychopomp._shared.doctor import checks
from hermes_psychopomp._shared.storage.files import locked
from hermes_psychopomp.model.refusal import Refusal
from hermes_psychopomp.storage import pulse
from hermes_psychopomp.storage.profile import KEEPER_LOCK
from hermes_psychopomp.verbs import printing


@pytest.fixture
def running(world):
    """A gateway holds the lock, and has taken a step."""
    world.tick()
    with locked(world.folder / KEEPER_LOCK):
        yield world


def views(world):
    status = world.service.status()
    found = list(doctor.check_watch(lambda: world.service))
    report, is_healthy = checks.as_text(found), checks.is_healthy(found)
    assert status.watch.sentence in report and status.watch.sentence in printing.status(status, None)
    return status, is_healthy


def test_with_a_gateway_at_work_the_watch_is_kept(running):
    status, is_healthy = views(running)
    assert (status.watch.mood, status.warnings, is_healthy) == ("watching", (), True)


def test_without_a_gateway_nobody_is_keeping_watch_even_after_a_rest(world):
    world.service.rest()
    world.service.watch()
    status, is_healthy = views(world)
    assert status.watch.sentence == "Nobody is keeping watch, because no gateway is running."
    assert (status.watch.mood, status.heading, is_healthy) == ("paused", "Nobody is keeping watch", False)


@pytest.mark.parametrize("fault", ["stuck", "failing", "disconnected"])
def test_a_gateway_that_runs_but_cannot_work_is_not_keeping_watch(running, fault):
    if fault == "stuck":
        os.utime(running.folder / pulse.FILE, (0, 0))
    elif fault == "failing":
        pulse.beat(running.folder, "The disk is full.")
    else:
        running.post.platforms.remove("telegram")
        running.tick()
    status, is_healthy = views(running)
    assert (status.watch.mood, is_healthy) == ("paused", False)


def test_a_first_run_without_a_gateway_is_warned_and_asked_for_a_name(fresh):
    status = fresh.service.status()
    assert "No gateway" in status.warnings[0] and "gateway start" in status.checklist[0].hint
    with pytest.raises(Refusal, match="your name first"):
        fresh.service.invite("Leo")


def test_a_witness_who_has_blocked_the_bot_is_named_in_their_own_row(running):
    running.post.blocked.add(LEO.identity)
    running.service.send_test(witnesses=True)
    running.tick()
    status, is_healthy = views(running)
    assert status.witnesses[0].sentence.startswith("Hermes cannot reach Leo") and not is_healthy
    assert "telegram:99" not in " ".join(status.warnings) and not status.checklist[1].done


def test_a_test_is_followed_to_its_answer(running):
    running.service.send_test(witnesses=True)
    seen = [running.service.status().witnesses[0].test]
    for step in (running.tick, lambda: running.says(LEO, "OK")):
        step()
        seen.append(running.service.status().witnesses[0].test)
    assert "waiting to go" in seen[0] and "not been answered" in seen[1] and "was answered" in seen[2]


def test_a_witness_who_was_asked_is_told_when_removed(both_asked):
    both_asked.service.remove_witness("Noor")
    both_asked.tick()
    assert (
        len(both_asked.texts(NOOR, "no longer works")) == len(both_asked.texts(LEO, "no longer works")) == 1
    )


def test_witnesses_are_not_tested_while_they_are_asked(asked):
    with pytest.raises(Refusal, match="I am here"):
        asked.service.send_test(witnesses=True)
    assert "I am here" in asked.service.status().test_refusal


def test_a_letter_to_a_removed_witness_brings_a_warning(world):
    world.add_witness("Noor", NOOR)
    world.service.seal("Noor", "Words.", channel="Noor")
    world.service.remove_witness("Noor")
    status = world.service.status()
    assert "no longer a witness" in " ".join(status.warnings) and "Noor" in status.envelopes[-1].route


def test_the_checklist_follows_the_passage(carried):
    status = carried.service.status()
    assert status.heading == "Your words have been carried" and not status.checklist[4].done
    assert not status.warnings and carried.texts(ADA, "Leo has confirmed")


@pytest.mark.parametrize(
    ("has_page", "letters", "said"),
    [
        (True, 0, "and your Book has been carried."),
        (True, 1, "and your Book and 1 letter have been carried."),
        (False, 2, "and 2 letters have been carried."),
        (False, 0, "and no page or letter was due to be carried."),
    ],
)
def test_only_what_went_is_said_to_be_carried(world, has_page, letters, said):
    for envelope in world.state.envelopes[letters:]:
        world.service.withdraw(envelope.id)
    for page in () if has_page else world.service.pages():
        world.service.delete_page(page.id)
    world.wait(days=39)
    world.says(LEO, world.code())
    world.wait(days=2)
    assert world.service.status().watch.sentence == f"Leo confirmed, {said}"
