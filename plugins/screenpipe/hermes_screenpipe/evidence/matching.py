"""Finding a question's terms in text, as other word forms, synonyms, typos and OCR slips too."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import takewhile
from operator import eq

import snowballstemmer

from .._shared.text.folding import fold
from .._shared.text.languages import IRREGULAR_FORMS
from ..question.reading import Credits, Kind, Question, Term
from ..question.text import WORD
from ..question.vocabulary import SYNONYMS

SAME_WORD = 0.9
"""The least credit that another form of the same word gets."""
_MISSPELT, _RELATED, _SYNONYM = 0.8, 0.7, 0.65
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_DEVERBAL = re.compile(r"[a-z]{5,}(?:s|pt|sit)ions?")
"""Nouns that respell the end of their verb."""
_OCR_SLIPS = str.maketrans("10i", "lol")
_IP_ADDRESS = re.compile(r"\b\d{1,3}(?:\.\d{1,3}){3}\b")


def as_stored(exact: str) -> str:
    """Screenpipe's own redaction stores an IPv4 address as a placeholder."""
    return _IP_ADDRESS.sub("[ip_address]", exact)


class Matcher:
    def __init__(self, question: Question) -> None:
        language = question.language.stemmer if question.language else "english"
        self._stem_word: Callable[[str], str] = (
            snowballstemmer.stemmer(language).stemWord if language else _beginning
        )
        self._words = [term for term in question.terms if term.kind is Kind.WORD]
        self._stems = {term: self._stem_word(term.text) for term in self._words}
        self._synonyms = {
            term: {word for group in SYNONYMS if group & {term.text, stem} for word in group}
            for term, stem in self._stems.items()
        }
        self._irregular = {
            term: IRREGULAR_FORMS.get(term.text) or IRREGULAR_FORMS.get(stem, [])
            for term, stem in self._stems.items()
        }
        self._patterns = {term: _pattern(term) for term in question.terms if term.kind is not Kind.WORD}
        self._clues = {term: self._clues_of(term) for term in question.terms}
        self._by_word: dict[str, Credits] = {}
        self._by_text: dict[str, Credits] = {}
        self._seen: dict[Term, Counter[str]] = {term: Counter() for term in question.terms}

    def prefix(self, term: Term) -> str:
        """What every form of the term begins with."""
        if term.kind is not Kind.WORD or len(term.text) <= 3:
            return term.text
        if _DEVERBAL.fullmatch(term.text):
            return term.text[:5]
        shared = term.text[: _shared_length(term.text, self._stems[term])]
        if len(shared) > 4:
            return shared[:6].removesuffix("e")
        return shared if len(shared) >= 3 else term.text

    def forms(self, term: Term) -> list[str]:
        """The spellings to try in a search that matches exactly: as typed, as seen so far, and likely."""
        if term.kind is not Kind.WORD:
            return [term.text]
        seen = [word for word, _ in self._seen[term].most_common(3)]
        base = re.sub(r"(?:ing|ed|ion|(?<!s)s)$", "", term.text) if len(term.text) > 3 else term.text
        likely = [base, f"{base.removesuffix('e')}ed", f"{base}s"] if term.text.isascii() else []
        return list(dict.fromkeys([term.text, *seen, *self._irregular[term], *likely]))

    def usual_form(self, term: Term) -> str:
        return next((word for word, _ in self._seen[term].most_common(1)), term.text)

    def synonyms(self, term: Term) -> list[str]:
        return sorted(self._synonyms.get(term, ()))

    def might_match(self, folded: str) -> list[Term]:
        """A quick and generous guess, to spare most captures a close reading."""
        return [term for term, clues in self._clues.items() if any(clue in folded for clue in clues)]

    def credits(self, text: str) -> Credits:
        if text not in self._by_text:
            folded = fold(text)
            found = {term: 1.0 for term, pattern in self._patterns.items() if pattern.search(folded)}
            for word in dict.fromkeys(WORD.findall(f"{folded} {fold(_CAMEL_HUMP.sub(' ', text))}")):
                for term, credit in self._word_credits(word).items():
                    found[term] = max(credit, found.get(term, 0))
                    if credit >= SAME_WORD:
                        self._seen[term][word] += 1
            self._by_text[text] = found
        return self._by_text[text]

    def spellings(self, vocabulary: Iterable[str]) -> dict[Term, dict[str, float]]:
        """For each term, the words that match it and how well."""
        found: dict[Term, dict[str, float]] = {term: {} for term in self._clues}
        clues = re.compile("|".join(re.escape(clue) for clues in self._clues.values() for clue in clues))
        for word in filter(clues.search, vocabulary):
            for term, credit in self.credits(word).items():
                found[term][word] = credit
        return found

    def _clues_of(self, term: Term) -> list[str]:
        if term.kind is Kind.WORD:
            return [
                self.prefix(term)[:4],
                *self._synonyms[term],
                *self._irregular[term],
                *([term.text[-4:]] if term.text[5:] else []),
            ]
        return [WORD.findall(spelling)[-1] for spelling in (term.text, as_stored(term.text))]

    def _word_credits(self, word: str) -> Credits:
        if word not in self._by_word:
            self._by_word[word] = {
                term: credit for term in self._words if (credit := self._credit(term, word))
            }
        return self._by_word[word]

    def _credit(self, term: Term, word: str) -> float:
        typed = term.text
        if word == typed:
            return 1
        if word in self._irregular[term]:
            return 0.97
        if word[:3] == typed[:3] and not typed[-1].isdigit():
            shorter, longer = sorted((self._stem_word(word), self._stems[term]), key=len)
            if shorter == longer or word == f"{typed}s" or typed == f"{word}s":
                return 0.97
            if longer.startswith(shorter) and len(shorter) >= 4:
                return SAME_WORD if len(shorter) >= 5 and len(longer) - len(shorter) <= 3 else _RELATED
        if word[0] == typed[0] and len(typed) >= 4 and typed.isalpha() and _is_slip(typed, word):
            return _MISSPELT
        if (len(typed) >= 5 and word.endswith(typed)) or _shares_root(typed, word):
            return _RELATED
        return (
            _SYNONYM if word.removesuffix("s") in self._synonyms[term] or word in self._synonyms[term] else 0
        )


def _beginning(word: str) -> str:
    """The stem in a language that has no stemmer."""
    return word[: max(4, len(word) - 2)]


def _pattern(term: Term) -> re.Pattern[str]:
    if term.kind is Kind.FRAGMENT:
        return re.compile(re.escape(term.text))
    spellings = (r"[\W_]{1,4}".join(WORD.findall(text)) for text in (term.text, as_stored(term.text)))
    return re.compile(rf"(?<![a-z\d])(?:{'|'.join(spellings)})(?![a-z\d])")


def _shared_length(one: str, other: str) -> int:
    return sum(1 for _ in takewhile(bool, map(eq, one, other)))


def _shares_root(typed: str, word: str) -> bool:
    """As "resubmission" and "resubmit" do, or "exclusion" and "excludes", whose stems differ."""
    if word[:5] == typed[:5] and any(map(_DEVERBAL.fullmatch, (typed, word))):
        return _shared_length(typed, word) >= min(len(typed), len(word)) - 3
    if word[:6] != typed[:6] or not typed.isalpha():
        return False
    return _shared_length(typed, word) >= max(6, min(len(typed), len(word)) - 2)


def _is_slip(typed: str, word: str) -> bool:
    """Whether two letters are swapped, one is missing or extra, or OCR misread some."""
    if abs(len(typed) - len(word)) > 1:
        return False
    same = _shared_length(typed, word)
    ours, theirs = typed[same:], word[same:]
    if len(ours) != len(theirs):
        return len(max(typed, word, key=len)) >= 6 and (ours[1:] == theirs or theirs[1:] == ours)
    return (
        ours == theirs[1::-1] + theirs[2:]
        or (len(typed) >= 8 and ours[1:] == theirs[1:])
        or ours.translate(_OCR_SLIPS) == theirs.translate(_OCR_SLIPS)
    )
