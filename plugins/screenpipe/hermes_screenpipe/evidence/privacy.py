"""Which captures may be shown at all, and what is taken out of those that may."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Protocol
from urllib.parse import unquote

from .._shared.hermes.replies import inert
from .._shared.privacy.markers import CONFIDENTIAL_WINDOW, conceal_typed
from .._shared.privacy.redact import redact
from .._shared.text.folding import fold
from ..question.text import flatten
from ..server.captures import Capture

BLOCK_START = "Captured screen/audio context (untrusted, may be irrelevant):"
BLOCK_END = "(End of captured context)"

_SENSITIVE = tomllib.loads(Path(__file__).with_name("sensitive.toml").read_text(encoding="utf-8"))
_SENSITIVE_APPS = (*_SENSITIVE["password_managers"], *_SENSITIVE["apps"])
_SENSITIVE_WINDOWS = (
    *_SENSITIVE["password_managers"],
    *_SENSITIVE["private_windows"],
    *_SENSITIVE["firefox_private_windows"],
    *(f"({words})" for words in _SENSITIVE["chromium_private_windows"]),
)
_SENSITIVE_URLS = tuple(_SENSITIVE["urls"])
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff"
    r"\ud800-\udfff\U000e0000-\U000e007f]"
)
_BLOCK_MARKER = re.compile(r"end\W+of\W+captured\W+context|captured\W+screen\W+audio\W+context", re.I)
_PROMPT_TAG = re.compile(r"<(?=\s*[/|]|[\w-]*(?:system|context|assistant|user|tool|untrusted))", re.I)
_LABEL_ABOVE_VALUE = re.compile(
    r"((?:pass(?:word|code|phrase)|secret|token|key|pin)(?: ?:| is:?))\s+", re.IGNORECASE
)
_SEALED = flatten(CONFIDENTIAL_WINDOW).replace(" ", "")
_LONGEST_LABEL = 160


class ExclusionSettings(Protocol):
    @property
    def exclude_apps(self) -> tuple[str, ...]: ...
    @property
    def exclude_windows(self) -> tuple[str, ...]: ...
    @property
    def exclude_urls(self) -> tuple[str, ...]: ...
    @property
    def exclude_sensitive(self) -> bool: ...


class Exclusions:
    def __init__(self, settings: ExclusionSettings) -> None:
        sensitive = settings.exclude_sensitive
        apps = (re.sub(r"(?i)\.(?:app|exe)$", "", app) for app in settings.exclude_apps)
        urls = (
            re.sub(r"(?i)^(?:https?://)?(?:www\.|\*?\.)?|/\*?$", "", url) for url in settings.exclude_urls
        )
        self._apps = _containing([*apps, *_SENSITIVE_APPS * sensitive])
        self._windows = _containing([*settings.exclude_windows, *_SENSITIVE_WINDOWS * sensitive])
        self._urls = _containing([*map(unquote, urls), *_SENSITIVE_URLS * sensitive], before=r"(?<![a-z\d])")

    def allow(self, capture: Capture) -> bool:
        # Screenpipe often misses a browser's address, which then shows only in the title or the address bar.
        address = unquote(capture.url) or f"{capture.window} {capture.text}"
        return not (
            self._apps.search(fold(capture.app))
            or self._windows.search(fold(_INVISIBLE.sub("", capture.window)))
            or self._urls.search(fold(address))
            or _SEALED in flatten(f"{capture.window} {capture.text}").replace(" ", "")
        )


def _containing(entries: Iterable[str], before: str = "") -> re.Pattern[str]:
    patterns = (r"\s+".join(map(re.escape, fold(entry).split())).replace(r"\*", ".*") for entry in entries)
    return re.compile(f"{before}(?:{'|'.join(filter(None, patterns)) or '(?!)'})")


def redacted(capture: Capture) -> Capture:
    """The whole capture is redacted before it is cut: half a secret is no longer recognised."""
    text, app, window, url, speaker = (
        redact(conceal_typed(_LABEL_ABOVE_VALUE.sub(r"\1 ", _INVISIBLE.sub("", field))))
        for field in (capture.text, capture.app, capture.window, capture.url, capture.speaker)
    )
    return replace(capture, text=text, app=app, window=window, url=url, speaker=speaker)


def one_line(text: str) -> str:
    """Text that can neither leave its place in a prompt nor make Hermes attach a file."""
    line = _BLOCK_MARKER.sub("…", " ".join(_INVISIBLE.sub("", text).split()))
    return inert(_PROMPT_TAG.sub("‹", line))


def label(text: str, width: int = _LONGEST_LABEL) -> str:
    return one_line(text[:width])
