"""What to search for, given a message."""

import re

from .._shared.text.folding import WORD, fold, word_set
from .._shared.text.languages import stop_words_among

LONGEST_QUERY = 2000
_BORROWED_WORDS = 16
# A query costs a credit, so small talk is told before any evidence is seen.
_PLEASANTRIES = word_set(
    """afternoon ah alright amazing appreciate appreciated awesome brilliant bye care cheers ciao continue
    cool danke day done evening excellent fine go going gracias good goodbye goodnight great ha haha hallo
    hello help helpful helps hermes hey hi hmm hola later lol lot lovely merci morning nice night
    nope np oh ok okay perfect problem right see sense makes sorry sounds sup sure take thank thanks thx
    today tomorrow ty welcome well worries wow yeah yep yes yo"""
)
# Alone, these ask something: "what about tomorrow?".
_ALSO_TOPICS = word_set("afternoon day evening later morning night problem today tomorrow")
_WAYS_OF_ASKING = word_set(
    "know remember recall tell say said think everything thing things one ones instead"
)
_SENDERS_NAME = re.compile(r"\A\[[^\]\n]{1,80}\] ")
_MASK = re.compile(r"(?i)\[(?:redacted|confidential)\]")
_HOW_ARE_YOU = re.compile(r"\b(?:how(?: are|'s| is|s) (?:you|things|it going|your day)|what'?s up)\b")
_POINTS_BACK = re.compile(
    r"\b(?:it|that|th[eo]se|them|they|there|he|she|hi[ms]|her|ones?|instead|else|either|both"
    r"|(?:what|how) about|which (?:would|do|is|should|of))\b"
)


def query_for(words: str, turn_before: str) -> str | None:
    """The query for a message, or None for small talk. A vague one borrows from the turn before."""
    plain = _plain(words)
    own = keywords(plain)
    topics = [word for word in own if word not in _PLEASANTRIES]
    is_question = "?" in plain
    if not topics and (
        not re.search(r"\w", plain) or (own and not (is_question and set(own) <= _ALSO_TOPICS))
    ):
        return None
    if not (own or is_question or len(plain.split()) > 3):
        return None  # "do it"
    is_vague = not own or (len(topics) <= 2 and _POINTS_BACK.search(plain))
    borrowed = [word for word in keywords(turn_before) if word not in _PLEASANTRIES] if is_vague else []
    if len(words) > LONGEST_QUERY:  # In a long paste, the question stands first or last.
        words = f"{words[: LONGEST_QUERY // 2]} {words[-LONGEST_QUERY // 2 :]}"
    return " ".join([words, *borrowed[:_BORROWED_WORDS]])[: LONGEST_QUERY + 1] if own or borrowed else None


def keywords(text: str) -> list[str]:
    """The words that name a subject, as they are spelled."""
    spelled = {word: fold(word) for word in WORD.findall(_MASK.sub(" ", text).lower())}
    small = stop_words_among(spelled.values()) | _WAYS_OF_ASKING
    return [word for word, folded in spelled.items() if folded not in small]


def is_about_sender(message: str) -> bool:
    """Whether its sender is its only subject, as in "What do you know about me?"."""
    if len(message) > 100 or set(keywords(_plain(message))) - _PLEASANTRIES:
        return False
    return bool(
        re.search(r"\b(?:(?:about|of|on|know|remember) (?:me|myself|us)|who am i)\b", _plain(message))
    )


def _plain(message: str) -> str:
    return _HOW_ARE_YOU.sub("hello", fold(_SENDERS_NAME.sub("", message)))
