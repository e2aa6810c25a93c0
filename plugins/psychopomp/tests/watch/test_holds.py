"""Stopping the passage in one's own words, and letting it go on."""

from dataclasses import replace

import pytest
from world import ADA, LEO, LETTER, MIA, NOOR, STRANGER

from hermes_psychopomp.model.state import HOUR


@pytest.fixture
def grace(both_asked):
    both_asked.configure(grace_hours=24)
    both_asked.says(LEO, both_asked.code())
    return both_asked


@pytest.fixture
def carrying(both_asked):
    """All has gone but the letter to Mia, whose chat is about to work again."""
    both_asked.post.blocked.add(MIA)
    both_asked.says(LEO, both_asked.code())
    both_asked.post.blocked.clear()
    return both_asked


@pytest.mark.parametrize(
    ("sender", "words"),
    [
        (NOOR, "NO! STOP! She is alive, she is in hospital"),
        (NOOR, "stop"),
        (NOOR, "不要发"),
        (NOOR, ""),
        (NOOR, "PSY-000000"),
        (LEO, "that was a mistake, please cancel"),
        (LEO, "That's fine"),
    ],
)
def test_any_message_holds_and_everyone_is_told(grace, sender, words):
    name, other = ("Noor", LEO) if sender == NOOR else ("Leo", NOOR)
    reply = grace.says(sender, words)
    assert "I have paused" in reply and reply.count("?") == 1
    assert grace.texts(other, f"A message came from {name}") and grace.texts(ADA, f"came from {name}")
    grace.wait(days=4)
    assert not grace.carried() and grace.service.status().watch.held_by == (name,)


def test_a_word_in_a_group_holds_and_the_question_comes_in_private(grace):
    assert grace.says(replace(NOOR, chat_id="family", chat_type="group"), "what is going on") == ""
    assert grace.texts(NOOR, "Shall I go on?") and grace.state.holds


def test_neither_a_stranger_nor_a_witnesss_own_code_holds(grace):
    grace.says(STRANGER, "STOP")
    assert "in 24 hours" in grace.says(NOOR, grace.code(NOOR))
    grace.wait(days=1)
    assert grace.carried()


def test_time_lifts_no_hold_but_the_witnesses_are_reminded_and_the_holders_code_does(grace):
    grace.says(LEO, "Thank you")
    grace.wait(days=45)
    assert not grace.carried()
    assert min(len(grace.texts(witness, "gentle reminder")) for witness in (LEO, NOOR)) > 4
    assert "I will deliver what Ada left now" in grace.says(LEO, grace.code())
    assert grace.texts(MIA, LETTER)


def test_anothers_code_counts_three_days_after_the_latest_objection(grace):
    grace.says(NOOR, "what?")
    assert "in 3 days" in grace.says(LEO, grace.code())
    assert grace.texts(NOOR, "Leo has asked me to go on")
    grace.wait(days=2)
    grace.says(NOOR, "STOP")
    grace.wait(days=2)
    assert "in 1 day" in grace.says(LEO, grace.code())
    grace.wait(days=1)
    assert "in the chat where you received it" in grace.says(STRANGER, grace.code())
    assert "in 24 hours" in grace.says(LEO, grace.code())
    grace.wait(hours=23)
    assert not grace.carried()
    grace.tick(HOUR)
    assert grace.carried()


@pytest.mark.parametrize("every", [1, 4])
def test_an_auto_responder_neither_loops_nor_strands_the_letters(grace, every):
    answered = 0
    for day in range(20):
        while answered < len(grace.texts(NOOR)):
            answered += 1
            replies = 0
            while grace.says(NOOR, f"I am away (ticket {day}.{answered}.{replies})"):
                replies += 1
            assert replies <= 13
        if day % every == 0:
            grace.says(LEO, grace.code())
        grace.wait(days=1)
    assert grace.texts(MIA, LETTER)


def test_fine_calls_a_held_passage_off(grace):
    grace.says(NOOR, "NO!")
    assert "so glad" in grace.says(NOOR, "FINE")
    assert grace.texts(LEO, "Noor tells me that Ada is well")
    assert (grace.state.phase, grace.state.holds) == ("watching", [])


@pytest.mark.parametrize("words", ["STOP", "Fine!", "no no she is not dead stop"])
def test_after_the_passage_has_begun_stop_keeps_back_what_has_not_gone(carrying, words):
    reply = carrying.says(NOOR, words)
    assert "The letter to Mia has not gone yet" in reply and "The Book was sent to Leo" in reply
    carrying.wait(days=2)
    assert not carrying.texts(MIA) and not carrying.texts(LEO, LETTER)
    assert "nothing more will be sent for now" in carrying.says(LEO, "BOOK")
    carrying.says(NOOR, carrying.code(NOOR))
    assert len(carrying.texts(MIA, LETTER)) == 1


def test_a_thank_you_after_the_passage_has_begun_holds_nothing(carrying):
    assert "how things stand" in carrying.says(LEO, "Thank you so much")
    carrying.wait(hours=1)
    assert carrying.texts(MIA, LETTER)


def test_the_owners_command_calls_off_what_a_witness_holds(carrying):
    assert "ask Ada to send me /psychopomp watch" in carrying.says(NOOR, "She is alive")
    carrying.service.watch()
    carrying.wait(hours=1)
    assert (carrying.state.phase, carrying.texts(MIA)) == ("watching", [])


def test_when_all_has_gone_stop_gets_the_truth(carried):
    assert "cannot take it back" in carried.says(NOOR, "STOP")
    assert carried.state.phase == "carried"
