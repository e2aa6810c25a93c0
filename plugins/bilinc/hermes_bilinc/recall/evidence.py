"""Which of a search's hits are worth a place in a turn, and in what order. There is no I/O here."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from .._shared.search.gate import MEMORIES, Message, admitted, favour
from .._shared.search.ranking import Hit
from .._shared.search.terms import terms
from .._shared.text.folding import words
from ..memories.records import Memory

_MORE_MEANING, _SAME_WORDING = 6.0, 0.35
_VOUCHED_FOR = 0.08
"""What a similarity gains when the server has chosen the memory too."""
_TELLING_PLACES = 10
_LONGEST_COMPARED = 300


def ordered(hits: Sequence[Hit], message: Message, vouched: Collection[str]) -> list[Hit]:
    asked = _wording(message.text)

    def score(hit: Hit) -> float:
        is_vouched = hit.item.key in vouched
        if hit.similarity is None:
            echo = len(asked & _wording(hit.item.text)) / (len(asked) or 1)
            return hit.score + _SAME_WORDING * echo + is_vouched + favour(hit, message)
        # People ask about their own lives in other words than their memories use.
        meant = hit.similarity + 2 * (favour(hit, message) + _VOUCHED_FOR * is_vouched)
        return hit.score + _MORE_MEANING * meant * message.is_personal

    return sorted(hits, key=score, reverse=True)


def convincing(hits: Sequence[Hit], message: Message, vouched: Collection[str]) -> list[Hit]:
    """``vouched`` are the keys that the server chose by their meaning. It names some for any message."""
    chosen = [
        hit for hit in hits if hit.item.key in vouched and hit.similarity is None and message.is_personal
    ]
    return [*admitted(hits, message, MEMORIES), *chosen]


def ranks_by_meaning(query: str, matches: Sequence[Memory]) -> bool:
    """Whether a server's best matches hold one that no shared word explains. Its scores say nothing."""
    spelled, stems = set(_spelled(query)), set(terms(query))
    best = matches[:_TELLING_PLACES]
    texts = (f"{memory.text} {memory.key} {memory.fields.get('value')}" for memory in best)
    return any(spelled.isdisjoint(_spelled(text)) and stems.isdisjoint(terms(text)) for text in texts)


def _spelled(text: str) -> Iterator[str]:
    """Its words, as a server without a stemmer might take them."""
    return (word.removesuffix("s") for word in words(text))


def _wording(text: str) -> set[object]:
    """Its words and pairs of words, the small ones too, which the index's score leaves out."""
    spelled = words(text[:_LONGEST_COMPARED])
    return {*spelled, *pairwise(spelled)}
