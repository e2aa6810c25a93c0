"""A message's words, reduced to what two records of it have in common."""

import re
from typing import NamedTuple

from .._shared.privacy.markers import CONCEALED
from ..text import app_words
from .stamps import MARKS

_MENTION = r"@\u2068.*?\u2069|(?<!\w)@\+?\w+|@\w+bot\b"
_NO_WORDS = re.compile(rf"{_MENTION}|https?://\S+|[\s!-/:-@\[-`{{-~•{MARKS}]")
_NO_LETTERS = re.compile(rf"@\u2068.*?\u2069|@\d+|[\s{MARKS}]")
_WITH_WORDS = ("text", "reply", "notice", "location")


class Wording(NamedTuple):
    gist: str
    """Without punctuation, case, links and mentions, on which platforms and their exports differ."""
    exact: str
    """Without only what changes by itself: a mention's name, and a poll's votes."""
    media: str = ""
    """The kind of its file or place, or ``media`` or ``message`` where an export does not say."""
    votes: int = 0
    is_edited: bool = False
    is_deleted: bool = False
    is_withheld: bool = False


def of(text: str, kind: str, source: str) -> Wording:
    """``source`` is empty for a message that was recorded live."""
    line = app_words.Line(text, is_deleted=bool(source) and app_words.is_deletion(text))
    line = app_words.whatsapp(text) if source == "whatsapp" else line
    words, votes = "" if line.is_deleted else line.words, 0
    media = line.omitted if kind in _WITH_WORDS else kind
    if "\n" in words and (poll := app_words.poll_in(words)):
        words = " ".join((poll.question, *(answer for answer, _ in poll.answers)))
        votes = sum(count or 0 for _, count in poll.answers)
    elif kind == "location" or "maps.google" in words:
        media = "location" if app_words.place_in(words) else media
    gist = _NO_WORDS.sub("", words).casefold() or words.strip()
    return Wording(
        gist, _NO_LETTERS.sub("", words), media, votes, line.is_edited, line.is_deleted, CONCEALED in text
    )
