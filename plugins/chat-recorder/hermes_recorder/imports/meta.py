"""Messenger and Instagram, as the JSON of Meta's "Download your information"."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..messages import Chat, Kind
from ..vault.sections import digest
from .bundles import start_of, text_of
from .json_stream import LARGEST_JSON, JsonStream
from .model import (
    DELETED,
    NOTICE,
    File,
    Passed,
    Past,
    PastChat,
    Source,
    Yielded,
    by_title,
    lines,
    tried,
    with_files,
    words_in,
)

_FILES: dict[str, Kind | None] = {
    "photos": "image",
    "gifs": "image",
    "videos": "video",
    "audio_files": "voice",
    "files": None,
    "media": None,
}
_ABOUT = ("title", "threadName", "thread_path", "participants")
_KNOWN = ("sender", "content", "text", "reactions", "share", "sticker", *_FILES)
_Raw = dict[str, Any]


class MetaExport(Source):
    name, label = "meta", "Meta's JSON"

    def read(self) -> Iterator[Yielded]:
        for name in self.files:
            # A long chat has several numbered files in one folder.
            key = re.sub(r"message_\d+\.json$", "", name)
            about, senders = {}, set[str]()
            with text_of(self.bundle, name, LARGEST_JSON) as file:
                stream = JsonStream(file)
                for field in stream.keys():  # noqa: SIM118
                    if field == "messages":
                        for number, _ in enumerate(stream.elements(), 1):
                            for each in tried(
                                self._entry(stream.value(), key), f"entry {number:,} of {name}"
                            ):
                                senders.add(each.sender if isinstance(each, Past) else "")
                                yield each
                    elif field in _ABOUT:
                        about[field] = stream.value()
                    else:
                        stream.skip()
            self.chats[key] = self._chat(about, name, senders - {""})

    def _chat(self, about: _Raw, name: str, senders: set[str]) -> PastChat:
        # The two have one format. Only paths tell them apart.
        paths = " ".join(
            [self.bundle.name, name, *re.findall(r'"uri": ?"(\w+)', start_of(self.bundle, name))]
        )
        platform = "instagram" if "instagram" in paths.lower() else "messenger"
        title = self.hints.title if len(self.files) == 1 else ""
        title = title or _mended(about.get("title") or about.get("threadName")) or ", ".join(sorted(senders))
        if thread := str(about.get("thread_path") or "").rpartition("/")[2].rpartition("_")[2]:
            return PastChat(Chat(platform, thread.lower(), title), "own", is_complete=True)
        return PastChat(by_title(platform, title), "own", is_known_by_title=True)

    def _entry(self, raw: _Raw, key: str) -> Iterator[Yielded]:
        """Chats with end-to-end encryption come in a download of their own, with other names for the same."""
        sender = _mended(raw.get("sender_name") or raw.get("senderName"))
        sent = int(raw.get("timestamp_ms") or raw["timestamp"])
        sent *= 1 if sent > 10**11 else 1000
        own_id = f"{sent}-{digest(sender, length=4)}"
        if raw.get("type") in ("Subscribe", "Unsubscribe", "Call") or "call_duration" in raw:
            yield Passed(NOTICE, "", key, own_id, sent / 1000)
            return
        said, shared = raw.get("content") or raw.get("text") or "", raw.get("share") or {}
        others = words_in({name: value for name, value in raw.items() if not name.startswith(_KNOWN)})
        more = [
            each
            for each in (shared.get("share_text"), shared.get("link"), *others)
            if each and each not in said
        ]
        text = DELETED if raw.get("is_unsent") or raw.get("isUnsent") else lines(*map(_mended, (said, *more)))
        reactions = Counter(_mended(each["reaction"]) for each in raw.get("reactions") or ())
        files = [
            self._file(each["uri"], kind, key)
            for name, kind in _FILES.items()
            for each in raw.get(name) or ()
        ]
        files += [self._file(raw["sticker"]["uri"], "image", key)] if raw.get("sticker") else []
        past = Past(key, own_id, sent / 1000, text, sender, reactions=list(reactions.items()))
        yield from with_files(past, files)

    def _file(self, uri: str, kind: Kind | None, key: str) -> File:
        """Its path starts at the top of the download, which may lie above or below the bundle's."""
        folders, parts = key.split("/")[:-1], uri.removeprefix("./").split("/")
        paths = (
            "/".join([*folders[:depth], *parts[cut:]])
            for cut in range(len(parts))
            for depth in range(len(folders), -1, -1)
        )
        found = next((path for path in paths if self.bundle.size(path) is not None), "")
        return File(found, posixpath.basename(uri.partition("?")[0]), kind)


def _mended(text: object) -> str:
    """Meta writes each byte of UTF-8 as a character of its own."""
    try:
        return str(text or "").encode("latin-1").decode()
    except UnicodeError:
        return str(text)
