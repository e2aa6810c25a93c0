"""Bringing a section up to date in place. Whatever its note's owner has added to it stays."""

import re
from collections.abc import Mapping, Sequence

from ..text import markdown
from ..text.model import Node
from ..vault import markup, sections
from ..vault.entries import Entry

_NO_COPY = re.compile(r"^\((?:not copied|download or io|no local media).*\)[ \r]*$", re.MULTILINE)
_SHOWN_REACTIONS = re.compile(r"(?: · |(?<=^\*\*))Reactions: .*(?=\*\*\r?$)", re.MULTILINE)


def _parts(section: str) -> tuple[str, str, str]:
    """The head, the body, and the closing rule with all that follows."""
    head = next(sections.parse(section)).head
    end = sections.END.search(section, len(head))
    return head, section[len(head) : end.start() if end else None], section[end.start() :] if end else ""


def with_fields(section: str, fields: Mapping[str, str]) -> str:
    head, *rest = _parts(section)
    for name, value in fields.items():
        head = re.sub(rf"(?m)^\*\*{name}:\*\* .*\n", "", head)
        head = head.replace("\n**at:** ", f"\n**{name}:** {markup.token(value)}\n**at:** ") if value else head
    return "".join((head, *rest))


def reactions_field(reactions: Sequence[tuple[str, int]]) -> str:
    return ",".join(f"{re.sub(r'[, *]', '', markup.name(emoji))} {count}" for emoji, count in reactions)


def with_reactions(section: str, field: str) -> str:
    """They are a field for scripts, and end the line of the head that is seen."""
    head, *rest = _parts(with_fields(section, {"reactions": field}))
    before, anchor, after = _SHOWN_REACTIONS.sub("", head).replace("\n****\n", "\n").partition('**<a id="')
    if field and anchor:
        shown = f"Reactions: {markdown.line(field.replace(',', ', '), '*')}**\n"
        before = (
            f"{before.rstrip()[:-2]} · {shown}" if before.rstrip().endswith("**") else f"{before}**{shown}"
        )
    return "".join((before, anchor, after, *rest))


def with_words(section: str, entry: Entry, content: Node) -> str:
    head, body, end = _parts(section)
    old, new = markdown.write(entry.content), markdown.write(content)
    if old:
        before, found, after = body.rpartition(f"\n{old}\n")
        body = f"{before}\n{new}\n{after}" if found else body
    elif not entry.quote and entry.fields.keys().isdisjoint(("forwarded_from", "subject")):
        body = f"\n{new}\n{body}"
    elif entry.kind == "text":
        body = f"{body}{new}\n\n"
    return head + re.sub(r"\A\n{3,}", "\n", body) + end


def with_file(section: str, kind: str, embed: str, fields: Mapping[str, str]) -> str:
    head, body, end = _parts(with_fields(section, fields))
    head = head.replace(" · text · stage:received", f" · {kind} · stage:recorded", 1)
    body, replaced = _NO_COPY.subn(lambda _: embed, body, count=1)
    return head + (body if replaced else f"{body}{embed}\n\n") + end
