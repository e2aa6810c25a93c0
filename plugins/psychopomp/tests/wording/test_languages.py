"""Each person reads their own language, and is understood in any."""

import re

import pytest
from world import ADA, LEO, MIA, NOOR, person

from hermes_psychopomp._shared.privacy.markers import CODE
from hermes_psychopomp.platforms.mail_text import answer_in
from hermes_psychopomp.verbs import rehearsal_text
from hermes_psychopomp.verbs.heading import split_heading
from hermes_psychopomp.watch.reading import read
from hermes_psychopomp.wording.languages import languages


@pytest.mark.parametrize("t", languages(), ids=lambda t: t.code)
def test_every_keyword_and_name_of_a_language_is_understood(t):
    for kind in ("fine", "wait", "stop", "book", "status", "yes", "ok"):
        for word in t.words(kind.title()):
            assert {read(spelled).says for spelled in (word, f"«{word.lower()}»!")} == {kind}, word
    assert {read(name).language for name in t.words("Names")} == {t.code}


@pytest.mark.parametrize(
    ("text", "says", "asserts"),
    [
        ("Espera, por favor", "wait", {"wait"}),
        ("请停止", "stop", {"stop"}),
        ("待ってください", "wait", {"wait"}),
        ("تَوَقَّف", "stop", {"stop"}),
        ("Ada está bien", "", {"fine"}),
        ("no está bien", "", set()),
        ("她不平安", "", set()),
        ("無事ではありません", "", set()),
        ("本当に", "", set()),
    ],
)
def test_a_sentence_in_another_language(text, says, asserts):
    assert (read(text).says, read(text).asserts) == (says, asserts)


@pytest.mark.parametrize("ending", ["Gracias,\nCarmen", "Bien à vous,\nLéo", "Thanks"])
def test_a_courteous_ending_does_not_hide_a_code(ending):
    assert answer_in(f"PSY-123456\n\n{ending}") == "PSY-123456"


@pytest.mark.parametrize(
    ("words", "is_thanked"),
    [
        ("OK, got it, thank you", True),
        ("Received", True),
        ("Vale, recibido", True),
        ("收到，谢谢", True),
        ("Thank you. She passed away on Friday", False),
    ],
)
def test_the_answer_to_a_test(world, words, is_thanked):
    world.service.send_test(witnesses=True)
    reply = world.says(LEO, words)
    assert ("all I needed" in reply, "sorry" in reply) == (is_thanked, not is_thanked)


def test_a_witness_who_names_their_language_is_asked_again_in_it(asked):
    reply = asked.says(LEO, "en español, por favor")
    assert "significa que Ada ha fallecido" in reply and asked.code() in reply
    assert "Tómese el tiempo" in asked.says(LEO, "WARTE")


@pytest.mark.parametrize("code", ["ru", "zh", "ja", "ar"])
def test_no_latin_word_reaches_a_witness_a_recipient_or_a_relative(fresh, code):
    fresh.profile = fresh.profile.__class__(**vars(fresh.profile) | {"language": code})
    fresh.configure(grace_hours=24)
    world = fresh.set_up()
    world.add_witness("Noor", NOOR)
    world.wait(days=1)
    world.post.sent = [sent for sent in world.post.sent if sent.address != ADA.identity]
    world.wait(days=39)
    right = CODE.search(world.texts(LEO, "PSY-")[-1])[0]
    replies = [world.says(LEO, words) for words in ("what?", "PSY-000000", right, "STOP", right)]
    world.wait(days=1)
    replies += [world.says(NOOR, "STATUS"), world.says(person(*MIA.split(":")), "who?")]
    [book] = [sent for sent in world.post.sent if sent.file]
    assert f'lang="{code}" dir="{"rtl" if code == "ar" else "ltr"}"' in book.text
    shown = re.sub(r"(?s)<style>.*</style>|<[^>]+>|&#?\w+;|The lighthouse|We walked[^<]*", " ", book.text)
    texts = [*replies, shown, *(sent.text for sent in world.post.sent if not sent.is_carried)]
    names = {"Ada", "Leo", "Noor", "Mia", "Sam", "Hermes", "PSY", "psychopomp", "watch"}
    assert all(replies) and set(re.findall("[A-Za-z]+", " ".join(texts))) <= names


def test_the_rehearsal_shows_each_witness_their_own(world):
    world.add_witness("Noor", NOOR)
    world.service.set_language("noor", "Deutsch")
    shown = rehearsal_text.rehearsal(world.service.rehearse())
    assert "Hello Leo" in shown and "Hallo Noor" in shown


def test_a_rehearsal_answers_whatever_is_said_however_often(world):
    run = world.service.rehearse().run
    assert "did not count" in world.service.answer_rehearsal(run, ["so " * 70] * 4).reply


@pytest.mark.parametrize(
    "head", ["Mia in German", "Mia via telegram:77 in german", "Mia in Deutsch only via Leo on 1 May 2034"]
)
def test_a_letters_heading_names_a_language(head):
    heading, words = split_heading(f"{head}: in German, then", ["Leo"])
    assert (heading.to, heading.language.lower() in ("german", "deutsch"), words) == (
        "Mia",
        True,
        "in German, then",
    )
