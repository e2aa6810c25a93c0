"""Telegram Desktop's ``result.json``, of one chat or of a whole account."""

import posixpath
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Any

from ..messages import Chat, Kind, kind_of
from ..text import app_words, ranges, telegram_blocks
from ..text.model import Reader, only_for, plain
from .bundles import Refused, check_inside, text_of
from .json_stream import LARGEST_JSON, JsonStream
from .model import NOTICE, Passed, Past, PastChat, Source, Yielded, count_of, lines, tried, words_in

_KINDS: dict[str, Kind] = {
    "voice_message": "voice",
    "audio_file": "voice",
    "sticker": "image",
    "animation": "video",
    "video_file": "video",
    "video_message": "video",
}
_NOT_EXPORTED = "("  # "(File not included. Change data exporting settings to download.)"
_MOST_ENTITIES = 1000
# How the keys begin that are read by name, or that hold nobody's words.
_KNOWN = (
    "id", "type", "date", "edited", "from", "author", "forwarded_", "saved_from", "reply_", "via_bot",
    "text", "rich_message", "photo", "file", "thumbnail", "media_", "mime_type", "duration_seconds", "width",
    "height", "self_destruct", "sticker_emoji", "place_name", "address", "game_title", "location_",
    "live_location", "contact_", "poll", "todo_list", "reactions", "inline_bot_buttons",
)  # fmt: skip
_Raw = dict[str, Any]


class TelegramExport(Source):
    name, label = "telegram", "Telegram Desktop's export"

    def read(self) -> Iterator[Yielded]:
        self._bot_id = self.hints.bots.get("telegram", "")
        with text_of(self.bundle, self.files[0], LARGEST_JSON) as file:
            yield from self._walk(JsonStream(file), is_alone=True)
        if not self.chats:
            raise Refused(f"{self.files[0]} holds no chats. Export it again, with chats ticked.")

    def formatting(self, past: Past) -> Reader:
        if isinstance(past.style, dict):
            return only_for(past.text, partial(telegram_blocks.read, past.style))
        return ranges.telegram(past.text, past.style) if past.style else str

    def _walk(self, stream: JsonStream, *, is_alone: bool) -> Iterator[Yielded]:
        key, about, people, is_chat = str(len(self.chats)), _Raw(), set[str](), False
        stream.count_skipped()
        for name in stream.keys():  # noqa: SIM118
            if name in ("chats", "left_chats") and stream.peek() == "{":
                yield from self._walk(stream, is_alone=False)
            elif name == "list" and stream.peek() == "[":
                for _ in stream.elements():
                    yield from self._walk(stream, is_alone=False)
            elif name == "messages" and stream.peek() == "[":
                is_chat = True
                for each in self._chat(stream, key, str(about.get("name") or "a chat")):
                    people.add(each.sender_id if isinstance(each, Past) else "")
                    yield each
            elif name in ("name", "type", "id"):
                about[name] = stream.value()
            else:
                stream.skip()
        if is_chat:
            self.chats[key] = self._identified(about, sorted(people - {self._bot_id, ""}), is_alone=is_alone)

    def _identified(self, about: _Raw, people: list[str], *, is_alone: bool) -> PastChat:
        """The chat, under the id that the Bot API gives it."""
        kind, number = str(about.get("type")), str(about.get("id") or about.get("name")).strip()
        title = self.hints.title if is_alone else ""
        title = title or str(about.get("name") or ("Saved Messages" if kind == "saved_messages" else ""))
        # Of a group, an account's export may have only one's own messages.
        is_whole = is_alone or len(people) > 1
        if kind.endswith(("supergroup", "channel")):
            chat_id = number if number.startswith("-") else f"-100{number}"
            return PastChat(Chat("telegram", chat_id, title), "platform", is_complete=is_whole)
        if kind.endswith("group"):
            return PastChat(Chat("telegram", f"-{number.lstrip('-')}", title), "own", is_complete=is_whole)
        if number == self._bot_id and len(people) == 1:
            return PastChat(Chat("telegram", people[0], is_direct=True), "own", is_complete=True)
        # Your chat with Ben is not the bot's chat with Ben, which has his id.
        chat = Chat("telegram", f"personal:{number}", title, True, parent_id=number)
        return PastChat(chat, "own", may_be=people, is_complete=True)

    def _chat(self, stream: JsonStream, key: str, title: str) -> Iterator[Yielded]:
        self._topics: dict[str, tuple[str, str]] = {}
        """The id and name of each message's topic. It is the topic of the message that it answers."""
        self._has_timer = False
        for number, _ in enumerate(stream.elements(), 1):
            raw = stream.value()
            own_id = str(raw.get("id", "")) if isinstance(raw, dict) else ""
            where = f"message {own_id} of {title}" if own_id else f"entry {number:,} of {title}"
            yield from tried(self._entry(raw, key), where, key, own_id)

    def _entry(self, raw: _Raw, key: str) -> Iterator[Yielded]:
        if raw.get("type") == "service":
            if raw.get("action") == "topic_created":
                self._topics[str(raw["id"])] = str(raw["id"]), str(raw.get("title") or "")
            elif raw.get("action") == "set_messages_ttl":
                self._has_timer = bool(raw.get("period"))
            yield Passed(NOTICE, "", key, str(raw["id"]), self._time(raw, "date"))
            return
        past = self._message(raw, key)
        if topic := self._topics.get(past.reply_to):
            self._topics[past.id] = topic
            reply_to = "" if past.reply_to == topic[0] else past.reply_to
            past = past._replace(thread=topic[0], topic=topic[1], reply_to=reply_to)
        yield past

    def _time(self, raw: _Raw, name: str) -> float:
        if when := raw.get(f"{name}_unixtime"):
            return float(when)
        local = datetime.fromisoformat(raw[name])
        return local.replace(tzinfo=local.tzinfo or self.hints.zone).timestamp() if local.year > 1970 else 0

    def _message(self, raw: _Raw, key: str) -> Past:
        at, rich = self._time(raw, "date"), raw.get("rich_message")
        text, entities = _text_of(raw.get("text") or raw.get("text_entities") or "")
        text = lines(plain(telegram_blocks.read(rich)) if rich else text, *_other_lines(raw))
        added = "" if rich else lines(*_added_lines(raw))
        sender_id = _bot_api_id(raw.get("from_id"))
        file = raw.get("photo") or raw.get("file") or ""
        kind: Kind = "location" if raw.get("location_information") else "text"
        if file:
            check_inside(file)
            kind = _KINDS.get(raw.get("media_type", "")) or kind_of(raw.get("mime_type") or "")
            kind = "image" if raw.get("photo") else kind
        is_there = file and not file.startswith(_NOT_EXPORTED)
        return Past(
            key,
            str(raw["id"]),
            at,
            lines(text, added),
            str(raw.get("from") or "Deleted Account"),
            sender_id,
            "reply" if sender_id and sender_id == self._bot_id else kind,
            reply_to="" if raw.get("reply_to_peer_id") else str(raw.get("reply_to_message_id") or ""),
            forwarded_from=str(raw["forwarded_from"] or "someone unknown") if "forwarded_from" in raw else "",
            forwarded_from_id=_bot_api_id(raw.get("forwarded_from_id")),
            style=dict(rich) if rich else entities,
            file=posixpath.join(posixpath.dirname(self.files[0]), file) if is_there else "",
            file_name=str(raw.get("file_name") or (posixpath.basename(file) if is_there else file and kind)),
            duration=str(raw.get("duration_seconds") or ""),
            reactions=[(str(each.get("emoji") or "⭐"), count_of(each)) for each in raw.get("reactions", ())],
            edited_at=self._time(raw, "edited") if raw.get("edited") or raw.get("edited_unixtime") else 0,
            is_disappearing=self._has_timer or bool(raw.get("self_destruct_period_seconds")),
            is_private=bool(self._bot_id) and raw.get("forwarded_from_id") == f"user{self._bot_id}",
            added=added,
        )


def _bot_api_id(peer: object) -> str:
    return str(peer or "").replace("channel", "-100").replace("chat", "-").removeprefix("user")


def _text_of(pieces: Any) -> tuple[str, list[dict[str, Any]]]:
    """The text and its entities, as the Bot API would give them."""
    if not isinstance(pieces, list):
        return str(pieces), []
    texts, entities, offset = [], [], 0
    for piece in pieces:
        text = piece if isinstance(piece, str) else str(piece["text"])
        length = ranges.length(text)
        if not isinstance(piece, str):
            entity = {"type": str(piece["type"]), "url": piece.get("href"), "language": piece.get("language")}
            if "user_id" in piece:
                entity = {"type": "text_mention", "user": {"id": piece["user_id"]}}
            entities.append(entity | {"offset": offset, "length": length})
        texts.append(text)
        offset += length
    return "".join(texts), entities[:_MOST_ENTITIES]


def _other_lines(raw: _Raw) -> Iterator[object]:
    """In the words that a live message of the same kind gets."""
    yield from map(raw.get, ("sticker_emoji", "place_name", "address", "game_title"))
    if place := raw.get("location_information"):
        yield f"latitude: {place['latitude']}\nlongitude: {place['longitude']}"
    if contact := raw.get("contact_information"):
        yield " ".join(
            filter(None, ("Contact:", *map(contact.get, ("first_name", "last_name", "phone_number"))))
        )
    if poll := raw.get("poll"):
        answers = [(_text_of(each["text"])[0], each.get("voters")) for each in poll.get("answers") or ()]
        yield app_words.poll_text(app_words.Poll(_text_of(poll["question"])[0], answers))
    if tasks := raw.get("todo_list"):
        yield f"Checklist: {_text_of(tasks['title'])[0]}"
        yield from (f"☐ {_text_of(each['text'])[0]}" for each in tasks.get("answers") or ())


def _added_lines(raw: _Raw) -> Iterator[object]:
    """A bot's buttons, and the words of any content that has no reading here."""
    for button in (button for row in raw.get("inline_bot_buttons", ()) for button in row):
        address = button.get("data", "") if button.get("type") == "url" else ""
        yield f"[{button.get('text', '')}] {address}".strip()
    for key, value in raw.items():
        if not key.startswith(_KNOWN):
            words = [value] if isinstance(value, str) else list(words_in(value))
            yield from words or [f"({key.replace('_', ' ')})"] * isinstance(value, dict)
