"""What signal-export writes: a folder for each chat, with its messages as Markdown and as lines of JSON."""

import json
import posixpath
import re
from collections import Counter, OrderedDict
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from urllib.parse import unquote

from .bundles import LONGEST_MESSAGE, Refused, numbered_lines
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
)

HEAD = re.compile(r"\[(\d{4}-\d\d-\d\d),? (\d\d:\d\d(?::\d\d)?)\] ([^\n]{1,100}?):(?: |$)", re.MULTILINE)
AS_JSON = (".json", ".jsonl")
USUAL_NAMES = ("data.jsonl", "data.json", "chat.md", "index.md")
_QUOTE = re.compile(r"\A\s*\n((?:>.*\n)+)")
_REACTIONS = re.compile(r"\n\(- (.*) -\)")
_STICKER = re.compile(r"\n\(\( (.*) \)\)")
_FILE = re.compile(r"!?\[([^\n\[\]]*)\]\(\./(media/\S+)\)")
_CALL = re.compile(r"(?:Incoming|Outgoing|Missed)(?: \w+)? call(?: \(.*\))?")
_QUOTABLE = 5000


class SignalExport(Source):
    name, label = "signal", "signal-export's files"

    def read(self) -> Iterator[Yielded]:
        for name in self.files:
            folder, own = posixpath.split(name)
            title = posixpath.basename(folder) or self.bundle.name.removesuffix(".zip")
            title = title if own in USUAL_NAMES else posixpath.splitext(own)[0]
            title = self.hints.title if self.hints.title and len(self.files) == 1 else title
            self.chats[name] = PastChat(
                by_title("signal", title), "none", is_known_by_title=True, is_complete=True
            )
            self._said = OrderedDict[str, str]()
            """A reply names no message, and only repeats its words."""
            for number, text in self._entries(name):
                yield from tried(self._entry(text, name, str(number)), f"line {number:,} of {name}")

    def _entries(self, name: str) -> Iterator[tuple[int, str]]:
        start, text = 0, ""
        for number, line in numbered_lines(self.bundle, name):
            if name.endswith(AS_JSON) or HEAD.match(line):
                yield from [(start, text)] * bool(text.strip())
                start, text = number, ""
            if len(text := text + line) > LONGEST_MESSAGE:
                raise Refused(f"Line {number:,}: a message is longer than {LONGEST_MESSAGE:,} characters.")
        yield from [(start, text)] * bool(text.strip())

    def _entry(self, entry: str, name: str, number: str) -> Iterator[Yielded]:
        raw = json.loads(entry) if name.endswith(AS_JSON) else _as_json(entry)
        local, sticker = datetime.fromisoformat(raw["date"]), raw.get("sticker") or ""
        sticker = sticker.get("label") or "(sticker)" if isinstance(sticker, dict) else sticker
        text = DELETED if raw.get("deleted") else lines(raw["body"].strip(), sticker)
        quote = re.sub(r"(?m)^> ?", "", raw.get("quote") or "").strip()
        files = [
            File(
                posixpath.join(posixpath.dirname(name), unquote(each["path"]).replace("\\", "/")),
                str(each["name"]),
            )
            for each in raw.get("attachments") or ()
        ]
        # The exporter writes a change of timer, name or key as a message with nothing in it.
        if not (text or files or quote) or _CALL.fullmatch(text):
            yield Passed(NOTICE)
            return
        answered = self._said.get(quote, "") if quote else ""
        self._said[text] = number
        if len(self._said) > _QUOTABLE:
            self._said.popitem(last=False)
        past = Past(
            name,
            number,
            local.replace(tzinfo=local.tzinfo or self.hints.zone).timestamp(),
            text,
            str(raw["sender"]),
            reply_to=answered,
            quote="" if answered else quote,
            reactions=list(Counter(str(emoji).strip() for _, emoji in raw.get("reactions") or ()).items()),
        )
        yield from with_files(past, files)


def _as_json(entry: str) -> dict[str, Any]:
    if not (head := HEAD.match(entry)):
        raise KeyError("date")
    body = entry[head.end() :]
    quote, reactions, sticker = (pattern.search(body) for pattern in (_QUOTE, _REACTIONS, _STICKER))
    files = [{"name": name, "path": path} for name, path in _FILE.findall(body)]
    for pattern in (_QUOTE, _REACTIONS, _STICKER, _FILE):
        body = pattern.sub("", body)
    return {
        "date": f"{head[1]}T{head[2]}",
        "sender": head[3],
        "body": body,
        "quote": quote and quote[1],
        "sticker": sticker and sticker[1],
        "reactions": reactions and [each.rsplit(":", 1) for each in reactions[1].split(", ") if ":" in each],
        "attachments": files,
    }
