"""The five tools. The model can propose; only the owner's own act adds a page or seals a letter."""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from pydantic import InstanceOf, ValidationError, validate_call

from . import host
from ._shared.hermes.caller import current_caller
from ._shared.privacy.markers import LAST_WORDS_PROMPT
from .actions.service import Service
from .commands import owner_service
from .model.pages import PageKind
from .model.refusal import Refusal, prose
from .verbs.requests import Request

_LONGEST_READING = 30_000
_checked = validate_call(config={"coerce_numbers_to_str": True})


def call(name: str, arguments: dict[str, Any]) -> str:
    try:
        service = owner_service(Request(current_caller(), "an approval you gave"))
        given = {key: value for key, value in arguments.items() if value is not None}
        result = _TOOLS[name](service, **given)
    except Refusal as refusal:
        result = {"error": str(refusal)}
    except ValidationError as invalid:
        # Pydantic's own message quotes the input, which Hermes would log.
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in invalid.errors())
        result = {"error": "; ".join(faults)}
    return json.dumps(result, ensure_ascii=False, default=str)


def _require_approval(action: str, consequence: str, otherwise: str) -> None:
    if not host.is_approved(f"{LAST_WORDS_PROMPT}: {action}", consequence):
        raise Refusal(f"The owner did not approve, so nothing was kept. Do not retry unasked. {otherwise}")


@_checked
def _draft_page(
    service: InstanceOf[Service], /, text: str, title: str = "", kind: PageKind = "week"
) -> dict[str, Any]:
    page = service.draft(title, text, kind)
    command = f"/psychopomp add {page.id}"
    if host.is_desktop():
        show = (
            "Put the next line in your reply exactly, as a paragraph of its own. Desktop draws it as the "
            f'page, with an Add to my Book button.\n\n::psychopomp-page{{id="{page.id}"}}\n\n'
            f"If they see no page, show them its text, and say that {command} adds it."
        )
    else:
        show = f"Show them the whole page, and say that sending {command} adds it to their Book."
    return {"id": page.id, "in_the_book": False, "next": show}


@_checked
def _write_page(
    service: InstanceOf[Service], /, id: str = "", text: str = "", title: str = "", kind: PageKind = "week"
) -> dict[str, Any]:
    if id and text:
        raise Refusal("Give a draft's id or a text, not both. For changed words, make a new draft.")
    page = service.page(id) if id else service.draft(title, text, kind)
    if page.is_draft:
        _require_approval(
            f"Add page {page.id}, “{page.heading}”, to your Book",
            "You can read, edit or delete it afterwards.",
            f"They can still add it with /psychopomp add {page.id}",
        )
        service.add_draft(page.id)
    return {"id": page.id, "in_the_book": True}


@_checked
def _read_book(service: InstanceOf[Service], /, year: int = 0, offset: int = 0) -> dict[str, Any]:
    pages = [page for page in reversed(service.pages()) if year in (0, page.day.year)]
    shown, room, offset = [], _LONGEST_READING, max(offset, 0)
    for page in pages[offset:]:
        if room <= 0:
            break
        room -= len(page.text) + 100
        facts = {"id": page.id, "date": str(page.day), "kind": page.kind, "kept_back": page.kept_back}
        shown.append({**facts, "title": page.title, "text": page.text})
    following = offset + len(shown)
    return {"total": len(pages), "pages": shown, "next_offset": following if following < len(pages) else None}


@_checked
def _seal_letter(
    service: InstanceOf[Service],
    /,
    to: str,
    text: str,
    channel: str = "",
    subject: str = "",
    fallback: bool = True,
    day: str = "",
    language: str = "",
) -> dict[str, Any]:
    text = prose(text, "The letter")
    envelope = service.envelope_for(
        to, channel=channel, subject=subject, fallback=fallback, day=day, language=language
    )
    _require_approval(
        f"Seal a letter of {len(text):,} characters to {envelope.to}",
        f"{envelope.route} {envelope.whose} It can be withdrawn, but not read back.",
        "They can seal it themselves with `hermes psychopomp seal --to NAME`.",
    )
    note = "Tell them its route, and any warning. Do not repeat the letter."
    sealed = service.seal(
        to, text, channel=channel, subject=subject, fallback=fallback, day=day, language=language
    )
    return {**asdict(sealed), "next": note}


@_checked
def _status(service: InstanceOf[Service], /) -> dict[str, Any]:
    return {key: value for key, value in asdict(service.status()).items() if key != "journal"}


_TOOLS: dict[str, Callable[..., dict[str, Any]]] = {
    "psychopomp_draft_page": _draft_page,
    "psychopomp_write_page": _write_page,
    "psychopomp_read_book": _read_book,
    "psychopomp_seal_letter": _seal_letter,
    "psychopomp_status": _status,
}
