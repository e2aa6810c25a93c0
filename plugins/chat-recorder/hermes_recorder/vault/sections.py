"""The text of a day note: its frontmatter, and one section for each message.

A section's head ends in an Obsidian block id, ``^KEY-VERSION``. KEY stands for the chat and the message's
id, and VERSION for its text, so the note is its own index.

The head's lines all start with ``**`` and end at a blank line, which is how scripts have always found
them. So the comment that hides the fields is opened and closed on such lines too.
"""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

from ..messages import Chat, Message, Words
from ..text import commonmark, markdown
from ..text.model import Span
from ..text.ranges import Ranges
from . import markup
from .markup import PLACEHOLDER

FORMAT = 2
MACHINE_MARK = "*Described by a machine:*"
OCR_MARK = "**text:**"
FORWARD_MARK, SUBJECT_MARK = "*Forwarded from*", "*Subject:*"

# A formatter may have put blank lines around the heading.
_HEAD = re.compile(
    r"^\ufeff?<!-- event:(?P<id>.*) -->\s*\n"
    r"### (?P<clock>\S+) (?P<sender>.*) · (?P<kind>\w+).* · stage:(?P<stage>\w+)[ \r]*\n"
    r"(?P<fields>(?:\*\*.*\n)+|\s*\n(?:\*\*.*\n)*?\*\*.* \^[0-9a-f]{12}-.*\n|)",
    re.MULTILINE,
)
_FIELD = re.compile(r"^\*\*(\w+):\*\* (\S*)", re.MULTILINE)
_BLOCK_ID = re.compile(r" \^([0-9a-f]{12}(?:-[0-9a-f]{6}){1,2})\s*$", re.MULTILINE)
END = re.compile(r"^(?:-{3,}|\*{3,}|\* \* \*|- - -)[ \t\r]*$", re.MULTILINE)
_FRONTMATTER = re.compile(r"\ufeff?---\r?\n(.*?)^---", re.DOTALL | re.MULTILINE)
_FIELD_ORDER = ("mxc", "media_path", "mime", "duration_sec", "reply_to")
_STAGES = {"voice": ("transcribed", "transcribe_failed"), "image": ("described", "describe_failed")}
_NOUNS = {"voice": ("transcript", "transcription"), "image": ("description", "description")}
# SVG and HTML can load or run things, and Obsidian shows no others in place.
_SHOWN_INLINE = (
    ".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".avif", ".ogg", ".opus", ".mp3", ".m4a", ".wav",
    ".flac", ".mp4", ".webm", ".mov", ".mkv", ".pdf",
)  # fmt: skip
_REPLY_NAME = re.compile(r"^(\*\*.*?↩ Reply) to (?:\\.|[^\]*]|\*(?!\*))*", re.MULTILINE)
_QUOTATION = re.compile(r"(?:^>.*\n)+\s*", re.MULTILINE)
_LAST_POSITION = re.compile(r"^Last position, at (\S+ \S+):.*\n(?:.+\n)*\s*", re.MULTILINE)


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

    @cached_property
    def head(self) -> str:
        """Up to the last field."""
        head = _HEAD.match(self.text)
        return head[0] if head else ""

    @cached_property
    def fields(self) -> dict[str, str]:
        return {name: unquote(value) for name, value in _FIELD.findall(self.head)}

    @property
    def is_whole(self) -> bool:
        return bool(END.search(self.text))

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
        about = head["id"], re.sub(r"\\([*_~=&])", r"\1", head["sender"]), head["kind"], head["stage"]
        yield Section(*about, block_id[1] if block_id else "", text)
        head = following


def digest(*parts: str, length: int) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:length]


def key_of(chat: Chat, message_id: str) -> str:
    return digest(chat.platform, chat.id, message_id, length=12)


def block_id_of(message: Message) -> str:
    meaning = message.formatting.meaning if isinstance(message.formatting, Ranges) else ()
    block_id = f"{key_of(message.chat, message.id)}-{digest(message.text, *meaning, length=6)}"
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


def properties(note: str) -> dict[str, str]:
    """A note's frontmatter, however an editor has requoted it."""
    block = _FRONTMATTER.match(note)
    found = re.findall(r"""^(\w+): *(["']?)(.+?)\2\s*$""", block[1] if block else "", re.MULTILINE)
    return {key: value.replace('\\"', '"') for key, _, value in found}


def address_in_frontmatter(note: str) -> str:
    found = properties(note)
    return (
        unquote(f"{found['platform']}:{found['chat_id']}") if {"platform", "chat_id"} <= found.keys() else ""
    )


def render(
    message: Message,
    block_id: str,
    *,
    stage: str,
    closing: str = "",
    with_chat: bool = False,
    answered: tuple[str, str] | None = None,
    imported: str = "",
) -> str:
    """A section. ``closing`` is Markdown that follows the message's own text.

    ``answered`` is the day and the block id of the message that this one replies to. ``imported`` names
    the source of a message that was not recorded live.
    """
    about = dict(message.attachment.fields) if message.attachment else {}
    quotation = markdown.write(Span("quote", (message.quote,))) if message.quote else ""
    fields = {
        **dict.fromkeys(_FIELD_ORDER, ""),
        **about,
        "reply_to": message.reply_to,
        "quotes": "yes" if quotation else "",
        "forwarded_from": markup.name(message.forwarded_from),
        "forwarded_from_id": message.forwarded_from_id,
        "edits": message.id if message.change == "edited" else "",
        "deletes": message.id if message.change == "deleted" else "",
        "replaces": message.album if message.from_edit == "replaces" else "",
        "removes": message.removes,
        "thread": message.thread,
        "topic": markup.name(message.topic),
        "subject": " ".join(message.subject.split()),
        "cc": ",".join(message.cc),
        "album": message.album,
        "disappears": "yes" if message.is_disappearing else "",
        "file_name": markup.name(message.attachment.name) if message.attachment else "",
        "chat": message.chat.address if with_chat else "",
        "imported": imported,
        "sender_id": message.sender_id,
        "at": message.time.isoformat(timespec="seconds"),
    }
    anchor = message.id
    if message.change:
        anchor = message.change_id or f"{message.id}:{message.change}:{block_id[-6:]}"
    kind: str = message.kind
    if kind == "voice" and about.get("duration_sec", "").isdecimal():
        kind += _length(int(about["duration_sec"]))
    sender = markup.shown(markup.name(message.sender).replace("#", "＃")) or "unknown"
    head = [
        f"<!-- event:{markup.token(anchor)} -->",
        f"### {message.time:%H:%M} {sender} · {kind} · stage:{stage}",
        _context(message, answered),
        field_lines(fields, block_id),
    ]
    blocks = [
        "\n".join(filter(None, head)),
        quotation,
        fields["forwarded_from"] and f"{FORWARD_MARK} {markdown.line(fields['forwarded_from'])}",
        fields["subject"] and f"{SUBJECT_MARK} {markdown.line(fields['subject'])}",
        # Scripts read a place's coordinates up to the end of their lines.
        markdown.write(message.content, "\n" if message.kind == "location" else markdown.HARD_BREAK),
        closing,
        "---\n",
    ]
    return "\n\n".join(filter(None, blocks))


def _length(seconds: int) -> str:
    return " ({}:{:02})".format(*divmod(seconds, 60))


def field_lines(fields: Mapping[str, str], block_id: str) -> str:
    """Obsidian links to the block id at their end, and other readers to the anchor at their start."""
    lines = (f"\n**{name}:** {markup.token(value)}" for name, value in fields.items() if value)
    return f'**<a id="^{block_id}"></a>**<span hidden><!--{"".join(lines)} --> ^{block_id}'


def _context(message: Message, answered: tuple[str, str] | None) -> str:
    """The one line of the head that is seen: the topic, the message that is answered, and who has a copy."""

    def shown(name: str) -> str:
        return markdown.line(markup.name(name), "*")

    reply = f"↩ Reply to {shown(message.reply_sender)}" if markup.name(message.reply_sender) else "↩ Reply"
    if answered:
        day, block_id = answered
        is_today = day == message.time.date().isoformat()
        reply = f"[{reply}](#^{block_id})" if is_today else f"[{reply}]({day}.md#^{block_id}) of {day}"
    parts = [
        markup.name(message.topic) and f"In {shown(message.topic)}",
        reply if answered or (message.reply_sender and (message.reply_to or message.quote)) else "",
        message.cc and f"Cc {', '.join(map(shown, message.cc))}".strip(),
    ]
    return f"**{' · '.join(part for part in parts if part)}**" if any(parts) else ""


def without_quotation(section: str) -> str:
    """A reply's section without the name and the words of the message that it answers."""
    found = next(parse(section))
    head, rest = _REPLY_NAME.sub(r"\1", found.head), section[len(found.head) :]
    if "quotes" in found.fields:
        head, rest = re.sub(r"\*\*quotes:.*\n", "", head), _QUOTATION.sub("", rest, count=1)
    return head + rest


def moved(section: str, update: Message) -> str:
    """A live location's section, with where it started and the latest of its positions."""
    when, earlier, end = (
        f"{update.time:%Y-%m-%d %H:%M:%S}",
        _LAST_POSITION.search(section),
        END.search(section),
    )
    if not end or (earlier and earlier[1] > when):
        return section
    start, stop = earlier.span() if earlier else (end.start(), end.start())
    position = markdown.write(update.text, "\n")
    return f"{section[:start]}Last position, at {when}:\n{position}\n\n{section[stop:]}"


def remark(text: str) -> str:
    """The recorder's own words in a section."""
    return f"({markdown.line(' '.join(text.split())[:300], '[')})"


def embed(path: str, label: str, *, inline: bool | None = None) -> str:
    inline = path.endswith(_SHOWN_INLINE) if inline is None else inline
    return f"{'!' if inline else ''}[{markup.shown(markup.name(label))}]({markup.token(path)})"


def stage_after(kind: str, words: Words) -> str:
    return _STAGES[kind][bool(words.failure)]


def wording(kind: str, words: Words) -> str:
    result, attempt = _NOUNS[kind]
    if words.failure:
        return remark(f"{attempt} failed: {words.failure}")
    text, ocr = words.text.strip(), markdown.write(words.ocr.strip(), "\n")
    if kind == "voice":
        return markdown.write(Span("quote", (text,)), "\n") or f"(empty {result})"
    description = (
        f"{MACHINE_MARK}\n\n{markdown.write(commonmark.read(text))}" if text else f"(empty {result})"
    )
    return description + (f"\n\n{OCR_MARK}\n{ocr}" if ocr else "")


@dataclass(frozen=True)
class Outcome:
    """What became of a pending section's file."""

    markdown: str
    stage: str = ""
    copy: str = ""
    """The path of the vault's copy, from the note's folder."""
    seconds: int | None = None
    """The length of a recording, for a section whose platform did not give it."""

    def applied_to(self, section: str) -> str:
        """The section, completed. Whatever someone has added to it stays."""
        head = next(parse(section)).head
        rest = section[len(head) :].replace(f"\n{PLACEHOLDER}", f"\n{self.markdown}", 1)
        if self.stage:
            head = re.sub(r"(?<= · stage:)\w+", self.stage, head, count=1)
        if self.seconds and " · voice · stage:" in head:
            head = head.replace(" · voice · stage:", f" · voice{_length(self.seconds)} · stage:", 1)
            field = f"**duration_sec:** {self.seconds}\n"
            head = re.sub(r"(?m)^(?=\*\*(?!mxc|media_path|mime)\w+:\*\* )", field, head, count=1)
        if self.copy:
            field = f"**media_path:** {markup.token(self.copy)}\n"
            head = re.sub(
                r"(?m)^(?:\*\*media_path:.*\n|(?=\*\*(?!mxc)\w+:\*\* ))", lambda _: field, head, count=1
            )
        return head + rest
