"""Matrix's own events: every message, edit and redaction in the bot's rooms, and the names behind the ids."""

from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import suppress
from datetime import datetime
from functools import cached_property, partial
from typing import Any

from ... import settings
from ..._shared.hermes.adapters import wrap
from ...messages import Fetch, Message
from ..connection import Connection, Record
from .reading import Reader

_CLOCK_ERROR_SECONDS = 300


class MatrixConnection(Connection):
    is_native = has_history = True

    @cached_property
    def reader(self) -> Reader:
        return Reader(self)

    def listen(self, record: Record) -> Callable[[], None]:
        """Pass ``record`` a way to read each event. Returns the undo."""
        from mautrix.types import EventType

        async def observe(event: Any) -> None:
            record(lambda: self.reader.message_in(event))

        def around_sync(handle: Any, response: Any) -> Any:
            with suppress(AttributeError):
                for room, news in response.get("rooms", {}).get("join", {}).items():
                    if news.get("timeline", {}).get("limited"):  # The server has left events out.
                        self.missed(room)
            return handle(response)

        def undo() -> None:
            unwrap()
            self.native.remove_event_handler(EventType.ALL, observe)

        unwrap = wrap(self.native, "handle_sync", around_sync)
        # Handlers of all events start before Hermes's own.
        self.native.add_event_handler(EventType.ALL, observe)
        return undo

    async def chat_ids(self) -> list[str]:
        return [str(room) for room in await self.native.get_joined_rooms()]

    async def history(self, chat_id: str, after_id: str, after: datetime) -> AsyncIterator[Message]:
        unread = 0
        for raw in reversed([raw async for raw in self._back_to(chat_id, after_id, after)]):
            try:
                message = self.reader.message_in(await self._opened(raw))
            except Exception:
                unread += 1
            else:
                if message:
                    yield message
        if unread:
            raise ValueError(f"{unread} event(s) could not be decrypted or read")

    async def _back_to(self, room: str, event_id: str, time: datetime) -> AsyncIterator[dict[str, Any]]:
        """A room's events, newest first, as far back as that one or as the bot's joining."""
        from mautrix.api import Method, Path

        # Another server's clock may be behind.
        earliest = (time.timestamp() - (_CLOCK_ERROR_SECONDS if event_id else 0)) * 1000
        query = {"dir": "b", "limit": "100"}
        while True:
            page = await self.native.api.request(Method.GET, Path.v3.rooms[room].messages, query_params=query)
            for raw in page["chunk"]:
                if raw["event_id"] == event_id or raw["origin_server_ts"] < earliest or self._is_joining(raw):
                    return
                yield raw
            if page.get("end") in (None, query.get("from")):
                return
            query = query | {"from": page["end"]}

    def _is_joining(self, raw: dict[str, Any]) -> bool:
        before = raw.get("unsigned", {}).get("prev_content", {}).get("membership")
        return bool(
            raw.get("state_key") == self.native.mxid and raw["content"].get("membership") == "join" != before
        )

    async def _opened(self, raw: dict[str, Any]) -> Any:
        """An event as the client would have passed it on."""
        from mautrix.types import Event

        event = Event.deserialize(raw)
        if raw["type"] == "m.room.encrypted" and raw["content"] and self.native.crypto:
            event = await self.native.crypto.decrypt_megolm_event(event)
        if trim := getattr(type(event.content), "trim_reply_fallback", None):
            trim(event.content)
        return event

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
