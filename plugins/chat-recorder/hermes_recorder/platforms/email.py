"""Reading a mail: what it says besides its body, and without a letter that it quotes."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import UTC
from email import message_from_bytes, policy
from email.utils import getaddresses, parsedate_to_datetime
from typing import Any

from .._shared.hermes.protocols import Event
from .._shared.platforms.base import Activity
from .._shared.platforms.known.email import OWN_ID, Email
from .._shared.privacy.markers import is_confidential
from ..messages import Message, kind_of, now, privacy, real_title
from ..text import hypertext
from ..text.model import plain
from . import events
from .connection import PATIENCE, Connection

_SUBJECT = re.compile(r"\[Subject: (.*?)\](?:\n\n|\Z)", re.DOTALL)
# In any language: a rule, a block of headers, or a line that names someone or a year and ends in a colon.
_BEFORE_A_QUOTATION = re.compile(
    r"^[ \t]*(?:[-_]{4}|(?:\*?\w+ ?[:：]\*? ?\S.*\n){3}|(?=.*(?:@|\d{4})).*[:：][ \t]*$)", re.MULTILINE
)


class EmailConnection(Connection):
    platform: Email
    is_native = True

    def is_open(self, activity: Activity) -> bool:
        return not activity.is_dropped and bool(activity.id)  # One without an id is left to Hermes's event.

    def refine(self, event: Event, messages: list[Message]) -> list[Message]:
        """With ``capture: hooks`` there is only the event."""
        first, subject = messages[0], _SUBJECT.match(messages[0].text)
        message = replace(first, text=first.text[subject.end() :], subject=subject[1]) if subject else first
        return [self._screened(message, "", is_confided=False), *messages[1:]]

    def read(self, activity: Activity) -> list[Message]:
        mail, message, html = activity.raw, self.envelope(activity), ""
        name = mail["sender_name"] or activity.sender_id
        message = replace(
            message,
            chat=replace(message.chat, title=real_title(name, activity.chat_id)),
            sender=name,
            text=mail["body"].replace("\r\n", "\n").strip(),
            subject=mail["subject"],
            reply_to=mail["in_reply_to"],
        )
        with suppress(ValueError, OverflowError):
            # The date is the sender's to choose, and must not make a note for a day that is yet to come.
            written = parsedate_to_datetime(str(mail["date"]))
            message = replace(message, time=min(written.replace(tzinfo=written.tzinfo or UTC), now()))
        with suppress(Exception):  # A mail that is beyond us is recorded as Hermes has read it.
            whole: Any = message_from_bytes(mail["content"], policy=policy.default)
            others = getaddresses([str(value) for kind in ("To", "Cc") for value in whole.get_all(kind, ())])
            cc = (address for _, address in others if address.lower() not in ("", self.platform.own_address))
            message = replace(message, cc=tuple(dict.fromkeys(cc)), subject=str(whole.get("Subject", "")))
            body = whole.get_body(("plain", "html"))
            html = body.get_content() if body.get_content_subtype() == "html" else ""
        files = [
            (
                kind_of(f["media_type"]),
                replace(events.local_file(f["path"], f["media_type"], patience=PATIENCE), name=f["filename"]),
            )
            for f in mail["attachments"]
        ]
        return events.with_files(self._screened(message, html, is_confided=is_confidential(mail)), files)

    def _screened(self, message: Message, html: str, *, is_confided: bool) -> Message:
        """``is_confided``: psychopomp has sent this person a letter, so any quotation may be of that."""
        text, subject, reply_to = message.text, message.subject, message.reply_to.strip()
        if privacy.holds_private_words(f"{subject} …"):  # The body is the rest of that command.
            text, subject, html = f"{subject}\n\n{text}", "", ""
        # A server may have replaced the id of the bot's mail, and a mail program may leave it out.
        bot = re.escape(self.platform.own_address)
        named = re.search(rf"(?im)^(?:[> *]*\w+ ?[:：].*{bot}|.*{bot}.*(?:\n.*)?[:：][ \t]*$)", text)
        may_quote_bot = bool(is_confided or named or reply_to.startswith(OWN_ID))
        if may_quote_bot and (quoting := re.search("(?i)<blockquote", html)):
            above, below = (
                plain(hypertext.read(part)) for part in (html[: quoting.start()], html[quoting.start() :])
            )
            text = f"{above}\n{_quoted(below)}"
        elif may_quote_bot and (start := named or _BEFORE_A_QUOTATION.search(text)):
            # Some programs mark the earlier mail only by the lines that stand above it.
            above, below = text[: start.start()], text[start.start() :]
            text = text if re.search("(?m)^>", below) else above + _quoted(below)
        if is_confided or (may_quote_bot and not reply_to.startswith(OWN_ID)):  # Else the vault decides.
            text = privacy.without_quotes(text)
        return replace(
            message,
            id=message.id.strip(),
            text=text,
            subject=subject,
            reply_to=reply_to,
            may_hold_quote=may_quote_bot,
            formatting=hypertext.reader(text, html) if html and text == message.text else None,
        )


def _quoted(text: str) -> str:
    return re.sub("(?m)^", "> ", text)
