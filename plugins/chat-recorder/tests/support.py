"""Reading a vault as its user would, without the plugin's own parser."""

import io
import math
import re
import shutil
import struct
import zlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from hermes_recorder.messages import Chat, Message
from hermes_recorder.vault.journal import Journal
from hermes_recorder.vault.markup import PLACEHOLDER
from hermes_recorder.vault.sections import Outcome
from shared.testing.servers import wait_for

SETTINGS = "plugins.entries.chat_recorder.settings"
CHAT = Chat("telegram", "-100200", "Family Chat")
MORNING = datetime(2026, 3, 14, 9, 14, tzinfo=UTC)
HEARD = Outcome("> heard", "transcribed")

_SECTION = re.compile(
    r"^<!-- event:(.*) -->\n### (\d\d:\d\d) (.*) · (.*) · stage:(\w+)\n((?:\*\*.*\n)*)\n"
    r"((?:(?!<!-- event:).*\n)*?)---$",  # A section that a kill tore ends at the next anchor, and is none.
    re.M,
)


@dataclass(frozen=True)
class Entry:
    note: Path
    id: str
    clock: str
    sender: str
    kind: str
    stage: str
    fields: dict
    body: str

    @property
    def file(self):
        """The content of the file that the section links to."""
        return (self.note.parent / re.search(r"\]\((attachments/.*?)\)", self.body)[1]).read_bytes()


def entries(root):
    return [
        Entry(note, *head, dict(re.findall(r"\*\*(\w+):\*\* (\S+)", fields)), body.strip())
        for note in sorted(filter(Path.is_file, root.rglob("????-??-??.md")))
        for *head, fields, body in _SECTION.findall(note.read_text(encoding="utf-8", errors="replace"))
    ]


def ids(root):
    return [each.id for each in entries(root)]


def entry(root, holding="", **wanted):
    """The one finished section with these attributes, once it is there."""

    def matching():
        return [
            each
            for each in entries(root)
            if holding in each.body
            and "(processing media…)" not in each.body
            and all(getattr(each, name) == str(value) for name, value in wanted.items())
        ]

    [found] = wait_for(matching, f"a section with {holding!r} {wanted}", interval=0.05)
    return found


def everything_in(root):
    """Every name and byte under a folder, as text, with the journals unpacked."""
    found = []
    for path in filter(Path.is_file, root.rglob("*")):
        with suppress(FileNotFoundError):  # A running recorder's draft.
            content = repr(Journal(path).read()).encode() if path.suffix == ".journal" else path.read_bytes()
            found += [str(path), content.decode(errors="replace")]
    return "\n".join(found)


def vault_of(home):
    return home.data_dir("chat_recorder") / "vault"


def message(message_id, text="", **changes):
    defaults = {"chat": CHAT, "time": MORNING, "sender": "Annika", "is_authorized": lambda: True}
    return Message(id=str(message_id), text=text, **defaults | changes)


def add_voice(vault, number, text="", limit=math.inf, **changes):
    voice = message(number, text, kind="voice", **changes)
    return vault.add(voice, stage="received", closing=PLACEHOLDER, rewrite_limit=limit)


def png(shade):
    """A one-pixel image."""
    image = io.BytesIO()
    image.write(b"\x89PNG\r\n\x1a\n")
    header = b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0)
    for chunk in (header, b"IDAT" + zlib.compress(bytes([0, shade])), b"IEND"):
        image.write(struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)))
    return image.getvalue()


def recording(words):
    """A voice note from which ``hear`` gets ``words``."""
    return b"OggS" + words.encode().ljust(200)


def hear(upload):
    words = upload.content[4:].decode().strip()
    return None if words == "static" else words


def install(home, **settings):
    """The recorder, beside a plugin with private things to say."""
    home.add_plugin("chat-recorder", **settings)
    shutil.copytree(Path(__file__).with_name("neighbour"), home.path / "plugins/neighbour")
    home.set("plugins.enabled", ["chat_recorder", "neighbour"])
