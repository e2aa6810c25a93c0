"""Reading Markdown: the agent's, Mattermost's, and a note's own."""

import re
from functools import cache
from typing import TYPE_CHECKING

from . import hypertext
from .model import Node, clean

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MAY_BE_MARKED = re.compile(r"[\\`*_~\[<&|]|^[\s>#=+-]|^\d+[.)]| $", re.MULTILINE)
# The parser drops what is nested deeper than it allows, and what it takes for a link's definition.
_TOO_DEEP = re.compile(
    r"^(?:[ \t]*+(?:>|[-+*][ \t]|\d+[.)][ \t])){10}|^[ \t]{40,}(?:[-+*]|\d+[.)])[ \t]", re.MULTILINE
)


@cache
def _parser(*, html: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    options = {"html": html, "breaks": True, "maxNesting": 50}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    return parser.disable("reference")


def read(text: str) -> Node:
    """HTML in it is text, as it is in a chat."""
    if not _MAY_BE_MARKED.search(text) or _TOO_DEEP.search(text):
        return text
    return hypertext.read(_parser(html=False).render(clean(text)))


def read_note(text: str) -> Node:
    """What ``markdown.write`` wrote, with the tags that it uses."""
    return hypertext.read(_parser(html=True).render(clean(text))) if _MAY_BE_MARKED.search(text) else text
