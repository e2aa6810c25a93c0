"""A rehearsal's answers, held against what the real watch does with the same ones."""

from datetime import date

import pytest
from world import LEO, NOOR

from hermes_psychopomp._shared.privacy.markers import CODE


def without_codes(text):
    return CODE.sub("CODE", text.replace("(one of their own)", "CODE"))


@pytest.mark.parametrize(
    "said",
    [["FINE"], ["WAIT", "CODE"], ["Who is this?"], ["CODE", "NO! STOP!", "CODE"], ["CODE", "thanks", "FINE"]],
    ids=" ".join,
)
def test_each_answer_has_the_outcome_that_it_would_really_have(world, said):
    world.configure(grace_hours=24)
    world.add_witness("Noor", NOOR)
    rehearsal = world.service.rehearse()
    world.wait(days=39)
    code, typed = rehearsal.code, []
    for words in said:
        typed.append(words.replace("CODE", code))
        turn, before = world.service.answer_rehearsal(rehearsal.run, typed), len(world.post.sent)
        reply = world.says(LEO, words.replace("CODE", world.code()))
        rehearsed = [turn.reply, *(message.text for message in turn.messages)]
        real = [reply, *(sent.text for sent in world.post.sent[before:])]
        assert [*map(without_codes, rehearsed)] == [*map(without_codes, real)]
        assert turn.phase == world.state.phase
        code = turn.code or code


def test_with_two_witnesses_the_only_code_shown_is_that_of_the_one_who_is_played(world):
    world.add_witness("Noor", NOOR)
    rehearsal = world.service.rehearse()
    shown = [(m.to, found[0]) for m in rehearsal.days[-1].messages for found in CODE.finditer(m.text)]
    assert shown == [(rehearsal.witness, rehearsal.code)] == [("Leo", rehearsal.code)]
    assert "Leo" in world.service.confirm_rehearsal(rehearsal.code).reply


def test_without_a_shared_page_no_book_is_carried(world):
    world.service.edit_page(world.service.pages()[0].id, kept_back=True)
    passage = world.service.confirm_rehearsal(world.service.rehearse().code)
    assert not [message for message in passage.messages if message.kind == "book"]
    assert any("there is no Book" in message.text for message in passage.messages)


def test_fine_completes_the_step_and_the_code_can_still_be_tried(world):
    rehearsal = world.service.rehearse()
    assert (world.service.confirm_rehearsal("fine").phase, world.state.rehearsed) == ("watching", True)
    assert (world.service.confirm_rehearsal(rehearsal.code).phase, world.state.rehearsed) == ("carried", True)


def test_silence_brings_a_reminder_and_a_dated_letter_waits_for_its_day(world):
    world.service.seal("Noor", "Happy birthday.", day="2040-05-03")
    rehearsal = world.service.rehearse()
    waited = world.service.answer_rehearsal(rehearsal.run, ["WAIT", ""])
    assert (waited.day, [message.kind for message in waited.messages]) == (53, ["request"])
    passage = world.service.answer_rehearsal(rehearsal.run, [rehearsal.code])
    letters = [(message.envelope, message.waited_for) for message in passage.messages if message.envelope]
    assert letters == [("Mia", None), ("Sam", None), ("Noor", date(2040, 5, 3))]
