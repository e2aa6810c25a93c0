# Generated from shared/runtime/hermes/replies.py by `nox -s vendor`. Do not edit.
"""Keeping other people's text from acting as an instruction to Hermes's delivery."""

import os
import re

_JOINER = "\u2060"  # Draws nothing, and breaks Hermes's patterns.
_DIRECTIVE = re.compile(
    r"MEDIA(?=:)|!(?=\[)|<(?=img\b)|\[(?=\[(?:audio_as_voice|as_document)\]\])", re.IGNORECASE
)
_PATH = re.compile(r"(?<![/:\w.])(?:~/|/|[A-Za-z]:[/\\])[\w./\\-]+")
_EXTENSION_END = re.compile(r"(?<=\.)\w+")


def inert(text: str) -> str:
    """Text that reads the same, but from which Hermes attaches no file and fetches no image."""
    return _PATH.sub(_disarm_path, _DIRECTIVE.sub(rf"\g<0>{_JOINER}", text))


def _disarm_path(match: re.Match[str]) -> str:
    # Hermes attaches only files that exist, so any other path stays fit for copying.
    path = match[0]
    candidates = (path[: extension.end()] for extension in _EXTENSION_END.finditer(path[:4096]))
    if any(os.path.isfile(os.path.expanduser(candidate)) for candidate in candidates):  # noqa: PTH111, PTH113
        return path.replace(".", f".{_JOINER}")
    return path
