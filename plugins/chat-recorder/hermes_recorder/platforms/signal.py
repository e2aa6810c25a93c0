"""Reading Signal's data messages, which say what Hermes's events leave out."""

from collections import OrderedDict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from .._shared.hermes.protocols import Event, Json, Undo
from .._shared.platforms.base import Activity, before
from .._shared.platforms.known.signal import Signal
from ..messages import Attachment, Kind, Message
from ..recording.timers import Timers
from ..text import ranges
from . import events, handover
from .connection import Connection, Record, Takers

_REMEMBERED = 4096
_VIEW_ONCE = "(a view-once photo or video, of which no copy is kept)"


class SignalConnection(Connection):
    platform: Signal

    def relay(self, record: Record) -> tuple[list[Undo], Takers]:
        """Hermes goes first, because it converts a voice note to a form that speech to text accepts."""

        def before_hermes(activity: Activity) -> None:
            self._in_hand[activity.change_id or activity.id] = activity

        def after_hermes(activity: Activity) -> None:
            if self._in_hand.pop(activity.change_id or activity.id, None):
                record(partial(self.heard, activity))

        give = handover.on(self).give
        undos = [
            *self.platform.listen(partial(give, "before")),
            self.platform.listen_after_hermes(partial(give, "after")),
        ]
        return undos, {"before": before_hermes, "after": after_hermes}

    def watch_timers(self, timers: Timers) -> list[Undo]:
        async def note(notification: Json) -> None:
            with suppress(LookupError, TypeError, AttributeError):  # It must still reach Hermes.
                self._note_timer(timers, notification.get("envelope", notification))

        self._answer_about_timers(timers, self._has_timer)
        return [before(self.platform.adapter, "_handle_envelope", note)]

    def _note_timer(self, timers: Timers, envelope: Json) -> None:
        synced = (envelope.get("syncMessage") or {}).get("sentMessage")
        if not (data := envelope.get("dataMessage") or synced) or data.get("reaction"):
            return
        party, role = (synced, "destination") if synced else (envelope, "source")
        person = party.get(f"{role}Number") or party.get(f"{role}Uuid") or party.get(role)
        group, sent_at = (data.get("groupInfo") or {}).get("groupId"), envelope["timestamp"]
        if data.get("viewOnce"):
            _remember(self._viewed_once, str(sent_at), "")
        # What has no words or file may be the change itself, and a group's does not say what changed.
        is_on = bool(data.get("expiresInSeconds")) if data.get("message") or data.get("attachments") else None
        timers.tell(self.chat(f"group:{group}" if group else str(person)), sent_at / 1000, is_on)

    async def _has_timer(self, chat_id: str) -> bool:
        adapter, group = self.platform.adapter, chat_id.partition("group:")[2]
        listed: Any = await adapter._rpc(
            "listGroups" if group else "listContacts",
            {"account": adapter.account, **({} if group else {"recipient": [chat_id]})},
        )
        if listed is None:
            raise ConnectionError("signal-cli did not answer")
        own = (each for each in listed if (group or chat_id) in map(each.get, ("id", "number", "uuid")))
        return any(each.get("messageExpirationTime") for each in own)

    def refine(self, event: Event, messages: list[Message]) -> list[Message]:
        message_id, files = self.platform.message_id(event), events.files_in(messages)
        if not (
            activity := self._in_hand.pop(message_id, None)
        ):  # With `capture: hooks` there is only the event.
            first = replace(messages[0], id=message_id or messages[0].id, may_hold_quote=False)
            if message_id in self._viewed_once:
                return [replace(first, kind="text", text=_VIEW_ONCE, attachment=None, is_disappearing=True)]
            return events.with_files(first, files)
        return self.heard(activity) if activity.kind == "edit" else self.read(activity, files)

    def envelope(self, activity: Activity) -> Message:
        return replace(super().envelope(activity), names_any_version=True)

    def read(
        self, activity: Activity, from_hermes: list[tuple[Kind, Attachment]] | None = None
    ) -> list[Message]:
        data, message = activity.raw, self.envelope(activity)
        name = self._names[activity.sender_id] = data["sourceName"]
        answered = (data.get("quote") or {}).get("id") or (data.get("pollVote") or {}).get(
            "targetSentTimestamp"
        )
        mentions = [
            each | {"name": self._names.get(each.get("number") or each.get("uuid") or "") or each.get("name")}
            for each in data.get("mentions") or ()
        ]
        text = activity.text or "\n".join(self._words_of(activity))
        message = replace(
            message,
            chat=replace(
                message.chat, title=name if activity.is_direct else data["groupInfo"].get("groupName") or ""
            ),
            text=text,
            sender=name,
            reply_to=str(answered or ""),
            formatting=ranges.signal(text, data.get("textStyles"), mentions),
            is_disappearing=bool(data.get("expiresInSeconds") or data.get("viewOnce")),
        )
        if data.get("viewOnce"):
            return [replace(message, text=_VIEW_ONCE)]
        return events.with_files(message, self._files(data.get("attachments") or [], from_hermes or []))

    @cached_property
    def _in_hand(self) -> dict[str, Activity]:
        """What Hermes is handling and has made no event of, by its timestamp."""
        return {}

    @cached_property
    def _viewed_once(self) -> OrderedDict[str, str]:
        return OrderedDict()

    @cached_property
    def _options(self) -> OrderedDict[str, str]:
        """A vote gives only the number of an option, under its poll's id."""
        return OrderedDict()

    @cached_property
    def _names(self) -> dict[str, str]:
        """A mention has only a number. People's names come with their own messages."""
        return {}

    def _words_of(self, activity: Activity) -> Iterator[str]:
        data = activity.raw
        yield from (
            line
            for kind, line in (("sticker", "(sticker)"), ("pollTerminate", "(poll ended)"))
            if data.get(kind)
        )
        if poll := data.get("pollCreate"):
            yield f"Poll: {poll['question']}"
            for number, option in enumerate(poll["options"]):
                _remember(self._options, f"{activity.id} {number}", option)
                yield f"- {option}"
        if vote := data.get("pollVote"):
            chosen = [
                self._options.get(f"{vote['targetSentTimestamp']} {n}", f"option {n + 1}")
                for n in vote["optionIndexes"]
            ]
            yield f"Vote: {', '.join(chosen)}" if chosen else "(vote withdrawn)"
        for contact in data.get("contacts") or ():
            names = map((contact.get("name") or {}).get, ("given", "middle", "family", "nickname"))
            ways = (way.get("value") for kind in ("phone", "email") for way in contact.get(kind) or ())
            yield " ".join(filter(None, ("Contact:", *names, contact.get("organization"), *ways)))

    def _files(
        self, listed: list[Json], from_hermes: list[tuple[Kind, Attachment]]
    ) -> list[tuple[Kind, Attachment]]:
        if len(listed) != len(from_hermes):
            return [
                self.file(f["id"], f.get("filename"), f.get("contentType"), f.get("size")) for f in listed
            ]
        return [
            (kind, replace(copy, name=file.get("filename") or copy.name))
            for file, (kind, copy) in zip(listed, from_hermes, strict=True)
        ]


def _remember(recent: OrderedDict[str, str], key: str, value: str) -> None:
    recent[key] = value
    if len(recent) > _REMEMBERED:
        recent.popitem(last=False)
