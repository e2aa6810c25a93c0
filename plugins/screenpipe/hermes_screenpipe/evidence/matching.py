"""Finding a question's terms in text, as other word forms, synonyms, typos and OCR slips too."""

import re
from collections import Counter
from itertools import takewhile
from operator import eq
from string import ascii_lowercase

from .._shared.search.spelling import PART, RESPELLED, SAME_WORD, SYNONYM, Forms, is_same_name, slips
from .._shared.search.terms import synonyms, terms_of
from .._shared.text.folding import fold
from .._shared.text.languages import IRREGULAR_FORMS
from ..question.reading import Credits, Kind, Question, Term
from ..question.text import WORD

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_OCR_SLIPS = str.maketrans("10i", "lol")
_CLUE, _ROOT, _LONGEST_PREFIX = 4, 5, 6
"""In letters: what a capture must have of a word to be read, what related words share, and what is sent."""
_IP_ADDRESS = re.compile(r"\b\d{1,3}(?:\.\d{1,3}){3}\b")


def as_stored(exact: str) -> str:
    """Screenpipe's own redaction stores an IPv4 address as a placeholder."""
    return _IP_ADDRESS.sub("[ip_address]", exact)


class Matcher:
    def __init__(self, question: Question) -> None:
        self._names = question.names
        self._words = {
            term: Forms(
                question.as_typed(term.text), [question.language.name if question.language else "english"]
            )
            for term in question.terms
            if term.kind is Kind.WORD
        }
        self._synonyms = {term: synonyms(_stem(term.text)) for term in self._words}
        self._irregular = {term: IRREGULAR_FORMS.get(_stem(term.text), []) for term in self._words}
        self._slips = {term: slips(term.text) | _short_slips(term.text) for term in self._words}
        self._patterns = {term: _pattern(term) for term in question.terms if term.kind is not Kind.WORD}
        self._clues = {term: self._clues_of(term) for term in question.terms}
        self._by_word: dict[str, Credits] = {}
        self._by_text: dict[str, Credits] = {}
        self._seen: dict[Term, Counter[str]] = {term: Counter() for term in question.terms}

    def prefix(self, term: Term) -> str:
        """What every form of the term begins with."""
        if term.kind is not Kind.WORD or len(term.text) < _CLUE:
            return term.text
        prefix = self._words[term].prefix
        return (
            prefix[:_LONGEST_PREFIX].removesuffix("e")
            if len(prefix) > _CLUE
            else term.text[: max(len(prefix), 3)]
        )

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
        return self._synonyms.get(term, [])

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

    def _clues_of(self, term: Term) -> list[str]:
        if term.kind is Kind.WORD:
            ending = [term.text[-_CLUE:]] if term.text[_ROOT:] else []
            return [self.prefix(term)[:_CLUE], *self._synonyms[term], *self._irregular[term], *ending]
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
        if word in self._irregular[term] or (word[:3] == typed[:3] and _stem(word) == _stem(typed)):
            return SAME_WORD
        if typed[-1].isdigit():
            return 0
        if word in self._slips[term] or word.translate(_OCR_SLIPS) == typed.translate(_OCR_SLIPS):
            return RESPELLED
        if typed in self._names and word[0] == typed[0] and is_same_name(typed, word):
            return RESPELLED
        if self._words[term].prefix in word and (worth := self._words[term].worth_within(word)):
            return worth
        if (typed[_CLUE:] and word.endswith(typed)) or _shares_root(typed, word):
            return PART
        return (
            SYNONYM if word in self._synonyms[term] or word.removesuffix("s") in self._synonyms[term] else 0
        )


def _stem(word: str) -> str:
    return terms_of(word)[0]


def _short_slips(word: str) -> set[str]:
    """Two letters swapped, or one left out. The index allows those only in long words."""
    cuts = [(word[:at], word[at:]) for at in range(1, len(word))] if word[3:] else []
    fuller = {left + letter + right for left, right in cuts for letter in ascii_lowercase if word[_CLUE:]}
    return fuller | {left + right[1::-1] + right[2:] for left, right in cuts}


def _pattern(term: Term) -> re.Pattern[str]:
    if term.kind is Kind.FRAGMENT:
        return re.compile(re.escape(term.text))
    spellings = (r"[\W_]{1,4}".join(WORD.findall(text)) for text in (term.text, as_stored(term.text)))
    return re.compile(rf"(?<![a-z\d])(?:{'|'.join(spellings)})(?![a-z\d])")


def _shares_root(typed: str, word: str) -> bool:
    """As "resubmission" and "resubmit" do, or "exclusion" and "excludes", whose stems differ."""
    if word[:_CLUE] != typed[:_CLUE]:
        return False
    shared, stems = sum(takewhile(bool, map(eq, typed, word))), (len(_stem(typed)), len(_stem(word)))
    return shared >= min(stems) >= _CLUE or shared >= max(_ROOT, min(stems) - 2)
