"""The text of a day note: its frontmatter, and one section for each message.

A section's last field ends in an Obsidian block id, ``^KEY-VERSION``. KEY stands for the chat and the
message's id, and VERSION for its text, so the note is its own index.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from ..messages import Chat, Message, Words
from . import markup
from .markup import PLACEHOLDER

FORMAT = 1

_HEAD = re.compile(
    r"^\ufeff?<!-- event:(?P<id>.*) -->\r?\n"
    r"### \S+ (?P<sender>.*) · (?P<kind>\w+).* · stage:(?P<stage>\w+)[ \r]*\n"
    r"(?P<fields>(?:\*\*\w+:\*\* .*\n)*)",
    re.MULTILINE,
)
_FIELD = re.compile(r"^\*\*(\w+):\*\* (\S*)", re.MULTILINE)
_BLOCK_ID = re.compile(r" \^([0-9a-f]{12}(?:-[0-9a-f]{6}){1,2})\s*$", re.MULTILINE)
_END = re.compile(r"^---\r?$", re.MULTILINE)
_FRONTMATTER = re.compile(r"\ufeff?---\r?\n(.*?)^---", re.DOTALL | re.MULTILINE)
_FIELD_ORDER = ("mxc", "media_path", "mime", "duration_sec", "reply_to")
_STAGES = {"voice": ("transcribed", "transcribe_failed"), "image": ("described", "describe_failed")}
_NOUNS = {"voice": ("transcript", "transcription"), "image": ("description", "description")}


@dataclass(frozen=True)
class Section:
    """A section as it was found in a note."""

    id: str
    sender: str
    kind: str
    stage: str
    block_id: str
    """Empty if the original plugin wrote the section."""
    text: str
    """All of it, up to the next section."""

    @property
    def fields(self) -> dict[str, str]:
        head = _HEAD.match(self.text)
        return {name: unquote(value) for name, value in _FIELD.findall(head["fields"] if head else "")}

    @property
    def is_whole(self) -> bool:
        return bool(_END.search(self.text))

    @property
    def is_pending(self) -> bool:
        return f"\n{PLACEHOLDER}" in self.text


def parse(note: str) -> Iterator[Section]:
    heads = _HEAD.finditer(note)
    head = next(heads, None)
    while head:
        following = next(heads, None)
        block_id = _BLOCK_ID.search(head["fields"])
        text = note[head.start() : following.start() if following else None]
        about = head["id"], head["sender"], head["kind"], head["stage"]
        yield Section(*about, block_id[1] if block_id else "", text)
        head = following


def digest(*parts: str, length: int) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:length]


def key_of(chat: Chat, message_id: str) -> str:
    return digest(chat.platform, chat.id, message_id, length=12)


def block_id_of(message: Message) -> str:
    block_id = f"{key_of(message.chat, message.id)}-{digest(message.text, length=6)}"
    if not message.change:
        return block_id
    when = message.change_id or ("" if message.change == "deleted" else message.time.isoformat())
    return f"{block_id}-{digest(message.change, when, length=6)}"


def frontmatter(chat: Chat, day: str) -> str:
    about = {
        "platform": markup.token(chat.platform),
        "chat": markup.name(chat.title or chat.id),
        "chat_id": markup.token(chat.id),
    }
    lines = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in about.items())
    return f"---\n{lines}date: {day}\nrecorder_format: {FORMAT}\n---\n"


def address_in_frontmatter(note: str) -> str:
    """The chat that a note's frontmatter names, however an editor has requoted it."""
    block = _FRONTMATTER.match(note)
    found = dict(re.findall(r"""^(platform|chat_id): *["']?([^\s"']+)""", block[1] if block else "", re.M))
    return unquote(f"{found['platform']}:{found['chat_id']}") if len(found) == 2 else ""


def render(message: Message, block_id: str, *, stage: str, closing: str = "", with_chat: bool = False) -> str:
    """A section. ``closing`` is Markdown that follows the message's own text."""
    about = dict(message.attachment.fields) if message.attachment else {}
    fields = {
        **dict.fromkeys(_FIELD_ORDER, ""),
        **about,
        "reply_to": message.reply_to,
        "edits": message.id if message.change == "edited" else "",
        "deletes": message.id if message.change == "deleted" else "",
        "thread": message.thread,
        "album": message.album,
        "file_name": markup.name(message.attachment.name) if message.attachment else "",
        "chat": message.chat.address if with_chat else "",
        "sender_id": message.sender_id,
        "at": message.time.isoformat(timespec="seconds"),
    }
    anchor = message.id
    if message.change:
        anchor = message.change_id or f"{message.id}:{message.change}:{block_id[-6:]}"
    kind: str = message.kind
    if kind == "voice" and about.get("duration_sec", "").isdecimal():
        kind += " ({}:{:02})".format(*divmod(int(about["duration_sec"]), 60))
    sender = markup.name(message.sender).replace("#", "＃") or "unknown"
    head = [
        f"<!-- event:{markup.token(anchor)} -->",
        f"### {message.time:%H:%M} {sender} · {kind} · stage:{stage}",
        *(f"**{name}:** {markup.token(value)}" for name, value in fields.items() if value),
    ]
    blocks = ["\n".join(head) + f" ^{block_id}", markup.body(message.text), closing, "---\n"]
    return "\n\n".join(filter(None, blocks))


def remark(text: str) -> str:
    """The recorder's own words in a section."""
    return f"({markup.prose(' '.join(text.split())[:300])})"


def embed(path: str, label: str, *, inline: bool) -> str:
    return f"{'!' if inline else ''}[{markup.name(label)}]({markup.token(path)})"


def stage_after(kind: str, words: Words) -> str:
    return _STAGES[kind][bool(words.failure)]


def wording(kind: str, words: Words) -> str:
    result, attempt = _NOUNS[kind]
    text, ocr = markup.prose(words.text.strip()), markup.prose(words.ocr.strip())
    if words.failure:
        return remark(f"{attempt} failed: {words.failure}")
    if text and kind == "voice":
        return "\n".join(f"> {line}".rstrip() for line in text.split("\n"))
    return (text or f"(empty {result})") + (f"\n\n**text:**\n{ocr}" if ocr else "")


@dataclass(frozen=True)
class Outcome:
    """What became of a pending section's file."""

    markdown: str
    stage: str = ""
    copy: str = ""
    """The path of the vault's copy, from the note's folder."""

    def applied_to(self, section: str) -> str:
        """The section, completed. Whatever someone has added to it stays."""
        anchor, header, rest = section.split("\n", 2)
        if self.stage:
            header = re.sub(r"(?<= · stage:)\w+", self.stage, header)
        if self.copy:
            field = f"**media_path:** {markup.token(self.copy)}\n"
            rest = re.sub(r"\A(\*\*mxc:.*\n|)(?:\*\*media_path:.*\n)?", lambda m: m[1] + field, rest)
        rest = rest.replace(f"\n{PLACEHOLDER}", f"\n{self.markdown}", 1)
        return f"{anchor}\n{header}\n{rest}"
