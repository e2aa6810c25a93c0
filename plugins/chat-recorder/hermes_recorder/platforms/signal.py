"""Signal's envelopes, which say what Hermes's events leave out. A message is known by its timestamp."""

import base64
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import Any

from .._shared.hermes.adapters import wrap
from ..messages import Attachment, Kind, Message
from ..text import ranges
from . import events
from .connection import Connection, Record

_REMEMBERED = 4096
_Fields = dict[str, Any]


class SignalConnection(Connection):
    def listen(self, record: Record) -> Callable[[], None]:
        """Hermes goes first, because it converts a voice note to a form that speech to text accepts."""

        async def around_envelope(handle: Any, notification: _Fields) -> None:
            envelope = notification.get("envelope", notification)
            self._unread[sent_at := envelope.get("timestamp")] = envelope
            try:
                await handle(notification)
            finally:
                if self._unread.pop(sent_at, None):
                    record(partial(self._left_by_hermes, envelope))

        return wrap(self.adapter, "_handle_envelope", around_envelope)

    def place_of(self, event: Any) -> tuple[str, str]:
        return str(event.source.chat_id), str(_sent_at(event) or event.message_id or "")

    def sent_id(self, result: Any) -> str:
        details = getattr(result, "raw_response", None)
        return str(details.get("timestamp") or "") if isinstance(details, dict) else ""

    def refine(self, event: Any, messages: list[Message]) -> list[Message]:
        sent_at, files = _sent_at(event), events.files_in(messages)
        if envelope := self._unread.pop(sent_at, None):
            return self._read(envelope, files)
        # With ``capture: hooks`` there is only the event.
        first = replace(messages[0], id=str(sent_at or messages[0].id), may_hold_quote=False)
        return events.with_files(first, files)

    async def title(self, chat_id: str) -> str:
        return "" if chat_id.startswith("group:") else await super().title(chat_id)

    @cached_property
    def _unread(self) -> dict[object, _Fields]:
        """The envelopes that Hermes has in hand and has made no event of, by timestamp."""
        return {}

    @cached_property
    def _first_versions(self) -> OrderedDict[int, int]:
        """An edit, a deletion or a quote may name any version of a message."""
        return OrderedDict()

    @cached_property
    def _names(self) -> dict[str, str]:
        """A mention has only a number. People's names come with their own messages."""
        return {}

    def _left_by_hermes(self, envelope: _Fields) -> list[Message]:
        # What comes from the account's other devices may be the bot's own sends, or its owner's other chats.
        if "syncMessage" in envelope or _sender(envelope) in ("", self.adapter.account):
            return []
        content = _content(envelope)
        group = (content.get("groupInfo") or {}).get("groupId")
        has_substance = any(map(content.get, ("message", "attachments", "sticker", "remoteDelete")))
        return (
            self._read(envelope, [])
            if has_substance and (not group or self.adapter._group_allowed(group))
            else []
        )

    def _read(self, envelope: _Fields, from_hermes: list[tuple[Kind, Attachment]]) -> list[Message]:
        content, sender, name = _content(envelope), _sender(envelope), envelope.get("sourceName") or ""
        group, quote = content.get("groupInfo") or {}, content.get("quote") or {}
        chat_id = f"group:{group['groupId']}" if group.get("groupId") else sender
        is_direct, sent_at = chat_id == sender, envelope["timestamp"]
        self._names[sender] = name
        text = content.get("message") or ("(sticker)" if content.get("sticker") else "")
        mentions = [each | {"name": self._name_in(each)} for each in content.get("mentions") or ()]
        message = Message(
            replace(
                self.chat(chat_id),
                title=name if is_direct else group.get("groupName") or "",
                is_direct=is_direct,
            ),
            str(sent_at),
            datetime.fromtimestamp(sent_at / 1000, UTC),
            text=text,
            sender_id=sender,
            sender=name,
            reply_to=str(self._first_version(quote["id"])) if quote.get("id") else "",
            formatting=ranges.signal(text, content.get("textStyles"), mentions),
            is_authorized=self.authorization(sender, "dm" if is_direct else "group", chat_id),
        )
        if deleted := content.get("remoteDelete"):
            target = str(self._first_version(deleted["timestamp"]))
            return [replace(message, id=target, change="deleted", change_id=message.id, needs_original=True)]
        if edited := (envelope.get("editMessage") or {}).get("targetSentTimestamp"):
            self._first_versions[sent_at] = first = self._first_version(edited)
            if len(self._first_versions) > _REMEMBERED:
                self._first_versions.popitem(last=False)
            return [replace(message, id=str(first), change="edited", change_id=message.id)]
        return events.with_files(message, self._files(content.get("attachments") or [], from_hermes))

    def _first_version(self, timestamp: int) -> int:
        return self._first_versions.get(timestamp, timestamp)

    def _name_in(self, mention: _Fields) -> str | None:
        return self._names.get(mention.get("number") or mention.get("uuid") or "") or mention.get("name")

    def _files(
        self, listed: list[_Fields], from_hermes: list[tuple[Kind, Attachment]]
    ) -> list[tuple[Kind, Attachment]]:
        if len(listed) == len(from_hermes):
            return [
                (kind, replace(copy, name=file.get("filename") or copy.name))
                for file, (kind, copy) in zip(listed, from_hermes, strict=True)
            ]
        return [
            events.remote_file(
                file.get("filename"),
                file.get("contentType"),
                file.get("size"),
                self.fetch(self._download, file),
            )
            for file in listed
        ]

    async def _download(self, file: _Fields) -> bytes:
        answer = await self.adapter._rpc("getAttachment", {"account": self.adapter.account, "id": file["id"]})
        if not answer:
            raise ConnectionError("signal-cli did not give the file")
        return base64.b64decode(answer["data"])


def _sent_at(event: Any) -> object:
    return event.raw_message.get("timestamp_ms") if isinstance(event.raw_message, dict) else None


def _sender(envelope: _Fields) -> str:
    return str(envelope.get("sourceNumber") or envelope.get("sourceUuid") or envelope.get("source") or "")


def _content(envelope: _Fields) -> _Fields:
    edit, sync = envelope.get("editMessage") or {}, envelope.get("syncMessage") or {}
    return envelope.get("dataMessage") or edit.get("dataMessage") or sync.get("sentMessage") or {}
