"""Which captures may be shown at all, and what is taken out of those that may."""

import re
import tomllib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Protocol
from urllib.parse import unquote

from .._shared.hermes.replies import inert
from .._shared.privacy.markers import CARD_CODE, CONFIDENTIAL_WINDOW, conceal_typed
from .._shared.privacy.redact import redact
from .._shared.text.folding import fold, words
from ..server.captures import AUDIO, Capture, Meeting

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
_SEALED = re.compile(r"[\W_]*".join("".join(words(CONFIDENTIAL_WINDOW))))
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
        apps = [re.sub(r"(?i)\.(?:app|exe)$", "", app) for app in settings.exclude_apps]
        urls = [
            unquote(re.sub(r"(?i)^(?:https?://)?(?:www\.|\*?\.)?|/\*?$", "", url))
            for url in settings.exclude_urls
        ]
        self._apps = _containing(*apps, *_SENSITIVE_APPS * sensitive)
        self._windows = _containing(*settings.exclude_windows, *_SENSITIVE_WINDOWS * sensitive)
        self._urls = _containing(*urls, *_SENSITIVE_URLS * sensitive, before=r"(?<![a-z\d])")
        self._app_words = [set(words(app)) for app in apps]
        self.name_windows = bool(apps or settings.exclude_windows)
        """Whether the person has excluded any app or window."""
        self.clues = list(dict.fromkeys([CONFIDENTIAL_WINDOW, *map(_clue, urls)]))
        """Searches that find every frame which its text alone can exclude."""
        self.browser_clues = list(map(_clue, _SENSITIVE_URLS * sensitive))
        """The same, for a browser whose address Screenpipe has missed."""

    @property
    def allow_speech(self) -> bool:
        return not self._apps.search(AUDIO)

    def allow(self, capture: Capture) -> bool:
        return self.allow_labels(capture.app, capture.window, capture.url) and not self.bar_text(capture)

    def allow_meeting(self, meeting: Meeting) -> bool:
        """Screenpipe may say "Zoom" of a meeting in the app "zoom.us"."""
        app = set(words(meeting.app))
        is_named = bool(app) and any(app <= excluded for excluded in self._app_words)
        return not is_named and self.allow_labels(meeting.app, meeting.title)

    def allow_labels(self, app: str, window: str, url: str = "") -> bool:
        title = fold(_INVISIBLE.sub("", window))
        return not (
            self._apps.search(fold(app))
            or self._windows.search(title)
            or self._urls.search(fold(unquote(url)) or title)
            or _SEALED.search(title)
        )

    def bar_text(self, capture: Capture) -> bool:
        # Screenpipe often misses a browser's address, which then shows only in the title or the address bar.
        text = fold(capture.text)
        return bool(
            _SEALED.search(text) or CARD_CODE.search(text) or (not capture.url and self._urls.search(text))
        )


def _clue(address: str) -> str:
    """Screenpipe finds only whole words. For a mere beginning the clue is empty, and finds every frame."""
    site = re.split(r"(?<![:/])/", address)[0]
    return " ".join(words(re.sub(r"\w*\*\w*", " ", site))) if re.search(r"\w[.:]", site) else ""


@lru_cache(maxsize=16)
def _containing(*entries: str, before: str = "") -> re.Pattern[str]:
    patterns = (r"\s+".join(map(re.escape, fold(entry).split())).replace(r"\*", ".*") for entry in entries)
    return re.compile(f"{before}(?:{'|'.join(filter(None, patterns)) or '(?!)'})")


def shown(text: str) -> str:
    return redact(conceal_typed(_LABEL_ABOVE_VALUE.sub(r"\1 ", _INVISIBLE.sub("", text))))


def redacted(capture: Capture) -> Capture:
    """The whole capture is redacted before it is cut: half a secret is no longer recognised."""
    fields = (capture.text, capture.app, capture.window, capture.url, capture.speaker)
    text, app, window, url, speaker = map(shown, fields)
    return replace(capture, text=text, app=app, window=window, url=url, speaker=speaker)


def one_line(text: str) -> str:
    """Text that can neither leave its place in a prompt nor make Hermes attach a file."""
    line = _BLOCK_MARKER.sub("…", " ".join(_INVISIBLE.sub("", text).split()))
    return inert(_PROMPT_TAG.sub("‹", line))


def label(text: str, width: int = _LONGEST_LABEL) -> str:
    return one_line(text[:width])
