"""Slack's export of a workspace: a folder for each channel, with a file for each day."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from rich.emoji import Emoji

from ..messages import Chat
from ..text import marks
from ..text.model import Reader
from .bundles import Refused, text_of
from .json_stream import LARGEST_JSON, JsonStream
from .model import (
    DELETED,
    NOTICE,
    UNREADABLE,
    File,
    Passed,
    Past,
    PastChat,
    Source,
    Yielded,
    count_of,
    kind_by_name,
    lines,
    tried,
    with_files,
    words_in,
)

LISTS = ("channels.json", "groups.json", "dms.json", "mpims.json")
_DAY = re.compile(r"(?:(.*)/)?([^/]+)/\d{4}-\d\d-\d\d\.json")
_SERVICE = re.compile(
    "channel_|group_|(?:un)?pinned_item|bot_(?:add|remove|enable|disable)|assistant_app_thread"
)
_Raw = dict[str, Any]


class SlackExport(Source):
    name, label = "slack", "a Slack export"

    def formatting(self, past: Past) -> Reader:
        return partial(marks.slack, names=self._names)

    def read(self) -> Iterator[Yielded]:
        root = posixpath.dirname(self.files[0])
        self._names: dict[str, str] = {}
        self._bots: set[str] = set()
        for user in self._listed(posixpath.join(root, "users.json")):
            self._names[str(user.get("id"))] = name = _name_of(user.get("profile")) or _name_of(user)
            if user.get("is_bot") and name.casefold() in (
                "hermes",
                "hermes agent",
                self.hints.bots.get("slack"),
            ):
                self._bots.add(str(user.get("id")))
        channels = [channel for name in LISTS for channel in self._listed(posixpath.join(root, name))]
        self._names |= {str(each.get("id")): str(each["name"]) for each in channels if each.get("name")}
        folders = {str(each.get("name") or each.get("id")): each for each in channels}
        for name in self.bundle.names():
            if (day := _DAY.fullmatch(name)) and (day[1] or "") == root:
                key = day[2]
                if key not in self.chats:
                    chat = self._chat(folders.get(key, {}), key)
                    self.chats[key] = PastChat(chat, "platform", is_complete=True, has_all_threads=True)
                try:
                    for number, raw in enumerate(self._elements(name), 1):
                        yield from tried(self._entry(raw, key), f"entry {number:,} of {name}")
                except Refused as refusal:  # The other days are whole.
                    yield Passed(UNREADABLE, f"{name}: {refusal}")

    def _elements(self, name: str) -> Iterator[Any]:
        with text_of(self.bundle, name, LARGEST_JSON) as file:
            stream = JsonStream(file)
            yield from (stream.value() for _ in stream.elements())

    def _listed(self, name: str) -> Iterator[_Raw]:
        found = self._elements(name) if self.bundle.size(name) else ()
        return (each for each in found if isinstance(each, dict) and "id" in each)

    def _chat(self, channel: _Raw, folder: str) -> Chat:
        chat_id = str(channel.get("id") or folder)
        people = (
            self._names.get(each, each) for each in channel.get("members") or () if each not in self._bots
        )
        return Chat(
            "slack", chat_id, str(channel.get("name") or ", ".join(people) or folder), chat_id[0] == "D"
        )

    def _entry(self, raw: _Raw, key: str) -> Iterator[Yielded]:
        subtype, ts = raw.get("subtype") or "", str(raw["ts"])
        # An export under a retention policy also logs each edit and deletion, beside the message as it ended.
        if _SERVICE.match(subtype) or subtype in ("message_changed", "message_deleted"):
            yield Passed(NOTICE, "", key, ts, float(ts))
            return
        user = str(raw.get("user") or raw.get("comment", {}).get("user") or "")
        thread = str(raw.get("thread_ts") or ts)
        thread = "" if thread == ts else thread
        cards = [card for card in raw.get("attachments") or () if card.get("is_share") or not raw.get("text")]
        text = lines(raw.get("text"), *(card.get("text") or card.get("fallback") for card in cards))
        sender = self._names.get(user) or _name_of(raw.get("user_profile")) or raw.get("username")
        past = Past(
            key,
            ts,
            float(ts),
            DELETED if subtype == "tombstone" else text or lines(*words_in(raw.get("blocks"))),
            str(sender or _name_of(raw.get("bot_profile"))),
            user or str(raw.get("bot_id") or ""),
            "reply" if user in self._bots else "text",
            reply_to=thread,
            thread=thread,
            forwarded_from=next(
                (str(card.get("author_name") or "") for card in cards if card.get("is_share")), ""
            ),
            reactions=[(_emoji(each["name"]), count_of(each)) for each in raw.get("reactions") or ()],
            edited_at=float(raw.get("edited", {}).get("ts") or 0),
        )
        files = raw.get("files") or ([raw["file"]] if subtype == "file_share" and raw.get("file") else [])
        yield from with_files(past, [self._file(each) for each in files])

    def _file(self, raw: _Raw) -> File:
        """Slack's own export has only links. Tools that fetch the files put them here."""
        name = str(raw.get("name") or raw.get("title") or "file")
        path = posixpath.join(posixpath.dirname(self.files[0]), "__uploads", str(raw.get("id")), name)
        return File(path, name, "voice" if raw.get("subtype") == "slack_audio" else kind_by_name(name))


def _name_of(about: Any) -> str:
    names = map(about.get, ("display_name", "real_name", "name")) if isinstance(about, dict) else ()
    return str(next(filter(None, names), ""))


def _emoji(name: str) -> str:
    return Emoji.replace(f":{name.partition('::')[0]}:")
