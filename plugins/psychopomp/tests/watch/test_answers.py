"""Everyone who has a part gets an answer, and a message from the owner's account is no news."""

import pytest
from world import ADA, LEO, LETTER, MIA, NOOR, PAGE, STRANGER, person

from hermes_psychopomp.platforms.mail_text import answer_in
from hermes_psychopomp.watch.allowance import ANSWERS_A_DAY

QUOTE = "On Mon, 3 Mar 2027, Hermes <h@example.org> wrote:\n> reply FINE.\n> The code is PSY-654321"


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("FINE 👍", "so glad"),
        ("Fine,", "so glad"),
        ("ｆｉｎｅ", "so glad"),
        ("WAIT 🙏", "Take the time"),
        ("wait a bit please", "Take the time"),
        ("Yes she's fine, I saw her today", "Do you mean that Ada is well?"),
        ("the children are fine", "Do you mean that Ada is well?"),
        ("could you wait", "Do you mean that I should wait?"),
        ("She died on Tuesday", "did not count"),
        ("yes", "did not count"),
        ("", "did not count"),
    ],
)
def test_an_answer_is_understood_or_asked_back_or_said_not_to_count(asked, words, answer):
    assert answer in asked.says(LEO, words)
    assert asked.state.phase == ("watching" if answer == "so glad" else "asking")


def test_yes_answers_only_the_question_just_asked(asked):
    asked.says(LEO, "I saw her and she looked fine")
    asked.says(LEO, "sorry, I meant her sister")
    assert "did not count" in asked.says(LEO, "yes")
    asked.says(LEO, "I saw her and she looked fine")
    assert "so glad" in asked.says(LEO, "Yes!")


def test_a_witness_with_the_code_first_hears_that_another_asked_to_wait(both_asked):
    both_asked.says(NOOR, "WAIT")
    assert "Noor asked me to wait" in both_asked.says(LEO, both_asked.code())
    assert both_asked.state.phase == "asking"
    both_asked.says(LEO, both_asked.code())
    assert both_asked.carried()


def test_a_lost_guest_is_helped_and_a_stranger_learns_nothing(world):
    assert world.says(STRANGER, "hello?") == ""
    digits = world.service.invite("Noor").message.partition("PSY-JOIN-")[2][:6]
    for words in ("/start", "hello? I was told to write to you", digits):
        reply = world.says(NOOR, words)
        assert "PSY-JOIN" in reply and "Ada" not in reply and "Noor" not in reply


@pytest.mark.parametrize("words", ["She died this morning. What do I do?", "She died", ""])
def test_a_witness_who_brings_the_news_early_gets_sympathy_and_a_date(world, words):
    world.service.send_test(witnesses=True)
    world.wait(days=9)
    reply = world.says(LEO, words)
    assert "I am so sorry" in reply and "in about 30 days" in reply
    assert world.state.phase == "watching"


@pytest.mark.parametrize("words", ["OK", "okay thanks!", "👍"])
def test_the_answer_to_a_test_is_thanked(world, words):
    world.service.send_test(witnesses=True)
    assert "all I needed" in world.says(LEO, words)


def test_answers_are_limited_but_what_is_said_is_still_heard(asked):
    replies = [asked.says(LEO, f"Out of office, number {number}") for number in range(20)]
    assert sum(map(bool, replies)) == ANSWERS_A_DAY
    assert "so glad" in asked.says(LEO, "FINE")


def test_the_same_exchange_is_not_repeated_for_ever(asked):
    assert [bool(asked.says(LEO, "I am driving")) for _ in range(5)] == [True] * 3 + [False] * 2
    asked.wait(days=1)
    assert asked.says(LEO, "I am driving")


def test_a_message_from_the_owners_phone_is_reported_as_only_that_and_brings_no_nudge(asked):
    asked.configure(weekly_page=True)
    asked.owner_speaks()
    asked.post.sent.clear()
    asked.wait(days=20)
    [told], [at_home] = asked.texts(LEO), asked.texts(ADA)
    assert "I cannot tell who sent it" in told and "If you are not Ada" in at_home
    asked.service.watch()
    asked.wait(days=1)
    assert asked.texts(ADA, "write my page")


def test_whoever_reads_a_check_in_is_told_what_a_reply_does_and_is_not_nudged_for_it(world):
    world.wait(days=30)
    assert "Please do not reply from this account" in world.texts(ADA, "Check-in 1")[0]
    world.configure(weekly_page=True)
    world.owner_speaks()
    world.wait(days=6)
    assert not world.texts(ADA, "write my page")


def test_after_delivery_only_the_owners_command_starts_the_watch_again(carried):
    carried.configure(weekly_page=True)
    carried.post.sent.clear()
    carried.owner_speaks()
    carried.service.write_page("From her daughter", "Mum, I miss you so much.")
    carried.wait(days=40)
    assert (carried.state.phase, carried.post.sent) == ("carried", [])
    carried.service.watch()
    assert carried.state.phase == "watching"


def test_a_recipient_is_told_who_this_is_and_whom_to_turn_to(carried):
    reply = carried.says(person(*MIA.split(":")), "who is this? is this a scam?")
    assert "Ada wrote that letter" in reply and "turn to Leo or Noor" in reply
    assert carried.says(STRANGER, "who is this?") == ""


@pytest.mark.parametrize("words", ["BOOK", "Can I have the Book too?"])
@pytest.mark.parametrize("talks_to_hermes", [False, True])
def test_any_witness_can_have_the_book(world, words, talks_to_hermes):
    world.add_witness("Noor", NOOR)
    world.receive(NOOR, "add milk to the list", is_admitted=talks_to_hermes)
    world.wait(days=39)
    world.says(LEO, world.code())
    world.receive(NOOR, words, is_admitted=talks_to_hermes)
    world.tick()
    assert len(world.texts(NOOR, PAGE)) == 1 and not world.texts(NOOR, LETTER)


@pytest.mark.parametrize("words", ["Did everyone get their letters?", "I lost the file", "STATUS"])
def test_a_witness_can_ask_what_has_arrived(carried, words):
    reply = carried.says(LEO, words)
    assert "letter to Mia was sent" in reply and "letter to Sam was given to Leo" in reply
    assert "reply BOOK" in reply and MIA not in reply


@pytest.mark.parametrize(
    ("mail", "answer"),
    [
        ("[Subject: About Ada]\n\nPSY-123456", "PSY-123456"),
        ("[Subject: PSY-123456]\n\n(empty email)", "PSY-123456"),
        (f"Dear Hermes,\n\nPSY-123456\n\nLeo\nSent from my iPhone\n\n{QUOTE}", "PSY-123456"),
        (f"She is fine\n\n-- \nLeo Marsh\n\n{QUOTE}", "She is fine"),
        (f"{QUOTE}\n\nwait", "wait"),
        ("wait\n\nFrom: Hermes <h@example.org>\nSent: Monday\n\nThe code is PSY-654321", "wait"),
        (f"PSY-123456\nis this the one?\n\n{QUOTE}", "PSY-123456\nis this the one?"),
        (f"Do not use\nPSY-123456\n\n{QUOTE}", "Do not use\nPSY-123456"),
        (QUOTE, ""),
    ],
)
def test_the_answer_in_a_mail(mail, answer):
    assert answer_in(mail) == answer
