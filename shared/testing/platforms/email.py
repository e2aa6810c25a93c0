"""A mailbox behind IMAP (RFC 3501, as much as a polling client needs), and a real SMTP server."""

import imaplib
import logging
import re
import shlex
import socketserver
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import formataddr, formatdate, make_msgid
from typing import Any, Self

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from ..home import Home
from ..servers import Upload, free_port
from ..telegram import OWNER, Group, Person
from .driver import BOT, Chat, Line, Platform

_PASSWORD = "stand-in"

logging.getLogger("mail.log").setLevel(logging.ERROR)  # aiosmtpd warns of its own code at every login.


@dataclass
class _Stored:
    content: bytes
    is_seen: bool = False
    arrival: float = field(default_factory=time.time)


class Email(Platform):
    """``say`` takes headers as keywords (``Subject=``, ``Cc=``, ``Date=``), and ``html=`` for that part.

    A reply gets ``Re:`` and ``In-Reply-To``; its text is sent as given. ``Line.raw`` holds the headers.
    """

    name = "email"

    def __init__(self) -> None:
        super().__init__()
        self._inbox: list[_Stored] = []

    def user_id(self, person: Person) -> str:
        return f"{person.name.lower()}@example.org"

    def chat_id(self, chat: Chat) -> str:
        return self.user_id(chat) if isinstance(chat, Person) else ""

    def quote(self, line: Line) -> str:
        """A line as a mail program puts it under an answer."""
        quoted = "\n".join(f"> {row}" for row in line.text.splitlines())
        return f"On {line.raw['Date']}, {line.raw['From']} wrote:\n{quoted}"

    def command(self, text: str, by: Person = OWNER, to: Group | None = None) -> None:
        self.say(text, by, Subject="Re: Hermes Agent")  # Hermes puts any other subject before the slash.

    def _configure(self, home: Home, allowed: Sequence[Person]) -> None:
        home.set_secrets(
            EMAIL_ADDRESS=self.user_id(BOT),
            EMAIL_PASSWORD=_PASSWORD,
            EMAIL_IMAP_HOST="127.0.0.1",
            EMAIL_IMAP_PORT=str(self._imap.server_address[1]),
            EMAIL_IMAP_SECURITY="plain",
            EMAIL_SMTP_HOST="127.0.0.1",
            EMAIL_SMTP_PORT=str(self._smtp.port),
            EMAIL_SMTP_SECURITY="plain",
            EMAIL_POLL_INTERVAL="1",
            EMAIL_TRUST_FROM_HEADER="true",
            EMAIL_ALLOWED_USERS=self._allow_list(allowed),
            EMAIL_HOME_ADDRESS=self.user_id(allowed[0]),
        )

    def _post(self, line: Line) -> None:
        html = line.raw.pop("html", None)
        headers = {
            "From": formataddr((line.by.name, self.user_id(line.by))),
            "To": self.user_id(BOT),
            "Subject": "Hello",
            "Date": formatdate(localtime=True),
            "Message-ID": make_msgid(domain="example.org"),
        }
        if earlier := line.reply_to:
            subject = f"Re: {earlier.raw['Subject'].removeprefix('Re: ')}"
            headers |= {"Subject": subject, "In-Reply-To": earlier.id, "References": earlier.id}
        line.raw = headers | line.raw
        line.id = line.raw["Message-ID"]
        mail = EmailMessage(policy.SMTP)
        for name, value in line.raw.items():
            mail[name] = value
        if html and not line.text:
            mail.set_content(html, "html")
        else:
            mail.set_content(line.text)
            if html:
                mail.add_alternative(html, "html")
        if file := line.file:
            mail.add_attachment(file.content, *file.mime.split("/"), filename=file.name)
        self._inbox.append(_Stored(mail.as_bytes()))

    async def handle_DATA(self, _server: object, _session: object, envelope: Any) -> str:
        mail: Any = message_from_bytes(envelope.content, policy=policy.default)
        body = mail.get_body(("plain",))
        text = body.get_content().replace("\r\n", "\n") if body else ""
        uploads = [Upload(p.get_filename(), p.get_payload(decode=True)) for p in mail.iter_attachments()]
        headers = {name: str(value) for name, value in mail.items()}
        people = [self._find_person(address.lower()) for address in envelope.rcpt_tos]
        for person in filter(None, people):
            self._hear(Line(text, BOT, person, headers.get("Message-ID", ""), uploads=uploads, raw=headers))
        return "250 OK" if all(people) else "550 No such user"

    def __enter__(self) -> Self:
        self._imap = _ImapServer(self._inbox)
        threading.Thread(target=self._imap.serve_forever, args=(0.05,), daemon=True).start()
        self._smtp = Controller(
            self,
            hostname="127.0.0.1",
            port=free_port(),
            server_hostname="localhost",
            ready_timeout=60,
            authenticator=lambda *login: AuthResult(success=login[-1].password == _PASSWORD.encode()),
            auth_require_tls=False,
        )
        self._smtp.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._smtp.stop()
        self._imap.shutdown()
        self._imap.server_close()


class _ImapServer(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, inbox: list[_Stored]) -> None:
        super().__init__(("127.0.0.1", 0), _ImapSession)
        self.inbox = inbox

    def handle_error(self, *_: object) -> None:
        """A gateway that is killed leaves in mid-command."""


class _ImapSession(socketserver.StreamRequestHandler):
    """A mail's UID is its place in the inbox, from which nothing is removed."""

    server: _ImapServer
    disable_nagle_algorithm = True

    def handle(self) -> None:
        self.wfile.write(b"* OK IMAP4rev1 ready\r\n")
        for request in self.rfile:
            tag, verb, rest = [*request.decode().strip().replace(" UID ", " ", 1).split(" ", 2), ""][:3]
            try:
                data, outcome = b"".join(self._run(verb.upper(), rest)), "OK done"
            except (LookupError, ValueError) as error:
                data, outcome = b"", f"NO {error}"
            self.wfile.write(data + f"{tag} {outcome}\r\n".encode())

    def _run(self, verb: str, rest: str) -> Iterator[bytes]:
        inbox = self.server.inbox
        match verb:
            case "CAPABILITY":
                yield b"* CAPABILITY IMAP4rev1\r\n"
            case "LOGIN" if shlex.split(rest)[1] == _PASSWORD:
                pass
            case "SELECT" | "EXAMINE":
                yield b"* %d EXISTS\r\n* OK [UIDVALIDITY 1] valid\r\n" % len(inbox)
            case "SEARCH":  # A search by date finds everything: each mail arrived just now.
                found = [n for n, mail in enumerate(inbox, 1) if _matches(mail, shlex.split(rest))]
                if found:  # iCloud leaves out an empty list.
                    yield b"* SEARCH%s\r\n" % b"".join(b" %d" % uid for uid in found)
            case "STORE":
                inbox[int(rest.split()[0]) - 1].is_seen = True
            case "FETCH":
                uids, items = rest.split(" ", 1)
                yield from (_fetch(uid, inbox[uid - 1], items) for uid in map(int, uids.split(",")))
            case "LOGOUT":
                yield b"* BYE\r\n"
            case _:
                raise ValueError(f"{verb} is refused")


def _matches(mail: _Stored, keys: list[str]) -> bool:
    sender = keys[keys.index("FROM") + 1].lower() if "FROM" in keys else ""
    is_from_them = sender in str(message_from_bytes(mail.content)["From"]).lower()
    return is_from_them and not ("UNSEEN" in keys and mail.is_seen)


def _fetch(uid: int, mail: _Stored, items: str) -> bytes:
    content, item = mail.content, "RFC822" if "RFC822" in items else "BODY[]"
    mail.is_seen |= "PEEK" not in items
    if wanted := re.search(r"HEADER\.FIELDS \((.*?)\)", items):
        headers = re.findall(rb"\S.*\n(?:[ \t].*\n)*", content.partition(b"\r\n\r\n")[0] + b"\r\n")
        names = wanted[1].upper().encode().split()
        content = b"".join(row for row in headers if row.partition(b":")[0].upper() in names) + b"\r\n"
        item = f"BODY[{wanted[0]}]"
    if "INTERNALDATE" in items:
        item = f"INTERNALDATE {imaplib.Time2Internaldate(mail.arrival)} {item}"
    return b"* %d FETCH (UID %d %s {%d}\r\n%s)\r\n" % (uid, uid, item.encode(), len(content), content)
