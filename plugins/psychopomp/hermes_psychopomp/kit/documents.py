"""The kit's HTML. docs/kit-format.md describes the format."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from ..book import html as book_html
from ..model.attachments import Attachment
from ..model.kit import Kit
from ..model.refusal import Refusal
from ..model.state import Envelope
from ..storage.profile import Profile
from ..storage.records import Records
from ..watch.machine import Watch
from ..wording.languages import language, languages
from . import locks
from .holdings import holdings
from .rendering import TEMPLATES, file_name, render, templates
from .sentences import sentences

_HTML = "text/html"
_SIZE_WHEN_EMPTY = 70_000


@dataclass(frozen=True)
class _Part:
    media_type: str
    read: Callable[[], bytes]
    size: int
    key: bytes


class Edition:
    """One kit. It is begun in a transaction and written after it, a file at a time, so it needs no memory."""

    def __init__(self, profile: Profile, watch: Watch, records: Records, kit: Kit) -> None:
        if fault := profile.keys.fault(watch.waiting):
            raise Refusal(fault)
        self.kit, self.holdings, self.made_at = kit, holdings(watch, records, kit), watch.now
        self.left_out: list[str] = []
        self._profile, self._name, self._language = profile, watch.name or "…", language(watch.language)
        self._pages = records.shared_pages()
        self._letters = [
            (e, records.sealed(e.id)) for e in self.holdings.letters if not profile.keys.fault([e])
        ]
        self._key, self._lock = locks.new_content_key(kit.cards)
        self._parts: list[_Part] = []
        self._listing = b""

    @property
    def size(self) -> int:
        """About as many bytes as it will take."""
        self._gather()
        return _SIZE_WHEN_EMPTY + sum(part.size for part in self._parts) * 4 // 3

    def _add_file(self, read: Callable[[Attachment], bytes], key: bytes, file: Attachment) -> str:
        self._parts.append(_Part(file.media_type, partial(read, file), file.size, key))
        return f"part:{len(self._parts)}"

    def _add_html(self, html: str, name: str, key: bytes) -> dict[str, Any]:
        self._parts.append(_Part(_HTML, html.encode, len(html.encode()), key))
        return {"part": len(self._parts), "file_name": name}

    def _add_book(self) -> dict[str, Any]:
        source, name = cache(partial(self._add_file, self._profile.store.files.read, self._key)), self._name
        books = {
            t.code: self._add_html(
                book_html.render(t, name, self._pages, source), book_html.file_name(t, name), self._key
            )
            for t in map(language, self.holdings.languages)
        }
        return {**books.pop(self._language.code), "pages": len(self._pages), "translations": books}

    def _add_letter(
        self, envelope: Envelope, sealed: str, render_letter: Callable[..., str]
    ) -> dict[str, Any]:
        keys, key, lock = self._profile.keys, self._key, None
        if envelope.needs_own_card:
            own_key, lock = locks.new_content_key(self.kit.own_cards[envelope.to.casefold()])
            key = locks.letter_key(key, own_key)
        t = language(envelope.language) if envelope.language else self._language
        add = partial(self._add_file, partial(keys.open_file, envelope, files=self._profile.store.files), key)
        html = render_letter(
            t=t,
            name=self._name,
            envelope=envelope,
            written=self._profile.day_of(envelope.sealed_at),
            words=keys.open(envelope, sealed),
            files=[(file, keys.document_name(envelope, file), add(file)) for file in envelope.files],
        )
        return {
            **self._add_html(html, file_name(t("For {name}", name=envelope.to), envelope.id), key),
            "to": envelope.to,
            "subject": envelope.subject,
            "channel": envelope.destination,
            "day": envelope.day and envelope.day.isoformat(),
            "own_card": lock,
        }

    def _gather(self) -> None:
        if self._listing:
            return
        render_letter = templates().get_template("letter.html").render
        contents = {
            "book": self._add_book() if self._pages else None,
            "letters": [self._add_letter(*letter, render_letter) for letter in self._letters],
            "types": {number: part.media_type for number, part in enumerate(self._parts, 1)},
        }
        self._listing = json.dumps(contents).encode()

    def __iter__(self) -> Iterator[bytes]:
        self._gather()
        cards, day = self.kit.cards, self._profile.day_of(self.made_at)
        script = "".join((TEMPLATES / name).read_text(encoding="utf-8") for name in ("cards.js", "kit.js"))
        yield render(
            "kit.html",
            chosen=self._language,
            languages=languages(),
            sentences={t.code: sentences(t, self._name, cards, day) for t in languages()},
            cards=cards,
            header={"format": "psychopomp-kit", "version": 2, **self._lock},
            script=script,
            digest=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        ).encode()
        parts = [_Part(_HTML, lambda: self._listing, 0, self._key), *self._parts]
        # All the words come first, so that they can be read while a browser is still loading the photos.
        for number, part in sorted(enumerate(parts), key=lambda numbered: numbered[1].media_type != _HTML):
            try:
                box = locks.encrypt(part.key, f"part {number}", part.read())
            except Refusal as fault:
                self.left_out.append(f"One file was left out: {fault}")
            else:
                yield f'\n<script type="text/plain" id="part-{number}">{box}</script>'.encode()
        yield b'\n<hr id="end" hidden>\n</body>\n</html>\n'

    def note_in(self, records: Records, place: str) -> None:
        """``place`` says where this copy went, unless it is the one that the gateway keeps current."""
        kit, now = self.kit, self.made_at
        kit.made_at, kit.fingerprint = now, self.holdings.fingerprint
        if place:
            held = kit.handed_out.setdefault(place, {})
            held |= {mark: (held.get(mark, (now,))[0], now) for mark in sorted(self.holdings.marks)}
        records.put_kit(kit)
