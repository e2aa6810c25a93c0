"""A tool's arguments, as models really write them."""

from collections.abc import Callable
from typing import TypeVar

from ..memories.records import Json, text_of
from ..memories.spaces import wire_length
from ..memories.writes import sendable_reason
from ..recall.cues import tidy_cues
from .schemas import LONGEST_CUES, LONGEST_REASON
from .speech import scrub

T = TypeVar("T")


class ToolError(Exception):
    pass


def reason_in(args: Json) -> str:
    reason = scrub(text_in(args, "reason", LONGEST_REASON))
    if wire_length(reason) > LONGEST_REASON:
        raise ToolError(f"`reason` is longer than {LONGEST_REASON} characters")
    return sendable_reason(reason)


def cues_in(args: Json) -> str:
    return (
        text_in({"cues": cues}, "cues", LONGEST_CUES)
        if (cues := scrub(tidy_cues(args.get("cues") or "")))
        else ""
    )


def text_in(args: Json, name: str, longest: int) -> str:
    text = "" if args.get(name) is None else text_of(args[name]).strip()
    if not text:
        raise ToolError(f"`{name}` is required")
    if len(text) > longest:
        raise ToolError(f"`{name}` has {len(text):,} characters, and the limit is {longest:,}")
    return text


def option_in(args: Json, name: str, parse: Callable[[object], T], default: T) -> T:
    try:
        return default if args.get(name) in (None, "") else parse(args[name])
    except ValueError as accepts:
        raise ToolError(f"`{name}` must be {accepts}") from None
