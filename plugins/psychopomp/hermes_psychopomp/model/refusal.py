"""Saying no, and checking what people type."""

import re
from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

from .._shared.text.folding import fold

LONGEST_NAME = 200
LONGEST_TEXT = 100_000
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ufeff]")


class Refusal(Exception):
    """What was asked was not done. The message is for the owner, and says what would help."""


class Damaged(Refusal):
    """The stored state cannot be trusted."""


class _HasId(Protocol):
    id: str


T = TypeVar("T", bound=_HasId)


def prose(text: str, what: str, longest: int = LONGEST_TEXT) -> str:
    """``text`` with plain line ends and no control characters. It may not be empty or overlong."""
    if len(text) > longest:
        raise Refusal(f"{what} is too long: the limit is {longest:,} characters.")
    if re.search(r"[\ud800-\udfff]", text):
        raise Refusal(f"{what} is not valid Unicode text.")
    if not (clean := _CONTROLS.sub("", "\n".join(text.splitlines())).rstrip()):
        raise Refusal(f"{what} is empty.")
    return clean[clean.rfind("\n", 0, len(clean) - len(clean.lstrip())) + 1 :]  # The first indent stays.


def line(text: str, what: str, *, optional: bool = False) -> str:
    """A name or a title, on one line."""
    if optional and not text.strip():
        return ""
    return " ".join(prose(text, what, LONGEST_NAME).split())


def folded(name: str) -> str:
    return " ".join(fold(name).split())


def pick(items: Iterable[T], wanted: str, name: Callable[[T], str], what: str) -> T:
    """The one item with that id or that name."""
    found = [item for item in items if folded(wanted) in (item.id, folded(name(item)))]
    if not found or not wanted.strip():
        raise Refusal(f"There is no {what} “{wanted.strip()[:LONGEST_NAME]}”.")
    if len(found) > 1:
        raise Refusal(f"More than one {what} fits. Give its id: {', '.join(item.id for item in found)}.")
    return found[0]
