# Generated from shared/runtime/search/gate.py by `nox -s vendor`. Do not edit.
"""Whether evidence is strong enough to be added to a turn. Private text that is beside the point is a leak.

The bar depends on the message. Someone who speaks of their own life, or of a person who is known, seldom uses
the stored words, so part of a match will do. Any other message may be about the world, and needs nearly all.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import inf
from typing import NamedTuple

from ..text.folding import WORD, fold, words
from ..text.languages import FIRST_PERSON, languages_of
from .ranking import Hit, Item
from .spelling import is_same_name, script_of
from .terms import LIGHT, Keyword, keywords, names


@dataclass(frozen=True)
class Bar:
    coverage: float
    """The share of the message's keywords, by weight and rarity, that suffices by words."""
    strength: float
    """What suffices with meaning: the similarity beyond chance, plus something for the coverage."""


@dataclass(frozen=True)
class Bars:
    personal: Bar
    familiar: Bar
    worldly: Bar
    further: Bar = Bar(1.0, 1.0)
    """Once one item has passed, others need only these shares of their bar."""
    plain: float = 0.0
    """With this coverage, if it meets the bar, it does not matter what the model makes of an item."""
    for_detail: float = 0.0
    """What each of two rare words adds to a named person's line. A namesake matches only the common ones."""


MEMORIES = Bars(Bar(0.26, 0.26), Bar(0.22, 0.42), Bar(0.6, 0.62), further=Bar(0.4, 0.75), plain=0.9)
# Nobody chose to keep what was merely seen or heard, and there is far more of it, so it has to match better.
SPEECH = Bars(Bar(0.52, 0.65), Bar(0.9, 0.75), Bar(0.78, inf), further=Bar(0.45, 1.0), for_detail=0.2)
SCREENS = Bars(Bar(0.52, 0.62), Bar(0.67, inf), Bar(0.67, inf))
_IF_LONG = 0.5
"""The least strength for a long message or one of several lines, which is a little like anything."""
_IF_FOREIGN = 0.47
"""The most that is asked of an item in another language than the message, which can share no word."""
_BEHIND = 0.35
"""How far an item's strength may be behind that of the strongest."""
_WITHOUT_ITS_NAME, _FROM_ANOTHER_SPEAKER = 0.5, 0.7
"""What is left of the coverage when none of a message's names is matched: in general, and if it was heard."""
_FOR_COVERAGE, _FOR_THE_SPEAKER = 0.3, 0.08
"""What is added to a similarity: for all keywords, and for naming the "I"."""
_CHANCE = 0.3
"""How much of the runners-up's similarity is taken off. Among many items, some resemble any message."""
_RUNNERS_UP = slice(5, 20)
_COMMONEST = 0.25
"""Even a word that every item has counts for this much."""
_TELLING_KEYWORDS, _TELLING_IF_VAGUE = 9.0, 3.5
"""So many rare keywords are full evidence, however long a personal message is, or a vague one."""
_WITHOUT_LIGHT_WORDS = 1.3
"""Only in English do we know which words say little, so elsewhere the coverage comes out too low."""
_LONGEST_OWN = 200
"""A longer message may quote somebody else's "I", so only its two ends are read for that."""
_PLACE = r"(?:in|to|at|from|near|nach|aus|en|a|em|в|из) (?:the )?"


@dataclass(frozen=True)
class Message:
    text: str
    is_personal: bool
    """Whether it is about its sender's own life."""
    speaker: str = ""
    """The name of whoever "I" is."""
    is_vague: bool = False
    """Whether its keywords are borrowed from the turn before, so that any of them may be meant."""

    @cached_property
    def question(self) -> list[str]:
        """Of a long paste, the keywords of the question that opens or closes it."""
        if len(self.text) <= _LONGEST_OWN:
            return []
        opening = re.match(r"[^.!?\n]*[?？]", self.text[:_LONGEST_OWN])
        closing = re.search(r"[^.!?\n]*[?？]\s*$", self.text[-_LONGEST_OWN:])
        return keywords(asked[0]) if (asked := opening or closing) else []

    @cached_property
    def tongue(self) -> set[str]:
        return _tongue(self.text)

    @cached_property
    def first_name(self) -> str:
        return next(iter(words(self.speaker)), "")


class _Standing(NamedTuple):
    is_enough: bool
    may_follow: bool
    """Whether it may come with one that is enough."""
    strength: float = 0.0


def speaks_of_self(text: str) -> bool:
    ends = text if len(text) <= _LONGEST_OWN else f"{text[: _LONGEST_OWN // 2]} {text[-_LONGEST_OWN // 2 :]}"
    # "Tell me" and "give me" speak to the agent, and the US is a country.
    ends = re.sub(
        r"(?i:\b(?:find|get|tell|give|show|help|let|write|teach) (?:me|us))\b|\b(?:US|the us)\b", "", ends
    )
    return "我" in ends or "私" in ends or not FIRST_PERSON.isdisjoint(words(ends))


def coverage(matched: Mapping[Keyword, float], rarities: Mapping[Keyword, float], most: float = inf) -> float:
    """From 0 to 1, and comparable between searches."""
    needs = {keyword: keyword.weight * max(value, _COMMONEST) for keyword, value in rarities.items()}
    met = sum(need * matched.get(keyword, 0.0) for keyword, need in needs.items())
    return min(1.0, met / (min(sum(needs.values()), most) or 1.0))


def is_about_another(message: str, text: str) -> bool:
    """Whether the message has a full name, and the text has only a part of it, within another full name."""
    present = set(words(text))
    theirs = [pair for pair in _capitalised_pairs(text) if pair[1] in names(text)]
    return any(
        (first in present) != (last in present)
        and any(first == one or last == other for one, other in theirs)
        for first, last in _capitalised_pairs(message)
        if {first, last} <= names(message)
    )


def admitted(hits: Sequence[Hit], message: Message, bars: Bars) -> list[Hit]:
    """Those that bear on the message, in the same order."""
    likest = sorted((hit.similarity for hit in hits if hit.similarity is not None), reverse=True)
    runners_up = likest[_RUNNERS_UP] or [0.0]
    chance = _CHANCE * sum(runners_up) / len(runners_up)
    standings = [_standing(hit, message, bars, chance) for hit in hits]
    if not any(standing.is_enough for standing in standings):
        return []
    least = max(standing.strength for standing in standings) - _BEHIND
    return [
        hit
        for hit, standing in zip(hits, standings, strict=True)
        if standing.may_follow and (standing.strength >= least or hit.similarity is None)
    ]


def favour(hit: Hit, message: Message) -> float:
    """What a similarity gains because the item names the sender of a personal message."""
    is_named = message.is_personal and message.first_name in words(hit.item.text[:_LONGEST_OWN])
    return _FOR_THE_SPEAKER * is_named


def _standing(hit: Hit, message: Message, bars: Bars, chance: float) -> _Standing:
    text = f"{hit.item.label}: {hit.item.text}"
    named = [keyword for keyword in hit.rarities if keyword.is_name]
    if named[1:] and is_about_another(message.text, text):
        return _Standing(is_enough=False, may_follow=False)
    people = [keyword for keyword in named if keyword in hit.matched and _is_person(keyword, hit.item)]
    is_familiar = bool(people)
    bar = bars.personal if message.is_personal else bars.familiar if is_familiar else bars.worldly
    covered = _covered(hit, message)
    if named and hit.matched.keys().isdisjoint(named):
        covered *= (
            _WITHOUT_ITS_NAME if not message.is_personal else _FROM_ANOTHER_SPEAKER if hit.item.label else 1
        )
    if bar is bars.familiar:
        details = (k.weight * hit.rarities[k] * worth for k, worth in hit.matched.items() if k not in people)
        covered += bars.for_detail * min(sum(details), 2)
    telling = [keyword for keyword in hit.matched if keyword.weight > LIGHT]
    if len(telling) == 1 and (telling[0].is_name or _is_place(telling[0], text)):
        # One name does not make two texts about the same thing, unless the message is about nothing else.
        others = hit.rarities.keys() - hit.matched
        if others and not (is_familiar and all(keyword.weight <= LIGHT for keyword in others)):
            bar = bar if is_familiar else bars.worldly
            covered = min(covered, bar.coverage * MEMORIES.further.coverage)
    if hit.similarity is None:
        return _Standing(covered >= bar.coverage, covered >= bar.coverage * bars.further.coverage)
    strength = hit.similarity - chance + _FOR_COVERAGE * min(covered, 1) + favour(hit, message)
    needed = 0.0 if covered >= max(bars.plain, bar.coverage) else bar.strength
    if needed and (len(message.text) > _LONGEST_OWN or "\n" in message.text.strip()):
        needed = max(needed, _IF_LONG)
    elif inf > needed > strength >= _IF_FOREIGN * bars.further.strength and _is_foreign(text, message):
        needed = min(needed, _IF_FOREIGN)
    return _Standing(strength >= needed, strength >= needed * bars.further.strength, strength)


def _covered(hit: Hit, message: Message) -> float:
    most = _TELLING_IF_VAGUE if message.is_vague else _TELLING_KEYWORDS if message.is_personal else inf
    covered = coverage(hit.matched, hit.rarities, most)
    asked = {keyword: value for keyword, value in hit.rarities.items() if keyword.term in message.question}
    if len(asked) > 1 and (of_the_question := coverage(hit.matched, asked)) >= MEMORIES.worldly.coverage:
        covered = max(covered, of_the_question)
    is_english = not message.tongue or "english" in message.tongue
    return covered if is_english else min(1.0, covered * _WITHOUT_LIGHT_WORDS)


def _is_place(keyword: Keyword, text: str) -> bool:
    return bool(re.search(rf"\b{_PLACE}{re.escape(keyword.word.title())}\b", text))


def _is_person(name: Keyword, item: Item) -> bool:
    """Of a line of talk, its speaker. Of another text, a name that is more than a place: not "in Paris"."""
    if item.label:
        bare = fold(name.word)
        return any(word[:3] == bare[:3] or is_same_name(word, bare) for word in words(item.label))
    text = item.text
    before = re.findall(rf"(?i)(\b{_PLACE})?\b({re.escape(name.word)})", text)
    return not before or any(word[0].isupper() and not place for place, word in before)


def _is_foreign(text: str, message: Message) -> bool:
    return bool(message.tongue and (theirs := _tongue(text)) and theirs.isdisjoint(message.tongue))


def _tongue(text: str) -> set[str]:
    spoken = words(text[:_LONGEST_OWN])
    return {*languages_of(spoken), *(script_of(word) for word in spoken if word >= "\u0370")}


def _capitalised_pairs(text: str) -> list[tuple[str, str]]:
    return [
        (fold(one[0]), fold(other[0]))
        for one, other in pairwise(WORD.finditer(text))
        if one[0].istitle() and other[0].istitle() and text[one.end() : other.start()] == " "
    ]
