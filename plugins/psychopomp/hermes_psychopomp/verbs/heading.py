"""Reading ``NAME [in LANGUAGE] [only via CHANNEL] [on DAY]: WORDS``.

Only the words are sealed. So the heading is read from the left, each piece must have its proper form, and
anything in doubt is refused: a slip of punctuation never moves words onto the envelope.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from .._shared.platforms import registry
from ..model.refusal import Refusal
from ..wording.languages import languages

_IN_A_LANGUAGE = (
    rf"[^\S\n]+in\s+(?P<language>{'|'.join(name for t in languages() for name in t.words('Names'))})\b"
)
_IN = re.compile(_IN_A_LANGUAGE, re.IGNORECASE)
_NAME = re.compile(
    rf"""\s*(?:["“„«](?P<quoted>[^"“”«»\n]*)["“”»]|(?P<plain>[^:：\n]*?)(?=[:：\n]|\s(?:only\s+via|via|on)\s|{_IN_A_LANGUAGE}|\Z))""",
    re.IGNORECASE,
)
_TO = re.compile(r"\s*(?:to|for) +(?=[^a-z ]|my |our |the )")
_VIA = re.compile(r"[^\S\n]+(?P<only>only\s+)?via\s+", re.IGNORECASE)
_ON = re.compile(
    rf"[^\S\n]+on\s+(?P<day>[^:：\n]*?)(?=[:：\n]|{_IN_A_LANGUAGE}|\s(?:only\s+)?via\s|\Z)", re.IGNORECASE
)
_PLATFORM = re.compile(r"(?P<platform>[A-Za-z][\w-]*) ?: ?")
_END = re.compile(r"[^\S\n]*(?:[:：][^\S\n]*|(?=\n)|\Z)")
_AFTER_A_CHANNEL = re.compile(r"[^\S\n]*(?:[:：\n]|\Z)|\s+[oi]n\s", re.IGNORECASE)
_LONGEST_HEADING = 600
_SHORTENED = re.compile(r"(?:(?:[^\W\d]|Dr|Mr|Mrs|Ms|Prof|St|Jr|Sr)\.)+", re.IGNORECASE)
_JOINING = frozenset("and & al bin da de del della den der di du el la le of van von y".split())  # noqa: SIM905
_OWNING = ("my", "our", "the")
_UNCLEAR = (
    "I cannot tell where {} ends and the letter begins, so I have sealed nothing. Say it like this: "
    '/psychopomp seal NAME: WORDS, or seal NAME via CHANNEL: WORDS. Put an unusual name in "quotes". '
    f"After “in”, I know {', '.join(t.name for t in languages())}."
)


@dataclass
class Heading:
    to: str
    channel: str = ""
    fallback: bool = True
    day: str = ""
    language: str = ""


def split_heading(typed: str, witnesses: Sequence[str]) -> tuple[Heading, str]:
    """The heading, and the letter's words."""
    to = _TO.match(head := typed[:_LONGEST_HEADING])
    name = _NAME.match(head, to.end() if to else 0)
    if not name or not (name["quoted"] or _is_a_name(name["plain"] or "", _VIA.match(head, name.end()))):
        raise Refusal(_UNCLEAR.format("the name"))
    heading, at = Heading((name["quoted"] or name["plain"]).strip()), name.end()
    while not (end := _END.match(typed, at)):
        if not heading.channel and (via := _VIA.match(head, at)):
            at = via.end() + len(channel := _channel(head[via.end() :], witnesses))
            heading.channel, heading.fallback = channel, not via["only"]
        elif not heading.day and (on := _ON.match(head, at)):
            heading.day, at = on["day"], on.end()
        elif not heading.language and (chosen := _IN.match(head, at)):
            heading.language, at = chosen["language"], chosen.end()
        else:
            raise Refusal(_UNCLEAR.format("the channel" if heading.channel else "the name"))
    return heading, typed[end.end() :]


def _channel(text: str, witnesses: Sequence[str]) -> str:
    """The channel with which ``text`` begins. The address check names a wrong form."""
    for witness in sorted(witnesses, key=len, reverse=True):
        if text.lower().startswith(witness.lower()) and _AFTER_A_CHANNEL.match(text, len(witness)):
            return text[: len(witness)]
    if start := _PLATFORM.match(text):
        form = registry.facts(start["platform"].lower()).address
        if form and (chat_id := re.compile(form.pattern).match(text, start.end())):
            if _AFTER_A_CHANNEL.match(text, chat_id.end()):
                return text[: chat_id.end()]
        # An id of no known form may hold colons, so only a colon and a space end it.
        elif chat_id := re.compile(r"\S+?(?=:\s|：|\n|\s[oi]n\s|:?\Z)").match(text, start.end()):
            if not form and ":" in chat_id[0]:
                raise Refusal(
                    f"{_UNCLEAR.format('the channel')} A terminal takes any channel, with --channel."
                )
            return text[: chat_id.end()]
    raise Refusal(f"{_UNCLEAR.format('the channel')} A channel is like telegram:12345, or a witness's name.")


def _is_a_name(text: str, channel_follows: object) -> bool:
    """Whether this reads as a name, and not as a name with the start of a letter."""
    words = [word for word in text.split() if not _SHORTENED.fullmatch(word)]
    has_punctuation = any(
        unicodedata.category(character).startswith("P") and word != "&"
        for word in words
        for character in re.sub(r"(?<=\w)['’_-](?=\w)", "", word)
    )
    width = sum(4 if unicodedata.east_asian_width(character) == "W" else 1 for character in text)
    if not text.strip() or has_punctuation or width > 48:
        return False
    if len(words) <= 1 or channel_follows:  # A channel of the right form marks the end of any name.
        return True
    names = [word for word in words if word.lower() not in _JOINING]
    if len({name.lower() for name in names}) < len(names) or "I" in names:
        return False
    if words[0].lower() in _OWNING:
        return len(names) <= 3
    if all(name[0].isupper() for name in names):
        return len(names) <= 4
    return len(names) <= 2 and not any(name[0].isupper() for name in names)
