"""Email: a witness whom Hermes does not admit, mail that waited in the inbox, and a mail of our own."""

import asyncio
import mimetypes
import re
from collections.abc import Sequence
from email.message import EmailMessage
from email.utils import formatdate
from pathlib import Path
from typing import Any
from uuid import uuid4

from .._shared.hermes.adapters import wrap
from .._shared.hermes.caller import identity
from .._shared.privacy.markers import CONCEALED, conceal_typed
from ..watch.codes import whole_code
from .mail_text import answer_in
from .sighting import HISTORY, Ear, Sighting, Undo

_PLAIN_ADDRESS = re.compile(r"[\w.+'=-]+@[\w.-]+", re.ASCII)


def listen(native: Any, adapter: Any, ear: Ear) -> list[Undo]:
    gate = adapter._sender_accepted

    def has_a_part(mail: dict[str, Any]) -> bool:
        roster, who = ear.roster, identity("email", mail["sender_addr"])
        is_known = bool(
            roster and (who in roster.witnesses or who in roster.confided or roster.has_invitation)
        )
        return is_known and _is_genuine(adapter, mail)

    def accept(accepted: Any, sender: str, mail: dict[str, Any]) -> bool:
        """Hermes asks before it fetches a body. A mail that only we want stops at ``dispatch``."""
        return bool(accepted(sender, mail)) or ("body" not in mail and has_a_part(mail))

    async def dispatch(dispatch_mail: Any, mail: dict[str, Any]) -> None:
        _move_secrets_to_the_body(mail)
        if has_a_part(mail) and not gate(mail["sender_addr"], mail):
            await ear.see([_sighting(mail)])
        else:
            await dispatch_mail(mail)

    return [wrap(adapter, "_sender_accepted", accept), wrap(adapter, "_dispatch_message", dispatch)]


async def missed(native: Any, adapter: Any, chat_id: str) -> list[Sighting]:
    """Hermes skips the mail that is there when it connects. Ours is marked as read, so it counts once."""

    def fetch() -> list[Sighting]:
        found = []
        with adapter._inbox() as imap:
            _, [unread] = imap.uid("search", None, "UNSEEN", "FROM", f'"{chat_id}"')
            for uid in [uid for uid in unread.split() if uid in adapter._seen_uids][-HISTORY:]:
                _, [(_, raw), *_] = imap.uid("fetch", uid, "(BODY.PEEK[])")
                if not (mail := adapter._parse_fetched_message(uid, raw)):
                    continue
                _move_secrets_to_the_body(mail)
                sighting = _sighting(mail)
                if sighting.user_id == chat_id.lower() and _is_genuine(adapter, mail):
                    found.append(sighting)
                    imap.uid("store", uid, "+FLAGS.SILENT", r"(\Seen)")
        return found

    return await asyncio.to_thread(fetch) if _PLAIN_ADDRESS.fullmatch(chat_id) else []


def _is_genuine(adapter: Any, mail: dict[str, Any]) -> bool:
    """By Hermes's own rule for a forged sender."""
    is_trusted = mail.get("sender_authenticated") or not getattr(
        adapter, "_require_authenticated_sender", True
    )
    return bool(is_trusted) and mail["sender_addr"] != adapter._address.lower()


def _move_secrets_to_the_body(mail: dict[str, Any]) -> None:
    """Hermes logs a mail's subject, and answers under it."""
    if (masked := conceal_typed(subject := mail["subject"])) != subject:
        if whole_code(subject) or subject.startswith("/"):
            mail["body"], masked = f"{subject}\n\n{mail['body']}", CONCEALED
        mail["subject"] = masked


def _sighting(mail: dict[str, Any]) -> Sighting:
    """For a mail that Hermes will not see, and whose attachments it has already put in its cache."""
    for attachment in mail["attachments"]:
        Path(attachment["path"]).unlink(missing_ok=True)
    sender, text = mail["sender_addr"], answer_in(f"[Subject: {mail['subject']}]\n\n{mail['body']}")
    return Sighting(sender, sender, True, text, mail["message_id"], is_dropped=True)


def can_send(adapter: Any) -> bool:
    return hasattr(adapter, "_smtp_send") and hasattr(adapter, "_address")


def send(adapter: Any, to: str, subject: str, text: str, files: Sequence[tuple[str, str | bytes]]) -> None:
    """The adapter's own mails are all replies, under the subject of the last one that it received."""
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = adapter._address, to, " ".join(subject.split())
    mail["Date"] = formatdate(localtime=True)
    # An id like the adapter's own tells other plugins that a reply may quote a confidential mail.
    mail["Message-ID"] = f"<hermes-{uuid4().hex}@{adapter._address.rpartition('@')[2] or 'localhost'}>"
    mail["Auto-Submitted"] = "auto-generated"  # An out-of-office reply would hold the passage.
    mail.set_content(text, cte="quoted-printable")
    for name, content in files:
        kind, _, subtype = (mimetypes.guess_type(name)[0] or "application/octet-stream").partition("/")
        data = content.encode() if isinstance(content, str) else content
        mail.add_attachment(data, maintype=kind, subtype=subtype, filename=name)
    adapter._smtp_send(mail)
