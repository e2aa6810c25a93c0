"""Finding what a person wrote in a mail, apart from its subject, greeting, quotation and signature."""

import re

from ..watch.codes import whole_code
from ..watch.reading import read

_SUBJECT = re.compile(r"\[Subject: ([^\n]*)\]\s*")
_EMPTY = "(empty email)"
_LONGEST = 20_000
# In any language: a quoted line, a rule, or a line with an address or a year that ends in a colon.
_NOT_THEIR_OWN = re.compile(r"\s*(?:>|--\s*$|[-_]{4})|(?=.*(?:@|\d{4})).*:\s*$|\*?\w+\s?:\*? .*@")
_WORDS_IN_A_SIGNATURE = 6
_WORDS_IN_A_GREETING = 3


def without_subject(text: str) -> str:
    """Hermes puts a new mail's subject before its body."""
    return text[subject.end() :] if (subject := _SUBJECT.match(text)) else text


def own_words(text: str) -> str:
    """What stands above the quotation or the signature, or below the quotation if nothing does."""
    lines = without_subject(text)[:_LONGEST].splitlines()
    end = next((number for number, line in enumerate(lines) if _NOT_THEIR_OWN.match(line)), len(lines))
    if end and end < len(lines) and re.search(r"\d{4}.*<\s*$", lines[end - 1]):
        end -= 1  # The line that introduces the quotation was wrapped.
    above = "\n".join(lines[:end]).strip()
    quoted = [number for number, line in enumerate(lines) if line.lstrip().startswith(">")]
    return own_words("\n".join(lines[quoted[-1] + 1 :])) if quoted and not above else above


def answer_in(text: str) -> str:
    """An answer that stands on a line of its own, or else all of the person's own words."""
    words = own_words(text)
    lines = [line.strip() for line in words.splitlines() if line.strip() and line != _EMPTY]
    if len(lines) > 1 and _is_greeting(lines[0]):
        del lines[0]
    if lines and _is_answer(lines[0]) and _is_signature(lines[1:]):
        return lines[0]
    subject = _SUBJECT.match(text)
    return subject[1] if subject and _is_answer(subject[1]) and _is_signature(lines) else words


def _is_answer(line: str) -> bool:
    reading = read(line)
    return bool(
        whole_code(line) or reading.says not in ("", "ok") or reading.language or reading.is_bare_code
    )


def _is_greeting(line: str) -> bool:
    reading = read(line)
    is_plain = not (reading.is_doubtful or reading.is_question or reading.mentions or _is_answer(line))
    return is_plain and reading.length <= _WORDS_IN_A_GREETING


def _is_signature(lines: list[str]) -> bool:
    """It begins with short lines that take nothing back. A firm's disclaimer may follow those."""
    opening = [read(line) for line in lines[:2]]
    if opening and opening[0].length > _WORDS_IN_A_SIGNATURE:
        return False
    short = [line for line in opening if line.length <= _WORDS_IN_A_SIGNATURE]
    return not any(line.is_question or line.is_doubtful or line.mentions for line in short)
