"""The Telegram stand-in, driven as every other platform is."""

import time
from collections.abc import Sequence
from typing import Any

from ..home import Home
from ..telegram import Group, Person, Telegram
from .driver import BOT, Chat, File, Line, Platform


class TelegramDriver(Platform):
    """Telegram tells a bot of no deletion."""

    name = "telegram"

    def __init__(self, api: Telegram) -> None:
        super().__init__()
        self.api = api

    def user_id(self, person: Person) -> str:
        return str(person.id)

    def chat_id(self, chat: Chat) -> str:
        return str(chat.id)

    def mention(self, person: Person = BOT) -> str:
        return f"@{self.api.bot['username']}" if person == BOT else super().mention(person)

    @property
    def sent(self) -> list[Line]:
        lines = []
        for sent in list(self.api.sent):
            chat = self._find_chat(str(sent.chat_id)) or Person(sent.chat_id, "")
            raw = {"message_id": sent.message_id, "date": int(time.time()), "chat": chat.chat}
            raw |= {"from": self.api.bot, "text": sent.text}
            lines.append(Line(sent.text, BOT, chat, str(sent.message_id), uploads=sent.files, raw=raw))
        return lines

    def settle(self) -> None:
        self.api.settle()

    def edit(self, line: Line, text: str) -> None:
        line.text = text
        line.raw = line.raw | {"text": text, "entities": [], "edit_date": int(time.time())}
        self.api.deliver(edited_message=line.raw)

    def _configure(self, home: Home, allowed: Sequence[Person]) -> None:
        home.use_telegram(self.api, *allowed)
        home.set("platforms.telegram.extra.require_mention", True)

    def _post(self, line: Line) -> None:
        fields = self._file(line.file, line.text) if line.file else {}
        if line.reply_to:
            fields["reply_to_message"] = line.reply_to.raw
        group = line.chat if isinstance(line.chat, Group) else None
        line.raw = self.api.say("" if line.file else line.text, line.by, group, **fields | line.raw)
        line.id = str(line.raw["message_id"])

    def _file(self, file: File, caption: str) -> dict[str, Any]:
        stored = self.api.file(file.content, file.name, mime_type=file.mime)
        fields = {"caption": caption} if caption else {}
        if file.seconds:
            return fields | {"voice": stored | {"duration": file.seconds}}
        if file.mime.startswith("image/"):
            return fields | {"photo": [stored | {"width": 8, "height": 8}]}
        return fields | {"document": stored}
