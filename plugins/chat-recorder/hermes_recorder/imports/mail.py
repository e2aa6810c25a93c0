"""An mbox, such as Gmail's Takeout. Each correspondent is a chat."""

import io
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC
from email.errors import MessageError
from email.header import decode_header
from email.message import Message as Mail
from email.parser import Parser
from email.utils import getaddresses, parsedate_to_datetime
from functools import partial
from itertools import islice
from typing import IO

from ..messages import Chat, privacy
from ..text import hypertext
from ..text.model import Reader, plain
from ..vault.sections import digest
from .bundles import LONGEST_MESSAGE, Bundle, Refused, is_utf16
from .model import UNREADABLE, File, Hints, Passed, Past, PastChat, Source, Yielded, lines, tried, with_files

SEPARATOR = re.compile(r"From .*?(\w{3} \w{3} +\d\d? \d\d:\d\d.* \d{4}).{0,8}$|From \S*\s*$", re.MULTILINE)
_LARGEST_MAIL = 50 * 2**20
_MOST_LINES = 1_000_000
_MAILS_SURVEYED = 2000
_BULK_LABELS = re.compile(r"(?:^|,)(?:Spam|Trash|Drafts?|Category Promotions)(?:,|$)", re.IGNORECASE)
_NO_REPLY = re.compile(r"(?:no|do-?not)[-_.]?reply|mailer-daemon", re.IGNORECASE)
_FROM_THE_BOT = "<hermes-"


class _Attachments:
    """The mails' files, in one private file that has no name. An archive cannot be read backwards."""

    name, is_named = "", False

    def __init__(self) -> None:
        self.file = tempfile.TemporaryFile()  # noqa: SIM115

    def add(self, content: bytes) -> str:
        start = self.file.seek(0, io.SEEK_END)
        return f"{start}+{self.file.write(content)}"

    def names(self) -> list[str]:
        return []

    def size(self, name: str) -> int:
        return int(name.partition("+")[2])

    def open(self, name: str) -> IO[bytes]:
        self.file.seek(int(name.partition("+")[0]))
        return io.BytesIO(self.file.read(self.size(name)))


class Mailbox(Source):
    name, label = "mail", "a mailbox"

    def __init__(self, bundle: Bundle, files: Sequence[str], hints: Hints) -> None:
        self._boxes, self._attachments, self._bot = (
            bundle,
            _Attachments(),
            hints.bots.get("email", "").lower(),
        )
        super().__init__(self._attachments, files, hints)

    def close(self) -> None:
        self._attachments.file.close()

    def formatting(self, past: Past) -> Reader | None:
        return hypertext.reader(past.text, past.style) if past.style else str

    def read(self) -> Iterator[Yielded]:
        self._own = self._owners_addresses()
        for where, separator, text in self._mails():
            if text is None:
                yield Passed(UNREADABLE, f"{where}: it is larger than {_LARGEST_MAIL // 2**20} MB")
            else:
                yield from tried(self._entry(separator, text), where)

    def _mails(self) -> Iterator[tuple[str, str, str | None]]:
        """Each byte is one character, since every part has its own encoding."""
        for name in self.files:
            if is_utf16(self._boxes, name):
                raise Refused(f"{name} was saved as UTF-16, which no mailbox is. Save it as UTF-8.")
            with io.TextIOWrapper(self._boxes.open(name), "latin-1") as file:
                where, separator, size = "", "", 0
                held: list[str] = []
                for number, line in enumerate(iter(partial(file.readline, LONGEST_MESSAGE), ""), 1):
                    line = line.lstrip("\xef\xbb\xbf") if number == 1 else line
                    if line.startswith("From ") and SEPARATOR.match(line[:300]):
                        yield from [
                            (where, separator, None if size > _LARGEST_MAIL else "".join(held))
                        ] * bool(where)
                        where, separator, held, size = f"the mail at line {number:,} of {name}", line, [], 0
                    elif (size := size + max(len(line), _LARGEST_MAIL // _MOST_LINES)) <= _LARGEST_MAIL:
                        held.append(
                            line[1:] if line[0] == ">" and line.lstrip(">").startswith("From ") else line
                        )
                yield from [(where, separator, None if size > _LARGEST_MAIL else "".join(held))] * bool(where)

    def _owners_addresses(self) -> set[str]:
        """Those that mail was delivered to or sent from, or else the one that most mail was addressed to."""
        own, seen = set[str](), Counter[str]()
        for _, _, text in islice(self._mails(), _MAILS_SURVEYED):
            mail = Parser().parsestr((text or "")[: 2**16], headersonly=True)
            if not _is_bulk(mail):
                is_sent = "Sent" in _header(mail, "X-Gmail-Labels").split(",")
                own.update(_people(mail, "From" if is_sent else "Delivered-To"))
                seen.update(dict.fromkeys(_people(mail, "To", "Cc"), 3))
                seen.update({each: 2 for each in _people(mail, "From") if each in seen})
        return own or {address for address, _ in seen.most_common(1)}

    def _entry(self, separator: str, text: str) -> Iterator[Yielded]:
        mail = Parser().parsestr(text)
        if _is_bulk(mail) and not self.hints.keeps_bulk:
            yield Passed("bulk mail, spam, bin and drafts (--bulk imports them)")
            return
        address, name = next(iter(_people(mail, "From").items()), ("unknown", ""))
        recipients, at = _people(mail, "To", "Cc"), _time(mail, separator)
        own_id, answered = _header(mail, "Message-ID"), _header(mail, "In-Reply-To").partition(">")
        is_bots = address == self._bot or own_id.startswith(_FROM_THE_BOT)
        chat = self._chat({address: name} | recipients, address if is_bots else self._bot)
        (words, html), subject = _body(mail), _header(mail, "Subject")
        if privacy.holds_private_words(f"{subject} …"):  # The body is the rest of that command.
            subject, words, html = "", lines(subject, words), ""
        # What Hermes sent may have been a letter, and an answer quotes it.
        if not is_bots and (answered[0].startswith(_FROM_THE_BOT) or (self._bot and self._bot in recipients)):
            named = self._bot and re.search(rf"(?im)^.*{re.escape(self._bot)}", words)
            words, html = privacy.without_quotes(words[: named.start()].strip() if named else words), ""
        past = Past(
            chat.id,
            own_id or f"syn:{digest(address, str(at), subject, length=12)}",
            at,
            words,
            name or address,
            address,
            "reply" if is_bots else "text",
            reply_to="".join(answered[:2]),
            subject=subject,
            cc=[each for each in recipients if each not in (*self._own, self._bot, chat.parent_id, chat.id)],
            style=html,
        )
        parts = (each for each in mail.walk() if not each.is_multipart() and not _is_body(each))
        files = [File(self._attachments.add(_bytes(each)), _file_name(each)) for each in parts]
        yield from with_files(past, files)

    def _chat(self, people: dict[str, str], bot: str) -> Chat:
        """``people`` starts with the sender. Your mail with Ben is not the bot's chat with Ben."""
        is_with_bot = bot in people
        others = [each for each in people if each != bot and (is_with_bot or each not in self._own)]
        address = next(iter(others or people))
        chat_id = address if is_with_bot else f"personal:{address}"
        if chat_id not in self.chats or self.chats[chat_id].chat.title == address:
            chat = Chat("email", chat_id, people[address] or address, True, "" if is_with_bot else address)
            self.chats[chat_id] = PastChat(chat, "platform", may_be=() if bot else [address])
        return self.chats[chat_id].chat


def _decoded(content: bytes, charset: str | None) -> str:
    for encoding in (charset or "utf-8", "utf-8"):
        with suppress(LookupError, ValueError):
            return content.decode(encoding)
    return content.decode("cp1252", "replace")


def _unescaped(value: str) -> str:
    if "=?" in value:
        with suppress(MessageError, ValueError):
            parts = decode_header(value)
            return "".join(
                part if isinstance(part, str) else _decoded(part, charset) for part, charset in parts
            )
    return _decoded(value.encode("latin-1"), None) if max(value, default="") <= "\xff" else value


def _header(mail: Mail, name: str) -> str:
    return " ".join(_unescaped(str(mail.get(name, ""))).split())


def _people(mail: Mail, *headers: str) -> dict[str, str]:
    """Names by address. The archives of mailing lists spell out the at sign."""
    values = (str(value)[:10_000] for name in headers for value in mail.get_all(name, ()))
    spelled = (value if "@" in value else value.replace(" at ", "@", 1) for value in values)
    found = (person for value in spelled for person in getaddresses([" ".join(value.split())]))
    return {_unescaped(address).lower(): _unescaped(name) for name, address in found if address}


def _is_bulk(mail: Mail) -> bool:
    if _header(mail, "Message-ID").startswith(_FROM_THE_BOT):
        return False
    return bool(
        "List-Id" in mail
        or "List-Unsubscribe" in mail
        or _header(mail, "Precedence").lower() in ("bulk", "list", "junk")
        or _header(mail, "Auto-Submitted").lower() not in ("", "no")
        or _BULK_LABELS.search(_header(mail, "X-Gmail-Labels"))
        or _NO_REPLY.search(_header(mail, "From"))
    )


def _time(mail: Mail, separator: str) -> float:
    """A mail without a date that can be read has the time at which it was delivered."""
    delivered = SEPARATOR.match(separator)
    # Takeout puts the zone before the year.
    delivery = re.sub(r" ([-+]\d{4}) (\d{4})$", r" \2 \1", (delivered and delivered[1]) or "")
    for spelling in (_header(mail, "Date"), _header(mail, "Received").rpartition(";")[2], delivery):
        with suppress(ValueError, OverflowError):
            written = parsedate_to_datetime(spelling)
            if written.year > 1970:
                return written.replace(tzinfo=written.tzinfo or UTC).timestamp()
    raise KeyError("date")


def _bytes(part: Mail) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _file_name(part: Mail) -> str:
    return _unescaped(part.get_filename() or f"{part.get_content_maintype()}.{part.get_content_subtype()}")


def _is_body(part: Mail) -> bool:
    is_text = (
        part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart"
    )
    return is_text and not part.get_filename() and part.get_content_disposition() != "attachment"


def _body(mail: Mail) -> tuple[str, str]:
    """Its words, and its HTML if it has no plain text."""
    texts: dict[bool, list[str]] = {False: [], True: []}
    for part in (each for each in mail.walk() if not each.is_multipart() and _is_body(each)):
        text = _decoded(_bytes(part), part.get_content_charset()).replace("\r\n", "\n").strip()
        texts[part.get_content_subtype() == "html"].append(text)
    if words := lines(*texts[False]):
        return words, ""
    html = lines(*texts[True])
    return plain(hypertext.read(html)), html
