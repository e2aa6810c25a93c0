"""The Book's part in ``/forget``. A page loses only the sentences that hold the words."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from .._shared.forgetting.keepers import Sought, Trace
from .._shared.forgetting.sentences import without
from .._shared.hermes.caller import Caller
from .service import Service


@dataclass
class BookKeeper:
    open_service: Callable[[], Service]
    refusal: Callable[[Caller], str | None]

    def find(self, sought: Sought) -> Iterable[Trace]:
        if sought.chat:  # A page is no draft of a letter, whatever they share.
            return []
        service = self.open_service()
        return [
            Trace(page.id, f"the Book's page of {page.day}", f"{page.title}\n{page.text}")
            for page in (*service.pages(), *service.pages(drafts=True))
            if sought.sentences_in(page.title) or sought.sentences_in(page.text)
        ]

    def forget(self, sought: Sought, keys: Collection[str]) -> Iterable[str]:
        service = self.open_service()
        for page in map(service.page, keys):
            title, text = (without(part, sought.sentences_in(part)) for part in (page.title, page.text))
            service.edit_page(page.id, title=title, text=text)
        return ["sealed letters, and kits and copies of the Book that were made earlier"]
