"""What the page's routes take and give."""

import binascii
from base64 import b64decode
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ..model import attachments
from ..model.pages import Page, PageKind
from ..model.refusal import LONGEST_NAME, LONGEST_TEXT, Refusal, line
from ..wording.languages import languages
from .book import Clash, Gone

RequestKey = Annotated[str, Field(pattern=r"^[\w-]{0,100}$")]


@dataclass(frozen=True)
class Limits:
    name: int = LONGEST_NAME
    text: int = LONGEST_TEXT
    files: int = attachments.MOST_FILES
    file_bytes: int = attachments.LARGEST_FILE


class File(BaseModel):
    content: str
    """In base64."""
    name: str = ""
    type: str = ""


class Envelope(BaseModel):
    to: str
    channel: str = ""
    subject: str = ""
    fallback: bool = True
    day: str | None = None
    language: str = ""
    own_card: bool | None = None


class Letter(Envelope):
    words: str
    files: list[File] = []
    request: RequestKey = ""


class Settings(BaseModel):
    """Only these: any local process can call the page, and others say where the owner's data goes."""

    owner_name: str | None = None
    silence_days: int | str | None = None
    grace_hours: int | str | None = None
    weekly_page: bool | None = None


class Cards(BaseModel):
    shares: int | None = None
    needed: int | None = None
    card_for: str = ""


class NewPage(BaseModel):
    text: str
    title: str = ""
    date: str | None = None
    kind: PageKind = "week"
    kept_back: bool = False
    files: list[File] = []
    request: RequestKey = ""


class Edit(BaseModel):
    title: str | None = None
    text: str | None = None
    date: str | None = None
    kept_back: bool | None = None
    files: list[File] = []
    keep_files: list[str] | None = None
    version: int | None = None
    request: RequestKey = ""


def language_names() -> dict[str, str]:
    return {t.code: t.name for t in sorted(languages(), key=lambda t: t.name)}


def day_of(typed: str | None) -> date | None:
    if not typed or not typed.strip():
        return None
    try:
        return date.fromisoformat(typed.strip())
    except ValueError:
        raise Refusal("That date is not a day of the calendar. Write it like 2019-12-31.") from None


def accepted(files: Sequence[File]) -> list[attachments.Upload]:
    attachments.check_count(len(files))
    return [_accepted(file, line(file.name, "A file's name", optional=True) or "A file") for file in files]


def _accepted(file: File, name: str) -> attachments.Upload:
    try:
        attachments.check_size(len(file.content) * 3 // 4 - 2)
        content = b64decode(file.content.encode(errors="replace"), validate=True)
        return attachments.accept(content, file.type, file.name)
    except binascii.Error:
        raise Refusal(f"{name}: its content is not in base64.") from None
    except Refusal as refusal:
        raise Refusal(f"{name}: {refusal}") from None


def listed(page: Page) -> dict[str, Any]:
    """Enough for a row of the contents."""
    return {name: getattr(page, name) for name in ("id", "day", "heading", "is_draft", "kept_back")}


def shown(page: Page) -> dict[str, Any]:
    return {
        **asdict(page),
        **{name: getattr(page, name) for name in ("heading", "occasion", "paragraphs", "stanzas")},
        "files": [{**asdict(file), "is_photo": file.is_photo} for file in page.files],
    }


def refused(refusal: Refusal) -> dict[str, Any]:
    """A refusal that the page can help with has a ``reason``."""
    answer = {"ok": False, "message": str(refusal)}
    if isinstance(refusal, Clash):
        return {**answer, "reason": "clash", "page": shown(refusal.page)}
    return {**answer, "reason": "gone"} if isinstance(refusal, Gone) else answer
