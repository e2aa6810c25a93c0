# Generated from shared/runtime/platforms/known/signal.py by `nox -s vendor`. Do not edit.
"""Signal: signal-cli's envelopes. A message is known by its timestamp."""

import base64
from collections.abc import Awaitable, Callable
from typing import Protocol

from ...hermes.adapters import wrap
from ...hermes.protocols import Adapter, Client, Event, Json, Undo
from ..base import A_PHONE, PHONE, Activity, AddressForm, Hear, Kind, Platform, before, tell

# A phone sends receipts, key updates and a group's changes by itself.
_SAID = ("message", "attachments", "sticker", "contacts", "pollCreate", "pollVote", "pollTerminate")
_GESTURES = ("reaction", "pinMessage", "unpinMessage", "payment")


class _Adapter(Adapter, Protocol):
    account: str
    client: Client
    _sse_response: object
    _last_sse_activity: float
    _handle_envelope: Callable[[Json], Awaitable[None]]
    _group_allowed: Callable[[str], bool]
    _rpc: Callable[[str, Json], Awaitable[Json | None]]


class Signal(Platform):
    adapter: _Adapter
    adapter_class = "gateway.platforms.signal:SignalAdapter"
    address = AddressForm(
        rf"{PHONE}|group:[\w+/=]+|[A-Za-z][\w.-]*|[0-9a-f-]{{36}}",
        A_PHONE,
        "group:",
        (r"(?!group:|[0-9a-f-]{36})[A-Za-z].*", "Signal rarely finds someone by name. A number is safer."),
    )
    downtime_advice = (
        "As Hermes's setup starts it, signal-cli discards what arrives while the gateway is down. Start its "
        "daemon with `--receive-mode on-connection`, so that Signal's server keeps it."
    )

    def listen(self, hear: Hear) -> list[Undo]:
        hooks, has_streamed = self.adapter.client.event_hooks["response"], bool(self.adapter._sse_response)

        async def on_response(response: Client) -> None:
            nonlocal has_streamed
            if response.url.path.endswith("/events") and response.is_success:
                if has_streamed:  # Hermes opens the stream again without a word.
                    self.missed(since=self.adapter._last_sse_activity)
                has_streamed = True

        hooks.append(on_response)
        unwrap = before(self.adapter, "_handle_envelope", lambda data: tell(hear, self._activity, data))
        return [unwrap, lambda: hooks.remove(on_response)]

    def listen_after_hermes(self, hear: Hear) -> Undo:
        async def around(handle: Callable[[Json], Awaitable[None]], notification: Json) -> None:
            try:
                await handle(notification)
            finally:
                await tell(hear, self._activity, notification)

        return wrap(self.adapter, "_handle_envelope", around)

    def message_id(self, event: Event) -> str:
        sent_at = event.raw_message.get("timestamp_ms") if isinstance(event.raw_message, dict) else None
        return str(sent_at or event.message_id or "")

    async def title(self, chat_id: str) -> str:
        return "" if chat_id.startswith("group:") else await super().title(chat_id)

    async def download(self, file_id: str) -> bytes:
        answer = await self.adapter._rpc("getAttachment", {"account": self.adapter.account, "id": file_id})
        if not answer:
            raise ConnectionError("signal-cli did not give the file")
        return base64.b64decode(answer["data"])

    def _activity(self, notification: Json) -> Activity | None:
        """Its ``raw`` is the data message, with the sender's name."""
        envelope = notification.get("envelope", notification)
        edit, synced = (
            envelope.get("editMessage") or {},
            (envelope.get("syncMessage") or {}).get("sentMessage"),
        )
        data = (edit or envelope).get("dataMessage") or synced or {}
        sender = str(
            envelope.get("sourceNumber") or envelope.get("sourceUuid") or envelope.get("source") or ""
        )
        group = (data.get("groupInfo") or {}).get("groupId")
        deleted = data.get("remoteDelete") or data.get("adminDelete") or {}
        if not sender or not (deleted or any(map(data.get, _SAID + _GESTURES))):
            return None
        if not (deleted or any(map(data.get, _SAID))) or (group and not self.adapter._group_allowed(group)):
            return None if synced else Activity("gesture", sender)
        kind: Kind = "deletion" if deleted else "edit" if edit else "message"
        sent_at, target = envelope["timestamp"], (deleted or edit).get("targetSentTimestamp")
        return Activity(
            # From the account's other devices come the bot's own sends, and its owner's other chats.
            "other" if synced or sender == self.adapter.account else kind,
            sender,
            f"group:{group}" if group else sender,
            str(target or deleted.get("timestamp") or sent_at),
            sent_at / 1000,
            data.get("message") or "",
            not group,
            data | {"sourceName": envelope.get("sourceName") or ""},
            change_id="" if kind == "message" else str(sent_at),
        )
