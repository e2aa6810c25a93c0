"""What every source of past messages gives."""

import mimetypes
import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from typing import Any, Literal, NamedTuple, TypeAlias

from ..messages import Chat, Kind, kind_of
from ..text.model import Reader
from ..vault.sections import digest
from .bundles import Bundle

NOTICE, UNREADABLE = "service messages", "unreadable"
DELETED = "This message was deleted"
_KINDS: dict[str, Kind] = {
    ".opus": "voice",
    ".m4a": "voice",
    ".aac": "voice",
    ".webp": "image",
    ".heic": "image",
}
_WORDS = ("title", "name", "text", "caption", "description", "question", "emoticon", "additional_prize")


@dataclass(frozen=True)
class Hints:
    """What the owner asks for, and what the files themselves may not say."""

    title: str = ""
    date_order: str = ""
    zone: tzinfo | None = None
    """Of the device that made the export."""
    is_zone_given: bool = False
    into: str = ""
    is_dry_run: bool = False
    keeps_unprompted: bool = False
    keeps_bulk: bool = False
    bots: Mapping[str, str] = field(default_factory=dict)
    """Who this Hermes is, by platform."""
    ask: Callable[[str, Sequence[str]], int | str] | None = None
    """Is given a title and the chats that it may be. The owner answers with one's place, or a new title."""
    typed_in: Callable[[str], str] = str
    is_silence: Callable[[str], bool] = lambda _: False


class Past(NamedTuple):
    """A message as plain values, which can wait on disk for its turn."""

    chat: str
    """A key of the source's ``chats``."""
    id: str
    at: float
    text: str = ""
    sender: str = ""
    sender_id: str = ""
    kind: Kind = "text"
    reply_to: str = ""
    quote: str = ""
    forwarded_from: str = ""
    forwarded_from_id: str = ""
    thread: str = ""
    topic: str = ""
    subject: str = ""
    cc: Sequence[str] = ()
    style: Any = None
    """Whatever its source needs to read the formatting."""
    file: str = ""
    """Its path in the source's bundle."""
    file_name: str = ""
    duration: str = ""
    description: str = ""
    album: str = ""
    is_further_file: bool = False
    reactions: Sequence[tuple[str, int]] = ()
    edited_at: float = 0.0
    is_disappearing: bool = False
    is_private: bool = False
    added: str = ""
    """The end of the text that is not the sender's, such as a bot's buttons."""


class Passed(NamedTuple):
    """An entry of the source that is no message."""

    reason: str
    where: str = ""
    chat: str = ""
    id: str = ""
    at: float = 0.0


class Remark(NamedTuple):
    """Something that the owner should know of how the source was read."""

    text: str
    where: str = ""


Yielded: TypeAlias = Past | Passed | Remark


class File(NamedTuple):
    path: str
    name: str
    kind: Kind | None = None


@dataclass(frozen=True)
class PastChat:
    chat: Chat
    ids: Literal["platform", "own", "none"]
    """Whether its messages have the ids of live ones, ids that hold among its exports, or none."""
    may_be: Sequence[str] = ()
    """The ids of recorded chats that are this one if they share their messages with it."""
    is_known_by_title: bool = False
    former_titles: Sequence[str] = ()
    is_complete: bool = False
    """A message that it lacks, between its first and its last, was deleted."""
    has_all_threads: bool = False
    """Otherwise it speaks only for those of which it has a message."""


class Source:
    """A reader. It knows one format, and nothing of the vault."""

    name: str
    label: str
    is_verbatim = True
    """Its words are those of the chat, so other words than the vault's are an edit."""

    def __init__(self, bundle: Bundle, files: Sequence[str], hints: Hints) -> None:
        self.bundle, self.files, self.hints = bundle, files, hints
        self.chats: dict[str, PastChat] = {}
        """Complete only once ``read`` has reached its end."""
        self.other_exports: Sequence[str] = ()
        """The files of other formats that lie beside it."""

    def read(self) -> Iterator[Yielded]:
        raise NotImplementedError

    def formatting(self, past: Past) -> Reader | None:
        return None

    def close(self) -> None:
        """For a source that keeps files of its own."""


def tried(entry: Iterable[Yielded], where: str, chat: str = "", entry_id: str = "") -> list[Yielded]:
    """What a generator makes of one entry. An entry that is not as its writer writes them stops no other."""
    try:
        return list(entry)
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError, RecursionError) as error:
        cause = f"it has no {error.args[0]}" if isinstance(error, KeyError) else "it is not in the usual form"
        return [Passed(UNREADABLE, f"{where}: {cause}", chat, entry_id)]


def by_title(platform: str, title: str) -> Chat:
    return Chat(platform, f"export:{digest(title.casefold(), length=12)}", title)


def kind_by_name(name: str) -> Kind:
    return _KINDS.get(posixpath.splitext(name)[1].lower()) or kind_of(mimetypes.guess_type(name)[0] or "")


def with_files(past: Past, files: Sequence[File]) -> Iterator[Past]:
    """A section holds one file, so each further one is a message of its own, as it is live."""
    if not files:
        yield past
    album = past.id if len(files) > 1 else ""
    for number, (path, name, kind) in enumerate(files, 1):
        kind = "reply" if past.kind == "reply" else kind or kind_by_name(name)
        part = past._replace(kind=kind, file=path, file_name=name or kind, album=album)
        if number > 1:
            part = part._replace(id=f"{past.id}:{number}", text="", style=None, quote="", reactions=())
        yield part._replace(is_further_file=number > 1)


def count_of(reaction: Mapping[str, Any]) -> int:
    """A count that cannot be read must not cost the message."""
    return int(count) if (count := str(reaction.get("count"))).isdecimal() else 1


def words_in(value: object) -> Iterator[str]:
    """Those of content of a kind that no reader knows."""
    if isinstance(value, Mapping):
        for key, part in value.items():
            is_words = key.rpartition("_")[2] in _WORDS or key in _WORDS
            if is_words and isinstance(part, str | list):
                pieces = [part] if isinstance(part, str) else part
                yield "".join(each if isinstance(each, str) else " ".join(words_in(each)) for each in pieces)
            else:
                yield from words_in(part)
    elif isinstance(value, list):
        for part in value:
            yield from words_in(part)


def lines(*parts: object) -> str:
    return "\n".join(str(part) for part in parts if part)
