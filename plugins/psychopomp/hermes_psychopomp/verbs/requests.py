"""A command's request and reply, and what a verb is."""

import re
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .._shared.hermes.caller import Caller
from ..model.refusal import Refusal

if TYPE_CHECKING:  # Every gateway imports this file, and only a command needs these.
    from ..actions.book import BookFile
    from ..actions.service import Service
    from ..watch.rehearsal import Rehearsal

_HEADED = re.compile(r"(?P<head>[^\n]*?)(?::\s|：|\s*\n)(?P<body>.*)", re.DOTALL)


@dataclass(frozen=True)
class Request:
    caller: Caller
    source: str
    name: str = ""
    is_heard: bool = True
    """Whether this profile listens to the chat that the request came from."""


@dataclass(frozen=True)
class Reply:
    text: str
    is_confidential: bool = False
    is_refusal: bool = False
    to_forward: str = ""
    subject: str = ""
    """For a relative on email, whom Hermes would answer under a subject in English."""
    rehearsal: "Rehearsal | None" = None
    book: "BookFile | None" = None

    @property
    def whole(self) -> str:
        return f"{self.text}\n\n{self.to_forward}".strip()


Verb = tuple[str | None, Callable[["Service", str], str | Reply]]
"""What must follow the verb ("" if that is optional, None if nothing may), and what it does."""
ShellVerb = Callable[["Service", str, Namespace], str]
"""It is given the words after the verb, and the flags."""


def headed(words: str, usage: str) -> tuple[str, str]:
    if not (match := _HEADED.fullmatch(words)):
        raise Refusal(f"Say it like this: /psychopomp {usage}")
    return match["head"], match["body"]


def section(title: str, lines: Sequence[str]) -> str:
    return "\n".join([title, *(f"• {line}" for line in lines)]) if lines else f"{title}: none yet"
