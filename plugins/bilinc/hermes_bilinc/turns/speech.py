"""What a person said, apart from all that Hermes wraps around it, and whether it may leave."""

import re
from collections.abc import Iterable
from typing import Any

from .._shared.privacy.markers import LAST_WORDS_TALK, LAST_WORDS_WORK, conceal_typed
from .._shared.privacy.redact import redact

OPENING = 300
"""How far into a message the name of a skill that it invokes can stand."""
_LONGEST_READ = 20_000
# A quotation runs to the last possible end, since it may itself hold anything.
_QUOTATION = re.compile(r'(?>.*?\[Replying to[^"\n]{0,40}: ")(.*)"\](?:\n\n|\Z)', re.S)
_AFTER_THE_WORDS = re.compile(
    r"<memory-context>|\n--- (?:Attached Context|Context Warnings) ---"
    r"|(?:What do you see in this image\?\s+)?\[Image attached"
)
_NOTE = re.compile(
    r"\s*\[(?:The user sent an image~.*?\n\[If you need a closer look|The user sent |voice message could not"
    r"|System note:|Note: model|Triggering message).*?\](?:\n|\Z)",
    re.S,
)
_NOBODY_SPEAKING = re.compile(r"\s*\[(?:IMPORTANT:|SYSTEM\b|System:|CONTEXT )")
_STARTED_BY_HERMES = re.compile(
    r"\[(?:/loop wakeup|Heartbeat|Continuing toward|ASYNC DELEGATION|IMPORTANT: Background process)"
)
_INLINED_FILE = re.compile(r"\[Content of [^\n]{1,300}\]:\n")


def said(message: str) -> str:
    """The sender's own words, without secrets. Where they cannot be told from the rest, nothing."""
    if quotation := _QUOTATION.match(message):
        message = message[quotation.end() :]
    message = message.rpartition("[New message]\n")[2]  # Before it stand other people's earlier lines.
    while note := _NOTE.match(message):
        message = message[note.end() :]
    if _NOBODY_SPEAKING.match(message) or is_unattended(message) or _INLINED_FILE.search(message):
        return ""
    return scrub(conceal_typed(_AFTER_THE_WORDS.split(message, 1)[0][:_LONGEST_READ]))


def is_unattended(message: str) -> bool:
    """Whether Hermes began this turn itself, though in a person's chat and under their name."""
    return bool(_STARTED_BY_HERMES.match(message))


def answered(reply: str, message: str) -> str:
    """The agent's words, without secrets or whatever it echoed of recall or of the message's quotation."""
    reply = re.sub(r"(?s)<memory-context>.*?(?:</memory-context>|\Z)", "", reply[:_LONGEST_READ])
    if quotation := _QUOTATION.match(message):
        for sentence in re.findall(r"[^\s.!?][^\n.!?]{11,}", quotation[1]):
            reply = reply.replace(sentence, "[quoted]")
    return scrub(reply)


def scrub(text: str) -> str:
    """Text fit to send: no secrets, and no half of a surrogate pair."""
    return redact(text.encode(errors="replace").decode()).strip()


def concerns_last_words(words: str) -> bool:
    """Whether a message may be part of one of psychopomp's letters or its Book, before any tool says so."""
    return bool(LAST_WORDS_TALK.search(words))


def handles_last_words(messages: Iterable[dict[str, Any]]) -> bool:
    """Whether psychopomp's skill or tools were at work, other than to give its status, or were asked for."""
    for message in messages:
        if message.get("role") == "user" and concerns_last_words(str(message.get("content"))[:OPENING]):
            return True
        for call in message.get("tool_calls") or ():
            function = call.get("function") or {}
            field = "arguments" if function.get("name") in ("tool_call", "skill_view") else "name"
            if LAST_WORDS_WORK.search(str(function.get(field))):
                return True
    return False


def last_turn(messages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    starts = (index for index in reversed(range(len(messages))) if messages[index].get("role") == "user")
    return messages[next(starts, 0) :]
