"""One Slack workspace: the Web API, and the Events API in Socket Mode."""

import html
import math
import re
import time
import uuid
from collections.abc import Callable, Sequence
from typing import Any

from ..home import Home
from ..servers import Request, Response, Upload
from ..telegram import OWNER, Group, Person
from .driver import BOT, Chat, Clock, File, Line, Platform
from .sockets import Socket, SocketStandIn

LONGEST_MESSAGE = 40_000
_TEAM, _BOT_ID = "T0HOME", "B0HERMES"
_BOT_TOKEN, _APP_TOKEN = "xoxb-stand-in", "xapp-stand-in"
_Answer = dict[str, Any]


class Slack(Platform, SocketStandIn):
    """Text is given as Slack sends it, with ``&amp;`` and ``<address|label>``. A reply is in a thread.

    Hermes downloads files from Slack's own hosts only, so it refuses the address that a file has here.
    """

    name = "slack"

    def __init__(self) -> None:
        super().__init__()
        self._lines: dict[str, Line] = {}
        self._uploads: dict[str, Upload] = {}
        self._clock = Clock(1_000_000)
        self._reads: list[float] = []
        self.minute = 60.0
        """The seconds in which 50 threads can be read."""

    def user_id(self, person: Person) -> str:
        return f"U{person.id:08}"

    def chat_id(self, chat: Chat) -> str:
        return f"{'D' if isinstance(chat, Person) else 'C'}{abs(chat.id):08}"

    def mention(self, person: Person = BOT) -> str:
        return f"<@{self.user_id(person)}>"

    def typed(self, text: str) -> str:
        return html.escape(text, quote=False)

    @property
    def is_listening(self) -> bool:
        return bool(self.subscribed)

    def edit(self, line: Line, text: str) -> None:
        before, line.text = line.raw, text
        line.raw = before | {"text": text, "edited": {"user": before["user"], "ts": self._ts()}}
        self._announce(line, subtype="message_changed", message=line.raw, previous_message=before)

    def delete_files(self, line: Line) -> None:
        before = line.raw
        line.raw = before | {"files": [{"id": file["id"], "mode": "tombstone"} for file in before["files"]]}
        self._announce(line, subtype="message_changed", message=line.raw, previous_message=before)

    def delete(self, line: Line) -> None:
        del self._lines[line.id]
        if self._replies_to(line.id):  # The opening of a thread leaves a marker behind.
            marker = {"subtype": "tombstone", "text": "This message was deleted.", "user": "USLACKBOT"}
            left = {"type": "message", "ts": line.id, "thread_ts": line.id, "hidden": True} | marker
            self._announce(line, subtype="message_changed", message=left, previous_message=line.raw)
        else:
            self._announce(line, subtype="message_deleted", deleted_ts=line.id, previous_message=line.raw)

    def command(self, text: str, by: Person = OWNER, to: Group | None = None) -> None:
        """Hermes's own commands use up Slack's fifty, so a plugin's goes through ``/hermes``."""
        self.people[by.id] = by
        channel = self.chat_id(to or by)
        where = {"team_id": _TEAM, "channel_id": channel, "response_url": f"{self.url}/commands/{channel}"}
        who = {"user_id": self.user_id(by), "user_name": by.name.lower(), "trigger_id": self._ts()}
        self._envelope("slash_commands", {"command": "/hermes", "text": text[1:]} | where | who)

    def open_assistant_thread(self, person: Person, days_ago: float = 0) -> Line:
        """In the Assistant view, each direct message is a reply to such a line."""
        ts = f"{float(self._ts()) - days_ago * 86400:.6f}"
        raw = {"type": "message", "subtype": "assistant_app_thread", "user": self.user_id(BOT), "ts": ts}
        self._lines = {ts: (line := Line("New Assistant Thread", BOT, person, ts, raw=raw))} | self._lines
        return line

    def _configure(self, home: Home, allowed: Sequence[Person]) -> None:
        home.env["SLACK_STAND_IN"] = self.url
        home.set_secrets(
            SLACK_BOT_TOKEN=_BOT_TOKEN,
            SLACK_APP_TOKEN=_APP_TOKEN,
            SLACK_ALLOWED_USERS=self._allow_list(allowed),
            SLACK_HOME_CHANNEL=self.chat_id(allowed[0]),
        )

    def _post(self, line: Line) -> None:
        line.id = self._ts()
        message = {"type": "message", "user": self.user_id(line.by), "text": line.text, "ts": line.id}
        message |= {"bot_id": _BOT_ID} if line.by == BOT else {"client_msg_id": str(uuid.uuid4())}
        shared = {"subtype": "file_share", "files": [self._file(line.file)]} if line.file else {}
        if earlier := line.reply_to:
            message["thread_ts"] = earlier.raw.get("thread_ts", earlier.id)
        line.raw = {"team": _TEAM} | message | shared | line.raw
        self._lines[line.id] = line
        self._announce(line, **line.raw)
        if isinstance(line.chat, Group) and BOT in self._mentioned(line.text):
            self._announce(line, **line.raw | {"type": "app_mention"})

    async def greet(self, socket: Socket) -> None:
        await socket.send_json({"type": "hello", "num_connections": 1})
        self.subscribed.add(socket)

    def respond(self, request: Request) -> Response:
        _, kind, name = request.path.split("/", 2)
        if kind == "commands":
            self._hear(Line(request.json()["text"], BOT, self._chat(name)))  # Only its sender sees it.
            return Response(b"ok")
        if kind == "upload":
            self._uploads[name] = Upload(self._uploads[name].name, request.body)
            return Response(b"OK")
        token = _APP_TOKEN if name == "apps.connections.open" else _BOT_TOKEN
        if request.headers["Authorization"] != f"Bearer {token}":
            return Response.json({"ok": False, "error": "invalid_auth"})
        if name == "conversations.replies":
            self._reads = [at for at in self._reads if at > time.monotonic() - self.minute]
            if len(self._reads) >= 50:
                wait = {"Retry-After": str(math.ceil(self._reads[0] + self.minute - time.monotonic()))}
                refusal = Response.json({"ok": False, "error": "ratelimited"}, 429)
                return Response(refusal.body, 429, {**refusal.headers, **wait})
            self._reads.append(time.monotonic())
        methods: dict[str, Callable[[dict[str, Any]], _Answer]] = {
            "auth.test": lambda _: {
                "team": "Home",
                "team_id": _TEAM,
                "user": BOT.name.lower(),
                "user_id": self.user_id(BOT),
                "bot_id": _BOT_ID,
            },
            "apps.connections.open": lambda _: {"url": f"{self.url.replace('http', 'ws', 1)}/link/socket"},
            "users.info": lambda form: {"user": self._user(form["user"])},
            "users.conversations": self._conversations,
            "conversations.list": self._conversations,
            "conversations.info": lambda form: {"channel": self._channel(self._chat(form["channel"]))},
            "conversations.open": lambda form: {"channel": {"id": f"D{form['users'][1:]}"}},
            "conversations.history": self._history,
            "conversations.replies": self._replies,
            "chat.postMessage": self._create,
            "chat.update": self._change,
            "files.getUploadURLExternal": self._begin_upload,
            "files.completeUploadExternal": self._end_upload,
        }
        try:
            form = request.query | (request.form() if request.body else {})
            answer = methods[name](form) if name in methods else {}
        except KeyError:
            return Response.json({"ok": False, "error": "channel_not_found"})
        return Response.json({"ok": True} | answer)

    def _create(self, form: dict[str, Any], *uploads: Upload) -> _Answer:
        text, thread = form.get("text", "")[:LONGEST_MESSAGE], self._lines.get(form.get("thread_ts", ""))
        line = Line(text, BOT, self._chat(form["channel"]), reply_to=thread, uploads=list(uploads))
        self._post(line)
        self._hear(line)
        return {"channel": form["channel"], "ts": line.id, "message": line.raw}

    def _change(self, form: dict[str, Any]) -> _Answer:
        self.edit(self._lines[form["ts"]], form["text"])
        return {"channel": form["channel"], "ts": form["ts"]}

    def _begin_upload(self, form: dict[str, Any]) -> _Answer:
        self._uploads[file_id := f"F{self._clock()}"] = Upload(form["filename"], b"")
        return {"file_id": file_id, "upload_url": f"{self.url}/upload/{file_id}"}

    def _end_upload(self, form: dict[str, Any]) -> _Answer:
        file_ids = re.findall(r'"id": ?"(\w+)"', form["files"])
        message = form | {"channel": form["channel_id"], "text": form.get("initial_comment", "")}
        self._create(message, *(self._uploads[file_id] for file_id in file_ids))
        return {"files": [{"id": file_id} for file_id in file_ids]}

    def _conversations(self, _: dict[str, Any]) -> _Answer:
        chats: list[Chat] = [*self.groups, *self.people.values()]
        return {"channels": [self._channel(chat) for chat in chats]}

    def _history(self, form: dict[str, Any]) -> _Answer:
        """Newest first, and without the replies in threads."""
        lines = [line for line in list(self._lines.values()) if line.chat == self._chat(form["channel"])]
        return _page([self._with_thread(line) for line in lines[::-1] if "thread_ts" not in line.raw], form)

    def _replies(self, form: dict[str, Any]) -> _Answer:
        page = _page([line.raw for line in self._replies_to(form["ts"])], form)
        return page | {"messages": [self._with_thread(self._lines[form["ts"]]), *page["messages"]]}

    def _replies_to(self, ts: str) -> list[Line]:
        return [line for line in list(self._lines.values()) if line.raw.get("thread_ts") == ts]

    def _with_thread(self, line: Line) -> dict[str, Any]:
        if replies := self._replies_to(line.id):
            return line.raw | {
                "thread_ts": line.id,
                "reply_count": len(replies),
                "latest_reply": replies[-1].id,
            }
        return line.raw

    def _chat(self, channel: str) -> Chat:
        if chat := self._find_chat(channel):
            return chat
        raise KeyError(channel)

    def _channel(self, chat: Chat) -> dict[str, Any]:
        if isinstance(chat, Person):
            return {"id": self.chat_id(chat), "is_im": True, "user": self.user_id(chat)}
        name = chat.title.lower().replace(" ", "-")
        return {"id": self.chat_id(chat), "name": name, "is_channel": True, "is_im": False, "is_member": True}

    def _user(self, user_id: str) -> dict[str, Any]:
        person = self.people[int(user_id[1:])]
        profile = {"display_name": person.name, "real_name": person.name}
        return {"id": user_id, "name": person.name.lower(), "is_bot": person == BOT, "profile": profile}

    def _file(self, file: File) -> dict[str, Any]:
        described = {"id": f"F{self._clock()}", "name": file.name, "mimetype": file.mime}
        clip = {"subtype": "slack_audio", "duration_ms": file.seconds * 1000} if file.seconds else {}
        return described | {"size": len(file.content), "url_private": f"{self.url}/files/{file.name}"} | clip

    def _announce(self, line: Line, /, **fields: Any) -> None:
        ts = fields.get("ts") or self._ts()
        kind = "im" if isinstance(line.chat, Person) else "channel"
        event = {"type": "message", "channel": self.chat_id(line.chat), "channel_type": kind, "ts": ts}
        callback = {"type": "event_callback", "team_id": _TEAM, "event_id": f"Ev{self._clock()}"}
        self._envelope("events_api", callback | {"event": event | {"event_ts": ts} | fields})

    def _envelope(self, kind: str, payload: object) -> None:
        self.broadcast({"envelope_id": str(uuid.uuid4()), "type": kind, "payload": payload})

    def _ts(self) -> str:
        return "{}.{:06}".format(*divmod(self._clock(), 1_000_000))


def _page(messages: list[dict[str, Any]], form: dict[str, Any]) -> _Answer:
    oldest, latest = float(form.get("oldest") or 0), float(form.get("latest") or "inf")
    found = [message for message in messages if oldest < float(message["ts"]) < latest]
    start = int(form.get("cursor") or 0)
    end = start + int(form.get("limit") or 100)
    cursor = {"next_cursor": str(end) if end < len(found) else ""}
    return {"messages": found[start:end], "has_more": end < len(found), "response_metadata": cursor}
