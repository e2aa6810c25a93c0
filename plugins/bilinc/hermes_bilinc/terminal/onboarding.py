"""``hermes memory setup bilinc``: the questions, and a check of the key."""

import sys
from collections.abc import Callable
from typing import TypeVar

from .._shared.settings.parsers import SettingsError, flag, whole_number
from ..memories.errors import Barred, BilincError
from ..memories.records import Json
from ..server.account import HOSTED_URL, Account, api_key
from ..server.client import Api

T = TypeVar("T")
_SHORTEST_KEY = 12


def ask_where(is_hosted: bool) -> bool | str:
    """Whether to keep the memories in Bilinc, or the key of someone who pastes it at once."""
    print("\n  Where should the memories live?")
    print("    1  On this machine. It needs no account, and nothing leaves.")
    print("    2  In Bilinc, with an API key.")

    while answer := _read(f"  Choose [{2 if is_hosted else 1}] ").strip():
        if answer in ("1", "2"):
            return answer == "2"
        if len(answer) >= _SHORTEST_KEY and " " not in answer:
            return answer
        print("  Please answer with 1 or 2.")
    return is_hosted


def ask_for_settings(recall_limit: int, mirror_builtin: bool) -> Json:
    return {
        "recall_limit": _ask("Memories to recall per message", recall_limit, whole_number(1, 20)),
        "mirror_builtin": _ask("Copy Hermes's built-in memory to Bilinc?", mirror_builtin, flag),
    }


def ask_for_key(url: str, pasted: str, saved: str, ask_unseen: Callable[[str], str]) -> str:
    print(f"\n  Bilinc memory, at {url}" + (" (sign up there for a key)" if url == HOSTED_URL else ""))
    question = "  API key (Enter keeps the saved one): " if saved else "  API key: "
    typed = pasted or (ask_unseen(question) if sys.stdin.isatty() else _read(question)).strip() or saved
    if not typed:
        raise SettingsError("no key was given")
    key = api_key(typed)
    try:
        print(f"  The key works. Plan: {Api(Account(url, key)).plan()}.")
    except Barred as error:
        raise Barred(str(error).partition(". ")[0]) from None
    except BilincError as error:
        if not _ask(f"The key cannot be checked: {error}. Save it anyway?", False, flag):
            raise
    return key


def _ask(question: str, default: T, parse: Callable[[object], T]) -> T:
    shown = ("Y/n" if default else "y/N") if isinstance(default, bool) else default
    while answer := _read(f"  {question} [{shown}] ").strip():
        try:
            return parse(answer)
        except ValueError as accepts:
            print(f"  Please answer with {'yes or no' if parse is flag else accepts}.")
    return default


def _read(question: str) -> str:
    """A line, or nothing once piped answers have run out."""
    print(question, end="" if sys.stdin.isatty() else "\n", flush=True)
    return sys.stdin.readline()
