"""The verbs about pages and the Book, in a chat or a shell."""

from collections.abc import Sequence

from ..actions.service import Service
from ..model.pages import Page, spelled
from ..wording import count
from .requests import Reply, Verb, headed, section

HELP = """\
/psychopomp pages: list them (read ID shows one)
/psychopomp write TITLE: WORDS (add ID adds a draft)
/psychopomp edit ID TITLE: WORDS (delete ID removes the page)
/psychopomp keep ID: leave a page out of the shared Book (share ID undoes it)
/psychopomp book: the Book, as one file"""


def listing(pages: Sequence[Page]) -> str:
    def mark(page: Page) -> str:
        return " (draft)" if page.is_draft else " (kept back)" if page.kept_back else ""

    return section("Pages", [f"{page.id}, {spelled(page.day)}: {page.heading}{mark(page)}" for page in pages])


def _pages(service: Service, _: str) -> Reply:
    return Reply(listing([*service.pages(), *service.pages(drafts=True)]), is_confidential=True)


def _read(service: Service, page_id: str) -> Reply:
    page = service.page(page_id)
    return Reply(f"{page.heading}\n{page.occasion}\n\n{page.text}", is_confidential=True)


def _write(service: Service, words: str) -> str:
    return f"Page {service.write_page(*headed(words, 'write TITLE: WORDS')).id} is in your Book."


def _add(service: Service, page_id: str) -> str:
    return f"Page {service.add_draft(page_id).id} is in your Book."


def _edit(service: Service, words: str) -> str:
    head, text = headed(words, "edit ID TITLE: WORDS")
    page_id, _, title = head.partition(" ")
    return f"Page {service.edit_page(page_id, title=title or None, text=text).id} has been rewritten."


def _delete(service: Service, page_id: str) -> str:
    held = service.still_held(page_id)
    return f"Page {service.delete_page(page_id).id} is deleted. {held}".strip()


def _keep(service: Service, page_id: str) -> str:
    held, page = service.still_held(page_id), service.edit_page(page_id, kept_back=True)
    return (
        f"Page {page.id} is kept back. {held}"
        if held
        else f"Page {page.id} is kept back: it is for you alone."
    )


def _share(service: Service, page_id: str) -> str:
    return f"Page {service.edit_page(page_id, kept_back=False).id} will be in the shared Book."


def _book(service: Service, _: str) -> Reply:
    file = service.book()
    text = f"Your Book, as your witness would receive it, has {count(file.pages, 'page')}."
    return Reply(text, is_confidential=True, book=file)


VERBS: dict[str, Verb] = {
    "pages": (None, _pages),
    "read": ("ID", _read),
    "write": ("TITLE: WORDS", _write),
    "add": ("ID", _add),
    "edit": ("ID TITLE: WORDS", _edit),
    "delete": ("ID", _delete),
    "keep": ("ID", _keep),
    "share": ("ID", _share),
    "book": (None, _book),
}
