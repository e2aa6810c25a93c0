"""Where other people's messages repeat a person's words. What else they quote is not that person's."""

import re
from collections.abc import Iterable
from itertools import islice

from .._shared.text.folding import words
from .reading import Held

_QUOTED_BLOCK = re.compile(r"^(?:\\?>.*\n)+\s*", re.MULTILINE)
_TELLING = 4
"""Anyone may say the same in fewer words."""


class Quotations:
    def __init__(self, going: Iterable[Held]) -> None:
        self._texts: dict[tuple[str, str], str] = {}
        self._openings: dict[tuple[str, ...], set[str]] = {}
        for held in going:
            said = words(held.body)
            self._texts[held.message] = f"{self._texts.get(held.message, '')}{_joined(said)}"
            if len(said) >= _TELLING and not held.speaker.is_bot:
                self._openings.setdefault(tuple(said[:_TELLING]), set()).add(_joined(said))
        self._all = "\n".join(self._texts.values())

    def removed_from(self, held: Held, body: str) -> str:
        """Mail and some apps put a quotation into the reply's own text."""
        answered = self._texts.get((held.chat.address, held.reply_to), "")

        def rest(block: re.Match[str]) -> str:
            if len(said := words(block[0])) >= _TELLING and _joined(said) in self._all:
                return ""
            lines = block[0].splitlines(keepends=True)
            kept = [line for line in lines if not (said := words(line)) or _joined(said) not in answered]
            return "".join(kept) if kept == lines or words("".join(kept)) else ""

        return _QUOTED_BLOCK.sub(rest, body) if ">" in body else body

    def is_repeated_in(self, body: str) -> bool:
        said = words(body)
        runs = zip(*(islice(said, start, None) for start in range(_TELLING)), strict=False)
        return any(
            text in _joined(said) for run in self._openings.keys() & runs for text in self._openings[run]
        )


def _joined(said: list[str]) -> str:
    return f" {' '.join(said)} "
