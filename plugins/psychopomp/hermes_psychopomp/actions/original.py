"""Importing the original plugin's state.json. Its keys vary by version, so any may be missing or new."""

import hashlib
import re
from contextlib import nullcontext
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, model_validator

from .._shared.storage.files import locked
from ..model.pages import Page
from ..model.refusal import LONGEST_NAME, LONGEST_TEXT, folded
from ..model.state import Envelope, Witness, new_id
from ..storage.archive import MOST_IMPORTED
from ..storage.records import Records
from ..watch.machine import Watch
from ..wording import count
from .addresses import channel_address
from .letters import MOST_LETTERS, put_letter
from .service import Service

FILE = "state.json"
_MOST_NAMED = 20

# Its JSON is ASCII-escaped, so it can hold half an emoji, which UTF-8 cannot.
_Text = Annotated[str, BeforeValidator(lambda value: str(value).encode(errors="replace").decode())]
_Line = Annotated[_Text, AfterValidator(lambda text: " ".join(text.split()))]
_Time = Annotated[float, Field(ge=0, lt=2**37)]


class _Record(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _null_is_missing(cls, record: Any) -> Any:
        return {k: v for k, v in record.items() if v is not None} if isinstance(record, dict) else record


class _Person(_Record):
    name: _Line = ""


class _Page(_Record):
    id: _Line = ""
    kind: _Line = "week"
    title: _Line = ""
    text: _Text = ""
    written_at: _Time | None = None
    drafted_at: _Time | None = None
    page_id: _Line = ""


class _Book(_Record):
    pages: Annotated[list[_Page], MOST_IMPORTED] = []
    drafts: Annotated[dict[str, _Page], Field(max_length=20_000)] = {}


class _Letter(_Record):
    id: _Line = ""
    to_name: _Line = ""
    to_target: _Line = ""
    subject: _Line = ""
    body: _Text = ""
    sealed_at: _Time | None = None
    delivered_at: _Time | None = None


class _State(_Record):
    owner: _Person = _Person()
    trusted: _Person = _Person()
    book: _Book = _Book()
    letters: Annotated[list[_Letter], MOST_IMPORTED] = []
    silence_days: float = 30
    checkins: float = 3
    checkin_every_days: float = 3


def read_locked(path: Path) -> bytes:
    lock = path.with_name("state.lock")
    with locked(lock) if lock.exists() else nullcontext():
        return path.read_bytes()


def import_state(service: Service, document: dict[str, Any], path: Path) -> list[str]:
    old = _State.model_validate(document)
    with service.acting() as (watch, records):
        state = watch.state
        pages, long_pages = _import_pages(watch, records, old.book)
        letters, notes, left_letters = _import_letters(service, watch, records, old.letters)
        left = [*long_pages, *left_letters]
        state.name, state.original_imported = state.name or old.owner.name[:LONGEST_NAME], not left
        if old.trusted.name and all(folded(w.name) != folded(old.trusted.name) for w in state.witnesses):
            state.witnesses.append(Witness(new_id(), old.trusted.name))
    if old.silence_days != watch.silence_days:
        notes.append(f"It waited {old.silence_days:g} days, and `silence_days` is {watch.silence_days}.")
    if (old.checkins, old.checkin_every_days) != (3, 3):
        notes.append("Its check-ins had another rhythm. Here there are always three, three days apart.")
    notes += [f"{file} may hold an older Book." for file in sorted(path.parent.glob("state.broken.*.json"))]
    if left:
        more = f"\n• and {len(left) - _MOST_NAMED} more" if len(left) > _MOST_NAMED else ""
        notes.append("\n• ".join(["These were NOT imported:", *left[:_MOST_NAMED]]) + more)
    advice = "Keep it, since not everything was imported." if left else "Delete it when you are content."
    return [
        f"Imported {count(pages, 'page')} and {count(letters, 'letter')}, now encrypted.",
        *notes,
        "No chat was imported, because the original never forgot a former witness. Send /psychopomp here, "
        "invite your witness again, and then /psychopomp watch",
        f"{path} is untouched, and still holds your letters as plain text. {advice}",
    ]


def _id(record: _Page | _Letter, taken: set[str]) -> str:
    """The same at each import, so that a second one adds nothing."""
    usable = re.fullmatch(r"[0-9a-f]{8}", record.id) and record.id not in taken
    taken.add(record.id)
    return record.id if usable else hashlib.sha256(record.model_dump_json().encode()).hexdigest()[:8]


def _import_pages(watch: Watch, records: Records, old: _Book) -> tuple[int, list[str]]:
    drafts = [(draft, True) for draft in old.drafts.values() if not draft.page_id]
    imported, left, taken = 0, [], set[str]()
    for page, is_draft in [*((page, False) for page in old.pages), *drafts]:
        at = page.written_at or page.drafted_at or watch.now
        day, text = datetime.fromtimestamp(at, UTC).date(), "\n".join(page.text.splitlines()).strip()
        new = Page(
            _id(page, taken), "year" if page.kind == "year" else "week", page.title, text, at, day, is_draft
        )
        if excess := _excess(text, page.title):
            left.append(f"the page of {day}: {excess}")
        else:
            imported += records.restore_page(new)
    return imported, left


def _excess(text: str, *lines: str) -> str | None:
    if len(text) > LONGEST_TEXT:
        return f"it is longer than {LONGEST_TEXT:,} characters"
    if any(len(line) > LONGEST_NAME for line in lines):
        return f"a name, title or subject is longer than {LONGEST_NAME} characters"
    return None


def _import_letters(
    service: Service, watch: Watch, records: Records, old: list[_Letter]
) -> tuple[int, list[str], list[str]]:
    imported, notes, left, taken = 0, [], [], set[str]()
    for letter in old:
        letter_id, to = _id(letter, taken), letter.to_name or "someone unnamed"
        if watch.state.knows_letter(letter_id):
            continue
        is_full = len(watch.state.envelopes) >= MOST_LETTERS
        if (
            excess := f"you can keep {MOST_LETTERS} letters"
            if is_full
            else _excess(letter.body, to, letter.subject)
        ):
            left.append(f"the letter to {to[:LONGEST_NAME]}: {excess}")
            continue
        address = channel_address(letter.to_target) or ""
        if letter.to_target and not address:
            notes.append(f"“{letter.to_target}” names no chat, so a witness will pass on the letter to {to}.")
        sealed_at = letter.sealed_at or watch.now
        envelope = Envelope(letter_id, to, address, letter.subject, True, "", sealed_at, letter.delivered_at)
        put_letter(service.profile, watch, records, envelope, letter.body)
        imported += 1
    return imported, notes, left
