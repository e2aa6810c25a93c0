"""signal-cli's HTTP daemon: JSON-RPC for what the bot does, and server-sent events for what it hears."""

import base64
import json
import queue
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..home import Home
from ..servers import Request, Response, StandIn, Upload
from ..telegram import Group, Person
from .driver import BOT, Chat, Clock, Line, Platform

_MENTION = "\ufffc"


class Signal(Platform, StandIn):
    """A message is known by its timestamp. The daemon keeps nothing for a client that is not connected."""

    name = "signal"

    def __init__(self) -> None:
        super().__init__()
        self._listeners: list[queue.SimpleQueue[bytes]] = []
        self._files: dict[str, bytes] = {}
        self._timers: dict[Chat, int] = {}
        self._clock = Clock(1000)

    def user_id(self, person: Person) -> str:
        return f"+1555{person.id:07}"

    def chat_id(self, chat: Chat) -> str:
        return self.user_id(chat) if isinstance(chat, Person) else f"group:{_group_id(chat)}"

    @property
    def is_listening(self) -> bool:
        return bool(self._listeners)

    def edit(self, line: Line, text: str) -> None:
        """An edit has a timestamp of its own, and names that of the version before it."""
        target, line.text = line.raw["timestamp"], text
        line.raw = line.raw | {"timestamp": self._clock()} | self._words(text)
        edit = {"targetSentTimestamp": target, "dataMessage": line.raw}
        self._deliver(line.by, line.raw["timestamp"], editMessage=edit)

    def delete(self, line: Line) -> None:
        message = self._data_message(line.chat)
        message["remoteDelete"] = {"timestamp": line.raw["timestamp"]}
        self._deliver(line.by, message["timestamp"], dataMessage=message)

    def set_timer(self, seconds: int, by: Person, to: Group | None = None) -> None:
        """A group's change comes as an update that does not say what has changed."""
        self._timers[to or by] = seconds
        message = self._data_message(to or by)
        if to:
            message |= {"expiresInSeconds": 0, "groupInfo": message["groupInfo"] | {"type": "UPDATE"}}
        self._deliver(by, message["timestamp"], dataMessage=message)

    def _configure(self, home: Home, allowed: Sequence[Person]) -> None:
        home.set_secrets(
            SIGNAL_HTTP_URL=self.url,
            SIGNAL_ACCOUNT=self.user_id(BOT),
            SIGNAL_ALLOWED_USERS=self._allow_list(allowed),
            SIGNAL_GROUP_ALLOWED_USERS=",".join(map(_group_id, self.groups)),
            SIGNAL_REQUIRE_MENTION="true",
            SIGNAL_HOME_CHANNEL=self.user_id(allowed[0]),
        )

    def _post(self, line: Line) -> None:
        message = self._data_message(line.chat) | self._words(line.text)
        if earlier := line.reply_to:
            message["quote"] = {
                "id": int(earlier.id),
                "text": earlier.text,
                **self._who("author", earlier.by),
            }
        if file := line.file:
            self._files[file_id := uuid.uuid4().hex + Path(file.name).suffix] = file.content
            name = None if file.seconds else file.name
            described = {"id": file_id, "contentType": file.mime, "filename": name, "size": len(file.content)}
            message["attachments"] = [described]
        line.raw = message | line.raw
        line.id = str(line.raw["timestamp"])
        self._deliver(line.by, line.raw["timestamp"], dataMessage=line.raw)

    def respond(self, request: Request) -> Response:
        if request.path == "/api/v1/events":
            return Response(self._events(), headers={"Content-Type": "text/event-stream"})
        if request.path != "/api/v1/rpc":
            return Response(status=200 if request.path == "/api/v1/check" else 404)
        call = request.json()
        try:
            outcome = {"result": self._call(call["method"], call["params"])}
        except KeyError as error:
            outcome = {"error": {"code": -32601, "message": f"Not found: {error}"}}
        return Response.json({"jsonrpc": "2.0", "id": call["id"]} | outcome)

    def hang_up(self) -> None:
        """End every stream, as the daemon does when it restarts."""
        for listener in list(self._listeners):
            listener.put(b"")

    def stop(self) -> None:
        self.hang_up()
        super().stop()

    def _call(self, method: str, params: dict[str, Any]) -> object:
        match method:
            case "send":
                return self._send(params)
            case "getAttachment":
                return {"data": base64.b64encode(self._files[params["id"]]).decode()}
            case "listContacts":
                return [
                    {"number": self.user_id(p), "uuid": _uuid(p), "name": p.name} | self._timer(p)
                    for p in self.people.values()
                ]
            case "listGroups":
                return [
                    {"id": _group_id(group), "name": group.title} | self._timer(group)
                    for group in self.groups
                ]
            case "sendTyping" | "sendReaction":
                return {"timestamp": self._clock(), "results": []}
        raise KeyError(method)

    def _timer(self, chat: Chat) -> dict[str, Any]:
        return {"messageExpirationTime": self._timers.get(chat, 0)}

    def _send(self, params: dict[str, Any]) -> object:
        chats: dict[str, Chat] = {_group_id(group): group for group in self.groups}
        chats |= {
            key: person for person in self.people.values() for key in (self.user_id(person), _uuid(person))
        }
        chat, timestamp = chats[params.get("groupId") or params["recipient"][0]], self._clock()
        uploads = [Upload(file.name, file.read_bytes()) for file in map(Path, params.get("attachments", ()))]
        self._hear(Line(params["message"], BOT, chat, str(timestamp), uploads=uploads, raw=params))
        return {"timestamp": timestamp, "results": [{"type": "SUCCESS"}]}

    def _events(self) -> Iterator[bytes]:
        self._listeners.append(listener := queue.SimpleQueue[bytes]())
        try:
            while True:
                try:
                    if not (event := listener.get(timeout=0.5)):
                        return
                except queue.Empty:
                    event = b":\n"  # Writing is how a client that has gone is noticed.
                yield event
        finally:
            self._listeners.remove(listener)

    def _data_message(self, chat: Chat) -> dict[str, Any]:
        message: dict[str, Any] = {"timestamp": self._clock(), "message": None, "viewOnce": False}
        message["expiresInSeconds"] = self._timers.get(chat, 0)
        if isinstance(chat, Person):
            return message
        return message | {
            "groupInfo": {"groupId": _group_id(chat), "groupName": chat.title, "type": "DELIVER"}
        }

    def _words(self, text: str) -> dict[str, Any]:
        """A mention is one placeholder in the text, whose place counts UTF-16 units."""
        mentions = []
        for person in sorted(self._mentioned(text), key=lambda person: text.index(self.mention(person))):
            before, _, after = text.partition(self.mention(person))
            text, number = before + _MENTION + after, self.user_id(person)
            place = {"start": len(before.encode("utf-16-le")) // 2, "length": 1}
            mentions.append({"name": number, "number": number, "uuid": _uuid(person)} | place)
        return {"message": text or None, "mentions": mentions}

    def _who(self, role: str, person: Person) -> dict[str, str]:
        return {
            role: self.user_id(person),
            f"{role}Number": self.user_id(person),
            f"{role}Uuid": _uuid(person),
        }

    def _deliver(self, by: Person, timestamp: int, **content: object) -> None:
        envelope = {**self._who("source", by), "sourceName": by.name, "timestamp": timestamp, **content}
        data = json.dumps({"envelope": envelope, "account": self.user_id(BOT)})
        for listener in list(self._listeners):
            listener.put(f"event:receive\ndata:{data}\n\n".encode())


def _group_id(group: Group) -> str:
    return base64.b64encode(f"{group.id:032}".encode()).decode()


def _uuid(person: Person) -> str:
    return str(uuid.UUID(int=person.id, version=4))
