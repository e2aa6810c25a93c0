"""The marks that people type on WhatsApp, Slack and Discord. They look like Markdown, and are not."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby

from .model import Node, Span, Style, group

_FENCE = re.compile(r"```(.+?)```", re.DOTALL)
_LANGUAGE = re.compile(r"([\w+#-]*)\n(?=.*\S)", re.DOTALL)
_ADDRESS = r"https?://[^\s<>]*[^\s<>*_~|]"
_CODE = r"``(?P<double>[^\n]{1,2000}?)``|`(?P<code>[^`\n]+)`"
# Code, addresses and mentions stand aside as this character while the marks around them are paired.
_ATOM = "\ufffc"
_LONGEST_STYLED = 4000


def _between_words(mark: str) -> str:
    words = rf"[^\n{mark}]*+(?:{mark}(?=[^\W_])[^\n{mark}]*+){{0,20}}"
    return rf"(?<![^\W_]){mark}(?![\s{mark}])({words})(?<!\s){mark}(?![^\W_])"


def _anywhere(mark: str) -> str:
    return rf"{mark}(.{{1,{_LONGEST_STYLED}}}?){mark}"


_SINGLE_MARKS: dict[str, Style] = {
    _between_words(r"\*"): "bold",
    _between_words("_"): "italic",
    _between_words("~"): "strike",
}
_DISCORD_MARKS: dict[str, Style] = {
    _anywhere(r"\|\|"): "spoiler",
    _anywhere(r"\*\*") + r"(?!\*)": "bold",
    _anywhere("__") + "(?!_)": "underline",
    _anywhere("~~"): "strike",
    r"\*(?!\s)((?:\*\*[^*]+\*\*|[^*])++)(?<!\s)\*": "italic",
    _between_words("_"): "italic",
}


@dataclass(frozen=True)
class _Dialect:
    marks: Mapping[str, Style]
    atoms: str = "(?!)"
    read_atom: Callable[[str], Node] = str
    decode: Callable[[str], str] = str
    quote: str = "> "
    has_headings_and_languages: bool = False

    def read(self, text: str) -> Node:
        parts = _FENCE.split(text)
        nodes = [self._fenced(part) if n % 2 else group(*self._lines(part)) for n, part in enumerate(parts)]
        return group(*nodes)

    def _fenced(self, code: str) -> Node:
        code = self.decode(code)
        if "\n" not in code:
            return Span("code", (code,))
        named = _LANGUAGE.match(code) if self.has_headings_and_languages else None
        return Span("pre", (code[named.end() if named else 0 :].strip("\n"),), named[1] if named else "")

    def _lines(self, text: str) -> Iterator[Node]:
        def kind_of(line: str) -> str:
            if self.has_headings_and_languages and re.match(r"#{1,3} +\S", line):
                return "heading"
            return "quote" if line.startswith(self.quote) else ""

        for kind, lines in groupby(text.splitlines(keepends=True), kind_of):
            if kind == "quote":
                quoted = (line.removeprefix(self.quote).removeprefix(" ") for line in lines)
                yield Span("quote", (self._inline("".join(quoted)),))
            elif kind == "heading":
                for level, _, words in (line.partition(" ") for line in lines):
                    yield Span("heading", (self._inline(words.strip()),), str(len(level)))
            else:
                yield self._inline("".join(lines))

    def _inline(self, text: str) -> Node:
        atoms: list[Node] = []

        def set_aside(atom: re.Match[str]) -> str:
            if code := atom["double"] or atom["code"]:
                atoms.append(Span("code", (self.decode(code),)))
            else:
                atoms.append(self.read_atom(atom[0]) if atom["own"] else self.decode(atom[0]))
            return _ATOM

        bare = re.sub(f"(?P<own>{self.atoms})|{_CODE}|{_ADDRESS}|{_ATOM}", set_aside, text)
        return group(*self._styled(bare, iter(atoms), self.marks))

    def _styled(self, text: str, atoms: Iterator[Node], marks: Mapping[str, Style]) -> Iterator[Node]:
        start, patterns = 0, list(marks)
        for found in re.finditer("|".join(patterns) or "(?!)", text, re.DOTALL):
            which = found.lastindex or 1
            style = marks[patterns[which - 1]]
            inner = {pattern: other for pattern, other in marks.items() if other != style}
            yield from self._restored(text[start : found.start()], atoms)
            yield Span(style, tuple(self._styled(found[which], atoms, inner)))
            start = found.end()
        yield from self._restored(text[start:], atoms)

    def _restored(self, text: str, atoms: Iterator[Node]) -> Iterator[Node]:
        for index, words in enumerate(text.split(_ATOM)):
            yield from (next(atoms), self.decode(words)) if index else (self.decode(words),)


def whatsapp(text: str) -> Node:
    return _Dialect(_SINGLE_MARKS).read(text) if re.search("[*_~`>]", text) else text


def slack(text: str, names: Mapping[str, str] | None = None) -> Node:
    """``names`` has those of people and channels, by id."""

    def decode(words: str) -> str:
        return words.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")

    def read_atom(atom: str) -> Node:
        target, _, label = map(decode, atom[1:-1].partition("|"))
        sigil, about = target[:1], target[1:]
        if sigil in ("@", "#"):
            return sigil + ((names or {}).get(about) or label.removeprefix(sigil) or about)
        if sigil == "!":
            return label or f"@{about}"
        return Span("link", (label,), target) if label and label != target else target

    atoms = r"<(?:[@#!]|[a-z]+:)[^<>\n]+>"
    return _Dialect(_SINGLE_MARKS, atoms, read_atom, decode, quote="&gt;").read(text)


def discord(text: str, names: Mapping[str, str] | None = None) -> Node:
    """``names`` has those of people, roles and channels, by id."""

    def read_atom(atom: str) -> Node:
        if atom[0] == "\\":
            return atom[1]
        if link := re.fullmatch(r"\[(.*)\]\(<?(.*?)>?\)", atom):
            return Span("link", (_Dialect(_DISCORD_MARKS).read(link[1]),), link[2])
        if mention := re.fullmatch(r"<([@#])[!&]?(\d+)>", atom):
            return mention[1] + (names or {}).get(mention[2], mention[2])
        if moment := re.fullmatch(r"<t:(\d{1,10})(?::\w)?>", atom):
            return f"{datetime.fromtimestamp(int(moment[1]), UTC):%Y-%m-%d %H:%M} UTC"
        if named := re.fullmatch(r"<(?:a?(:\w+:)|(/[\w -]+):)\d+>", atom):
            return named[1] or named[2]
        return atom[1:-1]

    atoms = (
        r"\\[^\w\s]|\\_|\[[^\[\]\n]+\]\(<?https?://(?:[^\s()]|\([^\s()]*\))+\)|<https?://[^\s<>]+>"
        r"|<(?:@[!&]?|#|a?:\w+:|/[\w -]+:)\d+>|<t:\d{1,10}(?::\w)?>"
    )
    dialect = _Dialect(_DISCORD_MARKS, atoms, read_atom, has_headings_and_languages=True)
    outside_code = _FENCE.sub(lambda code: "." * len(code[0]), text)
    if rest := re.search("^>>> ", outside_code, re.MULTILINE):
        return group(dialect.read(text[: rest.start()]), Span("quote", (dialect.read(text[rest.end() :]),)))
    return dialect.read(text)
