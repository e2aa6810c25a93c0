"""Recognising what a path holds, by its content."""

import posixpath
import re
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from .._shared.storage.database import read_only
from . import mail, signal, slack, stamps
from .bundles import Archive, Bundle, Folder, Refused, start_of
from .discord import DiscordExport
from .history import History
from .meta import MetaExport
from .model import Hints, Source
from .telegram import TelegramExport
from .whatsapp import WhatsAppExport

_ACCEPTED = (
    "Give an export of WhatsApp, Telegram Desktop, Slack, DiscordChatExporter, signal-export, Messenger or "
    "Instagram, an mbox, or the word hermes."
)
_LINES_BEFORE_FIRST = 20
_MAY_BE_A_CHAT = re.compile(r"(?:\.(?:jsonl?|txt|md|mbo?x|html?|xml|csv|eml)|(?:^|/)[^./]+)$", re.IGNORECASE)
_JSON: dict[str, type[Source]] = {
    r'"guild"\s*:\s*\{': DiscordExport,
    r'"(?:sender_name|senderName|thread_path)"\s*:': MetaExport,
    r'\A\{(?=.*"date"\s*:)(?=.*"sender"\s*:)(?=.*"body"\s*:)': signal.SignalExport,
    r'"(?:personal_information|from_id|actor_id|date_unixtime|text_entities|left_chats)"\s*:'
    r'|"type"\s*:\s*"(?:\w+_(?:chat|group|supergroup|channel)|saved_messages)"'
    r'|"chats"\s*:\s*\{': TelegramExport,
}
_UNPACK = "a compressed archive. Unpack it, and import its folder"
_NOT_READ = "which cannot be imported"
_AS_JSON = "Export it again, in the format JSON"
# What a file's start or a database's tables show, what that is, and what to do.
_OTHERS = {
    r"\ASQLite.* chat_message_join ": f"iMessage's database, {_NOT_READ}. imessage-exporter can archive it",
    r"\ASQLite.* (?:ZWAMESSAGE|jid) ": "WhatsApp's own database. Use Export chat in the app",
    r"\ASQLite": f"a database that is not Hermes's, {_NOT_READ}",
    r"\.crypt\d+\Z": "WhatsApp's encrypted backup. Use Export chat in the app",
    r"signal.*\.backup\Z": "Signal's encrypted backup. Run signal-export on Signal Desktop",
    r"\A(?:\x1f\ufffd|BZh|7z\ufffd|Rar!|.7zXZ|.{257}ustar)": _UNPACK,
    r"\A!BDN": "an Outlook mailbox. Convert it to an mbox, for example with readpst",
    r"\A%PDF": "a PDF. Export the chat from its app",
    r"\A<.*<smses": f"a backup of text messages, {_NOT_READ}",
    r'\A<.*class="page_wrap"|messages\d*\.html\Z': f"Telegram Desktop's export in HTML. {_AS_JSON}",
    r"\A<.*chatlog|\A=+\nGuild: |\AAuthorID,": f"DiscordChatExporter's HTML, text or CSV. {_AS_JSON}",
    r"\A<(?:!doctype|html)": f"a web page. If it is a chat's export: {_AS_JSON}",
    r'\A\[.*"ts"\s*:|\A\[.*"is_archived"': "one file of a Slack export. Give the whole zip or its folder",
    r'\A\[.*"Contents"\s*:|\AID,Timestamp,Contents': "Discord's own data package. Use DiscordChatExporter",
    r'\A\[.*"mapping"\s*:': f"ChatGPT's export, {_NOT_READ}",
    r'\A\{.*"room_name"\s*:': f"Element's export, {_NOT_READ}",
    r'\A\{.*"(?:creator|conversations)"\s*:': f"an export of Google Chat or Skype, {_NOT_READ}",
    r"\A(?:[\w-]+: [^\n]*\n)*?(?:From|Received|Return-Path): ": "a single mail. Save its folder as an mbox",
}


@contextmanager
def opened(path: Path, hints: Hints) -> Iterator[Source]:
    try:
        with ExitStack() as stack, closing(_recognised(path, hints, stack)) as source:
            yield source
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError) as error:
        raise Refused(f"{path.name} cannot be unpacked: {error}.") from None


def _recognised(path: Path, hints: Hints, stack: ExitStack) -> Source:
    bundle: Bundle
    if path.is_dir():
        bundle = Folder(path, is_named=True)
    elif not path.is_file():
        raise Refused(f"There is no file {path}. {_ACCEPTED}")
    else:
        path = path.resolve()
        bundle = Folder(path.parent)
        start = start_of(bundle, path.name)
        if start.startswith("SQLite format 3\0"):
            if " sessions " not in (tables := _tables(path)):
                raise _unknown(path.name, f"SQLite {tables} ")
            return History(path, hints)
        if not start.startswith("PK\3\4"):
            if not (reader := _reader_of(path.name, start)):
                raise _unknown(path.name, start)
            return reader(bundle, [path.name], hints)
        bundle = Archive(stack.enter_context(zipfile.ZipFile(path)))
    return _in_bundle(bundle, hints)


def _in_bundle(bundle: Bundle, hints: Hints) -> Source:
    """The export that lies highest, since a chat's attachments may be exports too."""
    names = sorted(filter(_MAY_BE_A_CHAT.search, bundle.names()), key=lambda name: name.count("/"))
    names = [name for name in names if bundle.size(name)]
    found: dict[type[Source], list[str]] = {}
    for name in names:
        start = start_of(bundle, name)
        if not found and posixpath.basename(name) in slack.LISTS and start.startswith("["):
            return slack.SlackExport(bundle, [name], hints)
        if reader := _reader_of(name, start):
            found.setdefault(reader, []).append(name)
            if reader is TelegramExport and len(found) == 1 and "/" not in name and name == "result.json":
                break
    if not found:
        known = (name for name in names[:100] if _other(name, start_of(bundle, name)))
        if first := next(known, None):
            raise _unknown(first, start_of(bundle, first))
        raise Refused(f"{bundle.name} holds no chat. {_ACCEPTED}")
    reader, files = next(iter(found.items()))
    depth = files[0].count("/")
    if WhatsAppExport in found and found[WhatsAppExport][0].count("/") == depth:
        reader, files = WhatsAppExport, found[WhatsAppExport]
    if reader is signal.SignalExport:  # A chat's JSON says all that its Markdown does.
        files = [
            each for each in files if each.endswith(signal.AS_JSON) or _beside(each, "data.json") not in files
        ]
        files = [each for each in files if not each.endswith("/media", 0, each.rfind("/"))]
    elif reader in (WhatsAppExport, TelegramExport):
        files = [_only([each for each in files if each.count("/") == depth], bundle)]
    source = reader(bundle, files, hints)
    source.other_exports = [name for other, names in found.items() if other is not reader for name in names]
    return source


def _beside(name: str, other: str) -> str:
    return posixpath.join(posixpath.dirname(name), other)


def _only(files: list[str], bundle: Bundle) -> str:
    for usual in ("", "_chat.txt", "result.json", f"{bundle.name.removesuffix('.zip')}.txt", "whatsapp"):
        if len(found := [each for each in files if usual.lower() in posixpath.basename(each).lower()]) == 1:
            return found[0]
    raise Refused(
        f"{bundle.name} holds several chats, such as {files[0]} and {files[1]}. Import each by itself."
    )


def _reader_of(name: str, start: str) -> type[Source] | None:
    if start.startswith("{"):
        usual = TelegramExport if name.endswith("result.json") else None
        return next((reader for sign, reader in _JSON.items() if re.search(sign, start)), usual)
    if mail.SEPARATOR.match(start[:300]):
        return mail.Mailbox
    # An iPhone in Sweden writes the same stamps, though always with seconds.
    if (head := signal.HEAD.match(start)) and (
        len(head[2]) == len("00:00") or name.endswith(".md") or ("] Me: " in start and "  \n" in start)
    ):
        return signal.SignalExport
    is_dated = any(stamps.read(line[:300]) for line in start.split("\n")[:_LINES_BEFORE_FIRST])
    return WhatsAppExport if is_dated and not _other(name, start) else None


def _tables(path: Path) -> str:
    with suppress(sqlite3.Error), read_only(path) as database:
        return "".join(f" {name} " for (name,) in database.execute("SELECT name FROM sqlite_master"))
    return ""


def _other(name: str, start: str) -> str:
    text = f"{start[:8192]} {name}"
    flags = re.IGNORECASE | re.DOTALL
    return next((what for sign, what in _OTHERS.items() if re.search(sign, text, flags)), "")


def _unknown(name: str, start: str) -> Refused:
    if what := _other(name, start):
        return Refused(f"{name} is {what}." + f" {_ACCEPTED}" * (_NOT_READ in what))
    what = "JSON of an unknown kind" if start.startswith(("{", "[{", "[\n", "[[")) else "not a chat's export"
    return Refused(f"{name} is {what if start else 'empty'}. {_ACCEPTED}")
