"""Writing, changing and reading the pages."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date

from ..book import html as book_html
from ..book.embedding import BUDGET, data_uri, embedded
from ..book.search import Match, search
from ..model import pages as book
from ..model.attachments import Upload
from ..model.pages import FIRST_YEAR, Page, PageKind
from ..model.refusal import Refusal, line, prose
from ..model.state import new_id
from ..storage.records import Records
from .acting import Actions

_SHOWN_SIDE = 1200


class Gone(Refusal):
    def __init__(self) -> None:
        super().__init__("There is no such page. It may have been deleted, and a draft lasts 30 days.")


class Clash(Refusal):
    """The page is no longer the version that an edit began from. ``page`` is how it stands."""

    def __init__(self, page: Page) -> None:
        super().__init__("The page has been changed elsewhere since you began, so nothing was overwritten.")
        self.page = page


@dataclass(frozen=True)
class BookFile:
    name: str
    html: str
    pages: int


@dataclass(frozen=True)
class OpenYear:
    year: book.Year
    pages: list[Page]
    drafts: list[Page]
    """Those of every year."""
    before: Page | None
    """The last page of the years before."""
    after: Page | None


class BookActions(Actions):
    @property
    def today(self) -> date:
        return self.profile.day_of(self.profile.clock())

    def pages(self, *, drafts: bool = False) -> list[Page]:
        """Oldest first, with those that are kept back."""
        with self.profile.reading() as (watch, records):
            return [page for page in records.pages(drafts=drafts) if not _has_expired(page, watch.now)]

    def page(self, page_id: str) -> Page:
        """A draft or a page. A draft keeps its id when it is added."""
        with self.profile.reading() as (watch, records):
            return _find(records, page_id, watch.now)

    def page_file(self, page_id: str, file_id: str) -> str:
        """A page's photo or voice note, as a data URI. A letter's files belong to no page."""
        if not (file := next((file for file in self.page(page_id).files if file.id == file_id), None)):
            raise Refusal("The page has no such file.")
        files = self.profile.store.files
        return data_uri(
            file.media_type, files.scaled(file, _SHOWN_SIDE) if file.is_photo else files.read(file)
        )

    def book_stamp(self) -> str:
        """It changes whenever a page or a draft does."""
        with self.profile.store.reading() as records:
            return records.book_stamp()

    def search(self, query: str) -> list[Match]:
        query = line(query, "The search", optional=True)
        return search([*self.pages(), *self.pages(drafts=True)], query)

    def year(self, year: int | None = None) -> book.Year:
        return self.open_year(year).year

    def open_year(self, number: int | None = None) -> OpenYear:
        """One calendar year, this one by default. The pages of the others are not read."""
        number = self.today.year if number is None else number
        if not FIRST_YEAR <= number <= 9998:
            raise Refusal(f"The year must lie between {FIRST_YEAR} and 9998.")
        with self.profile.reading() as (watch, records):
            pages, years = records.pages(year=number), records.years()
            drafts = [page for page in records.pages(drafts=True) if not _has_expired(page, watch.now)]
            before, after = records.pages_around(number)
        year = book.year_in_weeks(pages, number, self.today, [*years, *(draft.day.year for draft in drafts)])
        return OpenYear(year, pages, drafts, before, after)

    def draft(self, title: str, text: str, kind: PageKind = "week") -> Page:
        """Propose a page. The model may do this, so it is no sign of life and no part of the Book."""
        title, text = line(title, "The title", optional=True), prose(text, "The page")
        with self.profile.writing() as (watch, records):
            for old in records.pages(drafts=True):
                if _has_expired(old, watch.now):
                    records.delete_page(old.id)
            page = Page(new_id(), kind, title, text, watch.now, self.today, is_draft=True)
            records.put_page(page)
            return page

    def add_draft(self, page_id: str) -> Page:
        """Adding a draft twice adds it once."""
        with self.acting() as (watch, records):
            page = _find(records, page_id, watch.now)
            page.is_draft = False
            records.put_page(page)
            return page

    def write_page(
        self,
        title: str,
        text: str,
        kind: PageKind = "week",
        *,
        day: date | None = None,
        kept_back: bool = False,
        files: Sequence[Upload] = (),
        request: str = "",
    ) -> Page:
        """A second call with the same ``request`` rewrites the page that the first one made."""
        with self.acting() as (watch, records):
            earlier = records.page(records.made_by(request) or "")
            page = earlier or Page(new_id(), kind, "", "", watch.now, self.today, kept_back=kept_back)
            written = self._changed(page, title, text, day, records, [], files)
            if earlier and written != earlier and not _was_left_by(request, earlier, records):
                raise Clash(earlier)
            records.remember(request, page.id)
            return _put(written, request, records)

    def edit_page(
        self,
        page_id: str,
        *,
        title: str | None = None,
        text: str | None = None,
        kept_back: bool | None = None,
        day: date | None = None,
        files: Sequence[Upload] = (),
        keep_files: Collection[str] | None = None,
        version: int | None = None,
        request: str = "",
    ) -> Page:
        """Change what is given, and add ``files``. A page that is kept back is left out of the shared Book.

        Given the ``version`` that it began from, an edit overwrites nothing but its own ``request``.
        """
        with self.taking_back() as (watch, records):
            page = _find(records, page_id, watch.now)
            edited = self._changed(page, title, text, day, records, keep_files, files)
            edited.kept_back = page.kept_back if kept_back is None else kept_back
            is_behind = version not in (None, page.version) and not _was_left_by(request, page, records)
            if is_behind and edited != page:
                raise Clash(page)
            return _put(edited, request, records)

    def _changed(
        self,
        page: Page,
        title: str | None,
        text: str | None,
        day: date | None,
        records: Records,
        keep_files: Collection[str] | None,
        uploads: Sequence[Upload],
    ) -> Page:
        if day and day != page.day and not date(FIRST_YEAR, 1, 1) <= day <= self.today:
            raise Refusal(
                f"A page's day must lie between {FIRST_YEAR} and today, {book.spelled(self.today)}."
            )
        if any(upload.name for upload in uploads):
            raise Refusal(
                "A page takes photos and voice notes. Put a document in a letter, where it is sealed."
            )
        title = page.title if title is None else line(title, "The title", optional=True)
        kept = [file for file in page.files if keep_files is None or file.id in keep_files]
        text = page.text if text is None else text
        text = prose(text, "The page") if text.strip() or not (kept or uploads) else ""
        return replace(
            page, title=title, text=text, day=day or page.day, files=records.attach(uploads, to=kept)
        )

    def delete_page(self, page_id: str) -> Page:
        with self.taking_back() as (watch, records):
            page = _find(records, page_id, watch.now)
            watch.state.removed.append(page.id)
            records.delete_page(page.id)
            return page

    def was_removed(self, page_or_letter_id: str) -> bool:
        with self.profile.store.reading() as records:
            state, wanted = records.state, page_or_letter_id
            is_back = records.page(wanted) or any(envelope.id == wanted for envelope in state.envelopes)
            return wanted in state.removed and not is_back

    def book(self, budget: float = BUDGET) -> BookFile:
        """The Book as the witness would receive it, unless it is given more bytes for its photos."""
        with self.profile.reading() as (watch, records):
            pages = records.shared_pages()
        t = watch.to()
        html = book_html.render(t, watch.name, pages, embedded(self.profile.store.files, pages, budget))
        return BookFile(book_html.file_name(t, watch.name), html, len(pages))


def _put(page: Page, request: str, records: Records) -> Page:
    records.put_page(page)
    records.remember(request and f"{request}@{page.version}", page.id)
    return page


def _was_left_by(request: str, page: Page, records: Records) -> bool:
    """Whether this version is the request's own work, of which the answer was lost."""
    return records.made_by(f"{request}@{page.version}") == page.id


def _has_expired(page: Page, now: float) -> bool:
    return page.is_draft and now - page.written_at > book.DRAFT_LIFE


def _find(records: Records, page_id: str, now: float) -> Page:
    page = records.page(line(page_id, "The page's id").lower())
    if not page or _has_expired(page, now):
        raise Gone
    return page
