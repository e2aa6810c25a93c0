"""A note's messages as items of the index, and an item as a message that was found."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, tzinfo
from pathlib import PurePosixPath

from .._shared.privacy.markers import CONCEALED
from .._shared.search.ranking import Item
from ..messages import Chat
from ..people.persons import Speaker, role_of
from ..vault import entries

LEAST_WEIGHT = 0.1
_COMMAND = re.compile(r"\s*/\w+(?:@\w+)?\s")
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
    before: str = ""
    after: str = ""
    """With their senders, the lines next to a hit that cannot be understood alone."""

    @property
    def note(self) -> str:
        return self.ref.rpartition("#")[0]


def items_in(note: str, path: str, zone: tzinfo | None) -> Iterator[Item]:
    """``path`` is the note's, from the vault's root."""
    folder = PurePosixPath(path).parent
    # The original plugin's notes name no chat, so their folders stand for one.
    chat = entries.chat_of(note) or Chat(folder.parent.name, "", folder.name)
    read = entries.read(note, PurePosixPath(path).name[:10])
    for number, entry in enumerate(read, 1):
        fields, forwarder = entry.fields, entry.fields.get("forwarded_from", "")
        said = "\n".join(filter(None, (fields.get("subject"), entry.text)))
        parts = (said, entry.words, entry.file_name, entry.quote)
        if entry.stage == "gap" or "".join(parts) in ("", CONCEALED):
            continue
        platform, _, chat_id = fields.get("chat", chat.address).partition(":")
        title = chat.title if (platform, chat_id) == (chat.platform, chat.id) else ""
        role = role_of(entry.kind, entry.stage, fields.get("imported", ""))
        time = entry.time if entry.time.tzinfo or not zone else entry.time.replace(tzinfo=zone)
        remarks = ["edited"] * ("edits" in fields) + [f"forwarded from {forwarder}"] * bool(forwarder)
        yield Item(
            key=f"{path}#^{entry.block_id}" if entry.block_id else f"{path}#{number}",
            text="\n".join(parts),
            label=f"{entry.sender} {forwarder}".strip(),
            scope=_BETWEEN.join((platform, chat_id, title, folder.name)),
            who=_BETWEEN.join((entry.sender, fields.get("sender_id", ""), role)),
            at=time.timestamp() if time.year > 1970 else 0.0,
            data=json.dumps(
                [entry.id, entry.kind, len(said), len(entry.words), len(entry.file_name), *remarks]
            ),
            weight=_weight(entry, read[number : number + 1]),
        )


def _weight(entry: entries.Entry, following: list[entries.Entry]) -> float:
    """A question to the agent holds the very words of a later search for its answer."""
    if entry.kind == "notice" or _COMMAND.match(entry.section.text, len(entry.section.head)):
        return LEAST_WEIGHT
    return 0.4 if "sent" in (entry.stage, *(each.stage for each in following)) else 1.0


def found(item: Item, zone: tzinfo | None) -> Found:
    message_id, kind, said, heard, named, *remarks = json.loads(item.data)
    text, words, file = item.text[:said], item.text[said + 1 :][:heard], item.text[said + heard + 2 :][:named]
    time = datetime.fromtimestamp(item.at, zone).astimezone(zone)
    sender = names_in(item.who)[0]
    return Found(
        item.key, time, chat_in(item.scope), sender, message_id, kind, text, words, file, tuple(remarks)
    )


def chat_in(scope: str) -> Chat:
    platform, chat_id, title, *_, folder = names_in(scope)
    return Chat(platform, chat_id, title if chat_id else title or folder)


def message_in(item: Item) -> tuple[str, str]:
    return chat_in(item.scope).address, json.loads(item.data)[0]


def speaker_in(who: str) -> Speaker:
    return Speaker(*names_in(who))


def names_in(field: str) -> list[str]:
    return field.split(_BETWEEN)
