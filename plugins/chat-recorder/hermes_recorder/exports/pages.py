"""Writing the site: a list of chats, a search page, and for each chat its months and a calendar."""

import calendar
import json
import mimetypes
import re
import shutil
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby, islice
from pathlib import Path
from typing import IO, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..text.model import Node, Span, clean, group, plain
from ..vault import names, sections
from .conversations import Conversation, Reading, Said
from .markup import html

MARKER = ".chat-recorder-export"
_SITE = Path(__file__).with_name("site")
_ASSETS = ("style.css", "search.js")
_MOST_ON_A_PAGE = 1500
_EXCERPT = 120
_RUN_SECONDS = 600
_COLOURS = 8
# Opened from disk, these would run their scripts, and could reach the network.
_ACTIVE = re.compile(r"\.(?:[sx]?html?|xht|svgz?|xml|xslt?|mht(?:ml)?|hta|js)$", re.IGNORECASE)
_PLAYED = {".ogg": "audio", ".oga": "audio", ".opus": "audio", ".m4a": "audio", ".webp": "image", ".heic": ""}


class ExportError(Exception):
    """Why the site cannot be written there."""


class Target(NamedTuple):
    href: str
    sender: str
    excerpt: str


class Bubble(NamedTuple):
    said: Said
    anchor: str
    answers: Target | None
    file: str
    player: str
    is_own: bool
    starts_run: bool


@dataclass
class Listed:
    """A chat, as the list of chats and its own calendar show it."""

    title: str
    platform: str
    folder: str
    days: dict[date, str] = field(default_factory=dict)
    """The page on which each begins."""
    count: int = 0
    last: Target = Target("", "", "")  # noqa: RUF009


def export(conversations: Sequence[Conversation], folder: Path, *, me: str = "") -> list[Listed]:
    """An earlier export in ``folder`` is replaced, so that nothing stays which has since been forgotten."""
    if folder.exists() and not (folder / MARKER).exists() and any(folder.iterdir()):
        raise ExportError(f"{folder} holds other files. Name a new or empty folder.")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    (folder / MARKER).touch()
    if (folder / "chats").exists():
        shutil.rmtree(folder / "chats")
    site = _Site(folder, me)
    written = (site.write_chat(conversation) for conversation in conversations)
    chats = sorted((chat for chat in written if chat.days), key=lambda chat: max(chat.days), reverse=True)
    for page in ("index.html", "search.html"):
        site.write(page, folder / page, chats=chats, root="")
    for asset in _ASSETS:
        shutil.copyfile(_SITE / asset, folder / asset)
    return chats


class _Site:
    def __init__(self, folder: Path, me: str) -> None:
        self._folder, self._me = folder, names.loose(me)
        self._templates = Environment(
            loader=FileSystemLoader(_SITE),
            autoescape=True,
            trim_blocks=True,
            lstrip_blocks=True,
            undefined=StrictUndefined,
        )
        self._templates.filters |= {
            "html": html,
            "colour": lambda name: zlib.crc32(name.encode(errors="replace")) % _COLOURS,
        }

    def write(self, template: str, path: Path, **values: object) -> None:
        path.write_text(self._templates.get_template(template).render(values), "utf-8", "replace")

    def write_chat(self, conversation: Conversation) -> Listed:
        chat = conversation.chat
        title = clean(chat.title or chat.id)
        mark = sections.digest(chat.address, conversation.folder, length=6)
        listed = Listed(title, chat.platform, f"chats/{names.slug(title) or 'chat'}-{mark}")
        folder = self._folder / listed.folder
        reading = Reading(conversation)
        pages = _pages(reading)
        if (page := next(pages, None)) is None:
            return listed
        folder.mkdir(parents=True)
        targets: dict[str, Target] = {}
        earlier = ""
        with (folder / "words.js").open("w", encoding="utf-8", errors="replace") as index:
            index.write("loaded([\n")
            while page:
                (name, messages), page = page, next(pages, None)
                bubbles = list(self._bubbles(name, messages, reading, listed, targets, index))
                around = {"earlier": earlier, "later": page[0] if page else ""}
                self.write("chat.html", folder / name, chat=listed, bubbles=bubbles, root="../../", **around)
                earlier = name
            index.write("]);\n")
        self.write("calendar.html", folder / "dates.html", chat=listed, months=_months(listed), root="../../")
        return listed

    def _bubbles(
        self,
        page: str,
        messages: list[Said],
        reading: Reading,
        listed: Listed,
        targets: dict[str, Target],
        index: IO[str],
    ) -> Iterator[Bubble]:
        """It also adds each message to the chat's calendar, reply targets and search index."""
        before = None
        for said in messages:
            entry, anchor = said.entry, f"m{listed.count}"
            seen = (
                "(deleted)"
                if said.is_deleted
                else _unspoiled(said.latest.content) or entry.file_name or f"({entry.kind})"
            )
            target = Target(f"{page}#{anchor}", entry.sender, " ".join(seen.split())[:_EXCERPT])
            listed.count += 1
            listed.last = target
            listed.days.setdefault(entry.time.date(), page)
            about = (entry.fields.get("subject"), said.latest.text, entry.words, entry.file_name)
            author = entry.fields.get("forwarded_from")
            who = f"{entry.sender}, forwarded from {author}" if author else entry.sender
            row = [target.href, f"{entry.time:%Y-%m-%d %H:%M}", who, " ".join(filter(None, about))]
            index.write(f"{json.dumps(row, ensure_ascii=False)},\n")
            file = _copied(said, self._folder / listed.folder)
            # With one person in a chat, it is theirs with the bot.
            is_own = names.loose(entry.sender) == self._me if self._me else reading.people == {entry.sender}
            follows = before and (before.sender, before.time.date()) == (entry.sender, entry.time.date())
            starts_run = not (
                before and follows and entry.time.timestamp() - before.time.timestamp() < _RUN_SECONDS
            )
            yield Bubble(
                said,
                anchor,
                targets.get(entry.fields.get("reply_to", "")),
                file,
                _player(file),
                is_own,
                starts_run,
            )
            if entry.id in reading.answered:
                targets[entry.id] = target
            before = entry


def _pages(reading: Reading) -> Iterator[tuple[str, list[Said]]]:
    for month, messages in groupby(reading, lambda said: said.note.stem[:7]):
        part = 0
        while page := list(islice(messages, _MOST_ON_A_PAGE)):
            part += 1
            yield f"{month}{f'-part-{part}' if part > 1 else ''}.html", page


def _months(chat: Listed) -> list[tuple[date, list[list[date]]]]:
    firsts = sorted({day.replace(day=1) for day in chat.days}, reverse=True)
    return [(first, calendar.Calendar().monthdatescalendar(first.year, first.month)) for first in firsts]


def _unspoiled(content: Node) -> str:
    def hidden(node: Node) -> Node:
        if isinstance(node, str):
            return node
        return "▒▒▒" if node.kind == "spoiler" else Span(node.kind, tuple(map(hidden, node.children)))

    return plain(group(hidden(content)))


def _copied(said: Said, folder: Path) -> str:
    """The path of the site's copy of a message's file. A note cannot name one outside its attachments."""
    source = said.note.parent / said.entry.file
    if not (source.is_file() and source.resolve().parent == (said.note.parent / "attachments").resolve()):
        return ""
    copy = f"files/{source.name}{'.txt' if _ACTIVE.search(source.name) else ''}"
    (folder / "files").mkdir(exist_ok=True)
    shutil.copyfile(source, folder / copy)
    return copy


def _player(file: str) -> str:
    return (
        _PLAYED.get(Path(file).suffix, (mimetypes.guess_type(file)[0] or "").partition("/")[0])
        if file
        else ""
    )
