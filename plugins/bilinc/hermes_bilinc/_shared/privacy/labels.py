# Generated from shared/runtime/privacy/labels.py by `nox -s vendor`. Do not edit.
"""Finding a password by its label in any language, also where a few words stand between the two."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from pathlib import Path

from .markers import CONCEALED, REDACTED

_DATA = tomllib.loads(Path(__file__).with_name("labels.toml").read_text(encoding="utf-8"))
_LISTS = {name: [entry.strip() for entry in listed.split(",")] for name, listed in _DATA.items()}
_UNSPACED = "\u0e00-\u0e7f\u3001-\u9fff\uac00-\ud7af\uff01-\uff60"
_MOST_WORDS_BETWEEN = 5
_PROSE = frozenset(
    {"required", "incorrect", "invalid", "expired", "none", "null", "reset", "the", "see", "ask"}
)


def _any_of(labels: list[str]) -> str:
    """The labels share their beginnings, as in a trie, so that ordinary text fails at once."""
    endings = defaultdict(list)
    for label in filter(None, labels):
        endings[label[0]].append(label[1:])
    branches = "|".join(_with_or_without_accent(first) + _any_of(rest) for first, rest in endings.items())
    return f"(?:{branches}){'?' * ('' in labels)}" if branches else ""


def _with_or_without_accent(letter: str) -> str:
    plain = unicodedata.normalize("NFD", letter)[0].replace("ł", "l")
    return f"[{re.escape(letter + letter.upper() + (plain + plain.upper()) * plain.isascii())}]"


_LABEL = re.compile(
    rf"(?P<sure>{_any_of(_LISTS['passwords'])})[^\W\d_{_UNSPACED}]{{0,4}}"
    rf"|\b(?:(?P<pin>{_any_of(['pin'])})|{_any_of(_LISTS['loose'])})\b"
)
_WORD = re.compile(
    rf"""[^\S\n]{{0,8}}(?P<word>[:=：]|[„“«「"][^\n“”»」"]{{1,200}}[“”»」"]"""
    rf"""|[{_UNSPACED}]{{1,12}}?(?![{_UNSPACED}](?<!：))|[^\s{_UNSPACED}]{{1,200}}?(?=:?(?:[\s{_UNSPACED}]|$)))"""
)
_NO_SECRET = re.compile(r"[\d.:/-]+|\w+://.*|[^@]+@[\w-]+\.[\w.-]+|[/~].*")


def names_a_password(text: str) -> bool:
    return bool(_LABEL.search(text))


def without_passwords(text: str) -> str:
    kept, copied = [], 0
    for label in _LABEL.finditer(text):
        if label.start() >= copied and (secret := _secret_after(label)):
            kept += [text[copied : secret[0]], REDACTED]
            copied = secret[1]
    return "".join([*kept, text[copied:]])


def _secret_after(label: re.Match[str]) -> tuple[int, int] | None:
    position, before = label.end(), ""
    for count in range(_MOST_WORDS_BETWEEN + 1):
        if not (found := _WORD.match(label.string, position)) or _is_masked(found["word"]):
            return None
        word = found["word"].rstrip(".,;)}?")
        if _is_secret(label, word, before, is_next=count <= 1):
            return found.start("word"), found.start("word") + len(word)
        if found["word"][-1] in ".?。":
            return None
        position, before = found.end(), word.lower()
    return None


def _is_secret(label: re.Match[str], word: str, before: str, *, is_next: bool) -> bool:
    is_assigned = before in (":", "=", "：")
    is_stated = is_assigned or before in _LISTS["copulas"]
    is_stated |= bool(re.match(f"[{_UNSPACED}]", before)) and before.endswith(tuple(_LISTS["copulas"]))
    if word.isdigit():
        return len(word) >= 4 and (is_stated or (len(word) >= 6 and not before))
    if label["pin"] or _NO_SECRET.fullmatch(word):
        return False
    if label["sure"] and ((is_assigned and is_next) or (is_stated and word.startswith(tuple('„“«「"')))):
        return len(word) > 2 and word.lower() not in _PROSE
    return len(word) >= 6 and bool(re.search(r"\d|[a-z][A-Z].*[a-z][A-Z]|\w[!@#$%^&*+]\w", word))


def _is_masked(word: str) -> bool:
    return REDACTED in word or CONCEALED in word
