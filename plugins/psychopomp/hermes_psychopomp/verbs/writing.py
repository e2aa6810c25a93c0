"""A letter or a page that is written in a chat, where it may come with files and in several messages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..actions.letters import Sealed
from ..actions.service import Service
from ..model.attachments import Upload
from ..model.refusal import Refusal, folded
from ..wording import count, listed
from .heading import split_heading
from .printing import how_to_try
from .requests import headed

STILL_IN_THE_CHAT = "Your own message still holds the words. You can delete it."


@dataclass(frozen=True)
class Writing:
    """What a command has kept so far. Each part is stored as it comes, so a crash loses none."""

    id: str
    is_letter: bool
    words: str = ""


def receipt(sealed: Sealed, words: str) -> str:
    envelope = sealed.envelope
    done = f"Your letter to {envelope.to} is sealed ({_size(words, envelope.files)}, id {envelope.id})."
    advice = how_to_try([envelope] if envelope.is_untried else [])
    if envelope.is_disputed:
        advice = f"⚠ If it does reach {envelope.to}, send /psychopomp agree {envelope.id}"
    return "\n".join(
        [f"{done} {envelope.route} {envelope.whose}".strip(), *filter(None, [advice]), *sealed.warnings]
    )


def _size(words: str, files: int) -> str:
    sizes = {"character": len(words.strip()), "file": files}
    return listed([count(number, unit) for unit, number in sizes.items() if number])


def begin(service: Service, verb: str, rest: str, files: Sequence[Upload] = ()) -> tuple[Writing, str]:
    """Carry out ``seal``, ``write``, ``edit`` or ``attach``. Returns the reply too."""
    if verb == "seal":
        with service.profile.reading() as (watch, _):
            heading, words = split_heading(rest, [witness.name for witness in watch.state.witnesses])
        sealed = service.seal(
            heading.to,
            words,
            channel=heading.channel,
            fallback=heading.fallback,
            day=heading.day,
            language=heading.language,
            files=files,
        )
        return Writing(sealed.envelope.id, True, words), f"{receipt(sealed, words)}\n{STILL_IN_THE_CHAT}"
    if verb == "attach":
        writing, name = find(service, rest)
        if files:
            return go_on(service, writing, "", files)
        return (
            writing,
            f"Send the photo, voice note or document as your next message, and it will join {name}.",
        )
    if files:
        rest += "\n"  # A photo's caption may be a title alone.
    if verb == "write":
        title, words = headed(rest, "write TITLE: WORDS")
        page = service.write_page(title, words, files=files)
        return Writing(page.id, False, words), f"Page {page.id} is in your Book."
    head, words = headed(rest, "edit ID TITLE: WORDS")
    page_id, _, title = head.partition(" ")
    text = None if files and not words.strip() else words
    page = service.edit_page(page_id, title=title or None, text=text, files=files)
    return Writing(page.id, False, page.text), f"Page {page.id} has been rewritten."


def find(service: Service, wanted: str) -> tuple[Writing, str]:
    """A page by its id, or a waiting letter by its id or its recipient, and what to call it."""
    with service.profile.reading() as (watch, records):
        if page := records.page(folded(wanted)):
            return Writing(page.id, False), f"page {page.id}"
        letters = [e for e in watch.waiting if folded(wanted) in (e.id, folded(e.to))]
    if len(letters) > 1:
        raise Refusal(f"More than one letter fits. Give its id: {', '.join(e.id for e in letters)}.")
    if not letters:
        raise Refusal("Say it like this: /psychopomp attach NAME-OR-ID, for a sealed letter or a page.")
    return Writing(letters[0].id, True), f"your letter to {letters[0].to}"


def go_on(service: Service, writing: Writing, more: str, files: Sequence[Upload]) -> tuple[Writing, str]:
    """Add a later part. ``more`` begins with whatever should part it from the words before it."""
    left_out = ""
    if more.strip() and not writing.words.strip():
        # A sealed letter cannot be read back, so words that are not in hand cannot be added to.
        more, left_out = "", " Its caption was left out."
    writing = replace(writing, words=writing.words + more)
    words = writing.words if more.strip() else ""
    if writing.is_letter:
        envelope = service.amend_letter(writing.id, words=words, files=files)
        name, size = f"your letter to {envelope.to}", _size(writing.words, envelope.files)
    else:
        page = service.edit_page(writing.id, text=words or None, files=files)
        name, size = f"page {page.id}", _size(page.text, len(page.files))
    return writing, f"That is now part of {name} ({size}).{left_out}"
