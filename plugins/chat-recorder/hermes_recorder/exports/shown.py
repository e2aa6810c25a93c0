"""A chat's messages as a page may show them. What was taken back goes no further than this module."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..people.persons import Speaker, role_of
from ..text import app_words
from ..text.model import Node, Span, characters, group, plain
from ..vault import entries
from ..vault.entries import Entry
from ..vault.sections import Section
from .conversations import Conversation

_NOT_SHOWN = "(a quotation of words that were taken back)"
_OF_A_FILE = ("media_path", "file_name", "mime", "duration_sec")
_KEPT_OF_A_DELETED = ("reply_to", "album")


@dataclass(frozen=True)
class Said:
    entry: Entry
    """With its latest words."""
    note: Path
    earlier: list[Node] = field(default_factory=list)
    is_edited: bool = False
    is_deleted: bool = False
    omitted: str = ""
    """The kind of thing that its export left out."""


class Reading:
    """One pass finds what later messages say of earlier ones, and a second yields the messages."""

    def __init__(self, conversation: Conversation, *, keeps_everything: bool) -> None:
        self.conversation, self._keeps_everything = conversation, keeps_everything
        self.answered: set[str] = set()
        self.speakers: set[Speaker] = set()
        self._changes: dict[str, list[Entry]] = defaultdict(list)
        self._taken_back: dict[str, str] = {}
        """What is left of each such message's words, by its id."""
        self._lines_taken_back: set[str] = set()
        self._last_files: dict[str, str] = {}
        """For each message whose file was replaced, the section that has the last one."""
        self._removed_files: set[str] = set()
        for path, found in conversation.days():
            for section in found:
                self.answered.add(section.fields.get("reply_to", ""))
                self._removed_files.update(section.fields.get("removes", "").split())
                if replaced := section.fields.get("replaces"):
                    self._last_files[replaced] = section.id
                if target := _target(section):
                    self._changes[target].append(entries.entry_of(section, path.stem))
                elif section.stage not in ("sent", "gap"):
                    self.speakers.add(speaker_of(section))

    def __iter__(self) -> Iterator[Said]:
        absorbed = set()
        for path, found in self.conversation.days():
            for entry in entries.of(found, path.stem):
                target = _target(entry.section)
                # An edit of a message that the vault lacks stands in for that message.
                if target in absorbed or entry.stage == "deleted":
                    continue
                own_id = target or entry.id
                absorbed |= {own_id} if own_id in self._changes else set()
                if said := self._said(own_id, entry, path):
                    yield said

    def _said(self, own_id: str, entry: Entry, path: Path) -> Said | None:
        changes, album = self._changes.get(own_id, []), entry.fields.get("album", "")
        edits = [each for each in changes if each.stage == "edited" and each.section != entry.section]
        versions = [entry, *sorted(edits, key=lambda each: each.time.timestamp())]
        *earlier, (content, line) = map(_own_words, versions)
        # A further file goes with its message.
        changes = [*changes, *(self._changes.get(album, ()) if own_id.startswith(f"{album}:") else ())]
        is_deleted = line.is_deleted or any(each.stage == "deleted" for each in changes)
        # Telegram calls a message edited when it gains a reaction.
        was_edited = "edited" in entry.fields and "reactions" not in entry.fields
        is_edited = bool(edits or line.is_edited or was_edited or entry.stage == "edited")
        said = Said(replace(entry, content=content), path, [], is_edited, is_deleted, line.omitted)
        if self._keeps_everything:
            return replace(said, earlier=[words for words, _ in earlier])
        is_disappearing = any("disappears" in each.fields for each in versions)
        if is_deleted or is_disappearing or edits:
            left = self._taken_back[own_id] = "" if is_deleted or is_disappearing else _spaced(plain(content))
            lines = (_spaced(line) for each in versions for line in f"{each.text}\n{each.words}".split("\n"))
            self._lines_taken_back.update(line for line in lines if line not in left)
        # Hermes's notices repeat a voice note's words.
        is_echo = entry.kind == "notice" and self._taken_back.get(entry.fields.get("reply_to", "")) == ""
        if is_disappearing or is_echo or (is_deleted and own_id.startswith(f"{album}:")):
            return None
        if is_deleted:
            fields = {name: entry.fields[name] for name in _KEPT_OF_A_DELETED if name in entry.fields}
            return Said(Entry(entry.section, fields, entry.time, entry.stage, ""), path, is_deleted=True)
        last_file = self._last_files.get(entry.fields.get("replaces", own_id), entry.section.id)
        if last_file != entry.section.id or entry.fields.get("file_id") in self._removed_files:
            return self._without_file(said) if content else None
        return replace(said, entry=self._without_echoes(said.entry))

    def _without_file(self, said: Said) -> Said:
        entry = self._without_echoes(said.entry)
        fields = {name: value for name, value in entry.fields.items() if name not in _OF_A_FILE}
        section = replace(entry.section, kind="text")
        return replace(said, entry=Entry(section, fields, entry.time, "received", entry.content, entry.quote))

    def _without_echoes(self, entry: Entry) -> Entry:
        """A reply may quote what was later taken back, and a thread may be named after it."""
        left = self._taken_back.get(entry.fields.get("reply_to", ""))

        def is_taken_back(quote: str) -> bool:
            lines = [_spaced(line) for line in quote.split("\n") if line.strip()]
            return any(
                line in self._lines_taken_back or (left is not None and line not in left) for line in lines
            )

        def screened(node: Node) -> Node:
            if isinstance(node, str):
                lines = node.split("\n")
                return "\n".join(
                    f"> {_NOT_SHOWN}" if x[:1] == ">" and is_taken_back(x[1:]) else x for x in lines
                )
            if node.kind == "quote" and is_taken_back(plain(node)):
                return Span("quote", (_NOT_SHOWN,))
            return replace(node, children=tuple(map(screened, node.children)))

        if not self._taken_back:
            return entry
        is_named_after_it = entry.fields.get("thread") in self._taken_back
        fields = {
            name: value for name, value in entry.fields.items() if name != "topic" or not is_named_after_it
        }
        quote = "" if is_taken_back(entry.quote) else entry.quote
        return replace(entry, fields=fields, content=screened(entry.content), quote=quote)


def _target(section: Section) -> str:
    return section.fields.get("edits") or section.fields.get("deletes") or ""


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _own_words(entry: Entry) -> tuple[Node, app_words.Line]:
    """Without what the app has put in its export."""
    source, text = entry.fields.get("imported"), entry.text
    if source == "whatsapp" and (text or entry.kind == "text"):
        line = app_words.whatsapp(text)
    else:
        line = app_words.Line(text, is_deleted=bool(source) and app_words.is_deletion(text))
    if line.is_deleted or not line.words:
        return "", line
    if text == line.words:
        return entry.content, line
    end = text.removeprefix(line.words)
    return _shortened(entry.content, len(end)) if end != text else line.words, line


def _shortened(node: Node, by: int) -> Node:
    """Without its last characters, and with the formatting of the others."""
    if isinstance(node, str):
        return node[: max(0, len(node) - by)]
    kept: list[Node] = []
    for child in reversed(node.children):
        kept.insert(0, _shortened(child, by) if by > 0 else child)
        by -= len(characters(child))
    return group(replace(node, children=tuple(kept)))


def speaker_of(section: Section) -> Speaker:
    role = role_of(section.kind, section.stage, section.fields.get("imported", ""))
    return Speaker(section.sender, section.fields.get("sender_id", ""), role)
