"""What witnesses and strangers can and cannot do."""

from dataclasses import replace

import pytest
from world import ADA, ENGLISH, LEO, NOOR, STRANGER, files_holding

from hermes_psychopomp import wording
from hermes_psychopomp._shared.privacy.markers import CODE
from hermes_psychopomp.watch.codes import Guess, whole_code


@pytest.mark.parametrize(
    "typed",
    ["PSY-123456", " psy-123456\r\n", "Psy 123 456.", "`PSY–123456`", "*PSY123456*", "\u200ePSY-١٢٣٤٥٦"],
)
def test_a_code_is_known_however_it_is_typed(typed):
    assert whole_code(typed) == Guess("123456")
    assert CODE.search(typed)


@pytest.mark.parametrize(
    "typed",
    [
        "what is PSY-123456?",
        "PSY-123456?",
        "> PSY-123456",
        '"PSY-123456"',
        "PSY-123456\nno",
        "PSY-1234567",
        "123456",
    ],
)
def test_anything_more_or_less_is_not_a_code(typed):
    assert whole_code(typed) is None


def test_mentioning_the_code_releases_nothing(asked):
    code = asked.code()
    for text in (f"What is {code}? Is she OK?", asked.texts(LEO)[-1], code[4:]):
        assert asked.says(LEO, text) == wording.code_alone(ENGLISH)
    assert not asked.carried()


def test_a_code_confirms_from_anywhere_but_the_book_goes_to_the_witness(asked):
    asked.says(STRANGER, asked.code())
    assert [sent.address for sent in asked.post.sent if sent.file] == [LEO.identity]


def test_any_one_witness_confirms_and_the_other_is_told(world):
    world.add_witness("Noor", NOOR)
    world.wait(days=39)
    world.says(NOOR, world.code(NOOR))
    assert world.says(LEO, world.code(LEO)) == wording.already_confirmed(ENGLISH)
    assert [sent.address for sent in world.post.sent if sent.file] == [NOOR.identity]
    assert world.texts(LEO, "Noor tells me that Ada has died")


def test_no_file_or_view_shows_a_live_code(asked):
    digits = asked.code()[4:]
    assert not files_holding(asked.folder, asked.code(), f'"{digits}"')
    assert asked.code() not in repr(asked.service.status())


def test_a_code_is_replaced_after_a_month(asked):
    first = asked.code()
    asked.wait(days=30)
    assert asked.says(LEO, first) == wording.not_the_code(ENGLISH)
    asked.says(LEO, asked.code())
    assert asked.carried()


def test_five_wrong_tries_retire_that_witnesss_code_alone(world):
    world.add_witness("Noor", NOOR)
    world.wait(days=39)
    first = world.code()
    replies = [world.says(LEO, world.wrong_code()) for _ in range(5)]
    assert replies == [wording.not_the_code(ENGLISH)] * 4 + [wording.new_code_coming(ENGLISH)]
    assert world.says(LEO, first) == wording.not_the_code(ENGLISH)
    world.says(NOOR, world.code(NOOR))
    assert world.carried()


def test_after_three_new_codes_they_rest_for_a_day_and_both_are_told(asked):
    for _ in range(15):
        asked.says(LEO, asked.wrong_code())
    assert len(asked.texts(LEO, "a new code")) == 3
    assert asked.texts(LEO, "none from this chat for a day") and asked.texts(
        ADA, "Too many wrong codes came from Leo"
    )
    assert asked.says(LEO, asked.code()) == wording.codes_rest(ENGLISH)
    asked.wait(days=1)
    asked.says(LEO, asked.code())
    assert asked.carried()


def test_strangers_together_shut_out_only_strangers_and_retire_nothing(asked):
    code = asked.code()
    for number in range(40):
        asked.says(replace(STRANGER, user_id=str(number)), asked.wrong_code())
    assert asked.says(STRANGER, code) == wording.strangers_rest(ENGLISH)
    assert len(asked.texts(LEO)) == len(asked.texts(ADA, "Too many")) == 1
    asked.says(LEO, code)
    assert asked.carried()


def test_a_stranger_cannot_tell_whether_a_code_is_live(world):
    before = world.says(STRANGER, "PSY-000000")
    world.wait(days=39)
    assert world.says(STRANGER, "PSY-000000") == before


@pytest.mark.parametrize("words", ["FINE", "fine.", "She is fine!", "Ada’s fine", "ada is alive"])
def test_a_witness_can_say_that_the_owner_is_fine(asked, words):
    code, sign = asked.code(), asked.state.last_sign
    assert "so glad" in asked.says(LEO, words)
    asked.says(LEO, code)
    assert (asked.state.phase, asked.state.last_sign, asked.carried()) == ("watching", sign, [])
    assert asked.texts(ADA, "Leo tells me that you are well")


@pytest.mark.parametrize(
    "words", ["what happened?", "fine?", "I hope she is fine", "not fine", "is she fine"]
)
def test_any_other_word_from_a_witness_is_explained_and_cancels_nothing(asked, words):
    assert "reply FINE" in asked.says(LEO, words)
    assert asked.state.phase == "asking"


def test_a_witness_who_lives_with_hermes_keeps_their_conversation(world):
    assert world.receive(LEO, "fine", is_admitted=True) == ("", False)
    world.wait(days=39)
    assert world.receive(LEO, "what happened?", is_admitted=True) == (wording.guidance(ENGLISH), False)
    assert world.receive(LEO, "add milk to the list", is_admitted=True) == ("", False)


def test_a_stranger_cannot_say_fine_or_wait(asked):
    assert asked.receive(STRANGER, "FINE") == asked.receive(STRANGER, "WAIT") == ("", False)
    assert asked.state.phase == "asking"


def test_wait_pauses_the_reminders_for_two_weeks(asked):
    asked.says(LEO, "Please wait")
    asked.wait(days=13)
    assert len(asked.texts(LEO)) == 1
    asked.wait(days=1)
    assert len(asked.texts(LEO)) == 2


def test_wait_during_the_grace_takes_the_confirmation_back(asked):
    asked.configure(grace_hours=24)
    asked.says(LEO, first := asked.code())
    asked.says(LEO, "wait")
    asked.wait(days=14)
    assert not asked.carried()
    assert asked.code() != first


def invitation(world, name="Noor"):
    return CODE.search(world.service.invite(name).message)[0]


def test_an_invitation_works_once_in_private_and_the_owner_hears_who_took_it(world):
    code = invitation(world)
    assert world.says(replace(NOOR, chat_type="group"), code) == wording.invitation_in_private(ENGLISH)
    assert world.says(LEO, code) == wording.already_a_witness(ENGLISH)
    world.says(NOOR, code)
    assert world.says(STRANGER, code) == wording.not_the_invitation(ENGLISH)
    assert world.texts(ADA, "Noor has accepted, from matrix:noor")


def test_five_wrong_invitation_codes_retire_the_invitation(world):
    code = invitation(world)
    for _ in range(5):
        world.says(STRANGER, "PSY-JOIN-000000")
    assert world.says(NOOR, code) == wording.not_the_invitation(ENGLISH)
    assert world.texts(ADA, "retired the invitation for Noor")


def test_an_invitation_lapses_after_two_weeks(fresh):
    fresh.configure(owner_name="Ada")
    code = invitation(fresh)
    fresh.wait(days=14)
    assert fresh.says(NOOR, code) == wording.not_the_invitation(ENGLISH)
    assert fresh.service.status().witnesses[0].state == "lapsed"


def test_an_invitation_says_where_to_write_and_which_setting_stands_in_the_way(world):
    world.post.platforms.add("discord")
    world.tick()
    invited = world.service.invite("Noor")
    assert "@bot (Telegram)" in invited.message
    assert "DISCORD_ALLOWED_USERS" in " ".join(invited.notes)
