"""Matrix's own events: every message, edit and redaction in the bot's rooms, and the names behind the ids."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from ... import settings
from ...messages import Fetch
from ..connection import Connection, Record
from .reading import Reader


class MatrixConnection(Connection):
    is_native = True

    @cached_property
    def reader(self) -> Reader:
        return Reader(self)

    def listen(self, record: Record) -> Callable[[], None]:
        """Pass ``record`` a way to read each event. Returns the undo."""
        from mautrix.types import EventType

        async def observe(event: Any) -> None:
            record(lambda: self.reader.message_in(event))

        # Handlers of all events start before Hermes's own.
        self.native.add_event_handler(EventType.ALL, observe)
        return lambda: self.native.remove_event_handler(EventType.ALL, observe)

    def refetch(self, fields: Mapping[str, str]) -> Fetch | None:
        """The key of an encrypted file is not kept."""
        is_possible = "mxc" in fields and "encrypted" not in fields
        return self.file(fields["mxc"], None) if is_possible else None

    def file(self, address: str, encrypted: dict[str, Any] | None) -> Fetch:
        return self.fetch(self._download, address, encrypted)

    def is_authorized(self, room: str, sender: str) -> bool | None:
        return self.authorization(sender, self.look_up(self._chat_type, room) or "group", room)()

    async def _chat_type(self, room: str) -> str:
        return str((await self.adapter.get_chat_info(room))["type"])

    async def title(self, chat_id: str) -> str:
        """A room's name, or else its members' names."""
        if name := await super().title(chat_id):
            return name
        members = await self.native.get_joined_members(chat_id)
        others = sorted(user for user in members if user != self.native.mxid)[:3]
        override = partial(settings.load().override, "users")
        return ", ".join(
            override(user) or members[user].displayname or user[1:].partition(":")[0] for user in others
        )

    async def bot_name(self, chat_id: str) -> str:
        return await self.display_name(chat_id, self.native.mxid)

    async def display_name(self, room: str, user: str) -> str:
        with suppress(Exception):
            if name := (await self.native.state_store.get_member(room, user)).displayname:
                return str(name)
        return str(await self.native.get_displayname(user) or "")

    async def _download(self, address: str, encrypted: dict[str, Any] | None) -> bytes:
        content = await self.native.download_media(address)
        if encrypted:
            from mautrix.crypto.attachments import decrypt_attachment

            content = decrypt_attachment(
                content, encrypted["key"]["k"], encrypted["hashes"]["sha256"], encrypted["iv"]
            )
        return bytes(content)
