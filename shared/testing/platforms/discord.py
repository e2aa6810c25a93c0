"""One Discord server and its direct messages: API version 10, and the gateway socket."""

import asyncio
import itertools
import json
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from ..home import Home
from ..servers import Request, Response, Upload
from ..telegram import OWNER, Group, Person
from .driver import BOT, Chat, Clock, File, Line, Platform
from .sockets import NO_CONTENT, Socket, SocketStandIn, route

LONGEST_MESSAGE = 2000
_GUILD, _TOKEN = "300", "stand-in.discord"
_EPOCH_MS = 1_420_070_400_000
_DISPATCH, _HEARTBEAT, _IDENTIFY, _RESUME, _INVALID_SESSION, _HELLO, _HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
_TEXT_CHANNEL, _DIRECT_CHANNEL, _THREAD = 0, 1, 11
_REPLY, _THREAD_STARTER = 19, 21
_HAS_THREAD, _IS_VOICE = 1 << 5, 1 << 13
_NO_THREADS = {"threads": [], "members": [], "has_more": False}
_MEMBER = {"roles": [], "joined_at": "2026-01-01T00:00:00+00:00", "deaf": False, "mute": False, "flags": 0}


class Discord(Platform, SocketStandIn):
    """``say(..., channel_id=line.id)`` writes in the thread that ``line`` opened."""

    name = "discord"

    def __init__(self) -> None:
        super().__init__()
        self.threads: dict[str, dict[str, Any]] = {}
        self.roles: dict[Person, list[str]] = {}
        self._lines: dict[str, Line] = {}
        self._files: dict[str, bytes] = {}
        self._clock, self._sequence = Clock(1000), itertools.count(1)

    def user_id(self, person: Person) -> str:
        return str(person.id)

    def chat_id(self, chat: Chat) -> str:
        return str(9_000_000 + chat.id if isinstance(chat, Person) else -chat.id)

    def mention(self, person: Person = BOT) -> str:
        return f"<@{person.id}>"

    @property
    def is_listening(self) -> bool:
        return bool(self.subscribed)

    def edit(self, line: Line, text: str) -> None:
        line.text = text
        line.raw |= {"content": text, "edited_timestamp": datetime.now(UTC).isoformat()}
        line.raw["mentions"] = [_user(person) for person in self._mentioned(text)]
        self._dispatch("MESSAGE_UPDATE", line.raw | self._in_guild(line))

    def delete(self, line: Line) -> None:
        del self._lines[line.id]
        gone = {"id": line.id, "channel_id": line.raw["channel_id"]}
        self._dispatch(
            "MESSAGE_DELETE", gone | ({"guild_id": _GUILD} if isinstance(line.chat, Group) else {})
        )

    def command(self, text: str, by: Person = OWNER, to: Group | None = None) -> None:
        self.people[by.id] = by
        name, _, args = text.removeprefix("/").partition(" ")
        options = [{"name": "args", "type": 3, "value": args}] if args else []
        member = {"guild_id": _GUILD, "member": _MEMBER | {"user": _user(by), "permissions": "0"}}
        interaction = {
            "id": self._snowflake(),
            "application_id": str(BOT.id),
            "type": 2,
            "token": "interaction",
            "version": 1,
            "channel_id": self.chat_id(to or by),
            "channel": self._channel(self.chat_id(to or by)),
            "data": {"id": "1", "name": name, "type": 1, "options": options},
            "attachment_size_limit": 10 * 2**20,
        }
        self._dispatch("INTERACTION_CREATE", interaction | (member if to else {"user": _user(by)}))

    def _configure(self, home: Home, allowed: Sequence[Person]) -> None:
        home.env["DISCORD_STAND_IN"] = self.url
        home.set_secrets(
            DISCORD_BOT_TOKEN=_TOKEN,
            DISCORD_ALLOWED_USERS=self._allow_list(allowed),
            DISCORD_HOME_CHANNEL=self.chat_id(allowed[0]),
            DISCORD_COMMAND_SYNC_POLICY="off",
            HERMES_DISCORD_TEXT_BATCH_DELAY_SECONDS="0.1",
        )

    def _post(self, line: Line) -> None:
        line.id = self._snowflake()
        message = {
            "id": line.id,
            "channel_id": self.chat_id(line.chat),
            "type": 0,
            "author": _user(line.by),
            "content": line.text,
            "timestamp": datetime.now(UTC).isoformat(),
            "edited_timestamp": None,
            "mentions": [_user(person) for person in self._mentioned(line.text)],
            "mention_roles": [],
            "attachments": [self._attachment(line.file)] if line.file else [],
            "embeds": [],
            "flags": _IS_VOICE if line.file and line.file.seconds else 0,
            **dict.fromkeys(("tts", "mention_everyone", "pinned"), False),
        }
        if earlier := line.reply_to:
            where = {"channel_id": earlier.raw["channel_id"]}
            reference = {"type": 0, "message_id": earlier.id, **where}
            message |= {"type": _REPLY, "message_reference": reference, "referenced_message": earlier.raw}
            message |= where
        line.raw = message | line.raw
        self._lines[line.id] = line
        self._dispatch("MESSAGE_CREATE", line.raw | self._in_guild(line))

    async def greet(self, socket: Socket) -> None:
        await socket.send_json({"op": _HELLO, "d": {"heartbeat_interval": 41250}})

    async def answer(self, socket: Socket, frame: Any) -> None:
        if frame["op"] == _HEARTBEAT:
            await asyncio.sleep(
                0.5
            )  # discord.py takes an answer that overtakes its own clock for a late one.
            await socket.send_json({"op": _HEARTBEAT_ACK})
        elif frame["op"] == _RESUME:
            await socket.send_json({"op": _INVALID_SESSION, "d": False})
        elif frame["op"] == _IDENTIFY:
            ready = {
                "v": 10,
                "user": _user(BOT),
                "guilds": [{"id": _GUILD, "unavailable": True}],
                "session_id": self._snowflake(),
                "resume_gateway_url": self.url.replace("http", "ws", 1),
                "application": {"id": str(BOT.id), "flags": 0},
            }
            await socket.send_json(self._event("READY", ready))
            await socket.send_json(self._event("GUILD_CREATE", self._guild()))
            self.subscribed.add(socket)

    def respond(self, request: Request) -> Response:
        if request.path.startswith("/cdn/"):
            return (
                Response(self._files[request.path]) if request.path in self._files else Response(status=404)
            )
        is_interaction = "/interaction/" in request.path
        if request.headers["Authorization"] != f"Bot {_TOKEN}" and not is_interaction:
            return _error(401, 0, "401: Unauthorized")
        routes: dict[str, Any] = {
            "GET /users/@me": lambda _: Response.json(_user(BOT)),
            "GET /users/*": lambda _, user: Response.json(_user(self.people[int(user)])),
            "GET /oauth2/applications/@me": _application,
            "GET /applications/@me": _application,
            "POST /users/@me/channels": self._open_direct,
            "GET /channels/*": lambda _, channel: Response.json(self._channel(channel)),
            "PATCH /channels/*": lambda _, thread: Response.json(self.threads[thread]),
            "GET /channels/*/messages": self._history,
            "POST /channels/*/messages": self._create,
            "GET /channels/*/messages/*": lambda _, __, line: Response.json(self._lines[line].raw),
            "PATCH /channels/*/messages/*": self._change,
            "DELETE /channels/*/messages/*": lambda _, __, line: self.delete(self._lines[line]) or NO_CONTENT,  # type: ignore[func-returns-value]
            "POST /channels/*/messages/*/threads": self._open_thread,
            "GET /channels/*/threads/archived/public": lambda *_: Response.json(_NO_THREADS),
            "POST /channels/*/typing": lambda *_: NO_CONTENT,
            "PUT /channels/*/messages/*/reactions/*/@me": lambda *_: NO_CONTENT,
            "DELETE /channels/*/messages/*/reactions/*/*": lambda *_: NO_CONTENT,
            "POST /interactions/*/*/callback": lambda _, id, __: Response.json({"interaction": {"id": id}}),
            "DELETE /webhooks/*/*/messages/@original": lambda *_: NO_CONTENT,
        }
        try:
            return route(request, routes, "/api/v10") or _error(404, 0, "404: Not Found")
        except KeyError:
            return _error(404, 10003, "Unknown Channel")

    def _create(self, request: Request, channel_id: str) -> Response:
        form = request.form()
        body = json.loads(form["payload_json"]) if "payload_json" in form else form
        text = body.get("content") or ""
        if len(text) > LONGEST_MESSAGE:
            return _error(400, 50035, "Invalid Form Body")
        earlier = self._lines.get(str((body.get("message_reference") or {}).get("message_id")))
        uploads = [value for value in form.values() if isinstance(value, Upload)]
        files = [
            self._attachment(File(file.name, "application/octet-stream", file.content)) for file in uploads
        ]
        raw = {"channel_id": channel_id, "attachments": files}
        line = Line(text, BOT, self._chat_of(channel_id), reply_to=earlier, uploads=uploads, raw=raw)
        self._post(line)
        self._hear(line)
        return Response.json(line.raw)

    def _change(self, request: Request, _: str, message_id: str) -> Response:
        self.edit(line := self._lines[message_id], request.json().get("content") or "")
        return Response.json(line.raw)

    def _history(self, request: Request, channel_id: str) -> Response:
        limit, after = int(request.query.get("limit", 50)), request.query.get("after")
        span = range(int(after or 0) + 1, int(request.query.get("before", 2**63)))
        found = [message for message in self._messages_in(channel_id) if int(message["id"]) in span]
        return Response.json((found[:limit] if after else found[-limit:])[::-1])

    def _open_direct(self, request: Request) -> Response:
        return Response.json(self._channel(self.chat_id(self.people[int(request.json()["recipient_id"])])))

    def _open_thread(self, request: Request, _: str, message_id: str) -> Response:
        return Response.json(self.open_thread(self._lines[message_id], request.json()["name"]))

    def open_thread(self, opening: Line, name: str) -> dict[str, Any]:
        """A thread has the id of the message that it grew from, which stays in the channel."""
        message_id, channel_id, now = opening.id, opening.raw["channel_id"], datetime.now(UTC).isoformat()
        self.threads[message_id] = thread = {
            "id": message_id,
            "type": _THREAD,
            "guild_id": _GUILD,
            "parent_id": channel_id,
            "owner_id": str(BOT.id),
            "name": name,
            "message_count": 0,
            "member_count": 1,
            "thread_metadata": {"archived": False, "auto_archive_duration": 1440, "archive_timestamp": now},
        }
        self._dispatch("THREAD_CREATE", thread | {"newly_created": True})
        opening.raw["flags"] |= _HAS_THREAD
        self._dispatch("MESSAGE_UPDATE", opening.raw | self._in_guild(opening))
        starter = {"type": _THREAD_STARTER, "channel_id": message_id}
        self._post(Line("", BOT, opening.chat, reply_to=opening, raw=starter))
        return thread

    def _messages_in(self, channel_id: str) -> list[dict[str, Any]]:
        return [line.raw for line in list(self._lines.values()) if line.raw["channel_id"] == channel_id]

    def _chat_of(self, channel_id: str) -> Chat:
        if chat := self._find_chat(self.threads.get(channel_id, {}).get("parent_id", channel_id)):
            return chat
        raise KeyError(channel_id)

    def _channel(self, channel_id: str) -> dict[str, Any]:
        chat, messages = self._chat_of(channel_id), self._messages_in(channel_id)
        channel = {"id": channel_id, "last_message_id": messages[-1]["id"] if messages else None}
        if channel_id in self.threads:
            return self.threads[channel_id] | channel
        if isinstance(chat, Person):
            return channel | {"type": _DIRECT_CHANNEL, "recipients": [_user(chat)]}
        name = chat.title.lower().replace(" ", "-")
        return channel | {"type": _TEXT_CHANNEL, "guild_id": _GUILD, "name": name, "position": 0}

    def _guild(self) -> dict[str, Any]:
        everyone = {"id": _GUILD, "name": "@everyone", "permissions": str(2**40 - 1), "position": 0}
        return {
            "id": _GUILD,
            "name": "Home",
            "unavailable": False,
            "owner_id": str(OWNER.id),
            "member_count": len(self.people),
            "roles": [
                everyone,
                *(everyone | {"id": role, "name": role} for role in itertools.chain(*self.roles.values())),
            ],
            "members": [_MEMBER | {"user": _user(BOT)}],  # The others need a privileged intent.
            "channels": [self._channel(self.chat_id(group)) for group in self.groups],
            "threads": [self._channel(thread) for thread in self.threads],
        }

    def _attachment(self, file: File) -> dict[str, Any]:
        path = f"/cdn/attachments/{(file_id := self._snowflake())}/{file.name}"
        self._files[path] = file.content
        described = {
            "id": file_id,
            "filename": file.name,
            "size": len(file.content),
            "content_type": file.mime,
        }
        voice = {"duration_secs": float(file.seconds), "waveform": "AAAA"} if file.seconds else {}
        return described | dict.fromkeys(("url", "proxy_url"), self.url + path) | voice

    def _in_guild(self, line: Line) -> dict[str, Any]:
        """What an event adds to a message. The REST API leaves it out."""
        member = _MEMBER | {"roles": self.roles.get(line.by, [])}
        return {"guild_id": _GUILD, "member": member} if isinstance(line.chat, Group) else {}

    def _snowflake(self) -> str:
        return str((self._clock() - _EPOCH_MS) << 22)

    def _event(self, name: str, data: object) -> dict[str, Any]:
        return {"op": _DISPATCH, "t": name, "s": next(self._sequence), "d": data}

    def _dispatch(self, name: str, data: object) -> None:
        self.broadcast(self._event(name, data))


def _user(person: Person) -> dict[str, Any]:
    names = {"username": person.name.lower(), "global_name": person.name, "discriminator": "0"}
    return {"id": str(person.id), "avatar": None, "bot": person == BOT, **names}


def _application(_: Request) -> Response:
    about = {"id": str(BOT.id), "name": BOT.name, "description": "", "icon": None, "owner": _user(OWNER)}
    return Response.json(about | {"bot_public": False, "bot_require_code_grant": False, "verify_key": ""})


def _error(status: int, code: int, message: str) -> Response:
    return Response.json({"code": code, "message": message}, status)
