"""The Book as one HTML file that needs nothing else."""

import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..model import pages as book
from .embedding import Source


def render(name: str, pages: Sequence[book.Page], source: Source | None = None) -> str:
    """``pages`` are in the order of their days. Without a ``source``, their files are only mentioned."""
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    years = []
    for year, group in groupby(enumerate(pages, 1), lambda numbered: numbered[1].day.year):
        numbered = list(group)
        years.append((book.year_in_weeks([page for _, page in numbered], year, pages[-1].day), numbered))
    return templates.get_template("book.html").render(
        name=name,
        title=book.title(name),
        pages=pages,
        years=years,
        spelled=book.spelled,
        source=source or (lambda _: ""),
    )


def file_name(name: str) -> str:
    return re.sub(r"""[\s\\/:*?"'<>|.%#]+""", "-", book.title(name))[:60].strip("-") + ".html"
