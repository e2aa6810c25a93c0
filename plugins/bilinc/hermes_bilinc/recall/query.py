"""What to ask Bilinc about a message, and whether an answer has anything to do with it."""

import re
from collections.abc import Callable

from .._shared.words import fold, word_set

LONGEST_QUERY = 2000
_BORROWED_WORDS = 16
_FILLER = word_set(
    """a about above after again all also am an and any anything are aren as at be because been before
    being both but by can could couldn d did didn do does doesn doing don down each either else even
    ever for from get give go going got had has have having he her here hers him his how i if in
    instead into is isn it its just know let like ll m make many may maybe me might mine more most
    much must my need no not now of off on one ones only or other our out over please quite re
    really s said same say see shall she should so some something still such t tell than that the
    their them then there these they thing things think this those though to too up us use ve very
    want was wasn we well were what when where which while who whom whose why will with won would
    wouldn yet you your yours"""
)
_PLEASANTRIES = word_set(
    """afternoon ah alright amazing appreciate appreciated awesome brilliant bye care cheers ciao continue
    cool danke day done evening excellent fine gracias good goodbye goodnight great ha haha hallo
    hello help helpful helps hermes hey hi hmm hola later lol lot lovely merci morning nice night
    nope np oh ok okay perfect problem right sense makes sorry sounds sup sure take thank thanks thx
    today tomorrow ty welcome worries wow yeah yep yes yo"""
)
# Alone, these ask something: "what about tomorrow?".
_ALSO_TOPICS = word_set("afternoon day evening later morning night problem today tomorrow")
_SENDERS_NAME = re.compile(r"\A\[[^\]\n]{1,80}\] ")
_HOW_ARE_YOU = re.compile(r"\b(?:how(?: are|'s| is|s) (?:you|things|it going|your day)|what'?s up)\b")
_POINTS_BACK = re.compile(
    r"\b(?:it|that|th[eo]se|them|they|there|he|she|hi[ms]|her|ones?|instead|else|either|both"
    r"|(?:what|how) about|which (?:would|do|is|should|of))\b"
)
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[{_UNSPACED}]+|[^\W_{_UNSPACED}]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ing|e[sd]|[sey]|[аяыиуюеоь])$")


def query_for(words: str, turn_before: str) -> str | None:
    """The query for a message, or None for small talk. A vague one borrows from the turn before."""
    plain = _HOW_ARE_YOU.sub("hello", _SENDERS_NAME.sub("", words).casefold().replace("’", "'"))
    own = keywords(plain)
    topics = [word for word in own if word not in _PLEASANTRIES]
    is_question = "?" in plain
    if not topics and (
        not _WORD.search(plain) or (own and not (is_question and _ALSO_TOPICS.issuperset(own)))
    ):
        return None
    if not (own or is_question or len(plain.split()) > 3):
        return None  # "do it", "go on"
    is_vague = not own or (len(topics) <= 2 and _POINTS_BACK.search(plain))
    borrowed = [word for word in keywords(turn_before) if word not in _PLEASANTRIES] if is_vague else []
    if len(words) > LONGEST_QUERY:  # In a long paste, the question stands first or last.
        words = f"{words[: LONGEST_QUERY // 2]} {words[-LONGEST_QUERY // 2 :]}"
    return " ".join([words, *borrowed[:_BORROWED_WORDS]])[: LONGEST_QUERY + 1] if own or borrowed else None


def keywords(text: str) -> list[str]:
    words = _WORD.findall(re.sub(r"\[(?:redacted|confidential)\]", " ", text.casefold()))
    return [word for word in dict.fromkeys(words) if word not in _FILLER]


def matcher(query: str) -> Callable[[str], bool]:
    """Whether a text shares a keyword with the query. Bilinc's scores tell only the rank."""
    stems = {stem for word in keywords(fold(query.casefold())) for stem in _stems(word)}

    def is_related(text: str) -> bool:
        words = f" {' '.join(_WORD.findall(fold(text.casefold())))} "
        return any(stem in words for stem in stems)

    return is_related


def _stems(word: str) -> list[str]:
    """Pieces of a keyword to look for. A space stands for the edge of a word."""
    if re.match(f"[{_UNSPACED}]", word):
        return [word[start : start + 2] for start in range(max(1, len(word) - 1))]
    stem = _ENDING.sub("", word)[:5]
    return [f" {stem} " if len(stem) < 3 else f" {stem}"]
