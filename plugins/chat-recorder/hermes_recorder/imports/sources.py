"""Recognising what a path holds."""

import posixpath
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import tzinfo
from pathlib import Path

from .bundles import Archive, Bundle, Folder, Refused
from .history import History
from .model import Source
from .telegram import TelegramExport
from .whatsapp import WhatsAppExport, title_in

_ACCEPTED = "Give Telegram Desktop's result.json or its folder, WhatsApp's .txt or .zip, or the word hermes."


@dataclass(frozen=True)
class Hints:
    """What the files themselves may not say."""

    zone: tzinfo | None = None
    title: str = ""
    date_order: str = ""
    telegram_bot_id: str = ""
    typed_in: Callable[[str], str] = str
    is_silence: Callable[[str], bool] = lambda _: False


@contextmanager
def opened(path: Path, hints: Hints) -> Iterator[Source]:
    try:
        with ExitStack() as stack:
            yield _recognised(path, hints, stack)
    except UnicodeDecodeError:
        raise Refused(f"{path.name} is not UTF-8 text. Save it as UTF-8, or export it again.") from None
    except (zipfile.BadZipFile, zlib.error, NotImplementedError) as error:
        raise Refused(f"{path.name} cannot be unpacked: {error}.") from None


def _recognised(path: Path, hints: Hints, stack: ExitStack) -> Source:
    bundle: Bundle
    if path.is_dir():
        bundle = Folder(path)
        name = _chat_file(bundle, path)
    elif not path.is_file():
        raise Refused(f"There is no file {path}. {_ACCEPTED}")
    else:
        with path.open("rb") as file:
            start = file.read(16)
        if start == b"SQLite format 3\0":
            return History(path, hints.typed_in, hints.is_silence)
        if start.startswith(b"PK\3\4"):
            bundle = Archive(stack.enter_context(zipfile.ZipFile(path)))
            name = _chat_file(bundle, path)
        else:
            bundle, name = Folder(path.parent), path.name
    with bundle.open(name) as file:
        is_json = file.read(1024).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
    if is_json or name.lower().endswith(".json"):
        return TelegramExport(bundle, name, hints.zone, hints.telegram_bot_id, hints.title)
    # An iPhone calls every chat _chat.txt, and puts the title on the archive or its folder.
    names = [posixpath.basename(name), path.resolve().name, path.resolve().parent.name]
    titled = [each for each in names if "whatsapp" in each.lower()] + names[:2]
    title = hints.title or next(filter(None, map(title_in, titled)), "")
    return WhatsAppExport(bundle, name, hints.zone, title, hints.date_order)


def _chat_file(bundle: Bundle, path: Path) -> str:
    names = bundle.names()
    texts = [name for name in names if name.lower().endswith(".txt")]
    for found in (
        [name for name in names if posixpath.basename(name) == "result.json"],
        [name for name in texts if posixpath.basename(name) == "_chat.txt"],
        [name for name in texts if posixpath.basename(name) == f"{path.stem}.txt"],
        [name for name in texts if "whatsapp" in posixpath.basename(name).lower()],
        texts,
    ):
        if len(found) == 1:
            return found[0]
    if "messages.html" in names:
        raise Refused("This export is in HTML. Export it again from Telegram Desktop, in the format JSON.")
    raise Refused(f"{path.name} holds {'several chats' if texts else 'no chat'}. {_ACCEPTED}")
