"""DiscordChatExporter's JSON: a file for each channel or thread."""

import posixpath
import re
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Any
from urllib.parse import unquote

from .._shared.privacy.markers import conceal_typed
from ..messages import Chat
from ..text import marks
from ..text.model import Reader
from .bundles import text_of
from .json_stream import LARGEST_JSON, JsonStream
from .model import (
    NOTICE,
    File,
    Passed,
    Past,
    PastChat,
    Source,
    Yielded,
    count_of,
    lines,
    tried,
    with_files,
    words_in,
)

# The exporter writes words of its own into these. It numbers the kinds that it does not know.
_NOTICE = re.compile("Recipient(?:Add|Remove)|Call|Channel[A-Z].*|Guild[A-Z].*|ThreadCreated|PollResult")
_Raw = dict[str, Any]


class DiscordExport(Source):
    name, label = "discord", "DiscordChatExporter's JSON"

    def formatting(self, past: Past) -> Reader:
        return partial(marks.discord, names=past.style)

    def read(self) -> Iterator[Yielded]:
        for name in self.files:
            about: dict[str, _Raw] = {"guild": {}, "channel": {}}
            with text_of(self.bundle, name, LARGEST_JSON) as file:
                stream = JsonStream(file)
                for key in stream.keys():  # noqa: SIM118
                    if key in about and stream.peek() == "{":
                        about[key] = stream.value()
                    elif key == "messages":
                        for number, _ in enumerate(stream.elements(), 1):
                            entry = self._entry(stream.value(), name, about["channel"])
                            yield from tried(entry, f"entry {number:,} of {name}")
                    else:
                        stream.skip()
            self.chats[name] = PastChat(self._chat(**about), "platform", is_complete=True)

    def _chat(self, guild: _Raw, channel: _Raw) -> Chat:
        """A thread is part of its channel, as it is live."""
        kind, own = str(channel.get("type")), (str(channel.get("id")), str(channel.get("name") or ""))
        chat_id, name = (
            (str(channel.get("categoryId")), str(channel.get("category"))) if "Thread" in kind else own
        )
        title = name if kind.startswith("Direct") else f"{guild.get('name')} / #{name}"
        title = self.hints.title if self.hints.title and len(self.files) == 1 else title
        return Chat("discord", chat_id, title, kind == "DirectTextChat", find_aliases=lambda: own)

    def _entry(self, raw: _Raw, name: str, channel: _Raw) -> Iterator[Yielded]:
        kind, author, at = str(raw.get("type", "Default")), raw["author"], _time(raw["timestamp"])
        parts = (raw, raw.get("forwardedMessage") or {})
        text = lines(*map(_words_of, parts))
        files = [self._file(each, name) for part in parts for each in part.get("attachments") or ()]
        if _NOTICE.fullmatch(kind) or not (text or files or kind in ("Default", "Reply")):
            yield Passed(NOTICE, "", name, str(raw["id"]), at)
            return
        is_thread = "Thread" in str(channel.get("type"))
        past = Past(
            name,
            str(raw["id"]),
            at,
            text,
            _name_of(author),
            str(author["id"]),
            "reply" if str(author["id"]) == self.hints.bots.get("discord") else "text",
            reply_to=str((raw.get("reference") or {}).get("messageId") or "") if kind == "Reply" else "",
            forwarded_from="another chat" if parts[1] else "",
            thread=str(channel["id"]) if is_thread else "",
            topic=conceal_typed(str(channel["name"])) if is_thread else "",
            style={str(each["id"]): _name_of(each) for each in raw.get("mentions") or ()},
            reactions=[(_emoji(each["emoji"]), count_of(each)) for each in raw.get("reactions") or ()],
            edited_at=_time(raw["timestampEdited"]) if raw.get("timestampEdited") else 0,
        )
        yield from with_files(past, files)

    def _file(self, raw: _Raw, beside: str) -> File:
        """With ``--media`` the address is a path from the JSON's folder."""
        path = posixpath.join(posixpath.dirname(beside), str(raw["url"]).replace("\\", "/"))
        return File(unquote(path) if self.bundle.size(path) is None else path, str(raw["fileName"]))


def _time(text: str) -> float:
    return datetime.fromisoformat(text).timestamp()


def _name_of(person: _Raw) -> str:
    return str(person.get("nickname") or person.get("name") or "")


def _emoji(raw: _Raw) -> str:
    return f":{raw['name']}:" if raw.get("id") else str(raw["name"])


def _words_of(part: _Raw) -> str:
    stickers = (f"(sticker: {each['name']})" for each in part.get("stickers") or ())
    cards = (
        (
            card.get("title"),
            card.get("description"),
            *(f"{f['name']}: {f['value']}" for f in card.get("fields", ())),
        )
        # Beside words, a card is the preview of a link in them.
        for card in (() if part.get("content") else part.get("embeds") or ())
    )
    return lines(
        part.get("content"), *stickers, *(lines(*card) for card in cards), *words_in(part.get("poll"))
    )
