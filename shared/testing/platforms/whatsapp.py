"""Hermes's WhatsApp bridge, which Hermes finds already running and so leaves alone."""

import hashlib
import json
import time
import uuid
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..home import Home
from ..servers import Request, Response, StandIn, Upload
from ..telegram import Person
from .driver import BOT, Chat, File, Line, Platform

_QUEUE_LENGTH = 100
_SCRIPT, _PACKAGE = b"", b"{}"


class WhatsApp(Platform, StandIn):
    """The bridge passes on neither edits nor deletions, and hands each message over once."""

    name = "whatsapp"

    def __init__(self) -> None:
        super().__init__()
        self._queue: deque[dict[str, Any]] = deque(maxlen=_QUEUE_LENGTH)
        self._linked_ids: dict[Person, str] = {}

    def user_id(self, person: Person) -> str:
        return f"1555{person.id:07}"

    def chat_id(self, chat: Chat) -> str:
        if isinstance(chat, Person):
            return self._linked_ids.get(chat) or f"{self.user_id(chat)}@s.whatsapp.net"
        return f"120363{abs(chat.id):012}@g.us"

    def mention(self, person: Person = BOT) -> str:
        return f"@{self.user_id(person)}"

    def link(self, person: Person, linked_id: str | None) -> None:
        """Have a person write from an id such as ``99887766554433@lid``, or from their number again."""
        self._linked_ids[person] = linked_id or ""
        if linked_id:
            number, digits = self.user_id(person), linked_id.removesuffix("@lid")
            (self._session / f"lid-mapping-{number}.json").write_text(json.dumps(digits))
            (self._session / f"lid-mapping-{digits}_reverse.json").write_text(json.dumps(number))

    def _configure(self, home: Home, allowed: Sequence[Person]) -> None:
        assert self.port, "open the stand-in first: Hermes stops whatever else it finds on the bridge's port"
        bridge, self._cache = home.root / "whatsapp-bridge", home.path / "cache"
        self._session = home.path / "platforms/whatsapp/session"
        for file, content in {
            bridge / "bridge.js": _SCRIPT,
            bridge / "package.json": _PACKAGE,
            bridge / "node_modules/.hermes-pkg-hash": _hash(_PACKAGE).encode(),
            self._session / "creds.json": b"{}",
        }.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
        home.env["WHATSAPP_STAND_IN"] = self.url
        extra = {
            "bridge_port": self.port,
            "bridge_script": str(bridge / "bridge.js"),
            "session_path": str(self._session),
            "group_policy": "allowlist",
            "group_allow_from": [self.chat_id(group) for group in self.groups],
            "require_mention": True,
            "text_batch_delay_seconds": 0.1,
        }
        home.set("platforms.whatsapp.extra", extra)
        home.set_secrets(
            WHATSAPP_ENABLED="true",
            WHATSAPP_MODE="bot",
            WHATSAPP_ALLOWED_USERS=self._allow_list(allowed),
            WHATSAPP_HOME_CHANNEL=self.chat_id(allowed[0]),
        )

    def _post(self, line: Line) -> None:
        line.id, chat_id = _new_id(), self.chat_id(line.chat)
        is_group = not isinstance(line.chat, Person)
        message = {
            "messageId": line.id,
            "chatId": chat_id,
            "chatName": chat_id.partition("@")[0] if is_group else line.by.name,
            "isGroup": is_group,
            "senderId": self.chat_id(line.by),
            "senderName": line.by.name,
            "body": line.text,
            "hasMedia": False,
            "mediaType": "",
            "mediaUrls": [],
            "mentionedIds": [self.chat_id(person) for person in self._mentioned(line.text)],
            "botIds": [self.chat_id(BOT)],
            "hasQuotedMessage": bool(line.reply_to),
            "timestamp": int(time.time()),
        }
        if earlier := line.reply_to:
            message |= {
                "quotedMessageId": earlier.id,
                "quotedParticipant": self.chat_id(earlier.by),
                "quotedText": earlier.text,
                "quotedMediaUrls": earlier.raw.get("mediaUrls", []),
                "quotedMediaType": earlier.raw.get("mediaType", ""),
            }
        line.raw = message | (self._media(line.file, line.text) if line.file else {}) | line.raw
        self._queue.append(line.raw)

    def respond(self, request: Request) -> Response:
        match request.path.split("/")[1:]:
            case ["health"]:
                # With any other hash, Hermes takes the bridge for a stale one and tries to stop it.
                return Response.json({"status": "connected", "scriptHash": _hash(_SCRIPT)})
            case ["messages"]:
                return Response.json([self._queue.popleft() for _ in range(len(self._queue))])
            case ["send" | "send-media"]:
                return self._send(request.json())
            case ["edit"]:
                body = request.json()
                next(line for line in self.sent if line.id == body["messageId"]).text = body["message"]
                return Response.json({"success": True})
            case ["typing" | "read"]:
                return Response.json({"success": True})
            case ["chat", chat_id]:
                title = getattr(self._find_chat(chat_id), "title", "")
                return Response.json({"name": title or chat_id.partition("@")[0], "isGroup": bool(title)})
        return Response(status=404)

    def _send(self, body: dict[str, Any]) -> Response:
        chat = self._find_chat(body["chatId"]) or self._find_person(body["chatId"].partition("@")[0])
        if chat is None:
            return Response.json({"error": "not on WhatsApp"}, 500)
        line = Line(body.get("message") or body.get("caption", ""), BOT, chat, _new_id(), raw=body)
        if path := body.get("filePath"):
            line.uploads = [Upload(body.get("fileName") or Path(path).name, Path(path).read_bytes())]
        self._hear(line)
        return Response.json({"success": True, "messageId": line.id})

    def _media(self, file: File, caption: str) -> dict[str, Any]:
        """The bridge downloads a file into Hermes's cache, and passes on its path."""
        kind = "ptt" if file.seconds else "image" if file.mime.startswith("image/") else "document"
        folder = self._cache / {"ptt": "audio", "image": "images", "document": "documents"}[kind]
        folder.mkdir(exist_ok=True)
        (path := folder / f"{_new_id()}{Path(file.name).suffix}").write_bytes(file.content)
        named = {"fileName": file.name if kind == "document" else "", "body": caption or f"[{kind} received]"}
        return {"hasMedia": True, "mediaType": kind, "mime": file.mime, "mediaUrls": [str(path)]} | named


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _new_id() -> str:
    return uuid.uuid4().hex[:20].upper()
