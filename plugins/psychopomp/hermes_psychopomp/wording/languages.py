"""The languages that relatives read. Each is one gettext catalogue, whose header also holds its dates, its
lists and the words that a witness may answer with.

Catalogues are read as they are written, since installing a plugin compiles nothing.
"""

import gettext
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path

from .._shared.text.folding import fold
from ..model.refusal import Refusal

CATALOGUES = Path(__file__).with_name("catalogues")
_FIELD = re.compile(r'^(?P<key>msg\S+) (?P<strings>".*"(?:\n".*")*)', re.MULTILINE)
_RIGHT_TO_LEFT_MARK = "\u200f"


@dataclass(frozen=True, eq=False)
class Language:
    """Called ``t`` wherever a sentence is marked, which is how the tests find the sentences."""

    code: str
    header: Mapping[str, str]
    translations: Mapping[str, Sequence[str]]

    def __call__(self, sentence: str, plural: str = "", /, **values: object) -> str:
        """With a ``plural``, the value ``n`` chooses the form."""
        if forms := self.translations.get(sentence):
            rule = self.header["Plural-Forms"].partition("plural=")[2].rstrip(";")
            text = forms[gettext.c2py(rule)(int(str(values["n"]))) if plural else 0]
        else:
            text = plural if plural and values["n"] != 1 else sentence
        # A chat takes a paragraph's direction from its first letter, which may be a Latin name's.
        mark = _RIGHT_TO_LEFT_MARK if self.direction == "rtl" and text.startswith("{") and not plural else ""
        return mark + text.format(**values)

    @property
    def name(self) -> str:
        """In English."""
        return self.words("Names")[0]

    @property
    def direction(self) -> str:
        return self.header["X-Direction"]

    def words(self, kind: str) -> list[str]:
        return self.header[f"X-{kind}"].split(", ")

    def date(self, day: date, *, with_year: bool = True) -> str:
        form = self.header["X-Date" if with_year else "X-Day"]
        return form.format(day=day.day, month=self.words("Months")[day.month - 1], year=day.year)

    def listed(self, names: Sequence[str], link: str = "And") -> str:
        if len(names) < 2:
            return "".join(names)
        first = names[0] if len(names) == 2 else self.listed(names[:-1], "Comma")
        return self.header[f"X-{link}"].format(first, names[-1])


@cache
def _codes() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in CATALOGUES.glob("*.po")))


def language(code: str) -> Language:
    """``pt-BR`` is Portuguese, and a language without a catalogue is English."""
    spelled = code.lower().replace("_", "-")
    return _read(next((known for known in (spelled, spelled.partition("-")[0]) if known in _codes()), "en"))


def languages() -> list[Language]:
    return [_read(code) for code in _codes()]


def language_named(name: str) -> Language | None:
    """By its English name, or its own."""
    return next((t for t in languages() if fold(name.strip()) in map(fold, t.words("Names"))), None)


def chosen_language(typed: str) -> str:
    """The code for what the owner typed. It is empty, as the typing was, for Hermes's own language."""
    if not (typed := typed.strip().lower()) or typed in _codes():
        return typed
    if not (found := language_named(typed)):
        raise Refusal(f"I cannot write that language. I can write {', '.join(t.name for t in languages())}.")
    return found.code


@cache
def _read(code: str) -> Language:
    translations: dict[str, list[str]] = {}
    for field in _FIELD.finditer((CATALOGUES / f"{code}.po").read_text(encoding="utf-8")):
        text = "".join(map(json.loads, field["strings"].split("\n")))
        if field["key"] == "msgid":
            forms = translations[text] = []
        elif field["key"].startswith("msgstr") and text:
            forms.append(text)
    header = dict(line.split(": ", 1) for line in translations.pop("")[0].splitlines())
    return Language(code, header, translations)
