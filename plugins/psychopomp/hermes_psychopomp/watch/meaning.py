"""Which of the watch's few words a message says, or only mentions. Nothing here moves the passage forward."""

import re
from dataclasses import dataclass

from .._shared.text.folding import fold

_LONGEST = 4000
_KEYWORDS = {word: word for word in ("fine", "wait", "stop", "book", "status", "yes", "ok")} | {
    "alive": "fine",
    "okay": "ok",
    "letter": "status",
    "letters": "status",
}
_PRONOUNS = {"she", "he", "they"}
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_CLAUSE_END = re.compile(r"[.,;:!?\n]")
_DOUBT = re.compile(r"\b(?:if|whether|hope|wish|think|maybe|sure|no|not|never|nobody|nothing|doubt)\b|n't\b")
_SOMEONE_IS = re.compile(r"(?:[\w']+ ){0,2}(?P<who>\w+)(?: is| are|'s|'re)")


@dataclass(frozen=True)
class Meaning:
    says: str = ""
    """The keyword that the whole message amounts to."""
    asserts: frozenset[str] = frozenset()
    """The keywords in a clause with no denial or doubt."""
    mentions: frozenset[str] = frozenset()
    is_question: bool = False
    is_doubtful: bool = False
    is_bare_code: bool = False
    """Six digits and nothing else."""
    length: int = 0
    """In words."""
    of_whom: str = ""
    """Who is said to be fine, if the message names someone."""

    def is_about(self, name: str) -> bool:
        """“That's fine” and “the children are fine” say nothing of the owner."""
        return self.of_whom in ("", *_PRONOUNS, *_WORD.findall(fold(name)))


def read(text: str) -> Meaning:
    """Case, punctuation and emoji make no difference, but a question is never an answer."""
    plain = fold(text[:_LONGEST])
    words = [word for word in _WORD.findall(plain) if word != "please"]
    is_question, is_doubtful = any(mark in plain for mark in "?¿؟❓"), bool(_DOUBT.search(plain))
    sure = " ".join(clause for clause in _CLAUSE_END.split(plain) if not _DOUBT.search(clause))
    says, of_whom = ("", "") if is_question or not words else _amounts_to(words, is_doubtful)
    return Meaning(
        says,
        _keywords(_WORD.findall(sure)),
        _keywords(words),
        is_question,
        is_doubtful,
        bool(re.fullmatch(r"\d{6}", "".join(words))),
        len(words),
        of_whom,
    )


def _keywords(words: list[str]) -> frozenset[str]:
    return frozenset(_KEYWORDS[word] for word in words if word in _KEYWORDS)


def _amounts_to(words: list[str], is_doubtful: bool) -> tuple[str, str]:
    # Waiting does no harm, so whatever follows that word is taken as its reason.
    if len(set(words)) == 1 or words[0] in ("wait", "stop"):
        return _KEYWORDS.get(words[0], ""), ""
    statement = None if is_doubtful else _SOMEONE_IS.fullmatch(" ".join(words[:-1]))
    return ("fine", statement["who"]) if statement and _KEYWORDS.get(words[-1]) == "fine" else ("", "")
