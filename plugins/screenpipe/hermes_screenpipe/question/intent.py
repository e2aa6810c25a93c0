"""Whether a message is worth a look at the captures. Every turn pays for this, so it is only patterns.

Any question is, unless it is small talk, asks for advice or gives an instruction. The evidence does the rest.
"""

import re
from dataclasses import dataclass

from .._shared.text.folding import fold
from .languages import Language, language_asking
from .text import UNSPACED, mended, pattern, whole_words

_LONGEST = 500
_NOT_THE_PERSONS_WORDS = re.compile(r'\[Replying to[^"]{0,40}".*?"\]\n|```.*?(?:```|\Z)', re.DOTALL)

WH, REPORTS = pattern("wh"), pattern("reports")
WITNESSED, REMEMBERING, ADVICE = map(whole_words, ("witnessed", "remembering", "advice"))
_FETCHING, _PAST, _PERSONAL, _REPORTING = map(whole_words, ("fetching", "past", "personal", "reports"))
_ABOUT_THIS_CHAT, _TO_THE_AGENT, _QUESTION_WORD = map(whole_words, ("about_this_chat", "to_the_agent", "wh"))
_QUESTION, _TAG, _FRAGMENT, _TASK, _QUOTING = (
    re.compile(pattern(name)) for name in ("question", "tag", "fragment", "task", "quoting")
)
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")


@dataclass(frozen=True)
class Intent:
    witnessed: bool
    """The message says that it was seen or heard. Without that, it may be a question about the world."""
    language: Language | None = None
    """None is English."""


def own_words(message: str) -> str:
    """The message without what it quotes. Of a long one, the two ends: that is where people ask."""
    if len(message) > 40 * _LONGEST:
        message = message[-_LONGEST:]
    words = _NOT_THE_PERSONS_WORDS.sub(" ", message).strip().removeprefix('"')
    return words if len(words) <= _LONGEST else f"{words[: _LONGEST // 2]}\n{words[-_LONGEST // 2 :]}"


def word_count(message: str) -> int:
    spaced, unspaced = _UNSPACED_CHARACTER.subn(" ", message)
    return len(spaced.split()) + unspaced // 2


def recall_intent(message: str) -> Intent | None:
    text = " ".join(fold(message).split())
    if language := language_asking(text):
        witnessed = bool(language.recalls.search(text))
        is_other_business = language.other_business and language.other_business.search(text)
        return Intent(witnessed, language) if witnessed or not is_other_business else None
    text = mended(text)
    remembering = REMEMBERING.search(text)
    # It may be Einstein who is quoted.
    witnessed = bool(WITNESSED.search(text)) and not _QUOTING.fullmatch(text)
    looks_back = remembering or _PAST.search(text)
    is_fetching = (witnessed or looks_back) and (_FETCHING.search(text) or _QUESTION_WORD.search(text))
    is_asking = remembering or is_fetching or _QUESTION.search(_TAG.sub("", text)) or _FRAGMENT.search(text)
    if not is_asking or _ABOUT_THIS_CHAT.search(text):
        return None
    if ADVICE.search(text) or _TASK.search(text):
        if not (looks_back and _opens_its_own_question(remembering or _QUESTION_WORD.search(text))):
            return None
    elif _TO_THE_AGENT.search(text) and not (looks_back or _REPORTING.search(text)):
        return None
    return Intent(witnessed or bool(remembering or (looks_back and _PERSONAL.search(text))))


def _opens_its_own_question(asking: re.Match[str] | None) -> bool:
    """True of "what was the total? add it to my list", and not of "explain what the total was"."""
    if asking is None or ADVICE.match(asking.string, asking.start()):
        return False
    sentence = re.split(r"[.;!?] ", asking.string[: asking.start()])[-1]
    clause = sentence.rpartition(", ")[2]
    is_conjunction = re.match(
        r"(?:when|where|which|who) (?:i|we|he|she|they|it)\b", asking.string[asking.start() :]
    )
    return not (is_conjunction or _TASK.search(sentence) or ADVICE.search(clause))
