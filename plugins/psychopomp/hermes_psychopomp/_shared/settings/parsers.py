# Generated from shared/runtime/settings/parsers.py by `nox -s vendor`. Do not edit.
"""Settings as people type them, read into a frozen dataclass whose fields are made by ``setting``.

A parser takes the raw value and raises ValueError with what it accepts, or a whole SettingsError.
"""

import dataclasses
import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from .config import config_value, lookup

T = TypeVar("T")

SHARED_OWNERS_KEY = "plugins.owners"

BLANK: tuple[object, ...] = (None, "", [], {})
# As phones and other keyboards type them. An exclusion that kept one would silently match nothing.
_QUOTES = "\"'“”„‘’«»"
_FLAGS = {
    **dict.fromkeys(("true", "yes", "on", "1", "y", "t"), True),
    **dict.fromkeys(("false", "no", "off", "0", "n", "f"), False),
}


class SettingsError(ValueError):
    """A setting cannot be used. The message names its key and what it accepts."""


def setting(default: T, parse: Callable[[Any], T]) -> T:
    return dataclasses.field(default_factory=lambda: default, metadata={"parse": parse})


def settings_key(plugin_id: str) -> str:
    return f"plugins.entries.{plugin_id}.settings"


def load_settings(kind: type[T], plugin_id: str, original_key: str = "") -> T:
    """The active profile's settings for a plugin."""
    return settings_in(config_value(), kind, plugin_id, original_key)


def settings_in(config: object, kind: type[T], plugin_id: str, original_key: str = "") -> T:
    """``original_key`` is a second place for them. What is filled in under Hermes's own key wins over it."""
    where = settings_key(plugin_id)
    current = lookup(config, *where.split("."))
    if not original_key or (original := lookup(config, *original_key.split("."))) is None:
        return parse_settings(kind, current, where)
    settings = parse_settings(kind, original, original_key)
    if isinstance(current, Mapping):
        # A settings form saves its empty fields too, which must not wipe out an exclusion.
        current = {**original, **{key: v for key, v in current.items() if v not in BLANK}}
    return settings if current is None else parse_settings(kind, current, where)


def parse_settings(kind: type[T], raw: object, where: str) -> T:
    """Build ``kind`` from the mapping found under the key ``where``. Blank values take their defaults."""
    if not isinstance(raw, Mapping | None):
        raise SettingsError(f"{where} must be a block of `name: value` lines, not {raw!r}.")
    parsers = {field.name: field.metadata["parse"] for field in dataclasses.fields(kind)}  # type: ignore[arg-type]
    values = {}
    for key, value in (raw or {}).items():
        name = plain_key(key)
        if name not in parsers:
            _refuse_misspelling(name, list(parsers), where)
        elif value is not None and str(value).strip():
            try:
                values[name] = parsers[name](value)
            except SettingsError:
                raise
            except ValueError as accepts:
                raise SettingsError(f"{where}.{key} must be {accepts}, not {value!r}.") from None
    return kind(**values)


def plain_key(key: object) -> str:
    return re.sub(r"[\s-]+", "_", str(key).strip().lower())


def _refuse_misspelling(name: str, known: list[str], where: str) -> None:
    # Ignoring `exclude_app` would silently expose what its author meant to hide.
    from difflib import get_close_matches

    if meant := get_close_matches(name, known, n=1, cutoff=0.88):
        raise SettingsError(f"{where}.{name} is not a setting. Did you mean {meant[0]}?")


def flag(value: object) -> bool:
    try:
        return _FLAGS[str(value).strip().lower()]
    except KeyError:
        raise ValueError("true or false") from None


def text(value: object) -> str:
    if isinstance(value, Mapping | list | bool):
        raise ValueError("text")
    return str(value).strip()


def texts(value: object) -> tuple[str, ...]:
    """A list, or one string: a single item, items between commas, or ``["a", "b"]`` kept as text."""
    if not isinstance(value, list | tuple):
        line = str(value).strip()
        if isinstance(value, Mapping | bool):
            raise ValueError("a list of text")
        if line.startswith("[") and line.endswith("]"):
            line = line[1:-1]
        value = [item.strip().strip(_QUOTES) for item in re.split(r"[,\n]", line)]
    return tuple(item for entry in value if entry is not None and (item := _list_item(entry)))


def _list_item(entry: object) -> str:
    # YAML reads the list item `telegram: 42` as a mapping.
    if isinstance(entry, Mapping) and len(entry) == 1:
        [(key, value)] = entry.items()
        return f"{key}:{value}"
    try:
        return text(entry)
    except ValueError:
        raise ValueError("a list of text") from None


def number(lowest: float, highest: float) -> Callable[[object], float]:
    def parse(value: object) -> float:
        spelled = str(value).strip()
        if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)", spelled) and lowest <= float(spelled) <= highest:
            return float(spelled)
        raise ValueError(f"a number from {lowest} to {highest}")

    return parse


def whole_number(lowest: int, highest: int) -> Callable[[object], int]:
    def parse(value: object) -> int:
        whole = re.fullmatch(r"([+-]?\d{1,18})(\.0{0,2})?", str(value).strip())
        if whole and lowest <= int(whole[1]) <= highest:
            return int(whole[1])
        raise ValueError(f"a whole number from {lowest} to {highest}")

    return parse


def choice(*options: str) -> Callable[[object], str]:
    def parse(value: object) -> str:
        if (chosen := str(value).strip().lower()) in options:
            return chosen
        raise ValueError(" or ".join(options))

    return parse
