"""The Book as one HTML file that needs nothing else."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from ..model import pages as book
from ..wording.languages import Language
from .embedding import Source


def render(t: Language, name: str, pages: Sequence[book.Page], source: Source | None = None) -> str:
    """``pages`` are in the order of their days. Without a ``source``, their files are only mentioned."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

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
        t=t,
        title=title(t, name),
        heading=partial(heading, t),
        pages=pages,
        years=years,
        source=source or (lambda _: ""),
    )


def title(t: Language, name: str) -> str:
    return t("The Book of {owner}", owner=name) if name else t("My Book")


def heading(t: Language, page: book.Page) -> str:
    if page.title:
        return page.title
    return t("A year in review") if page.kind == "year" else t("Week {number}", number=book.week_of(page.day))


def as_text(t: Language, pages: Sequence[book.Page]) -> str:
    return "\n\n⁂\n\n".join("\n\n".join([f"{heading(t, p)}\n{t.date(p.day)}", *p.stanzas]) for p in pages)


def file_name(t: Language, name: str) -> str:
    return re.sub(r"""[\s\\/:*?"'<>|.%#]+""", "-", title(t, name))[:60].strip("-") + ".html"
