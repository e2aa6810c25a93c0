# Generated from shared/runtime/forgetting/sought.py by `nox -s vendor`. Do not edit.
"""What is to be forgotten: some words that the owner typed, or the copies of a whole text."""

from collections.abc import Iterable, Sequence

from ..search.spelling import Forms
from ..search.terms import keywords, lower_words, phrases, terms, weighted_keywords
from ..text.folding import fold, words
from ..text.languages import languages_of
from .sentences import sentences

_SHORT_MESSAGE = 1000
_COPIED_RUN, _REWORDED_RUN = 7, 4


def spelled(text: str) -> str:
    """Equal for texts that differ only in case, accents and punctuation. One may be looked for in another."""
    return f" {' '.join(words(text))} "


class Words:
    """All of the keywords, in any order, form or compound, and each quoted phrase as it stands."""

    chat, since = "", 0.0

    def __init__(self, typed: str) -> None:
        self.query = typed
        runs = [*phrases(typed), *([term] for term in keywords(typed))] or [terms(typed)]
        self._runs = {_joined(run) for run in runs if run}
        self._hints = _hints([typed])
        languages = languages_of(words(typed))
        self._forms = {_joined([k.term]): Forms(k.word, languages) for k in weighted_keywords(typed)}

    def sentences_in(self, text: str) -> list[str]:
        if not self._runs or not _may_hold(text, self._hints):
            return []
        held = {
            each: self._runs_in(each)
            for each in sentences(text)
            if len(text) <= _SHORT_MESSAGE or _may_hold(each, self._hints)
        }
        whole = [each for each, runs in held.items() if runs == self._runs]
        is_spread = len(text) <= _SHORT_MESSAGE and self._runs_in(text) == self._runs
        return whole or [each for each in held if is_spread and (held[each] or not any(held.values()))]

    def _runs_in(self, text: str) -> set[str]:
        found = _joined(terms(text))
        foreign = [] if languages_of(words(text)) == ["english"] else lower_words(text)
        inflected = (run for run, forms in self._forms.items() if any(map(forms.worth_within, foreign)))
        return {run for run in self._runs if run in found}.union(inflected)


class Copies:
    """The sentences of some texts, wherever they are repeated. With ``drafts``, also rewordings."""

    query = ""

    def __init__(
        self, texts: Iterable[str], chat: str = "", since: float = 0.0, *, drafts: bool = False
    ) -> None:
        self.chat, self.since, self._drafts = chat, since, drafts
        texts = list(texts)
        own = [each for text in texts for each in sentences(text)]
        split = [found for each in own if (found := terms(each))]
        self._length = _REWORDED_RUN if drafts else _COPIED_RUN
        self._runs = {run for found in split for run in _runs(found, self._length) if _says_much(run)}
        short = (_joined(found) for found in split if 3 <= len(found) < self._length)
        self._short = set(filter(_says_much, short))
        self._equal = set(map(spelled, own if drafts else texts)) - {spelled("")}
        self._keywords = {term for each in own for term in keywords(each)}
        self._hints = _hints(own)

    def sentences_in(self, text: str) -> list[str]:
        return (
            list(filter(self._is_copy, sentences(text)))
            if self._drafts or _may_hold(text, self._hints)
            else []
        )

    def _is_copy(self, sentence: str) -> bool:
        found = terms(sentence)
        if self._runs.intersection(_runs(found, self._length)) or spelled(sentence) in self._equal:
            return True
        joined, own = _joined(found), keywords(sentence) if self._drafts else ()
        is_alike = len(self._keywords.intersection(own)) >= max(3, len(own) / 3)
        return is_alike or any(short in joined for short in self._short)


def _joined(found: Sequence[str]) -> str:
    return f" {' '.join(found)} "


def _runs(found: Sequence[str], length: int) -> Iterable[str]:
    return (_joined(found[start : start + length]) for start in range(len(found) - length + 1))


def _says_much(run: str) -> bool:
    """Half of all messages share a run such as "I would like to"."""
    return len(keywords(run)) >= 2


def _hints(texts: Iterable[str]) -> set[str]:
    """How each text's longest word begins. Stemming years of history would take minutes."""
    longest = [max(words(text), key=len, default="") for text in texts]
    return {form[:4] if word.isascii() else "" for word in longest if word for form in (word, *terms(word))}


def _may_hold(text: str, hints: set[str]) -> bool:
    plain = fold(text)
    return any(hint in plain for hint in hints)
