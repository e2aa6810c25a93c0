"""Reading a note back into messages, whether the original plugin or any version of this one wrote it."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from urllib.parse import unquote

from ..messages import Chat
from ..text import commonmark
from ..text.model import Node, plain
from . import continuations, sections
from .sections import FORWARD_MARK, MACHINE_MARK, OCR_MARK, SUBJECT_MARK, Section

_FILE = r"!?\[(?P<label>.*)\]\((?P<path>attachments/[^\s)]+)\)"
_REMARK = (
    r"\((?:processing media…|(?:not copied|download or io|no local media).*"
    r"|(?:transcription|description) failed.*"
    r"|empty (?:transcript|description)|(?:transcriber|describer) unavailable|edited message body empty"
    r"|(?:voice|image|video|file|location) message)\)"
)
_CLOSING = re.compile(rf"^(?:{_FILE}|(?P<remark>{_REMARK})|\[\[#\^.*\]\])[ \t]*$", re.MULTILINE)
_TRANSCRIPT = re.compile(r"(?:^>.*\n?)+\Z", re.MULTILINE)
_CLOCK = re.compile(r"^### (\d\d:\d\d)", re.MULTILINE)


@dataclass(frozen=True)
class Entry:
    """One message, or one edit or deletion of a message. ``fields`` has all that is not named here."""

    section: Section
    fields: Mapping[str, str]
    time: datetime
    """It has no zone if the original plugin wrote it."""
    stage: str
    content: Node
    """What the sender wrote, with its formatting."""
    quote: str = ""
    words: str = ""
    """What a machine heard or saw in the file."""
    file: str = ""
    """The vault's copy of the file, from the note's folder."""
    remark: str = ""
    """Why there is no copy, or no words."""

    @property
    def id(self) -> str:
        return unquote(self.section.id) if self.block_id else self.section.id

    @property
    def block_id(self) -> str:
        return self.section.block_id

    @property
    def sender(self) -> str:
        return self.section.sender

    @property
    def kind(self) -> str:
        return self.section.kind

    @property
    def text(self) -> str:
        return plain(self.content)

    @property
    def file_name(self) -> str:
        return self.fields.get("file_name") or re.split(r"[/\\]", self.fields.get("media_path", ""))[-1]


def chat_of(note: str) -> Chat | None:
    """The chat that a note's frontmatter names. A section's ``chat`` field may name another."""
    platform, _, chat_id = sections.address_in_frontmatter(note).partition(":")
    return Chat(platform, chat_id, sections.properties(note).get("chat", "")) if platform else None


def read(note: str, day: str) -> list[Entry]:
    """A note's messages, in its order. A continuation is part of its message, and a torn copy is left out."""
    return of(sections.parse(note), day)


def of(parsed: Iterable[Section], day: str) -> list[Entry]:
    found: dict[object, Entry] = {}
    awaiting: dict[str, str] = {}
    for number, section in enumerate(parsed):
        entry = entry_of(section, day)
        if first := awaiting.pop(section.block_id, None):
            found[first] = replace(
                found[first], stage=entry.stage, words=entry.words, file=entry.file, remark=entry.remark
            )
            continue
        found[section.block_id or number] = entry
        if continuations.has_link(section):
            awaiting[continuations.block_id_after(section.block_id)] = section.block_id
    return list(found.values())


def entry_of(section: Section, day: str) -> Entry:
    fields = section.fields
    body = section.text[len(section.head) :].replace("\r\n", "\n")
    # The original plugin escaped nothing, so its messages may hold rules of their own.
    ends = [end.start() for end in sections.END.finditer(body)] or [len(body)]
    body = body[: ends[0 if section.block_id else -1]].strip("\n")
    quote = ""
    if "quotes" in fields:
        quote, _, body = body.partition("\n\n")
    for mark, field in ((FORWARD_MARK, "forwarded_from"), (SUBJECT_MARK, "subject")):
        if field in fields and body.lstrip("_*").startswith(mark.strip("*")):
            body = body.partition("\n\n")[2]
    said, closing = _split(section, body)
    parts = list(_CLOSING.finditer(closing))
    words = _CLOSING.sub("", closing).replace(MACHINE_MARK, "").replace(f"{OCR_MARK}\n", "").strip()
    is_markdown = bool(section.block_id)
    return Entry(
        section,
        fields,
        time_of(section, day),
        section.stage,
        commonmark.read_note(said)
        if is_markdown
        else commonmark.read(said)
        if section.stage == "sent"
        else said,
        plain(commonmark.read_note(quote)),
        plain(commonmark.read_note(words)) if is_markdown else words.removeprefix("> "),
        next((unquote(part["path"]) for part in parts if part["path"]), ""),
        " ".join(plain(commonmark.read_note(part["remark"])) for part in parts if part["remark"]),
    )


def _split(section: Section, body: str) -> tuple[str, str]:
    """What the sender wrote, and what the recorder added."""
    if section.kind == "text":
        return body, ""
    if not section.block_id and section.kind in ("voice", "image"):
        return "", body
    start = _CLOSING.search(body) or (_TRANSCRIPT.search(body) if section.stage == "transcribed" else None)
    return (body[: start.start()].rstrip("\n"), body[start.start() :]) if start else (body, "")


def time_of(section: Section, day: str) -> datetime:
    clock = _CLOCK.search(section.head)
    for spelling in (section.fields.get("at", ""), f"{day}T{clock[1] if clock else ''}", day):
        with suppress(ValueError):
            return datetime.fromisoformat(spelling)
    return datetime.min  # noqa: DTZ901
