"""A note's messages as items of the index, and an item as a message that was found."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, tzinfo
from pathlib import PurePosixPath

from .._shared.search.ranking import Item
from ..messages import Chat
from ..vault import entries

_BETWEEN = "\x1f"


@dataclass(frozen=True)
class Found:
    ref: str
    """Its note, from the vault's root, and its block there: a link that Obsidian follows."""
    time: datetime
    chat: Chat
    sender: str
    id: str
    kind: str
    text: str
    machine_text: str
    """What a machine heard or saw in its file."""
    file: str
    remarks: tuple[str, ...]

    @property
    def note(self) -> str:
        return self.ref.rpartition("#")[0]


def items_in(note: str, path: str, zone: tzinfo | None) -> Iterator[Item]:
    """``path`` is the note's, from the vault's root."""
    folder = PurePosixPath(path).parent
    # The original plugin's notes name no chat, so their folders stand for one.
    chat = entries.chat_of(note) or Chat(folder.parent.name, "", folder.name)
    for number, entry in enumerate(entries.read(note, PurePosixPath(path).name[:10]), 1):
        fields, forwarder = entry.fields, entry.fields.get("forwarded_from", "")
        said = "\n".join(filter(None, (fields.get("subject"), entry.text)))
        parts = (said, entry.words, entry.file_name)
        if entry.stage == "gap" or not any(parts):
            continue
        platform, _, chat_id = fields.get("chat", chat.address).partition(":")
        time = entry.time if entry.time.tzinfo or not zone else entry.time.replace(tzinfo=zone)
        remarks = ["edited"] * ("edits" in fields) + [f"forwarded from {forwarder}"] * bool(forwarder)
        yield Item(
            key=f"{path}#^{entry.block_id}" if entry.block_id else f"{path}#{number}",
            text="\n".join(parts),
            label=f"{entry.sender} {forwarder}".strip(),
            scope=_BETWEEN.join((platform, chat_id, chat.title, folder.name)),
            who=_BETWEEN.join((entry.sender, fields.get("sender_id", ""))),
            at=time.timestamp() if time.year > 1970 else 0.0,
            data=json.dumps([entry.id, entry.kind, len(said), len(entry.words), *remarks]),
        )


def found(item: Item, zone: tzinfo | None) -> Found:
    message_id, kind, said, heard, *remarks = json.loads(item.data)
    text, words, file = item.text[:said], item.text[said + 1 :][:heard], item.text[said + heard + 2 :]
    time = datetime.fromtimestamp(item.at, zone).astimezone(zone)
    sender = names_in(item.who)[0]
    return Found(
        item.key, time, chat_in(item.scope), sender, message_id, kind, text, words, file, tuple(remarks)
    )


def chat_in(scope: str) -> Chat:
    platform, chat_id, title, *_, folder = names_in(scope)
    return Chat(platform, chat_id, title or folder)


def names_in(field: str) -> list[str]:
    return field.split(_BETWEEN)
