"""The verbs about the Book that need an editor or a file."""

import math
from argparse import Namespace

from .._shared.storage import exported
from .._shared.storage.files import write_atomically
from ..actions.service import Service
from ..model.refusal import Refusal
from .requests import ShellVerb
from .terminal import target_of, with_words

HELP = """\
write TITLE, edit ID: from stdin or your editor
book [FILE]: save the Book, with its photos at full size"""


def _write(service: Service, title: str, _: Namespace) -> str:
    return with_words(lambda words: f"Page {service.write_page(title, words).id} is in your Book.")


def _edit(service: Service, words: str, _: Namespace) -> str:
    page_id, title = words.partition(" ")[::2]
    page = service.page(page_id)

    def save(text: str) -> str:
        service.edit_page(page.id, title=title or None, text=text, version=page.version)
        return f"Page {page.id} has been rewritten."

    return with_words(save, page.text)


def _book(service: Service, path: str, _: Namespace) -> str:
    file = service.book(budget=math.inf)
    target = target_of(path, file.name)
    if target.exists() and target.suffix.lower() != ".html":
        raise Refusal(f"{target} exists and is not a Book. Choose another name.")
    exported.note(service.profile.folder, target)
    write_atomically(target, file.html.encode())
    return f"Your Book is in {target}"


VERBS: dict[str, ShellVerb] = {"write": _write, "edit": _edit, "book": _book}
