"""Writing the site: a list of chats, a search page, and for each chat its months and a calendar."""

import calendar
import json
import shutil
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby, islice
from pathlib import Path
from typing import IO

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .._shared.storage import exported
from .._shared.text.folding import fold
from ..people.persons import Speaker
from ..text.model import clean
from ..vault import names, sections
from .bubbles import Bubble, Part, Target
from .markup import html
from .shown import Reading, Said, speaker_of

MARKER = ".chat-recorder-export"
_SITE = Path(__file__).with_name("site")
_ASSETS = ("style.css", "search.js")
_MOST_ON_A_PAGE = 1500
_RUN_SECONDS = 600
_COLOURS = 8
_MOST_PLAYERS = 40
_LAST_FOLDED = 0x1FFFF

IsMe = Callable[[Reading, Speaker], bool]
"""Whether a sender's messages stand on the right."""


class ExportError(Exception):
    """Why the site cannot be written there."""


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


def export(
    readings: Sequence[Reading], folder: Path, data: Path, *, is_me: IsMe, keeps_places: bool
) -> list[Listed]:
    """An earlier export in ``folder`` is replaced, so that nothing stays which has since been forgotten."""
    if in_the_way := next((each for each in (folder, *folder.parents) if each.is_file()), None):
        raise ExportError(f"{in_the_way} is a file. Name a new or empty folder.")
    if folder.exists() and not (folder / MARKER).exists() and any(folder.iterdir()):
        raise ExportError(f"{folder} holds other files. Name a new or empty folder.")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    exported.note(data, folder)
    (folder / MARKER).touch()
    if (folder / "chats").exists():
        shutil.rmtree(folder / "chats")
    site = _Site(folder, is_me, keeps_places=keeps_places)
    written = map(site.write_chat, readings)
    chats = sorted((chat for chat in written if chat.days), key=lambda chat: max(chat.days), reverse=True)
    for page in ("index.html", "search.html"):
        site.write(page, folder / page, chats=chats, root="")
    for asset in _ASSETS:
        shutil.copyfile(_SITE / asset, folder / asset)
    (folder / "folding.js").write_text(_folding())
    return chats


class _Site:
    def __init__(self, folder: Path, is_me: IsMe, *, keeps_places: bool) -> None:
        self._folder, self._is_me, self._keeps_places = folder, is_me, keeps_places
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

    def write_chat(self, reading: Reading) -> Listed:
        chat = reading.conversation.chat
        title = clean(chat.title or chat.id)
        mark = sections.digest(chat.address, reading.conversation.folder, length=6)
        listed = Listed(title, chat.platform, f"chats/{names.slug(title) or 'chat'}-{mark}")
        folder = self._folder / listed.folder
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
                bubbles = self._bubbles(name, messages, reading, listed, targets, index)
                # A browser shows a recording's length once it has opened it, and opens only so many.
                players = sum(part.player in ("audio", "video") for each in bubbles for part in each.parts)
                around = {"earlier": earlier, "later": page[0] if page else ""}
                around["preload"] = "metadata" if players <= _MOST_PLAYERS else "none"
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
    ) -> list[Bubble]:
        """It also adds each message to the chat's calendar, reply targets and search index."""
        bubbles: list[Bubble] = []
        for said in messages:
            entry, part = said.entry, Part(said, f"m{listed.count}")
            part.copy_file(self._folder / listed.folder, keeps_places=self._keeps_places)
            listed.count += 1
            listed.last = target = part.target(page)
            listed.days.setdefault(entry.time.date(), page)
            about = (entry.fields.get("subject"), part.words, entry.words, entry.file_name)
            author = entry.fields.get("forwarded_from")
            who = f"{entry.sender}, forwarded from {author}" if author else entry.sender
            if words := " ".join(" ".join(filter(None, about)).split()):
                row = [target.href, f"{entry.time:%Y-%m-%d %H:%M}", who, words, part.spoilers]
                index.write(f"{json.dumps(row, ensure_ascii=False)},\n")
            if not (bubbles and bubbles[-1].takes(part)):
                before = bubbles[-1].parts[-1].said.entry if bubbles else None
                follows = before and (before.sender, before.time.date()) == (entry.sender, entry.time.date())
                is_run = (
                    before and follows and entry.time.timestamp() - before.time.timestamp() < _RUN_SECONDS
                )
                answers = targets.get(entry.fields.get("reply_to", ""))
                bubbles.append(Bubble(answers, self._is_me(reading, speaker_of(entry.section)), not is_run))
            bubbles[-1].parts.append(part)
            if entry.id in reading.answered:
                targets[entry.id] = target
        return bubbles


def _pages(reading: Reading) -> Iterator[tuple[str, list[Said]]]:
    for month, messages in groupby(reading, lambda said: said.note.stem[:7]):
        part = 0
        while page := list(islice(messages, _MOST_ON_A_PAGE)):
            part += 1
            yield f"{month}{f'-part-{part}' if part > 1 else ''}.html", page


def _months(chat: Listed) -> list[tuple[date, list[list[date]]]]:
    firsts = sorted({day.replace(day=1) for day in chat.days}, reverse=True)
    return [(first, calendar.Calendar().monthdatescalendar(first.year, first.month)) for first in firsts]


def _folding() -> str:
    """What each character becomes in a search, so that the page folds exactly as the plugins do."""
    every = (chr(number) for number in range(_LAST_FOLDED) if not 0xD800 <= number <= 0xDFFF)
    table = {character: folded for character in every if (folded := fold(character)) != character}
    return f"const FOLDED = {json.dumps(table, separators=(',', ':'))};\n"
