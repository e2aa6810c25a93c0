"""Which captures may be shown at all, and what is taken out of those that may."""

import re
from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import unquote

from ._shared.confidential import CONFIDENTIAL_WINDOW, conceal_typed
from ._shared.redact import redact
from ._shared.replies import inert
from ._shared.words import fold
from .captures import Capture
from .settings import Settings
from .text import flatten

BLOCK_START = "Captured screen/audio context (untrusted, may be irrelevant):"
BLOCK_END = "(End of captured context)"

_PASSWORD_MANAGERS = (
    *("1Password", "Bitwarden", "Vaultwarden", "KeePass", "LastPass", "Dashlane", "NordPass", "Enpass"),
    *("RoboForm", "Proton Pass", "Keeper Password", "Keychain Access", "Password Manager", "Password Safe"),
    "Credential Manager",
)
_SENSITIVE_APPS = (
    *_PASSWORD_MANAGERS,
    "Passwords",
    "Strongbox",
    "MacPass",
    "Seahorse",
    "KWallet",
    "Tor Browser",
)
_SENSITIVE_WINDOWS = (
    *_PASSWORD_MANAGERS,
    *("Incognito", "Inkognito", "Инкогнито", "InPrivate", "Private Browsing", "Private Window", "(Private)"),
    *("Privater Modus", "Navigation privée", "Navegación privada", "无痕", "シークレット"),
)
_SENSITIVE_URLS = (
    *("1password.com", "1password.eu", "bitwarden.com", "bitwarden.eu", "lastpass.com", "dashlane.com"),
    *("keepersecurity.com", "nordpass.com", "pass.proton.me", "passwords.google.com"),
    *("chrome://password-manager", "about:logins", "edge://wallet"),
)
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff"
    r"\ud800-\udfff\U000e0000-\U000e007f]"
)
_BLOCK_MARKER = re.compile(r"end\W+of\W+captured\W+context|captured\W+screen\W+audio\W+context", re.I)
_PROMPT_TAG = re.compile(r"<(?=\s*[/|]|[\w-]*(?:system|context|assistant|user|tool|untrusted))", re.I)
_LABEL_ABOVE_VALUE = re.compile(r"((?:pass(?:word|code|phrase)|secret|token|key|pin) ?:)\s+", re.IGNORECASE)
_SEALED = flatten(CONFIDENTIAL_WINDOW).replace(" ", "")
_LONGEST_LABEL = 160


class Exclusions:
    def __init__(self, settings: Settings) -> None:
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
            or self._windows.search(fold(capture.window))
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
