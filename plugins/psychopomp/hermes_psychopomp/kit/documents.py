"""The kit's HTML, and its cards'. docs/kit-format.md describes the format."""

import hashlib
import json
import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..book import html as book_html
from ..model.attachments import Attachment
from ..model.kit import Cards
from ..model.pages import Page, spelled
from ..model.refusal import Refusal
from ..model.state import Envelope
from ..storage.profile import Profile
from ..wording.languages import language
from . import locks

_TEMPLATES = Path(__file__).with_name("templates")


def _render(template: str, **values: Any) -> str:
    templates = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template(template).render(spelled=spelled, **values)


def _file_name(*words: str) -> str:
    return "-".join(re.sub(r"""[\s\\/:*?"'<>|.%#]+""", "-", word)[:50].strip("-") for word in words) + ".html"


def kit_name(name: str, cards: Cards) -> str:
    return _file_name(f"Words from {name}" if name else "Words for you", cards.identifier.upper())


def card(name: str, cards: Cards, number: int, code: str, made: date) -> str:
    lines = [re.findall("....", line) for line in re.findall(".{16}", code.upper())]
    return _render(
        "card.html", name=name, cards=cards, number=number, lines=lines, made=made, kit=kit_name(name, cards)
    )


@dataclass
class Parts:
    """What goes into a kit. A file is read only as it is written, so ten years of photos need no memory."""

    profile: Profile
    name: str
    left_out: list[str] = field(default_factory=list)
    _parts: list[tuple[str, Callable[[], bytes]]] = field(default_factory=list)

    def _add(self, media_type: str, read: Callable[[], bytes]) -> int:
        self._parts.append((media_type, read))
        return len(self._parts)

    def _add_file(self, read: Callable[[Attachment], bytes], attachment: Attachment) -> str:
        return f"part:{self._add(attachment.media_type, partial(read, attachment))}"

    def add_book(self, pages: Sequence[Page]) -> dict[str, Any]:
        t = language(self.profile.language)
        html = book_html.render(t, self.name, pages, partial(self._add_file, self.profile.store.files.read))
        part = self._add("text/html", html.encode)
        return {"part": part, "file_name": book_html.file_name(t, self.name), "pages": len(pages)}

    def add_letter(self, envelope: Envelope, sealed: str) -> dict[str, Any]:
        keys = self.profile.keys
        read = partial(keys.open_file, envelope, files=self.profile.store.files)
        html = _render(
            "letter.html",
            name=self.name,
            envelope=envelope,
            written=self.profile.day_of(envelope.sealed_at),
            words=keys.open(envelope, sealed),
            files=[(file, self._add_file(read, file)) for file in envelope.files],
        )
        return {
            "part": self._add("text/html", html.encode),
            "file_name": _file_name(f"Letter to {envelope.to}", envelope.id),
            "to": envelope.to,
            "subject": envelope.subject,
            "channel": envelope.address,
            "day": envelope.day and envelope.day.isoformat(),
        }

    def encrypted(self, contents: dict[str, Any], cards: Cards, made: date) -> Iterator[bytes]:
        """The whole file. Part 0 lists the others."""
        key, wrapped_key = locks.new_content_key(cards)
        header = {
            "format": "psychopomp-kit",
            "version": 1,
            "identifier": cards.identifier,
            "needed": cards.needed,
            "private_key": cards.locked_key,
            "content_key": wrapped_key,
        }
        script = "".join((_TEMPLATES / name).read_text(encoding="utf-8") for name in ("cards.js", "kit.js"))
        digest = b64encode(hashlib.sha256(script.encode()).digest()).decode()
        yield _render(
            "kit.html", name=self.name, cards=cards, made=made, header=header, script=script, digest=digest
        ).encode()
        types = {number: media_type for number, (media_type, _) in enumerate(self._parts, 1)}
        listing = json.dumps({**contents, "types": types}).encode()
        for number, read in enumerate([lambda: listing, *(read for _, read in self._parts)]):
            try:
                text = locks.encrypt(key, f"part {number}", read())
            except Refusal as fault:
                self.left_out.append(f"One file was left out: {fault}")
            else:
                yield f'\n<script type="text/plain" id="part-{number}">{text}</script>'.encode()
        yield b"\n</body>\n</html>\n"
