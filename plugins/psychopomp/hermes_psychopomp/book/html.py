"""The Book as one HTML file that needs nothing else."""

import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from . import pages as book


def render(name: str, pages: Sequence[book.Page]) -> str:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    years = []
    for year, group in groupby(pages, lambda page: page.day.isocalendar().year):
        of_the_year = list(group)
        years.append((book.year_in_weeks(of_the_year, year, pages[-1].day), of_the_year))
    return templates.get_template("book.html").render(
        name=name, title=book.title(name), pages=pages, years=years, spelled=book.spelled
    )


def file_name(name: str) -> str:
    return re.sub(r"""[\s\\/:*?"'<>|.%#]+""", "-", book.title(name))[:60].strip("-") + ".html"
