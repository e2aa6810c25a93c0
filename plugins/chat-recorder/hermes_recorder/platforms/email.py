"""What a mail says besides its body: when it was written, its subject, and who has a copy."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email import message_from_bytes, policy
from email.utils import getaddresses, parsedate_to_datetime
from functools import cached_property
from typing import Any

from .._shared.adapters import wrap
from ..messages import Message, now
from ..text import hypertext
from . import events
from .connection import Connection, Record

_SUBJECT = re.compile(r"\[Subject: (.*?)\](?:\n\n|\Z)", re.DOTALL)
_FROM_THE_BOT = "<hermes-"
"""How the id of a mail that Hermes has sent begins."""


@dataclass(frozen=True)
class _Mail:
    subject: str
    text: str
    time: datetime | None = None
    cc: tuple[str, ...] = ()
    html: str = ""
    """Only where the mail has no plain text."""


class EmailConnection(Connection):
    def listen(self, record: Record) -> Callable[[], None]:
        def around_parsing(parse: Any, uid: bytes, content: bytes) -> Any:
            parsed = parse(uid, content)
            with suppress(Exception):  # A mail that is beyond us is recorded as Hermes has read it.
                if mail_id := parsed["message_id"]:
                    self._fetched.setdefault(mail_id, _mail(bytes(content), parsed, self._address))
            return parsed

        if not hasattr(self.adapter, "_parse_fetched_message"):
            return lambda: None
        return wrap(self.adapter, "_parse_fetched_message", around_parsing)

    def refine(self, event: Any, messages: list[Message]) -> list[Message]:
        first = messages[0]
        mail = self._fetched.pop(event.message_id, None) or _as_hermes_has_it(first.text)
        answers_bot = first.reply_to.strip().startswith(_FROM_THE_BOT)
        text = _with_quote_marked(mail.text, self._address) if answers_bot else mail.text
        message = replace(
            first,
            id=first.id.strip(),
            reply_to=first.reply_to.strip(),
            # The date is the sender's to choose, and must not make a note for a day that is yet to come.
            time=min(mail.time, now()) if mail.time else first.time,
            text=text,
            subject=mail.subject,
            cc=mail.cc,
            may_hold_quote=answers_bot,
            formatting=hypertext.reader(text, mail.html) if mail.html else None,
        )
        return events.with_files(message, events.files_in(messages))

    @cached_property
    def _fetched(self) -> dict[str, _Mail]:
        """By id, from when Hermes fetches a mail on a thread of its own until it has made an event of it."""
        return {}

    @property
    def _address(self) -> str:
        return str(getattr(self.adapter, "_address", ""))


def _mail(content: bytes, parsed: dict[str, Any], bot: str) -> _Mail:
    mail: Any = message_from_bytes(content, policy=policy.default)
    body = mail.get_body(("plain", "html"))
    others = getaddresses([str(value) for name in ("To", "Cc") for value in mail.get_all(name, ())])
    return _Mail(
        str(mail.get("Subject", "")),
        parsed["body"].replace("\r\n", "\n").strip(),
        _time(parsed["date"]),
        tuple(dict.fromkeys(address for _, address in others if address.lower() not in ("", bot.lower()))),
        body.get_content() if body and body.get_content_subtype() == "html" else "",
    )


def _time(date: str) -> datetime | None:
    with suppress(ValueError):
        time = parsedate_to_datetime(date)
        return time.replace(tzinfo=time.tzinfo or UTC)
    return None


def _as_hermes_has_it(text: str) -> _Mail:
    subject = _SUBJECT.match(text)
    return _Mail(subject[1], text[subject.end() :]) if subject else _Mail("", text)


def _with_quote_marked(text: str, bot: str) -> str:
    """Some programs put the earlier mail under a line that names its sender, and mark it in no other way.

    It may have been a letter, which is kept out of the vault by its marks.
    """
    named = bot and re.search(rf"^.*{re.escape(bot)}", text, re.MULTILINE | re.IGNORECASE)
    if not named or re.search("^>", text[named.start() :], re.MULTILINE):
        return text
    return text[: named.start()] + re.sub("(?m)^", "> ", text[named.start() :])
