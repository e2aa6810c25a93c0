"""Matrix: every event in the bot's rooms, and what a sync passes over."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial

from ...hermes.adapters import wrap
from ...hermes.protocols import Client, Json, Undo
from ..base import Activity, AddressForm, Hear, Kind, Platform, tell

_ENCRYPTED = "m.room.encrypted"
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(
        ("m.room.message", "m.sticker", "m.poll.start", "org.matrix.msc3381.poll.start"), "message"
    ),
    "m.room.redaction": "deletion",
    "m.reaction": "gesture",
    _ENCRYPTED: "unreadable",
}
_CLOCK_ERROR_SECONDS = 300
_SECONDS_TO_DECRYPT = 5


class Matrix(Platform):
    address = AddressForm(r"![^\s:]+(?::[a-z0-9.-]+(?::\d+)?)?", "the id of a room, such as !abc:example.org")
    allow_list = "MATRIX_ALLOWED_USERS"
    needs_client = has_history = replays = True

    def listen(self, hear: Hear) -> list[Undo]:
        from mautrix.types import EventType

        sealed: dict[str, asyncio.Task[None]] = {}

        async def unless_opened(event: Client) -> None:
            """The client passes an encrypted event on again if it has the key, and else says nothing."""
            await asyncio.sleep(_SECONDS_TO_DECRYPT)
            del sealed[event.event_id]
            await tell(hear, self._activity, event)

        async def on_event(event: Client) -> None:
            if waiting := sealed.pop(getattr(event, "event_id", ""), None):
                waiting.cancel()
            if str(event.type) == _ENCRYPTED and self.client.crypto:
                sealed[event.event_id] = asyncio.create_task(unless_opened(event))
            else:
                await tell(hear, self._activity, event)

        def around_sync(handle: Callable[[Json], object], response: Json) -> object:
            with suppress(AttributeError):
                for room, news in response.get("rooms", {}).get("join", {}).items():
                    if news.get("timeline", {}).get("limited"):  # The server has left events out.
                        self.missed(room)
            return handle(response)

        self.client.add_event_handler(
            EventType.ALL, on_event
        )  # Handlers of all events start before Hermes's.
        remove = partial(self.client.remove_event_handler, EventType.ALL, on_event)
        return [wrap(self.client, "handle_sync", around_sync), remove]

    async def history(self, chat_id: str, after_id: str, after: float) -> AsyncIterator[Activity]:
        from mautrix.types import Event

        for raw in reversed([raw async for raw in self._back_to(chat_id, after_id, after)]):
            try:
                event = Event.deserialize(raw)
                if raw["type"] == _ENCRYPTED and raw["content"] and self.client.crypto:
                    event = await self.client.crypto.decrypt_megolm_event(event)
                if trim := getattr(type(event.content), "trim_reply_fallback", None):
                    trim(event.content)
                activity = self._activity(event)
            except Exception:
                about = raw["sender"], chat_id, raw["event_id"], raw["origin_server_ts"] / 1000
                activity = Activity("unreadable", *about) if raw["sender"] != self.client.mxid else None
            if activity:
                yield activity

    async def chat_ids(self) -> list[str]:
        return [str(room) for room in await self.client.get_joined_rooms()]

    def account(self) -> str:
        return f"{self.client.mxid} (Matrix)"

    async def name_of(self, user_id: str, chat_id: str) -> str:
        user_id = user_id or self.client.mxid
        with suppress(Exception):
            if name := (await self.client.state_store.get_member(chat_id, user_id)).displayname:
                return str(name)
        return str(await self.client.get_displayname(user_id) or "")

    async def download(self, file_id: str, encrypted: Json | None = None) -> bytes:
        content = await self.client.download_media(file_id)
        if encrypted:
            from mautrix.crypto.attachments import decrypt_attachment

            content = decrypt_attachment(
                content, encrypted["key"]["k"], encrypted["hashes"]["sha256"], encrypted["iv"]
            )
        return bytes(content)

    async def _back_to(self, room: str, event_id: str, after: float) -> AsyncIterator[Json]:
        """A room's events, newest first, as far back as that one or as the bot's joining."""
        from mautrix.api import Method, Path

        earliest = (
            after - (_CLOCK_ERROR_SECONDS if event_id else 0)
        ) * 1000  # Another server's may be behind.
        query = {"dir": "b", "limit": "100"}
        while True:
            page = await self.client.api.request(Method.GET, Path.v3.rooms[room].messages, query_params=query)
            for raw in page["chunk"]:
                was = raw.get("unsigned", {}).get("prev_content", {}).get("membership")
                joins = (
                    raw.get("state_key") == self.client.mxid
                    and raw["content"].get("membership") == "join" != was
                )
                if raw["event_id"] == event_id or raw["origin_server_ts"] < earliest or joins:
                    return
                yield raw
            if page.get("end") in (None, query.get("from")):
                return
            query = query | {"from": page["end"]}

    def _activity(self, event: Client) -> Activity | None:
        """Its ``raw`` is the event's content. An event does not say whether its room is a direct one."""
        if not (kind := _KINDS.get(str(event.type))) or event.sender.lower() == self.client.mxid.lower():
            return None
        content, event_id, target = event.content.serialize(), str(event.event_id), ""
        if kind == "deletion":
            target = str(event.redacts or content.get("redacts"))
        elif not content:
            return None  # It was redacted before it arrived.
        elif (
            kind == "message"
            and (relation := content.get("m.relates_to") or {}).get("rel_type") == "m.replace"
        ):
            kind, target, content = "edit", str(relation["event_id"]), content.get("m.new_content") or content
        return Activity(
            kind,
            str(event.sender),
            str(event.room_id),
            target or event_id,
            (event.timestamp or event["origin_server_ts"])
            / 1000,  # The client does not know a poll's fields.
            str(content.get("body", "")),
            raw=content | ({"msgtype": "m.sticker"} if str(event.type) == "m.sticker" else {}),
            change_id=target and event_id,
            is_automatic=content.get("msgtype") == "m.notice",
        )
