"""A stand-in for one bot's Telegram Bot API, behind Hermes's real adapter."""

import itertools
import json
import re
import threading
import time
from dataclasses import dataclass, field
from typing import Any

from .servers import Request, Response, StandIn, Upload, wait_for

LONGEST_MESSAGE = 4096
_BUSY = ("gateway.busy.ack", "⚡ Interrupting current task")
"""How Hermes acknowledges a message that it will answer in a moment."""


@dataclass(frozen=True)
class Person:
    id: int
    name: str

    @property
    def chat(self) -> dict[str, Any]:
        return {"id": self.id, "type": "private", "first_name": self.name}


@dataclass(frozen=True)
class Group:
    id: int
    title: str

    @property
    def chat(self) -> dict[str, Any]:
        return {"id": self.id, "type": "supergroup", "title": self.title}


OWNER = Person(42, "Ada")
HOUSEMATE = Person(43, "Ben")
STRANGER = Person(99, "Leo")
FAMILY = Group(-100200, "Family Chat")


@dataclass
class Sent:
    """A message from the bot, as it stands after its edits. ``text`` is without Markdown's escapes."""

    method: str
    chat_id: int
    message_id: int
    text: str
    files: list[Upload]
    params: dict[str, Any]
    earlier_texts: list[str] = field(default_factory=list)


class Telegram(StandIn):
    def __init__(self, bot_id: int = 7000, username: str = "hermes_test_bot") -> None:
        super().__init__()
        self.bot = {"id": bot_id, "is_bot": True, "first_name": "Hermes", "username": username}
        self.token = f"{bot_id}:stand-in"
        self.received: list[dict[str, Any]] = []
        self.sent: list[Sent] = []
        self.blocked_chats: set[int] = set()
        """Sends to these fail, as they do when a person has blocked the bot."""
        self.lost_files: set[str] = set()
        """The ids of files that cannot be downloaded for now."""
        self.asked_about: list[int] = []
        """The chat of each ``getChat``."""
        self.timers: dict[int, int] = {}
        """The seconds after which each chat's messages are deleted."""
        self.fetched = 0
        """The id of the latest update that a poll has been given."""
        self._last_sent_at = 0.0
        self._files: dict[str, bytes] = {}
        self._updates: list[dict[str, Any]] = []
        self._changed = threading.Condition()
        self._ids = itertools.count(1)
        self._update_ids = itertools.count(500_001)
        self._polls = 0
        self._last_poll = -1, 0.0

    def message(
        self, text: str = "", by: Person = OWNER, to: Group | None = None, **fields: Any
    ) -> dict[str, Any]:
        """A Bot API message, not yet delivered. ``fields`` add to it: ``voice=``, ``caption=`` and so on."""
        sender = {"id": by.id, "is_bot": False, "first_name": by.name}
        message = {
            "message_id": next(self._ids),
            "date": int(time.time()),
            "chat": (to or by).chat,
            "from": sender,
        }
        if text:
            message["text"] = text
            message["entities"] = [
                {
                    "type": "mention" if word[0][0] == "@" else "bot_command",
                    "offset": word.start(),
                    "length": len(word[0]),
                }
                for word in re.finditer(r"^/\w+(?:@\w+)?|(?<!\S)@\w+", text)
            ]
        return message | fields

    def deliver(self, **update: Any) -> None:
        """Queue a raw update, such as ``edited_message=``."""
        with self._changed:
            self._updates.append({"update_id": next(self._update_ids), **update})
            self._changed.notify_all()

    def say(
        self, text: str = "", by: Person = OWNER, to: Group | None = None, **fields: Any
    ) -> dict[str, Any]:
        message = self.message(text, by, to, **fields)
        self.received.append(message)
        self.deliver(message=message)
        return message

    def set_timer(self, seconds: int, by: Person = OWNER, to: Group | None = None, **fields: Any) -> None:
        self.timers[(to or by).id] = seconds
        self.say(
            "", by, to, message_auto_delete_timer_changed={"message_auto_delete_time": seconds}, **fields
        )

    def ask(
        self, text: str = "", by: Person = OWNER, to: Group | None = None, *, expect: str = "", **fields: Any
    ) -> str:
        """Say something, and return the bot's next message in that chat that holds ``expect``."""
        self.settle()
        since = len(self.sent)
        self.say(text, by, to, **fields)
        return self.wait_for_message(to or by, expect, since).text

    def settle(self) -> None:
        """Pause as a person would. For a moment after its reply, Hermes still counts as busy."""
        wait_for(lambda: time.monotonic() - self._last_sent_at > 0.4, "the bot to fall quiet")

    def wait_for_message(self, chat: Person | Group, holding: str = "", since: int = 0) -> Sent:
        def replies() -> list[Sent]:
            return [m for m in self.sent[since:] if m.chat_id == chat.id and not m.text.startswith(_BUSY)]

        try:
            return wait_for(lambda: next((m for m in replies() if holding in m.text), None), repr(holding))
        except TimeoutError as error:
            error.add_note(f"{chat} was sent: {[message.text for message in replies()[-5:]]}")
            raise

    def file(self, content: bytes, name: str, **fields: Any) -> dict[str, Any]:
        """A file that the bot can download, for a message's ``voice=``, ``document=`` or ``photo=[…]``."""
        file_id = f"{next(self._ids)}-{name}"
        self._files[file_id] = content
        return {
            "file_id": file_id,
            "file_unique_id": file_id,
            "file_size": len(content),
            "file_name": name,
            **fields,
        }

    @property
    def undelivered(self) -> int:
        """How many updates the bot has yet to acknowledge."""
        return len(self._updates)

    def expire(self) -> None:
        """Forget the updates that the bot has not acknowledged, as Telegram does after a day."""
        with self._changed:
            self._updates.clear()

    def respond(self, request: Request) -> Response:
        prefix, _, name = request.path.rpartition("/")
        if prefix == f"/file/bot{self.token}":
            is_there = name in self._files and name not in self.lost_files
            return Response(self._files[name]) if is_there else Response(status=404)
        if prefix != f"/bot{self.token}":
            return _error(401, "Unauthorized")
        params = request.form()
        if name == "getMe":
            return _ok(self.bot)
        if name == "getUpdates":
            return self._poll(
                int(params.get("offset", 0)), int(params.get("limit", 100)), float(params.get("timeout", 0))
            )
        if (
            name in ("deleteWebhook", "setWebhook")
            and str(params.get("drop_pending_updates")).lower() == "true"
        ):
            self.expire()
        if name == "getWebhookInfo":
            return _ok({"url": "", "has_custom_certificate": False, "pending_update_count": self.undelivered})
        if name == "getFile":
            file_id = params["file_id"]
            return _ok({"file_id": file_id, "file_unique_id": file_id, "file_path": file_id})
        if name == "getChat":
            chats = {str(message["chat"]["id"]): message["chat"] for message in self.received}
            if not (chat := chats.get(str(params["chat_id"]))):
                return _error(400, "Bad Request: chat not found")
            self.asked_about.append(chat["id"])
            if seconds := self.timers.get(chat["id"]):
                chat = chat | {"message_auto_delete_time": seconds}
            kinds = ("unlimited_gifts", "limited_gifts", "unique_gifts", "premium_subscription")
            gifts = dict.fromkeys((*kinds, "gifts_from_channels"), False)
            return _ok(chat | {"accent_color_id": 0, "max_reaction_count": 11, "accepted_gift_types": gifts})
        if name in ("sendRichMessage", "sendRichMessageDraft"):
            return _error(404, "Not Found: method not found")
        if name == "editMessageText" or (
            name.startswith("send") and name not in ("sendChatAction", "sendMessageDraft")
        ):
            return self._send(name, params)
        return _ok(True)

    def _poll(self, offset: int, limit: int, timeout: float) -> Response:
        """An update is sent again and again, until a poll names a later offset. A new poll ends this."""
        with self._changed:
            self._polls += 1
            poll = self._polls
            # The real server slows down a bot that repeats itself (tdlib/telegram-bot-api, Client.cpp).
            if offset == self._last_poll[0] and time.monotonic() < self._last_poll[1] + 0.5:
                limit = 1
            self._last_poll = offset, time.monotonic()
            self._changed.notify_all()
            if offset < 0:
                self._updates = self._updates[offset:]
            self._updates = [update for update in self._updates if update["update_id"] >= offset]
            self._changed.wait_for(lambda: self._updates or poll != self._polls, min(timeout, 0.5))
            batch = self._updates[: min(limit, 100)] if poll == self._polls else []
            self.fetched = batch[-1]["update_id"] if batch else self.fetched
            return _ok(batch)

    def _send(self, method: str, params: dict[str, Any]) -> Response:
        chat_id, text = int(params["chat_id"]), params.get("text") or params.get("caption") or ""
        if params.get("parse_mode") == "MarkdownV2":
            text = re.sub(r"\\(.)", r"\1", text)
        if chat_id in self.blocked_chats:
            return _error(403, "Forbidden: bot was blocked by the user")
        if len(text.encode("utf-16-le", "surrogatepass")) // 2 > LONGEST_MESSAGE:
            return _error(400, "Bad Request: message is too long")
        self._last_sent_at = time.monotonic()
        if method == "editMessageText":
            sent = next(m for m in reversed(self.sent) if m.message_id == int(params["message_id"]))
            sent.earlier_texts.append(sent.text)
            sent.text = text
        else:
            files = [value for value in params.values() if isinstance(value, Upload)]
            sent = Sent(method, chat_id, next(self._ids), text, files, params)
            self.sent.append(sent)
        chat = {"id": chat_id, "type": "private" if chat_id > 0 else "supergroup"}
        result = {
            "message_id": sent.message_id,
            "date": int(time.time()),
            "chat": chat,
            "from": self.bot,
            "text": text,
        }
        return _ok([result for _ in json.loads(params["media"])] if method == "sendMediaGroup" else result)


def _ok(result: object) -> Response:
    return Response.json({"ok": True, "result": result})


def _error(status: int, description: str) -> Response:
    return Response.json({"ok": False, "error_code": status, "description": description}, status)
