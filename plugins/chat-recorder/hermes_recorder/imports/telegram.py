"""Telegram Desktop's ``result.json``, of one chat or of a whole account."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, tzinfo
from typing import Any

from ..messages import Chat, Kind, kind_of
from ..text import ranges
from ..text.model import Reader
from .bundles import Bundle, Refused, check_inside, text_of
from .json_stream import JsonStream
from .model import Past, PastChat

LARGEST_JSON = 4 * 2**30
_KINDS: dict[str, Kind] = {
    "voice_message": "voice",
    "audio_file": "voice",
    "sticker": "image",
    "animation": "video",
    "video_file": "video",
    "video_message": "video",
}
_NOT_EXPORTED = "("  # "(File not included. Change data exporting settings to download.)"


class TelegramExport:
    name = "telegram"

    def __init__(
        self, bundle: Bundle, file: str, zone: tzinfo | None, bot_id: str = "", title: str = ""
    ) -> None:
        self.bundle, self._file, self._zone, self._bot_id, self._title = bundle, file, zone, bot_id, title
        self.chats: dict[str, PastChat] = {}

    def messages(self, skipped: Counter[str]) -> Iterator[Past]:
        with text_of(self.bundle, self._file, LARGEST_JSON) as file:
            stream = JsonStream(file)
            if stream.peek() == "{":
                yield from self._walk(stream, skipped, self._title)
        if not self.chats:
            raise Refused(f"{self._file} holds no chats. It should be the result.json of Telegram Desktop.")

    def formatting(self, past: Past) -> Reader:
        return ranges.telegram(past.text, past.entities) if past.entities else str

    def _walk(self, stream: JsonStream, skipped: Counter[str], title: str = "") -> Iterator[Past]:
        key, about, people, is_chat = str(len(self.chats)), {}, set(), False
        for name in stream.keys():  # noqa: SIM118
            if name in ("chats", "left_chats") and stream.peek() == "{":
                yield from self._walk(stream, skipped)
            elif name == "list" and stream.peek() == "[":
                for _ in stream.elements():
                    yield from self._walk(stream, skipped)
            elif name == "messages" and stream.peek() == "[":
                is_chat = True
                for past in self._chat(stream, key, skipped):
                    people.add(past.sender_id)
                    yield past
            else:
                about[name] = stream.value()
        if is_chat:
            self.chats[key] = self._identified(about, sorted(people - {self._bot_id, ""}), title)

    def _identified(self, about: dict[str, Any], people: list[str], title: str) -> PastChat:
        """The chat, under the id that the Bot API gives it."""
        kind, number = str(about.get("type")), str(about.get("id") or about.get("name")).strip()
        title = title or str(about.get("name") or ("Saved Messages" if kind == "saved_messages" else ""))
        if kind.endswith(("supergroup", "channel")):
            chat_id = number if number.startswith("-") else f"-100{number}"
            return PastChat(Chat("telegram", chat_id, title), has_platform_ids=True)
        if kind.endswith("group"):
            return PastChat(Chat("telegram", f"-{number.lstrip('-')}", title))
        if number == self._bot_id and len(people) == 1:
            return PastChat(Chat("telegram", people[0], is_direct=True))
        # Your chat with Ben is not the bot's chat with Ben, which has his id.
        return PastChat(Chat("telegram", f"personal:{number}", title, True, parent_id=number), may_be=people)

    def _chat(self, stream: JsonStream, key: str, skipped: Counter[str]) -> Iterator[Past]:
        topics: dict[str, tuple[str, str]] = {}
        """The id and name of each message's topic. It is the topic of the message that it answers."""
        for number, _ in enumerate(stream.elements(), 1):
            raw = stream.value()
            try:
                if raw.get("type") == "service":
                    skipped["service messages"] += 1
                    if raw.get("action") == "topic_created":
                        topics[str(raw["id"])] = str(raw["id"]), raw.get("title") or ""
                    continue
                past = self._message(raw, key)
            except (AttributeError, KeyError, TypeError, ValueError, OverflowError) as error:
                raise Refused(
                    f"Message {number:,} of a chat is not as Telegram writes it: {error!r}."
                ) from None
            if topic := topics.get(past.reply_to):
                topics[past.id] = topic
                reply_to = "" if past.reply_to == topic[0] else past.reply_to
                past = past._replace(thread=topic[0], topic=topic[1], reply_to=reply_to)
            yield past

    def _message(self, raw: dict[str, Any], key: str) -> Past:
        text, entities = _text_of(raw.get("text") or raw.get("text_entities") or "")
        sender_id = str(raw.get("from_id") or "").replace("channel", "-100").replace("chat", "-")
        sender_id = sender_id.removeprefix("user")
        file = raw.get("photo") or raw.get("file") or ""
        kind: Kind = "location" if raw.get("location_information") else "text"
        if file:
            check_inside(file)
            kind = (
                "image"
                if raw.get("photo")
                else _KINDS.get(raw.get("media_type", "")) or kind_of(raw.get("mime_type") or "")
            )
        is_there = file and not file.startswith(_NOT_EXPORTED)
        when = raw.get("date_unixtime")
        if not when:
            local = datetime.fromisoformat(raw["date"])
            when = local.replace(tzinfo=local.tzinfo or self._zone).timestamp()
        return Past(
            key,
            str(raw["id"]),
            float(when),
            "\n".join(filter(None, (text, *_other_lines(raw)))),
            str(raw.get("from") or "Deleted Account"),
            sender_id,
            "reply" if sender_id and sender_id == self._bot_id else kind,
            reply_to="" if raw.get("reply_to_peer_id") else str(raw.get("reply_to_message_id") or ""),
            forwarded_from=str(raw["forwarded_from"] or "someone unknown") if "forwarded_from" in raw else "",
            entities=entities,
            file=posixpath.join(posixpath.dirname(self._file), file) if is_there else "",
            file_name=str(raw.get("file_name") or (posixpath.basename(file) if is_there else file and kind)),
            duration=str(raw.get("duration_seconds") or ""),
            is_private=bool(self._bot_id) and raw.get("forwarded_from_id") == f"user{self._bot_id}",
        )


def _text_of(pieces: Any) -> tuple[str, list[dict[str, Any]]]:
    """The text and its entities, as the Bot API would give them."""
    if not isinstance(pieces, list):
        return str(pieces), []
    texts, entities, offset = [], [], 0
    for piece in pieces:
        text = piece if isinstance(piece, str) else piece["text"]
        length = ranges.length(text)
        if not isinstance(piece, str):
            entity = {"type": piece["type"], "url": piece.get("href"), "language": piece.get("language")}
            if "user_id" in piece:
                entity = {"type": "text_mention", "user": {"id": piece["user_id"]}}
            entities.append(entity | {"offset": offset, "length": length})
        texts.append(text)
        offset += length
    return "".join(texts), entities


def _other_lines(raw: dict[str, Any]) -> Iterator[str | None]:
    """In the words that a live message of the same kind gets."""
    yield from map(raw.get, ("sticker_emoji", "place_name", "address", "game_title"))
    if place := raw.get("location_information"):
        yield f"latitude: {place['latitude']}\nlongitude: {place['longitude']}"
    if contact := raw.get("contact_information"):
        yield " ".join(
            filter(None, ("Contact:", *map(contact.get, ("first_name", "last_name", "phone_number"))))
        )
    if poll := raw.get("poll"):
        yield f"Poll: {_text_of(poll['question'])[0]}"
        yield from (f"- {_text_of(answer['text'])[0]}" for answer in poll.get("answers") or ())
