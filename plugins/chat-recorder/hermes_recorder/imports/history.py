"""Hermes's own ``state.db``, opened read-only.

It holds what the model was shown, so the gateway's notes are taken off each message. Tool calls and their
results are never imported.
"""

import json
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .._shared.privacy.markers import CONFIDENTIAL_WINDOW, PRIVATE_TOOLS, SCREEN_CONTEXT, WRITING
from .._shared.storage.database import read_only
from ..media import prompts
from ..messages import Chat, Kind
from ..text import commonmark, marks
from ..text.model import Reader
from ..vault.sections import digest
from .bundles import Folder, Refused
from .model import Hints, Passed, Past, PastChat, Source

_Row = dict[str, Any]

_NOT_CHATS = ("cli", "tui", "acp", "cron", "subagent", "local", "tool", "webhook", "kanban", "api_server")
_FORMATTING: dict[str, Reader] = {
    "whatsapp": marks.whatsapp,
    "slack": marks.slack,
    "discord": marks.discord,
    "mattermost": commonmark.read,
}
# The quotation of an answered message may be of a letter, so it goes up to its last possible end.
_CONTEXT = re.compile(
    r"\A(?:.*\n\[New message\]\n)?(?:\[(?:System note|Triggering message id|Voice channel now):.*?\]\s*\n)*"
    r'(?:\[Replying to[^:\n]*: ".*"\]\n\n)?',
    re.DOTALL,
)
_NOTE = re.compile(
    r"\[The user sent an image~.*?image_url: [^\n]*\]"
    r"|\[(?:The user sent|User sent|voice message|Image attached)[^\n]*\]",
    re.DOTALL,
)
_APPENDED = re.compile(rf"\n--- (?:Attached Context|Context Warnings) ---\n|{re.escape(SCREEN_CONTEXT)}")
_CACHED = re.compile(
    r"(?:image_url:|saved at:|available at:|attached at:|message:) (\S+?)(?: ~\]|\]|\. | \()"
)
_SPEAKER = re.compile(
    r"^\[(?P<name>[^\]|\n]+?)(?: ?\|(?: Slack user <@)?(?P<id>[^\]>\n]+)>?)?\][ \n]", re.MULTILINE
)
_ESCAPE = re.compile(r"\\+(?:u([0-9a-f]{4})|[nrt])")
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W_]+")  # Some scripts have no spaces.
_WORDS_IN_A_PASSAGE = 5
_INJECTED = ("[IMPORTANT:", "[SYSTEM", "[System", "[CONTEXT", "[Cron", "[Continuing toward")
_NOT_SAID = Passed("tool calls and Hermes's own notes")
_KINDS: dict[str, Kind] = {
    "image": "image",
    "sticker": "image",
    "voice": "voice",
    "audio": "voice",
    "video": "video",
}


class History(Source):
    name, label, is_verbatim = "hermes", "Hermes's history", False

    def __init__(self, database: Path, hints: Hints) -> None:
        self._database = database.resolve()
        super().__init__(Folder(self._database.parent / "cache"), (), hints)

    def formatting(self, past: Past) -> Reader | None:
        return _FORMATTING.get(self.chats[past.chat].chat.platform) if past.kind != "reply" else None

    def read(self) -> Iterator[Past | Passed]:
        try:
            with read_only(self._database) as database:
                database.row_factory = sqlite3.Row
                database.text_factory = lambda text: text.decode(errors="replace")
                for session in map(
                    dict, database.execute("SELECT * FROM sessions ORDER BY rowid").fetchall()
                ):
                    passages = _private_passages(_rows(database, session))
                    for past in self._session(session, _rows(database, session)):
                        if isinstance(past, Past) and passages and passages & set(_passages(past.text)):
                            yield past._replace(is_private=True)
                        else:
                            yield past
        except (sqlite3.Error, KeyError) as error:
            raise Refused(f"{self._database} cannot be read as Hermes's history: {error}.") from None

    def _session(self, session: _Row, rows: Iterator[_Row]) -> Iterator[Past | Passed]:
        about = json.loads(session.get("origin_json") or "{}") | {
            key: value for key, value in session.items() if value
        }
        if about["source"] in _NOT_CHATS or not about.get("chat_id"):
            yield from (Passed("not from a chat (terminal, cron and the like)") for _ in rows)
            return
        is_direct = about.get("chat_type") == "dm"
        title = about.get("chat_name") or about.get("display_name") or ""
        chat = Chat(
            about["source"], str(about["chat_id"]), title, is_direct, str(about.get("parent_chat_id") or "")
        )
        self.chats[chat.address] = PastChat(chat, "platform")
        name = about.get("user_name") or (title if is_direct else "")
        blank = Past(
            chat.address,
            "",
            0,
            "",
            name,
            str(about.get("user_id") or ""),
            thread=str(about.get("thread_id") or ""),
        )
        turn: list[_Row] = []
        for row in rows:
            if row.get("_compressed_summary") or row.get("display_kind") == "hidden":
                yield _NOT_SAID
                continue
            if row["role"] == "user" and turn:
                yield from self._turn(turn, blank)
                turn = []
            turn.append(row)
        if turn:
            yield from self._turn(turn, blank)

    def _turn(self, rows: list[_Row], blank: Past) -> Iterator[Past | Passed]:
        first = rows[0]
        answers = [
            row for row in rows if row["role"] == "assistant" and not row.get("tool_calls") and _text_of(row)
        ]
        is_private = any(map(_uses_private_tool, rows))
        asked = self._asked(first, blank) if first["role"] == "user" else None
        if asked:
            # Hermes puts an attached text file's content before the command.
            is_private = is_private or bool(WRITING.search(asked.text))
            yield asked._replace(is_private=is_private)
        # Whatever follows the answer was sent by something else, and copied into the session.
        answer = answers[0] if asked and answers and not self.hints.is_silence(_text_of(answers[0])) else None
        yield from [_NOT_SAID] * (len(rows) - bool(asked) - bool(answer))
        if asked and answer:
            text, shown = _text_of(answer), f"{first.get('api_content')} {first['content']}"
            reply = Past(
                blank.chat,
                f"out:{digest(asked.id, text, length=12)}",
                int(answer["timestamp"]),
                text,
                kind="reply",
            )
            is_private = is_private or SCREEN_CONTEXT in shown or CONFIDENTIAL_WINDOW in text
            yield reply._replace(reply_to=asked.id, thread=blank.thread, is_private=is_private)

    def _asked(self, row: _Row, blank: Past) -> Past | None:
        prompt = self.hints.typed_in(_CONTEXT.sub("", _text_of(row)))
        if row.get("display_kind") or not prompt or prompt.startswith(_INJECTED):
            return None
        note = _NOTE.search(prompt)
        text = _APPENDED.split(_NOTE.sub("", prompt))[0].strip()
        # Platforms count whole seconds. Within one, the session's order holds.
        past = blank._replace(at=int(row["timestamp"]))
        speaker = None if self.chats[blank.chat].chat.is_direct else _SPEAKER.match(text)
        # Only a shared session names its speakers. In any other, brackets are the sender's own.
        if speaker and (
            speaker["id"] or speaker["name"] == blank.sender or blank.thread or not blank.sender_id
        ):
            own_id = blank.sender_id if speaker["name"] == blank.sender else ""
            past, text = (
                past._replace(sender=speaker["name"], sender_id=speaker["id"] or own_id),
                text[speaker.end() :],
            )
        if note:
            past = self._with_file(past, note[0], prompt)
        message_id = row.get("platform_message_id") or f"syn:{digest(str(row['timestamp']), text, length=12)}"
        return past._replace(id=str(message_id), text=text)

    def _with_file(self, past: Past, note: str, prompt: str) -> Past:
        kind = _KINDS.get(next((word for word in _KINDS if word in note[:40].lower()), ""), "file")
        path = Path(cached[1]) if (cached := _CACHED.search(note)) else Path()
        description = "\n\n".join(words.text for words in prompts.descriptions_in(prompt).values()).strip()
        return past._replace(
            kind=kind,
            file=str(path) if path.name else "",
            file_name=path.name or kind,
            description=description,
        )


def _rows(database: sqlite3.Connection, session: _Row) -> Iterator[_Row]:
    query = "SELECT * FROM messages WHERE session_id = ? ORDER BY id"
    return map(dict, database.execute(query, [session["id"]]))


def _uses_private_tool(row: _Row) -> bool:
    return bool(PRIVATE_TOOLS.search(f"{row.get('tool_name')} {row.get('tool_calls')}"))


def _private_passages(rows: Iterator[_Row]) -> set[int]:
    """A letter may be dictated some turns before it is sealed, and a page repeated after it is read."""
    found: set[int] = set()
    is_private = False
    for row in rows:
        is_private = _uses_private_tool(row) or (is_private and row["role"] == "tool")
        shown = str(row.get("api_content") or "").partition(SCREEN_CONTEXT)[2]
        found.update(_passages(f"{row.get('tool_calls')} {_text_of(row)}" if is_private else shown))
    return found


def _passages(text: str) -> Iterator[int]:
    """Each run of a few words, whether the text is plain or has JSON's escapes."""
    text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else " ", text)
    words = _WORD.findall(text.casefold())
    return map(hash, zip(*(words[start:] for start in range(_WORDS_IN_A_PASSAGE)), strict=False))


def _text_of(row: _Row) -> str:
    """Of a message in several parts, the first is the person's. Plugins may have added the others."""
    content = str(row["content"] or "")
    if not content.startswith("\0json:"):
        return content
    parts = json.loads(content.removeprefix("\0json:"))
    return next((str(part["text"]) for part in parts if isinstance(part, dict) and "text" in part), "")
