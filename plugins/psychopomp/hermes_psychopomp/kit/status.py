"""Whether there is a kit, whether it is current, and which copies hold a page or a letter."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..model.kit import Kit
from ..model.pages import spelled
from ..storage.profile import Profile
from ..storage.progress import kept_kit
from ..storage.records import Records
from ..watch.machine import Watch
from ..wording import listed
from .holdings import holdings, without_a_card

FIRST_COMMAND = "hermes psychopomp kit FOLDER --shares 3 --needed 2"
LATER_COMMAND = "hermes psychopomp kit FOLDER"


@dataclass(frozen=True)
class KitStatus:
    exists: bool
    made_at: float | None
    shares: int
    """0 until there are cards."""
    needed: int
    is_stale: bool
    sentence: str
    command: str
    """What makes the first kit, or a newer one for the same cards."""
    awaits_owner: bool = True
    without_a_card: tuple[str, ...] = ()
    with_a_card: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


def how_many_open(shares: int, needed: int) -> str:
    if needed == 1:
        return "its card opens it" if shares == 1 else f"any one of its {shares} cards opens it"
    return (
        f"its {shares} cards together open it"
        if needed == shares
        else f"any {needed} of its {shares} cards open it"
    )


def kit_status(profile: Profile, watch: Watch, records: Records) -> KitStatus:
    lacking = tuple(without_a_card(watch, kit := records.kit()))
    if not kit:
        sentence = "There is no kit yet. Without one, your family can read nothing once this machine is gone."
        return KitStatus(False, None, 0, 0, False, sentence, FIRST_COMMAND, without_a_card=lacking)
    cards, folder, kept = kit.cards, profile.kit_folder, kept_kit(profile.folder).read()
    newest = (
        kit.fingerprint if not folder else kept.fingerprint if kept.path == folder / kit.file_name else ""
    )
    is_stale, where = newest != holdings(watch, records, kit).fingerprint, f" in {folder}" if folder else ""
    if not is_stale:
        sentence = f"Your kit{where} is up to date, and {how_many_open(cards.shares, cards.needed)}."
    elif folder and not kept.trouble:
        sentence = f"A running gateway puts a newer kit in {folder} within an hour."
    elif kit.made_at:
        sentence = f"Your kit{where} is out of date. A newer one opens with the same cards."
    else:
        sentence = "Your cards are made, but the kit that they open has not been saved anywhere yet."
    if lacking:
        sentence += f" What you wrote to {listed(lacking)} stays out of it until their own card is made."
    locked = {e.to.casefold(): e.to for e in watch.state.envelopes if e.needs_own_card and kit.own_card(e.to)}
    return KitStatus(
        bool(kit.made_at),
        kit.made_at or None,
        cards.shares,
        cards.needed,
        is_stale,
        sentence,
        LATER_COMMAND,
        bool(lacking) or (is_stale and not folder),
        lacking,
        tuple(locked.values()),
        tuple(filter(None, [kept.trouble, _cards_beside(folder, kit)])) if folder else (),
    )


def _cards_beside(folder: Path, kit: Kit) -> str:
    sets = (cards.identifier.upper() for cards in (kit.cards, *kit.own_cards.values()))
    found = next((card for identifier in sets for card in folder.glob(f"Card-*-{identifier}.html")), None)
    return (
        f"A card lies in {folder}, beside the kit that it opens. Print {found.name}, and delete it."
        if found
        else ""
    )


def still_held(profile: Profile, records: Records, item_id: str, *, under_any_card: bool = True) -> str:
    """What to tell an owner who takes a page or a letter back. It is empty if no kit ever held it."""
    if not (kit := records.kit()):
        return ""
    kept, said = kept_kit(profile.folder).read(), []

    def is_it(mark: str) -> bool:
        return mark == item_id or (under_any_card and mark.startswith(f"{item_id} "))

    copies = [
        _copies(profile, place, times)
        for place, held in kit.handed_out.items()
        if (times := [at for mark, span in held.items() if is_it(mark) for at in span])
    ]
    copies += _unlisted(profile, records, kit, item_id)
    if kept.path and any(map(is_it, kept.marks)):
        if profile.kit_folder == kept.path.parent and not kept.trouble:
            said.append(
                f"The kit in {kept.path.parent} is replaced at once, but a sync may keep its older versions."
            )
        else:
            copies.append(_copies(profile, f"left in {kept.path.parent}", [kept.made_at]))
    if copies:
        said.append(
            f"It can still be read in {listed(copies)}, and in any copy of those, until you replace them."
        )
    return " ".join(said)


def _copies(profile: Profile, place: str, times: list[float]) -> str:
    first, last = (spelled(profile.day_of(at)) for at in (min(times), max(times)))
    return f"the kit {place} on {first}" if first == last else f"the kits {place} from {first} to {last}"


def _unlisted(profile: Profile, records: Records, kit: Kit, item_id: str) -> Iterator[str]:
    letter = next((envelope for envelope in records.state.envelopes if envelope.id == item_id), None)
    page = records.page(item_id)
    written_at = letter.sealed_at if letter else page.written_at if page and not page.is_draft else None
    if written_at is not None and written_at <= kit.unlisted_until:
        first, last = (spelled(profile.day_of(at)) for at in (written_at, kit.unlisted_until))
        yield f"any kit that you made from {first} to {last}" if first != last else f"your kit of {last}"
