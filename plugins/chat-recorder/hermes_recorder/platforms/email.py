"""What a mail says besides its body, and the mail that Hermes skips because it came before the start."""

import asyncio
import imaplib
import re
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy
from email.utils import format_datetime, getaddresses, parseaddr, parsedate_to_datetime
from functools import cached_property
from itertools import chain, repeat
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from .._shared.hermes.adapters import wrap
from ..messages import Attachment, Kind, Message, kind_of, now, privacy, real_title
from ..text import hypertext
from . import events
from .connection import Connection, Record

_SUBJECT = re.compile(r"\[Subject: (.*?)\](?:\n\n|\Z)", re.DOTALL)
_FROM_THE_BOT = "<hermes-"
"""How the id of a mail that Hermes has sent begins."""
_MOST_UNREAD = 1000
_Parsed = dict[str, Any]
"""A mail as Hermes's adapter has read it."""


@dataclass(frozen=True)
class _Mail:
    subject: str
    text: str
    time: datetime | None = None
    file_names: tuple[str, ...] = ()
    """Hermes's copy of a picture has another."""
    cc: tuple[str, ...] = ()
    html: str = ""
    """Only where the mail has no plain text."""


class EmailConnection(Connection):
    has_history = True

    def listen(self, record: Record) -> Callable[[], None]:
        def around_parsing(parse: Any, uid: bytes, content: bytes) -> Any:
            parsed = parse(uid, content)
            if parsed and (mail_id := parsed["message_id"]):
                parsed[__name__] = self._fetched.setdefault(mail_id, self._mail(content, parsed))
            return parsed

        return wrap(self.adapter, "_parse_fetched_message", around_parsing)

    def refine(self, event: Any, messages: list[Message]) -> list[Message]:
        mail = self._fetched.get(event.message_id) or _as_hermes_has_it(messages[0].text)
        return self._messages(messages[0], mail, events.files_in(messages))

    async def chat_ids(self) -> list[str]:
        senders = await asyncio.to_thread(self._senders_of_unread_mail)
        return [sender for sender in senders if self.authorization(sender, "dm", sender)()]

    async def history(self, chat_id: str, after_id: str, after: datetime) -> AsyncIterator[Message]:
        for parsed, mail, arrival in await asyncio.to_thread(self._mail_from, chat_id, after_id, after):
            files = [(each["path"], each["media_type"]) for each in parsed["attachments"]]
            if parsed["sender_addr"] != chat_id or not self.adapter._sender_accepted(chat_id, parsed):
                for path, _ in files:
                    Path(path).unlink(missing_ok=True)
                continue
            name = parsed["sender_name"] or chat_id
            envelope = Message(
                replace(self.chat(chat_id), title=real_title(name, chat_id), is_direct=True),
                parsed["message_id"] or f"uid:{parsed['uid'].decode()}",
                arrival,
                sender_id=chat_id,
                sender=name,
                reply_to=parsed["in_reply_to"],
                is_authorized=self.authorization(chat_id, "dm", chat_id),
            )
            attachments = [(kind_of(mime), events.local_file(path, mime)) for path, mime in files]
            for message in self._messages(envelope, mail, attachments):
                yield message

    @cached_property
    def _fetched(self) -> WeakValueDictionary[str, _Mail]:
        """By id, for as long as Hermes holds its own reading of the mail."""
        return WeakValueDictionary()

    def _senders_of_unread_mail(self) -> set[str]:
        with self.adapter._inbox() as imap:
            unread = b",".join(_ask(imap, "search", "UNSEEN")[0].split()[-_MOST_UNREAD:])
            heads = _ask(imap, "fetch", unread, "(BODY.PEEK[HEADER.FIELDS (FROM)])") if unread else []
        senders = (message_from_bytes(head[1])["From"] for head in heads if isinstance(head, tuple))
        return {parseaddr(str(sender))[1].lower() for sender in senders}

    def _mail_from(
        self, sender: str, after_id: str, after: datetime
    ) -> list[tuple[_Parsed, _Mail, datetime]]:
        """Each with the time of its arrival. Looking does not mark a mail as read."""
        # The server searches by whole days, in a zone of its own.
        day = "-".join(format_datetime(after - timedelta(days=1)).split()[1:4])
        quoted = re.sub(r'["\\]', r"\\\g<0>", sender)
        found, missed = [], list[tuple[bytes, datetime]]()
        with self.adapter._inbox() as imap:
            for uid in _ask(imap, "search", "SINCE", day, "FROM", f'"{quoted}"'.encode())[0].split():
                arrival, mail_id = _arrival_and_id(imap, uid)
                if after_id and mail_id == after_id:
                    missed.clear()
                elif arrival >= after.replace(microsecond=0):
                    missed.append((uid, arrival))
            for uid, arrival in missed:
                content = _ask(imap, "fetch", uid, "(BODY.PEEK[])")[0][1]
                if parsed := self.adapter._parse_fetched_message(uid, content):
                    found.append((parsed, self._mail(content, parsed), arrival))
        return found

    def _mail(self, content: bytes, parsed: _Parsed) -> _Mail:
        text, files = parsed["body"].replace("\r\n", "\n").strip(), parsed["attachments"]
        plain = _Mail(
            parsed["subject"], text, _time(parsed["date"]), tuple(each["filename"] for each in files)
        )
        with suppress(Exception):  # A mail that is beyond us is recorded as Hermes has read it.
            mail: Any = message_from_bytes(bytes(content), policy=policy.default)
            body, bot = mail.get_body(("plain", "html")), self.adapter._address.lower()
            others = getaddresses([str(value) for name in ("To", "Cc") for value in mail.get_all(name, ())])
            return replace(
                plain,
                subject=str(mail.get("Subject", "")),
                cc=tuple(dict.fromkeys(address for _, address in others if address.lower() not in ("", bot))),
                html=body.get_content() if body and body.get_content_subtype() == "html" else "",
            )
        return plain

    def _messages(
        self, envelope: Message, mail: _Mail, files: list[tuple[Kind, Attachment]]
    ) -> list[Message]:
        if privacy.holds_private_words(f"{mail.subject} …"):  # The body is the rest of that command.
            mail = replace(mail, subject="", text=f"{mail.subject}\n\n{mail.text}", html="")
        bot = self.adapter._address
        answers_bot = envelope.reply_to.strip().startswith(_FROM_THE_BOT)
        text = _with_quote_marked(mail.text, bot) if answers_bot else mail.text
        message = replace(
            envelope,
            id=envelope.id.strip(),
            reply_to=envelope.reply_to.strip(),
            # The date is the sender's to choose, and must not make a note for a day that is yet to come.
            time=min(mail.time, now()) if mail.time else envelope.time,
            text=text,
            subject=mail.subject,
            cc=mail.cc,
            may_hold_quote=answers_bot,
            formatting=hypertext.reader(text, mail.html) if mail.html else None,
        )
        names = chain(mail.file_names, repeat(""))
        return events.with_files(
            message, [(kind, replace(file, name=next(names) or file.name)) for kind, file in files]
        )


def _ask(imap: imaplib.IMAP4, command: str, *arguments: Any) -> list[Any]:
    status, answer = imap.uid(command, *arguments)
    if status != "OK":
        raise ConnectionError(f"the mail server refused a {command}")
    return answer


def _arrival_and_id(imap: imaplib.IMAP4, uid: bytes) -> tuple[datetime, str]:
    (before, head), after, *_ = _ask(
        imap, "fetch", uid, "(INTERNALDATE BODY.PEEK[HEADER.FIELDS (MESSAGE-ID)])"
    )
    arrival = time.mktime(imaplib.Internaldate2tuple(before + after) or time.localtime())
    return datetime.fromtimestamp(arrival, UTC), str(message_from_bytes(head)["Message-ID"]).strip()


def _time(date: object) -> datetime | None:
    with suppress(ValueError, OverflowError):
        written = parsedate_to_datetime(str(date))
        return written.replace(tzinfo=written.tzinfo or UTC)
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
