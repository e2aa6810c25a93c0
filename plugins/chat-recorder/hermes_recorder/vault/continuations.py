"""What became of a file, as a section of its own, in a note that is too large to rewrite.

The message's section ends in a link to its continuation, and is pending until the note holds that.
"""

from collections.abc import Iterable
from urllib.parse import unquote

from . import markup, sections
from .sections import Outcome, Section

ID_SUFFIX = ":continued"

_LINK_START = "[[#^"


def block_id_after(block_id: str) -> str:
    # It has a key of its own, or it would count as a version of the message.
    return f"{sections.digest(block_id, length=12)}-{block_id[-6:]}"


def link_from(block_id: str) -> str:
    return f"{_LINK_START}{block_id_after(block_id)}|continued below]]"


def has_link(section: Section) -> bool:
    return _LINK_START in section.text and f"\n{link_from(section.block_id)}" in section.text


def pending_in(note: str) -> list[Section]:
    return pending_among(sections.parse(note)) if markup.PLACEHOLDER in note or _LINK_START in note else []


def pending_among(found: Iterable[Section]) -> list[Section]:
    """Those of a note's sections that still wait, to be filled in or to be continued."""
    whole = {section.block_id: section for section in found if section.block_id and section.is_whole}
    return [
        section
        for block_id, section in whole.items()
        if section.is_pending or (has_link(section) and block_id_after(block_id) not in whole)
    ]


def render(first: Section, outcome: Outcome) -> str:
    fields = {name: first.fields.get(name, "") for name in ("chat", "at")} | {"continues": unquote(first.id)}
    head = [
        f"<!-- event:{first.id}{ID_SUFFIX} -->",
        next(line.rstrip() for line in first.head.split("\n") if line.startswith("### ")),
        sections.field_lines(fields, block_id_after(first.block_id)),
    ]
    return outcome.applied_to("\n".join([*head, "", markup.PLACEHOLDER, "", "---\n"]))
