"""One Mattermost team: API version 4, and its WebSocket."""

import itertools
import json
import uuid
from collections.abc import Sequence
from typing import Any

from ..home import Home
from ..servers import Request, Response, Upload
from ..telegram import OWNER, Group, Person
from .driver import BOT, Chat, Clock, File, Line, Platform
from .sockets import Socket, SocketStandIn, route

LONGEST_MESSAGE = 16_383
_TOKEN = "t" * 26


class Mattermost(Platform, SocketStandIn):
    """A reply is a post in the thread of what it answers."""

    name = "mattermost"

    def __init__(self) -> None:
        super().__init__()
        self._lines: dict[str, Line] = {}
        self._files: dict[str, File] = {}
        self._clock, self._sequence = Clock(1000), itertools.count()

    def user_id(self, person: Person) -> str:
        return f"user{person.id:022}"

    def chat_id(self, chat: Chat) -> str:
        return f"{'dm' if isinstance(chat, Person) else 'ch'}{abs(chat.id):024}"

    @property
    def is_listening(self) -> bool:
        return bool(self.subscribed)

    def edit(self, line: Line, text: str) -> None:
        line.text = text
        line.raw |= {"message": text} | dict.fromkeys(("edit_at", "update_at"), self._clock())
        self._announce("post_edited", line)

    def delete(self, line: Line) -> None:
        self._announce("post_deleted", line)  # The event carries the post as it was.
        line.raw |= {"message": ""} | dict.fromkeys(("delete_at", "update_at"), self._clock())

    def command(self, text: str, by: Person = OWNER, to: Group | None = None) -> None:
        self.say(f" {text}", by, to)  # The app keeps a message that starts with a slash for itself.

    def _configure(self, home: Home, allowed: Sequence[Person]) -> None:
        home.set_secrets(
            MATTERMOST_URL=self.url,
            MATTERMOST_TOKEN=_TOKEN,
            MATTERMOST_ALLOWED_USERS=self._allow_list(allowed),
            MATTERMOST_HOME_CHANNEL=self.chat_id(allowed[0]),
        )

    def _post(self, line: Line) -> None:
        line.id, earlier = _new_id(), line.reply_to
        post: dict[str, Any] = {
            "id": line.id,
            **dict.fromkeys(("create_at", "update_at"), self._clock()),
            **dict.fromkeys(("edit_at", "delete_at"), 0),
            "user_id": self.user_id(line.by),
            "channel_id": self.chat_id(line.chat),
            "root_id": (earlier.raw["root_id"] or earlier.id) if earlier else "",
            "original_id": "",
            "message": line.text,
            "type": "",
            "props": {},
            "file_ids": [self._store(line.file)] if line.file else [],
        }
        line.raw = post | line.raw
        line.raw["metadata"] = {"files": [self._file_info(file_id) for file_id in line.raw["file_ids"]]}
        self._lines[line.id] = line
        channel = self._channel(line.chat)
        self._announce(
            "posted",
            line,
            channel_type=channel["type"],
            channel_name=channel["name"],
            channel_display_name=channel["display_name"] or self.mention(line.by),
            sender_name=self.mention(line.by),
        )

    async def answer(self, socket: Socket, frame: Any) -> None:
        if frame["action"] == "authentication_challenge" and frame["data"]["token"] == _TOKEN:
            await socket.send_json({"status": "OK", "seq_reply": frame["seq"]})
            self.subscribed.add(socket)
            await socket.send_json({"event": "hello", "data": {}, "seq": next(self._sequence)})

    def respond(self, request: Request) -> Response:
        if request.headers["Authorization"] != f"Bearer {_TOKEN}":
            return _error(401, "api.context.session_expired.app_error")
        chats: list[Chat] = [*self.groups, *self.people.values()]
        routes: dict[str, Any] = {
            "GET /users/me": lambda _: self._user(BOT),
            "GET /users/me/channels": lambda _: [self._channel(chat) for chat in chats],
            "GET /users/*": lambda _, user: self._user(self.people[int(user.removeprefix("user"))]),
            "POST /users/*/typing": lambda *_: {"status": "OK"},
            "GET /channels/*": lambda _, channel: self._channel(self._chat(channel)),
            "GET /channels/*/posts": self._history,
            "POST /posts": self._create,
            "GET /posts/*": lambda _, post: self._lines[post].raw,
            "PUT /posts/*/patch": self._change,
            "POST /files": self._upload,
            "GET /files/*/info": lambda _, file: self._file_info(file),
            "GET /files/*": lambda _, file: Response(self._files[file].content),
        }
        try:
            answer = route(request, routes, "/api/v4")
        except KeyError:
            answer = None
        if answer is None:
            return _error(404, "api.context.404.app_error")
        return answer if isinstance(answer, Response) else Response.json(answer)

    def _create(self, request: Request) -> Response:
        body = request.json()
        if len(body["message"]) > LONGEST_MESSAGE:
            return _error(400, "model.post.is_valid.message_length.app_error")
        file_ids = body.get("file_ids", [])
        line = Line(body["message"], BOT, self._chat(body["channel_id"]), raw={"file_ids": file_ids})
        line.reply_to = self._lines.get(body.get("root_id", ""))
        line.uploads = [Upload(self._files[file].name, self._files[file].content) for file in file_ids]
        self._post(line)
        self._hear(line)
        return Response.json(line.raw, 201)

    def _change(self, request: Request, post_id: str) -> object:
        self.edit(self._lines[post_id], request.json()["message"])
        return self._lines[post_id].raw

    def _upload(self, request: Request) -> object:
        upload = request.form()["files"]
        file_id = self._store(File(upload.name, "application/octet-stream", upload.content))
        return {"file_infos": [self._file_info(file_id)]}

    def _history(self, request: Request, channel_id: str) -> object:
        """Newest first. ``since`` gives up to 1,000 posts that changed after it, deleted ones too."""
        query, posts = request.query, self._posts_in(channel_id)[::-1]
        if "since" in query:
            posts = [post for post in posts if post["update_at"] > int(query["since"])][:1000]
        else:
            size = min(int(query.get("per_page", 60)), 200)
            posts = [post for post in posts if not post["delete_at"]][int(query.get("page", 0)) * size :][
                :size
            ]
        return {"order": [post["id"] for post in posts], "posts": {post["id"]: post for post in posts}}

    def _posts_in(self, channel_id: str) -> list[dict[str, Any]]:
        return [line.raw for line in list(self._lines.values()) if line.raw["channel_id"] == channel_id]

    def _chat(self, channel_id: str) -> Chat:
        if chat := self._find_chat(channel_id):
            return chat
        raise KeyError(channel_id)

    def _channel(self, chat: Chat) -> dict[str, Any]:
        times = [post["create_at"] for post in self._posts_in(self.chat_id(chat))]
        channel = {"id": self.chat_id(chat), "last_post_at": max(times, default=0)}
        if isinstance(chat, Person):
            return channel | {
                "type": "D",
                "name": f"{self.user_id(chat)}__{self.user_id(BOT)}",
                "display_name": "",
            }
        return channel | {
            "type": "O",
            "name": chat.title.lower().replace(" ", "-"),
            "display_name": chat.title,
        }

    def _user(self, person: Person) -> dict[str, Any]:
        names = {"username": person.name.lower(), "first_name": person.name, "last_name": "", "nickname": ""}
        return {"id": self.user_id(person), "is_bot": person == BOT, **names}

    def _store(self, file: File) -> str:
        self._files[file_id := _new_id()] = file
        return file_id

    def _file_info(self, file_id: str) -> dict[str, Any]:
        file = self._files[file_id]
        return {"id": file_id, "name": file.name, "mime_type": file.mime, "size": len(file.content)}

    def _announce(self, event: str, line: Line, **data: str) -> None:
        post, audience = {"post": json.dumps(line.raw)}, {"channel_id": line.raw["channel_id"]}
        self.broadcast(
            {"event": event, "data": post | data, "broadcast": audience, "seq": next(self._sequence)}
        )


def _new_id() -> str:
    return uuid.uuid4().hex[:26]


def _error(status: int, name: str) -> Response:
    return Response.json({"id": name, "message": name, "status_code": status}, status)
