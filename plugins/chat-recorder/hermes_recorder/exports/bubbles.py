"""A message as a chat app draws it: its files, its poll or place, and the line by which a reply shows it."""

import mimetypes
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..media.duration import seconds_in
from ..text import app_words
from ..text.model import Node, Span, group, plain, spans_in
from .metadata import without_places
from .shown import Said

# Opened from disk, these would run their scripts, and could reach the network.
_ACTIVE = re.compile(r"\.(?:[sx]?html?|xht|svgz?|xml|xslt?|mht(?:ml)?|hta|js)$", re.IGNORECASE)
_PLAYED = {".ogg": "audio", ".oga": "audio", ".opus": "audio", ".m4a": "audio", ".webp": "image", ".heic": ""}
_STICKER = re.compile(r"^(?:animated)?sticker.*\.web[mp]$|^STK-|-STICKER-|\.tgs$", re.IGNORECASE)
_NOUNS = {
    "image": "Photo",
    "voice": "Voice message",
    "video": "Video",
    "file": "File",
    "media": "Photo, video or file",
}
_EXCERPT = 120


class Target(NamedTuple):
    href: str
    sender: str
    excerpt: str
    picture: str = ""


@dataclass
class Part:
    """One message of a bubble. Only an album has several."""

    said: Said
    anchor: str
    file: str = ""
    seconds: int | None = None

    def copy_file(self, folder: Path, *, keeps_places: bool) -> None:
        """A note cannot name a file outside its attachments."""
        entry, note = self.said.entry, self.said.note
        length, source = entry.fields.get("duration_sec", ""), note.parent / entry.file
        self.seconds = int(length) if length.isdecimal() else None
        if source.is_file() and source.resolve().parent == (note.parent / "attachments").resolve():
            self.file, content = (
                f"files/{source.name}{'.txt' if _ACTIVE.search(source.name) else ''}",
                source.read_bytes(),
            )
            (folder / "files").mkdir(exist_ok=True)
            (folder / self.file).write_bytes(content if keeps_places else without_places(content))
            self.seconds = self.seconds or (seconds_in(content) if self.player == "audio" else None)

    @property
    def player(self) -> str:
        kind = _PLAYED.get(
            Path(self.file).suffix, (mimetypes.guess_type(self.file)[0] or "").partition("/")[0]
        )
        return "audio" if kind == "video" and self.said.entry.kind == "voice" else kind

    @property
    def is_sticker(self) -> bool:
        return bool(_STICKER.search(self.said.entry.file_name))

    @property
    def noun(self) -> str:
        said = self.said
        if said.omitted == "message" and not said.entry.file_name:
            return "A view-once message or a call"
        noun = "Sticker" if self.is_sticker else _NOUNS.get(said.omitted or said.entry.kind, "")
        return noun + (" ({}:{:02})".format(*divmod(self.seconds, 60)) if self.seconds else "")

    @property
    def poll(self) -> app_words.Poll | None:
        return app_words.poll_in(self.said.entry.text)

    @property
    def places(self) -> list[app_words.Place]:
        """A live location has where it began, and where it was last."""
        entry = self.said.entry
        is_place = entry.kind == "location" or entry.fields.get("imported") == "whatsapp"
        return list(
            filter(None, map(app_words.place_in, entry.text.split("Last position") if is_place else ()))
        )

    @property
    def reactions(self) -> Iterator[str]:
        return (
            each.removesuffix(" 1") for each in self.said.entry.fields.get("reactions", "").split(",") if each
        )

    @property
    def words(self) -> str:
        """As one line may show them, with spoilers covered."""
        if poll := self.poll:
            return " ".join([f"📊 {poll.question}", *(f"· {answer}" for answer, _ in poll.answers)])
        if places := self.places:
            return f"📍 {places[0].words or 'Location'}"
        return plain(group(_unspoiled(self.said.entry.content)))

    @property
    def spoilers(self) -> str:
        return " ".join(plain(span) for span in spans_in(self.said.entry.content) if span.kind == "spoiler")

    def target(self, page: str) -> Target:
        entry = self.said.entry
        label = entry.file_name if entry.kind == "file" and not self.is_sticker else self.noun
        seen = (
            "This message was deleted"
            if self.said.is_deleted
            else self.words or entry.fields.get("subject") or label
        )
        picture = self.file if self.player == "image" and not self.said.is_deleted else ""
        return Target(f"{page}#{self.anchor}", entry.sender, " ".join(seen.split())[:_EXCERPT], picture)


@dataclass
class Bubble:
    answers: Target | None
    is_own: bool
    starts_run: bool
    parts: list[Part] = field(default_factory=list)

    def takes(self, part: Part) -> bool:
        """Whether that is the next of an album. An export says so only by giving them one time."""
        last, entry = self.parts[-1].said.entry, part.said.entry
        pair = (self.parts[-1], part)
        if last.sender != entry.sender or any(each.said.is_deleted or each.is_sticker for each in pair):
            return False
        if album := entry.fields.get("album"):
            return album == last.fields.get("album")
        is_at_once = "imported" in entry.fields and abs(entry.time.timestamp() - last.time.timestamp()) <= 1
        is_bare = not (entry.content or "reply_to" in entry.fields)
        return is_at_once and is_bare and all(each.player in ("image", "video") for each in pair)


def _unspoiled(node: Node) -> Node:
    if isinstance(node, str):
        return node
    return "▒▒▒" if node.kind == "spoiler" else Span(node.kind, tuple(map(_unspoiled, node.children)))
