"""Writing a kit, and its cards, into a folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .._shared.storage.files import write_atomically
from ..kit import documents, locks
from ..kit.shares import INDEXES, MOST_NEEDED
from ..kit.status import FIRST_COMMAND, LATER_COMMAND, fingerprint, how_many_open
from ..model.kit import Cards, Kit
from ..model.refusal import Refusal
from ..wording import count
from .acting import Actions


@dataclass(frozen=True)
class Made:
    path: Path
    cards: Cards
    card_paths: list[Path]
    """Empty when the kit is for cards that were made before."""
    pages: int
    letters: int
    notes: list[str]


def make_kit(
    owner: Actions,
    folder: Path,
    shares: int | None = None,
    needed: int | None = None,
    *,
    new_cards: bool = False,
) -> Made:
    profile = owner.profile
    with profile.reading() as (watch, records):
        records.check()
        earlier, pages, mark = records.kit(), records.shared_pages(), fingerprint(watch.state, records)
        letters = [(e, records.sealed(e.id)) for e in watch.state.envelopes if not profile.keys.fault([e])]
    if fault := profile.keys.fault(watch.waiting):
        raise Refusal(fault)
    if not pages and not letters:
        raise Refusal("There is nothing to put in a kit yet. Write a page or seal a letter first.")
    cards, codes = _cards(earlier.cards if earlier else None, shares, needed, new_cards)
    parts, today = documents.Parts(profile, watch.name), profile.day_of(watch.now)
    contents = {
        "book": parts.add_book(pages) if pages else None,
        "letters": [parts.add_letter(envelope, sealed) for envelope, sealed in letters],
    }
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(
        path := folder / documents.kit_name(watch.name, cards), parts.encrypted(contents, cards, today)
    )
    card_paths = [
        folder / f"Card-{number}-{cards.identifier.upper()}.html" for number in range(1, len(codes) + 1)
    ]
    for number, (card_path, code) in enumerate(zip(card_paths, codes, strict=True), 1):
        write_atomically(card_path, documents.card(watch.name, cards, number, code, today).encode())
    with owner.acting() as (acting, records):
        records.put_kit(Kit(cards, watch.now, mark))
        acting.note("You made a kit, with new cards." if codes else "You made a newer kit.")
    notes = parts.left_out
    if earlier and codes:
        notes.append("The earlier cards do not open this kit. They still open any copy of an earlier one.")
    if not watch.name:
        notes.append("Your name is not on it. Set `owner_name`, and make it again with --new-cards.")
    return Made(path, cards, card_paths, len(pages), len(letters), notes)


def _cards(known: Cards | None, shares: int | None, needed: int | None, new: bool) -> tuple[Cards, list[str]]:
    if known and not new:
        if shares not in (None, known.shares) or needed not in (None, known.needed):
            raise Refusal(
                f"You have a kit already, and {how_many_open(known.shares, known.needed)}. For a newer "
                f"kit that those cards open, run `{LATER_COMMAND}`. To replace the cards, add --new-cards."
            )
        return known, []
    if shares is None or needed is None:
        raise Refusal(f"Say how many cards to make, and how many must come together: {FIRST_COMMAND}")
    if not 1 <= shares <= len(INDEXES):
        raise Refusal(f"--shares must lie between 1 and {len(INDEXES)}.")
    most = min(shares, MOST_NEEDED)
    if not 1 <= needed <= most:
        raise Refusal(f"With {count(shares, 'card')}, --needed must lie between 1 and {most}.")
    return locks.new_cards(shares, needed)


def report(made: Made) -> Iterator[str]:
    cards, size = made.cards, max(made.path.stat().st_size / 10**6, 0.1)
    yield f"Your kit is {made.path} ({size:.1f} MB)."
    yield (
        f"It holds {count(made.pages, 'page')} and {count(made.letters, 'letter')}, and "
        f"{how_many_open(cards.shares, cards.needed)}. Whoever opens it can read every letter, at any time."
    )
    if not made.card_paths:
        yield (
            "No new cards were made: those that you handed out open it. Put it in place of the older copies, "
            "which still hold whatever you have withdrawn since."
        )
    else:
        yield "\n".join(["The cards:", *(f"  {path}" for path in made.card_paths)])
        yield (
            "1. Open the kit in a browser, and try the cards.\n"
            "2. Print each card, fill in its blanks, and give each to a different person.\n"
            "3. Delete the cards' files. Beside the kit they open it, and they cannot be made again.\n"
            "4. Copy the kit to places that will outlive this machine, such as a USB stick and a relative's "
            "computer."
        )
        if cards.needed == cards.shares:
            yield "If a single card is lost, this kit can never be opened."
        yield f"When you have written more, `{LATER_COMMAND}` makes a newer kit for the same cards."
    yield from made.notes
