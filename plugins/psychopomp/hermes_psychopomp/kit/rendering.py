"""The kit's templates, and the names of its files."""

import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

TEMPLATES = Path(__file__).with_name("templates")


def templates() -> Environment:
    return Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(template: str, **values: Any) -> str:
    return templates().get_template(template).render(**values)


def file_name(title: str, identifier: str) -> str:
    shown = "".join(character for character in title if character.isprintable())
    stem = re.sub(r"""[\s\\/:*?"'<>|.%#]+""", "-", shown)[:50].strip("-")
    return f"{stem}-{identifier}.html"
