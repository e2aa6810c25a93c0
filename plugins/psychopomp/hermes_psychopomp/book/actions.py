"""Writing, changing and reading the pages."""

from dataclasses import dataclass

from ..owner.acting import Actions
from ..owner.refusal import Refusal, line, prose
from ..storage.store import Records
from ..watch.state import new_id
from . import html as book_html
from . import pages as book
from .pages import Page, PageKind


@dataclass(frozen=True)
class BookFile:
    name: str
    html: str
    pages: int


class BookActions(Actions):
    def pages(self, *, drafts: bool = False) -> list[Page]:
        """Oldest first, with those that are kept back."""
        with self.profile.reading() as (watch, records):
            return [page for page in records.pages(drafts=drafts) if not _has_expired(page, watch.now)]

    def page(self, page_id: str) -> Page:
        """A draft or a page. A draft keeps its id when it is added."""
        with self.profile.reading() as (watch, records):
            return _find(records, page_id, watch.now)

    def year(self, year: int | None = None) -> book.Year:
        today = self.profile.day_of(self.profile.clock())
        if year is not None and not 1900 <= year <= 9998:
            raise Refusal("The year must lie between 1900 and 9998.")
        return book.year_in_weeks(self.pages(), year or today.isocalendar().year, today)

    def draft(self, title: str, text: str, kind: PageKind = "week") -> Page:
        """Propose a page. The model may do this, so it is no sign of life and no part of the Book."""
        title, text = line(title, "The title", optional=True), prose(text, "The page")
        with self.profile.writing() as (watch, records):
            for old in records.pages(drafts=True):
                if _has_expired(old, watch.now):
                    records.delete_page(old.id)
            page = Page(new_id(), kind, title, text, watch.now, self.profile.day_of(watch.now), is_draft=True)
            records.put_page(page)
            return page

    def add_draft(self, page_id: str) -> Page:
        """Adding a draft twice adds it once."""
        with self.acting() as (watch, records):
            page = _find(records, page_id, watch.now)
            page.is_draft = False
            records.put_page(page)
            return page

    def write_page(self, title: str, text: str, kind: PageKind = "week") -> Page:
        return self.add_draft(self.draft(title, text, kind).id)

    def edit_page(
        self,
        page_id: str,
        *,
        title: str | None = None,
        text: str | None = None,
        kept_back: bool | None = None,
    ) -> Page:
        """Change what is given. A page that is kept back is left out of the Book that is shared."""
        with self.acting() as (watch, records):
            page = _find(records, page_id, watch.now)
            page.title = page.title if title is None else line(title, "The title", optional=True)
            page.text = page.text if text is None else prose(text, "The page")
            page.kept_back = page.kept_back if kept_back is None else kept_back
            records.put_page(page)
            return page

    def delete_page(self, page_id: str) -> Page:
        with self.acting() as (watch, records):
            page = _find(records, page_id, watch.now)
            watch.state.removed.append(page.id)
            records.delete_page(page.id)
            return page

    def book(self) -> BookFile:
        """The Book as the witness would receive it."""
        with self.profile.reading() as (watch, records):
            pages = records.shared_pages()
        return BookFile(book_html.file_name(watch.name), book_html.render(watch.name, pages), len(pages))


def _has_expired(page: Page, now: float) -> bool:
    return page.is_draft and now - page.written_at > book.DRAFT_LIFE


def _find(records: Records, page_id: str, now: float) -> Page:
    page = records.page(line(page_id, "The page's id").lower())
    if not page or _has_expired(page, now):
        raise Refusal("There is no such page. It may have been deleted, and a draft lasts 30 days.")
    return page
