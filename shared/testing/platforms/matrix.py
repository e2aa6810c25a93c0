"""A real Synapse homeserver, driven as every other platform is."""

import time
import uuid
from collections.abc import Sequence
from typing import Any

from ..home import Home
from ..servers import Upload
from ..synapse import MatrixUser, Synapse, use_matrix
from ..telegram import Group, Person
from .driver import BOT, Chat, File, Line, Platform


class Matrix(Platform):
    """Accounts and rooms are made as they are needed."""

    name = "matrix"

    def __init__(self, synapse: Synapse) -> None:
        super().__init__()
        self._synapse = synapse
        self._accounts: dict[Person, MatrixUser] = {}
        self._rooms: dict[Chat, str] = {}
        self._synced: dict[str, str] = {}

    def account(self, person: Person) -> MatrixUser:
        if person not in self._accounts:
            self._accounts[person] = self._synapse.register(person.name)
        return self._accounts[person]

    def user_id(self, person: Person) -> str:
        return self.account(person).id

    def chat_id(self, chat: Chat) -> str:
        if chat not in self._rooms:
            if isinstance(chat, Group):
                bot, founder, *others = map(self.account, self.people.values())
                self._rooms[chat] = founder.create_room(bot, *others, name=chat.title)
            else:
                self._rooms[chat] = self.account(chat).create_room(self.account(BOT))
        return self._rooms[chat]

    def mention(self, person: Person = BOT) -> str:
        return self.user_id(person)

    @property
    def sent(self) -> list[Line]:
        time.sleep(0.1)  # Each look is a request, and Synapse shares the machine.
        only_messages = '{"room":{"timeline":{"limit":500,"types":["m.room.message"]}}}'
        news = self.account(BOT).call("GET", "sync", filter=only_messages, **self._synced)
        self._synced = {"since": news["next_batch"]}
        joined = news.get("rooms", {}).get("join", {})
        for chat, room in self._rooms.items():
            for event in joined.get(room, {}).get("timeline", {}).get("events", ()):
                if event["sender"] == self.user_id(BOT) and (content := event["content"]):
                    self._take(chat, event["event_id"], content)
        return self._sent

    def edit(self, line: Line, text: str) -> None:
        line.text = text
        change: dict[str, Any] = {
            "m.new_content": {"msgtype": "m.text", "body": text},
            "m.relates_to": {"rel_type": "m.replace", "event_id": line.id},
        }
        self.account(line.by).say(self.chat_id(line.chat), f"* {text}", **change)

    def delete(self, line: Line) -> None:
        path = f"rooms/{self.chat_id(line.chat)}/redact/{line.id}/{uuid.uuid4().hex}"
        self.account(line.by).call("PUT", path, {})

    def _configure(self, home: Home, allowed: Sequence[Person]) -> None:
        chats: list[Chat] = [*self.groups, *allowed]
        for chat in chats:
            self.chat_id(chat)
        use_matrix(home, self.account(BOT), self.chat_id(allowed[0]), *map(self.account, allowed))

    def _post(self, line: Line) -> None:
        content = self._file(line.file, line.by) if line.file else {}
        if line.reply_to:
            content["m.relates_to"] = {"m.in_reply_to": {"event_id": line.reply_to.id}}
        if mentioned := [account.id for account in self._accounts.values() if account.id in line.text]:
            content["m.mentions"] = {"user_ids": mentioned}
        line.raw = content | line.raw
        body = line.text or content.get("filename", "")
        line.id = self.account(line.by).say(self.chat_id(line.chat), body, **line.raw)

    def _file(self, file: File, by: Person) -> dict[str, Any]:
        info = {"mimetype": file.mime, "size": len(file.content)}
        content = {"url": self.account(by).upload(file.content, file.mime), "filename": file.name}
        if file.seconds:
            voice = {"msgtype": "m.audio", "org.matrix.msc3245.voice": {}}
            return content | voice | {"info": info | {"duration": file.seconds * 1000}}
        return content | {"msgtype": "m.image" if file.mime.startswith("image/") else "m.file", "info": info}

    def _take(self, chat: Chat, event_id: str, content: dict[str, Any]) -> None:
        if "m.new_content" in content:
            for line in self._sent:
                if line.id == content["m.relates_to"]["event_id"]:
                    line.text = content["m.new_content"]["body"]
            return
        line = Line(content["body"], BOT, chat, event_id, raw=content)
        if "url" in content:
            line.uploads = [
                Upload(content.get("filename", line.text), self.account(BOT).download(content["url"]))
            ]
        self._hear(line)
