"""A catalogue is read here by Babel, and must agree with the source and with the plugin's own reader."""

import re
from datetime import date

import pytest
from babel.messages.pofile import read_po
from sentences import marked

from hermes_psychopomp.model.refusal import Refusal
from hermes_psychopomp.wording.languages import CATALOGUES, chosen_language, language, languages

SENTENCES = marked()
FOREIGN = [t for t in languages() if t.code != "en"]


def kept(text):
    """What a translation must carry over. A form for one or two may spell its number out."""
    return set(re.findall(r"\{\w+\}|/psychopomp watch|PSY(?:-JOIN)?", text)) - {"{n}"}


def test_the_ten_languages_ship():
    assert {t.code for t in languages()} >= {"en", "de", "es", "fr", "pt", "it", "ru", "zh", "ja", "ar"}


@pytest.mark.parametrize("t", FOREIGN, ids=lambda t: t.code)
def test_every_sentence_is_translated_with_its_placeholders_and_keywords(t):
    with (CATALOGUES / f"{t.code}.po").open("rb") as file:
        catalogue = read_po(file, abort_invalid=True)
    assert sorted(SENTENCES.keys() - t.translations.keys()) == [], "missing"
    assert sorted(t.translations.keys() - SENTENCES.keys()) == [], "no longer used"
    assert t.header.keys() == language("en").header.keys()
    assert len(t.words("Months")) == 12
    for sentence, plural in SENTENCES.items():
        forms = list(catalogue[sentence].string) if plural else [catalogue[sentence].string]
        assert forms == t.translations[sentence]
        assert len(forms) == (catalogue.num_plurals if plural else 1), sentence
        assert ("{n}" in forms[-1]) == ("{n}" in (plural or sentence)), sentence
        for form in forms:
            assert kept(form) == kept(sentence), sentence
            for keyword in re.findall(r"\b(?:FINE|WAIT|STOP|BOOK|STATUS|OK)\b", sentence):
                assert t.words(keyword.title())[0] in form, sentence


@pytest.mark.parametrize(
    ("code", "day", "names"),
    [
        ("en", "14 March 2034", "A, B and C"),
        ("de-AT", "14. März 2034", "A, B und C"),
        ("ru", "14 марта 2034 г.", "A, B и C"),
        ("ja", "2034年3月14日", "A、B、C"),
        ("tr", "14 March 2034", "A, B and C"),
    ],
)
def test_dates_and_lists_follow_the_language(code, day, names):
    assert (language(code).date(date(2034, 3, 14)), language(code).listed("ABC")) == (day, names)


def test_a_language_is_chosen_by_any_of_its_names():
    assert [chosen_language(name) for name in ("Spanish", "espanol", " ES", "")] == ["es", "es", "es", ""]
    with pytest.raises(Refusal, match="I can write Arabic, German"):
        chosen_language("Klingon")
