"""The five tools, as the model sees them."""

from typing import Any


def _tool(name: str, description: str, *required: str, **properties: dict[str, Any]) -> dict[str, Any]:
    parameters = {"type": "object", "properties": properties, "required": list(required)}
    return {"name": f"psychopomp_{name}", "description": description, "parameters": parameters}


def _string(description: str) -> dict[str, Any]:
    return {"type": "string", "description": description}


_PAGE = {
    "title": _string("A few words."),
    "text": _string("Plain text in the owner's own voice and language, one paragraph to a line."),
    "kind": {"type": "string", "enum": ["week", "year"], "description": "year is a year in review."},
}

TOOLS = (
    _tool(
        "draft_page",
        "Propose a weekly page or a year in review for the owner's Book (their journal or memoir). "
        "It joins the Book only when they add it. Read the skill psychopomp:weekly-page first.",
        "title",
        "text",
        **_PAGE,
    ),
    _tool(
        "write_page",
        "Add a page to the owner's Book. Hermes asks them to approve it. Give a draft's id, or else a title "
        "and text.",
        id=_string("From psychopomp_draft_page."),
        **_PAGE,
    ),
    _tool(
        "read_book",
        "Read the pages of the owner's Book, newest first. Sealed letters are not in it.",
        year={"type": "integer", "description": "Only pages of this year."},
        offset={"type": "integer", "description": "The next_offset of the previous call."},
    ),
    _tool(
        "seal_letter",
        "Seal a letter, to be delivered only after the owner's death. Hermes asks them to approve it. "
        "Nobody can read it back, so first show them the final words.",
        "to",
        "text",
        to=_string("The recipient's name."),
        text=_string("The whole letter."),
        channel=_string("platform:chat-id or a witness's name, exactly as the owner gave it. Never guess."),
        subject=_string("Shown on the envelope, so it is not sealed."),
        day=_string("YYYY-MM-DD, if it must also wait for that day."),
        language=_string("The language that the recipient reads, in English, if it is not the usual one."),
        fallback={
            "type": "boolean",
            "description": "False: never hand it to a witness if its channel fails.",
        },
    ),
    _tool(
        "status",
        "The state of the owner's watch (a dead man's switch), their setup checklist, witnesses, and the "
        "envelopes of their sealed letters.",
    ),
)
