# Generated from shared/runtime/forgetting/sentences.py by `nox -s vendor`. Do not edit.
"""Rewriting single sentences in a message, however deep in lists, objects and JSON text they lie."""

import json
import re
from collections.abc import Callable, Collection
from typing import Any

FORGOTTEN = "[forgotten]"

# The bracket ends a time or a name that Hermes may put before a message.
_SENTENCE = re.compile(r"\S.*?(?:[.!?؟।\]](?=\s)|[。！？]|(?<=\S)(?=[^\S\n]*+$))", re.MULTILINE)
_JSON_STRING = re.compile(r'("(?:[^"\\\n]++|\\.)*+")(:?)')
_STRUCTURE = frozenset({"role", "type", "name", "id", "call_id", "tool_call_id", "tool_use_id", "status"})
_SIGNED = ("thinking", "reasoning")


def sentences(text: str) -> list[str]:
    return _SENTENCE.findall(text)


def without(text: str, unwanted: Collection[str]) -> str:
    return (
        _SENTENCE.sub(lambda found: FORGOTTEN if found[0] in unwanted else found[0], text)
        if unwanted
        else text
    )


def rewritten(value: Any, change: Callable[[str], str]) -> Any:
    """A copy in which ``change`` has seen each stretch of prose, and nothing that gives it structure."""
    if isinstance(value, str):
        return value if value.startswith("data:") else _text(value, change)
    if isinstance(value, dict):
        return {key: part if key in _STRUCTURE else rewritten(part, change) for key, part in value.items()}
    if isinstance(value, list):
        pairs = ((part, rewritten(part, change)) for part in value)
        # A provider refuses its model's reasoning once that has been changed.
        return [new for old, new in pairs if not _is_signed(old) or new == old]
    return value


def _is_signed(part: object) -> bool:
    return isinstance(part, dict) and str(part.get("type")).startswith(_SIGNED)


def _text(text: str, change: Callable[[str], str]) -> str:
    if '{"' not in text and '": ' not in text and '["' not in text:
        return change(text)
    pieces, key = _JSON_STRING.split(text), ""
    for place in range(0, len(pieces), 3):
        pieces[place] = pieces[place] and change(pieces[place])
        literal, is_key = pieces[place + 1 : place + 3] or ("", "")
        is_structure = key in _STRUCTURE and literal.isascii() and " " not in literal
        if literal and not is_structure and not (is_key and " " not in literal):
            pieces[place + 1] = _literal(literal, change)
        key = literal[1:-1] if is_key else ""
    return "".join(pieces)


def _literal(literal: str, change: Callable[[str], str]) -> str:
    try:
        old = json.loads(literal, strict=False)
    except ValueError:  # Quotation marks in prose.
        return f'"{change(literal[1:-1])}"'
    new = rewritten(old, change)
    return literal if new == old else json.dumps(new, ensure_ascii=literal.isascii())
