"""What an import is about to change in the notes. Each is replaced in one step."""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from .._shared.storage.files import write_atomically
from ..messages import Chat
from ..recording.rules import Rules
from ..text import markdown
from ..vault import Vault, entries, notes, sections
from .holdings import moment


class Addition(NamedTuple):
    at: float
    block_id: str
    text: str
    before: str = ""
    """The block id of a section of the same time that it precedes."""


@dataclass
class Draft:
    """Of one note. ``path`` is None in a dry run."""

    path: Path | None
    chat: Chat
    owner: str
    additions: list[Addition] = field(default_factory=list)
    revisions: dict[str, list[Callable[[str], str]]] = field(default_factory=lambda: defaultdict(list))
    """By block id."""


class Drafts:
    def __init__(self, vault: Vault, rules: Rules, *, is_dry_run: bool) -> None:
        self._vault, self._rules, self._is_dry_run = vault, rules, is_dry_run
        self._drafts: dict[tuple[str, str], Draft] = {}
        self._swept: set[Path] = set()

    def of(self, chat: Chat, day: str) -> Draft:
        if (chat.address, day) not in self._drafts:
            path = None if self._is_dry_run else self._claim(chat, day)
            text = notes.read(path) if path else ""
            owner = sections.address_in_frontmatter(text) if text else chat.address
            self._drafts[chat.address, day] = Draft(path, chat, owner)
        return self._drafts[chat.address, day]

    def _claim(self, chat: Chat, day: str) -> Path:
        with self._vault.lock():
            path = self._vault.note_path(chat, day, override=self._rules.override("rooms", chat.id))
            for left_by_a_kill in (
                () if path.parent in self._swept else path.parent.glob(".????-??-??.md.*.tmp")
            ):
                left_by_a_kill.unlink()
        self._swept.add(path.parent)
        return path

    def write(self) -> None:
        # The latest day first, so that words which move to a later edit are never in neither note.
        for _, draft in sorted(self._drafts.items(), reverse=True):
            if draft.path and (draft.additions or draft.revisions):
                chat = replace(
                    draft.chat, title=self._rules.override("rooms", draft.chat.id) or draft.chat.title
                )
                with self._vault.lock():
                    text = notes.read(draft.path) or sections.frontmatter(chat, draft.path.stem)
                    write_atomically(draft.path, notes.as_bytes(self._merged(text, draft.path.stem, draft)))
        self._drafts.clear()

    def _merged(self, note: str, day: str, draft: Draft) -> str:
        found = list(sections.parse(note))
        held = {
            section.block_id for section in found if section.is_whole
        }  # The gateway may have written meanwhile.
        waiting = deque(
            sorted((new for new in draft.additions if new.block_id not in held), key=lambda new: new.at)
        )
        preceded = {new.before: new for new in waiting if new.before}
        parts = [note[: len(note) - sum(len(section.text) for section in found)]]

        def insert(until: float, last: Addition | None = None) -> None:
            if waiting and (last or waiting[0].at < until) and parts[-1]:
                parts.append(_ending(parts[-1]))
            while waiting and (last or waiting[0].at < until):
                parts.append((new := waiting.popleft()).text)
                last = None if new is last else last

        for section in found:
            last = preceded.get(section.block_id)
            insert(
                moment(entries.time_of(section, day), self._rules.zone),
                last if last and last in waiting else None,
            )
            text = section.text
            for revise in draft.revisions.get(section.block_id, ()):
                text = revise(text)
            parts.append(text)
        insert(float("inf"))
        return "".join(parts)


def _ending(text: str) -> str:
    """A kill or an editor may have left the last line, or a code block, open."""
    if text.endswith(("\n---\n", "\n---\r\n")):
        return markdown.left_open(text)
    return ("" if text.endswith("\n") else "\n") + markdown.left_open(text) + "\n"
