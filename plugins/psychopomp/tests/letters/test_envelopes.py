"""What stands on an envelope: the name, the channel and the day."""

import random
from datetime import date

import pytest
from world import files_holding

from hermes_psychopomp.actions.days import day_to_wait_for
from hermes_psychopomp.model.refusal import Refusal
from hermes_psychopomp.storage.profile import Profile
from hermes_psychopomp.verbs.heading import Heading, split_heading
from hermes_psychopomp.verbs.terminal import decoded
from hermes_psychopomp.verbs.writing import begin

CONFESSION = "Dear Kit, a confession. Listen: it was my fault."


@pytest.mark.parametrize(
    ("head", "heading"),
    [
        ("Kit:", Heading("Kit")),
        ("Kit : ", Heading("Kit")),
        ("小明：", Heading("小明")),
        ("Dr. Anne-Marie O'Neil: ", Heading("Dr. Anne-Marie O'Neil")),
        ("Mum and Dad: ", Heading("Mum and Dad")),
        ("my little sister: ", Heading("my little sister")),
        ("to Mum: ", Heading("Mum")),
        ("for my little sister via Leo: ", Heading("my little sister", "Leo")),
        ("aunt olivia: ", Heading("aunt olivia")),
        ("“Everyone at no. 5, Elm Road”: ", Heading("Everyone at no. 5, Elm Road")),
        ("Kit via telegram:93:", Heading("Kit", "telegram:93")),
        ("Kit via Telegram: 93 : ", Heading("Kit", "Telegram: 93")),
        ("Mia from next door via telegram:93: ", Heading("Mia from next door", "telegram:93")),
        ("Kit only via leo:", Heading("Kit", "leo", False)),
        ("Kit via matrix:!a:example.org:8448:", Heading("Kit", "matrix:!a:example.org:8448")),
        ("Kit via signal:+44 7700 900123: ", Heading("Kit", "signal:+44 7700 900123")),
        ("Kit via email:kit@example.org:", Heading("Kit", "email:kit@example.org")),
        ("Kit on March 14, 2034:", Heading("Kit", day="March 14, 2034")),
        ("Kit via telegram:93 on 2034-03-14: ", Heading("Kit", "telegram:93", day="2034-03-14")),
        ("Kit on 14 March 2034 via Leo: ", Heading("Kit", "Leo", day="14 March 2034")),
    ],
)
def test_a_heading_ends_where_its_writer_meant(head, heading):
    assert split_heading(head + CONFESSION, ["Leo"]) == (heading, CONFESSION)


def test_no_slip_of_punctuation_moves_words_onto_the_envelope(world):
    heads = ["Kit", "Aunt Kit", "Kit via telegram:93", "Kit via Leo", "Kit via irc:kit", "Kit on 1 May 2034"]
    gaps = ["", " ", ":", ";", "; ", ", ", ". ", " - ", " – ", "::", " :", "\n", "! "]
    letters = [
        CONFESSION,
        "I hid a secret\nunder the stairs",
        "forgive my secret: please",
        "The secret is out:\nsorry",
    ]
    cases = [head + gap + letter for head in heads for gap in gaps[1:] for letter in letters]
    sealed = 0
    for typed in random.Random(0).sample(cases, len(cases)):
        try:
            begin(world.service, "seal", typed)
        except Refusal as refusal:
            assert "secret" not in str(refusal) and "confession" not in str(refusal)
        else:
            envelope, sealed = world.state.envelopes[-1], sealed + 1
            assert envelope.to in ("Kit", "Aunt Kit"), typed
            assert envelope.address in ("", "telegram:93", "telegram:99", "irc:kit"), typed
            world.service.withdraw(envelope.id)
    assert sealed > 50 and not files_holding(world.folder, "secret", "confession")


@pytest.fixture
def on_several(world, monkeypatch):
    monkeypatch.setattr(Profile, "platforms", lambda _: frozenset({"telegram", "email", "irc"}))
    return world.service


@pytest.mark.parametrize(
    ("channel", "cause"),
    [
        ("whatsap:+447700900123", "Did you mean whatsapp"),
        ("telgram:77", "Did you mean telegram"),
        ("whatsapp:+447700900123", "not on “whatsapp”"),
        ("https://t.me/lea", "a link"),
        ("telegram:@sam", "cannot write to a @username"),
        ("telegram:+447700900123", "or to a phone number"),
        ("telegram:07700900123", "or to a phone number"),
        ("matrix:@lea:example.org", "the id of a room"),
        ("email:lea@example", "lea@example.org"),
    ],
)
def test_an_address_that_cannot_work_is_refused_on_every_way_in(on_several, channel, cause):
    with pytest.raises(Refusal, match=cause):
        on_several.envelope_for("Lea", channel=channel)
    with pytest.raises(Refusal, match=cause):
        on_several.seal("Lea", "Words.", channel=channel)
    with pytest.raises(Refusal, match=cause):
        begin(on_several, "seal", f"Lea via {channel}: Words.")


@pytest.mark.parametrize(
    ("channel", "doubt"),
    [
        ("telegram:-100123", "is a group"),
        ("telegram:447700900123", "looks like a phone number"),
        ("sms:+447700900123", "not on sms yet"),
    ],
)
def test_a_doubtful_address_is_warned_about_before_and_after(world, channel, doubt):
    assert doubt in world.service.envelope_for("Lea", channel=channel).route
    assert doubt in world.service.seal("Lea", "Words.", channel=channel).warnings[0]


def test_an_address_is_tidied_and_a_witness_is_named(on_several):
    assert (
        on_several.envelope_for("Lea", channel="Signal: +44 (0)7700 900-123").address
        == "signal:+447700900123"
    )
    assert "go to Leo (telegram:99)" in on_several.envelope_for("Lea", channel="LEO").route


@pytest.mark.parametrize(
    "typed",
    [
        "2034-03-14",
        "2034/3/14",
        "14 March 2034",
        " the 14th of mar. 2034",
        "March 14, 2034",
        "14.03.2034",
        "3/14/2034",
    ],
)
def test_a_day_as_people_write_it(typed):
    assert day_to_wait_for(typed, date(2027, 1, 15)) == date(2034, 3, 14)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("03/04/2034", "2034-03-04 or 2034-04-03"),
        ("14 March", "a month and a year"),
        ("her birthday", "not a date"),
        ("29 February 2034", "no such day"),
        ("2020-01-01", "has passed"),
        ("3034-01-01", "100 years"),
    ],
)
def test_a_day_in_doubt_is_refused(typed, cause):
    with pytest.raises(Refusal, match=cause):
        day_to_wait_for(typed, date(2027, 1, 15))


def test_a_dated_letter_says_what_it_needs(world):
    _, reply = begin(world.service, "seal", "Kit via telegram:93 on 14 March 2034: Eighteen!")
    assert "not go before 14 March 2034" in reply and "still running" in reply and "kit" in reply
    assert world.state.envelopes[-1].day == date(2034, 3, 14)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_text_that_is_not_utf_8_is_refused(encoding):
    with pytest.raises(Refusal, match="not UTF-8"):
        decoded("Dear Kit".encode(encoding))
