# Generated from shared/runtime/platforms/known/email.py by `nox -s vendor`. Do not edit.
"""Email: the mail that Hermes fetches, the mail that it skips because it came before a start, and our own."""

import asyncio
import imaplib
import mimetypes
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from email import message_from_bytes
from email.message import EmailMessage
from email.utils import formatdate, parseaddr
from pathlib import Path
from typing import Any, Protocol
from uuid import uuid4

from ...hermes.adapters import wrap
from ...hermes.protocols import Adapter, Json, Undo
from ..base import Activity, AddressForm, Hear, Platform, before, tell

OWN_ID = "<hermes-"
"""How the id of a mail that Hermes has sent begins, unless the server has replaced it."""
_MOST_UNREAD = 1000


class _Adapter(Adapter, Protocol):
    _address: str
    _seen_uids: set[bytes]
    _require_authenticated_sender: bool
    _inbox: Callable[[], AbstractContextManager[imaplib.IMAP4]]
    _parse_fetched_message: Callable[[bytes, bytes], Json | None]
    _sender_accepted: Callable[[str, Json], bool]
    _dispatch_message: Callable[[Json], Awaitable[None]]
    _smtp_send: Callable[[EmailMessage], None]


class Email(Platform):
    """A mail, and an activity's ``raw``, is the adapter's reading of it, with the bytes under ``content``."""

    adapter: _Adapter
    adapter_class = "plugins.platforms.email.adapter:EmailAdapter"
    address = AddressForm(r"[^\s@:,;<>]+@[\w-]+(?:\.[\w-]+)+", "an address such as lea@example.org")
    allow_list = "EMAIL_ALLOWED_USERS"
    largest_file = 18_000_000  # Most servers take 25 MB, counted after encoding.
    has_history = True

    def listen(self, hear: Hear) -> list[Undo]:
        def keep_content(mail: Json, content: bytes) -> None:
            mail.setdefault("content", bytes(content))

        dispatch = before(self.adapter, "_dispatch_message", lambda mail: tell(hear, self._activity, mail))
        return [self.on_reading(keep_content), dispatch]

    def on_reading(self, amend: Callable[[Json, bytes], None]) -> Undo:
        """``amend`` runs off the gateway's loop, for live mail and for history, before anyone hears of it."""

        def around(parse: Callable[[bytes, bytes], Json | None], uid: bytes, content: bytes) -> Json | None:
            if mail := parse(uid, content):
                amend(mail, content)
            return mail

        return wrap(self.adapter, "_parse_fetched_message", around)

    def also_fetch(self, is_wanted: Callable[[str], bool]) -> Undo:
        """Hermes asks about a sender before it fetches a body. When it asks again, it still refuses them."""

        def around(accepts: Callable[[str, Json], bool], sender: str, mail: Json) -> bool:
            return accepts(sender, mail) or (
                "body" not in mail and is_wanted(sender) and self._is_genuine(mail)
            )

        async def clear_up(dispatch: Callable[[Json], Awaitable[None]], mail: Json) -> None:
            await dispatch(mail)
            if not self.adapter._sender_accepted(mail["sender_addr"], mail):
                discard_files(mail)

        undos = (
            wrap(self.adapter, "_sender_accepted", around),
            wrap(self.adapter, "_dispatch_message", clear_up),
        )
        return lambda: [undo() for undo in undos]

    async def history(self, chat_id: str, after_id: str, after: float) -> AsyncIterator[Activity]:
        """Looking does not mark a mail as read."""

        def missed(imap: imaplib.IMAP4) -> dict[bytes, float]:
            found: dict[bytes, float] = {}
            # The server searches by whole days, in a zone of its own.
            for uid in _search(imap, chat_id, "SINCE", "-".join(formatdate(after - 86400).split()[1:4])):
                (lead, head), rest, *_ = _ask(
                    imap, "fetch", uid, "(INTERNALDATE BODY.PEEK[HEADER.FIELDS (MESSAGE-ID)])"
                )
                arrival = time.mktime(imaplib.Internaldate2tuple(lead + rest) or time.localtime())
                if after_id and str(message_from_bytes(head)["Message-ID"]).strip() == after_id:
                    found.clear()
                elif arrival >= int(after):
                    found[uid] = arrival
            return found

        for mail, arrival in await asyncio.to_thread(self._fetch, chat_id, missed):
            if (activity := self._activity(mail)) and not activity.is_dropped:
                yield replace(activity, at=arrival)
            else:
                discard_files(mail)

    async def unheard(self, chat_id: str, after: float) -> list[Activity]:
        """Hermes skips the mail that is there when it connects. It is marked as read, to count once."""

        def skipped(imap: imaplib.IMAP4) -> dict[bytes, float]:
            return {uid: 0 for uid in _search(imap, chat_id, "UNSEEN") if uid in self.adapter._seen_uids}

        mails = [mail for mail, _ in await asyncio.to_thread(self._fetch, chat_id, skipped, marks_read=True)]
        for mail in mails:
            discard_files(mail)
        return [replace(activity, at=0) for activity in map(self._activity, mails) if activity]

    async def chat_ids(self) -> list[str]:
        def senders_of_unread_mail() -> set[str]:
            with self.adapter._inbox() as imap:
                unread = b",".join(_search(imap, "", "UNSEEN")[-_MOST_UNREAD:])
                heads = _ask(imap, "fetch", unread, "(BODY.PEEK[HEADER.FIELDS (FROM)])") if unread else []
            senders = (message_from_bytes(head[1])["From"] for head in heads if isinstance(head, tuple))
            return {parseaddr(str(sender))[1].lower() for sender in senders}

        return [
            each for each in await asyncio.to_thread(senders_of_unread_mail) if self.admits(each, "dm", each)
        ]

    @property
    def own_address(self) -> str:
        return self.adapter._address.lower()

    def account(self) -> str:
        return str(self.adapter._address)

    def send(self, to: str, subject: str, text: str, files: Sequence[tuple[str, str | bytes]]) -> None:
        """It blocks. The adapter's own mails are all replies, under the subject of the last one received."""
        mail = EmailMessage()
        mail["From"], mail["To"], mail["Subject"] = self.adapter._address, to, " ".join(subject.split())
        mail["Date"] = formatdate(localtime=True)
        mail["Message-ID"] = f"{OWN_ID}{uuid4().hex}@{self.own_address.rpartition('@')[2] or 'localhost'}>"
        mail["Auto-Submitted"] = "auto-generated"  # It keeps out-of-office replies away.
        mail.set_content(text, cte="quoted-printable")
        for name, content in files:
            kind, _, subtype = (mimetypes.guess_type(name)[0] or "application/octet-stream").partition("/")
            data = content.encode() if isinstance(content, str) else content
            mail.add_attachment(data, maintype=kind, subtype=subtype, filename=name)
        self.adapter._smtp_send(mail)

    def _fetch(
        self, sender: str, choose: Callable[[imaplib.IMAP4], dict[bytes, float]], *, marks_read: bool = False
    ) -> list[tuple[Json, float]]:
        found = []
        with self.adapter._inbox() as imap:
            for uid, arrival in choose(imap).items():
                if mail := self.adapter._parse_fetched_message(
                    uid, _ask(imap, "fetch", uid, "(BODY.PEEK[])")[0][1]
                ):
                    if mail["sender_addr"] == sender.lower():  # A search matches any part of the header.
                        found.append((mail, arrival))
                    else:
                        discard_files(mail)
            for mail, _ in (
                found if marks_read else ()
            ):  # Last, so that a failure leaves them all to be found.
                imap.uid("store", mail["uid"], "+FLAGS.SILENT", r"(\Seen)")
        return found

    def _is_genuine(self, mail: Json) -> bool:
        """By Hermes's own rule for a forged sender."""
        is_trusted = mail.get("sender_authenticated") or not self.adapter._require_authenticated_sender
        return bool(is_trusted) and mail["sender_addr"] != self.own_address

    def _activity(self, mail: Json) -> Activity | None:
        sender, text = mail["sender_addr"], f"[Subject: {mail['subject']}]\n\n{mail['body']}"
        mail_id, is_dropped = mail["message_id"].strip(), not self.adapter._sender_accepted(sender, mail)
        activity = Activity(
            "message", sender, sender, mail_id, time.time(), text, True, mail, is_dropped=is_dropped
        )
        return activity if self._is_genuine(mail) else None


def discard_files(mail: Json) -> None:
    """Reading a mail has put its attachments into Hermes's cache."""
    for attachment in mail["attachments"]:
        Path(attachment["path"]).unlink(missing_ok=True)


def _search(imap: imaplib.IMAP4, sender: str, *criteria: str) -> list[bytes]:
    quoted = re.sub(r'["\\]', r"\\\g<0>", sender)
    found = _ask(imap, "search", *criteria, *(("FROM", f'"{quoted}"'.encode()) if sender else ()))[0]
    return list((found or b"").split())  # Where nothing matches, iCloud gives no list at all.


def _ask(imap: imaplib.IMAP4, command: str, *arguments: Any) -> list[Any]:
    status, answer = imap.uid(command, *arguments)
    if status != "OK":
        raise ConnectionError(f"the mail server refused a {command}")
    return answer
