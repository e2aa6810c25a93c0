"""Making a kit: in a folder with its cards, for a chat, or for the page to save."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .._shared.storage import exported
from .._shared.storage.files import write_atomically
from ..kit import cards, folders, keeping
from ..kit.documents import Edition
from ..kit.status import LATER_COMMAND, how_many_open, still_held
from ..model.kit import Cards, Kit
from ..model.refusal import Refusal, folded, pick
from ..model.state import new_id
from ..storage.records import Records
from ..watch.machine import Watch
from .acting import Actions

_PIECE = 6_000_000
_OUTGOING = "outgoing-kit-{}.html"


class NeedsName(Refusal):
    def __init__(self) -> None:
        super().__init__(
            "Your name goes on the cards, so I need it first: `hermes psychopomp set name NAME`."
        )


@dataclass(frozen=True)
class Made:
    path: Path
    cards: Cards
    card_paths: list[Path]
    """Empty when the family keeps the cards that it has."""
    own_card_paths: dict[str, Path]
    pages: int
    letters: int
    notes: list[str]


def check_ready(watch: Watch, records: Records, wanted: cards.Wanted) -> None:
    if not (records.has_kit() or watch.state.envelopes or records.shared_page_ids()):
        raise Refusal("There is nothing to put in a kit yet. Write a page or seal a letter first.")
    if wanted and not watch.name:
        raise NeedsName


class KitActions(Actions):
    def make_kit(
        self,
        folder: Path,
        shares: int | None = None,
        needed: int | None = None,
        *,
        new_cards: bool = False,
        card_for: str = "",
    ) -> Made:
        """It makes whichever cards are lacking, unless the folder is the synced one."""
        kept_in = self.profile.kit_folder
        with folders.one_at_a_time(self.profile.folder):
            with self.profile.reading() as (watch, records):
                records.check()
                earlier = records.kit()
                wanted = cards.wanted(watch, earlier, *_numbers(earlier, shares, needed, new_cards), card_for)
                if kept_in and folder.resolve().is_relative_to(kept_in.resolve()):
                    if wanted.shares or card_for:
                        raise Refusal(
                            f"No card may lie in {kept_in}, your `kit_folder`. Name another folder."
                        )
                    wanted = cards.Wanted(0, 0, [])
                check_ready(watch, records, wanted)
            if not kept_in or folder.resolve() != kept_in.resolve():
                return self._write(folder, watch, earlier, wanted)
        edition = keeping.replace(self.profile, kept_in)
        return _made(kept_in, edition, [], [])

    def _write(self, folder: Path, watch: Watch, earlier: Kit | None, wanted: cards.Wanted) -> Made:
        outdated = folders.adopt_name(folder, earlier) if earlier and not wanted.shares else []
        dealt, sheets = cards.deal(watch, earlier, wanted, self.profile.settings.kit_location)
        with self.profile.reading() as (watch, records):
            edition = Edition(self.profile, watch, records, dealt.added_to(earlier))
        folder.mkdir(parents=True, exist_ok=True)
        files: dict[str, Iterable[bytes]] = {
            dealt.file_name: edition,
            **{sheet.name: [sheet.html.encode()] for sheet in sheets},
        }
        exported.note(self.profile.folder, *(folder / name for name in files))
        with folders.drafted(folder, files) as publish, self.acting() as (watch, records):
            edition.note_in(records, f"saved in {folder}")
            watch.note("You made a kit, with new cards." if sheets else "You made a newer kit.")
            publish()
        for path in outdated:
            path.unlink()
        replaced = "The earlier cards do not open this kit. They still open any copy of an earlier one."
        return _made(folder, edition, sheets, [replaced] if earlier and wanted.shares else [])

    def _edition(self) -> Edition:
        with self.profile.reading() as (watch, records):
            if not (kit := records.kit()):
                raise Refusal("There are no cards yet, so nothing could open a kit. Make them first.")
            kit.file_name = kit.file_name or cards.kit_name(watch, kit.cards)
            return Edition(self.profile, watch, records, kit)

    def _hand_out(self, edition: Edition, place: str) -> None:
        with self.acting() as (watch, records):
            edition.note_in(records, place)
            watch.note(f"A kit was {place}.")

    def kit_for_a_chat(self, address: str, largest: int) -> tuple[str, str]:
        """Its name and its text."""
        with folders.one_at_a_time(self.profile.folder):
            if (edition := self._edition()).size > largest:
                raise Refusal(
                    f"Your kit takes {edition.size / 10**6:.0f} MB, and this chat takes "
                    f"{largest // 10**6} MB. Save it from the page, or run `{LATER_COMMAND}`."
                )
            html = b"".join(edition).decode()
            self._hand_out(edition, f"sent to {address}")
        return edition.kit.file_name, html

    def begin_download(self) -> tuple[str, str, list[str]]:
        """An id for ``kit_piece``, the file's name, and what had to be left out."""
        folder, download = self.profile.folder, new_id()
        with folders.one_at_a_time(folder):
            for abandoned in folder.glob(f"*{_OUTGOING.format('*')}*"):
                abandoned.unlink(missing_ok=True)
            write_atomically(folder / _OUTGOING.format(download), edition := self._edition())
            self._hand_out(edition, "saved from the page")
        return download, edition.kit.file_name, edition.left_out

    def kit_piece(self, download: str, offset: int) -> tuple[str, int | None]:
        """Some of its text, and where the rest begins. Ten years of photos do not fit into one answer."""
        path = self.profile.folder / _OUTGOING.format(download)
        if not (
            re.fullmatch("[0-9a-f]{8}", download) and path.exists() and 0 <= offset < path.stat().st_size
        ):
            raise Refusal("That kit is no longer waiting. Save it again.")
        with path.open(encoding="utf-8", errors="replace", newline="") as file:
            file.seek(offset)
            text, rest = file.read(_PIECE), file.tell()
        if rest < path.stat().st_size:
            return text, rest
        path.unlink()
        return text, None

    def still_held(self, page_or_letter: str) -> str:
        """By a page's id, or a letter's id or recipient. Ask before taking it back."""
        with self.profile.reading() as (watch, records):
            wanted = folded(page_or_letter)
            letter = next((e for e in watch.state.envelopes if wanted == folded(e.to)), None)
            return still_held(self.profile, records, letter.id if letter else wanted)

    def require_own_card(self, id_or_name: str, *, is_required: bool) -> tuple[str, str]:
        """Returns the recipient, and which kits hold the letter for the family's cards alone."""
        with self.taking_back() as (watch, records):
            envelope = pick(watch.state.envelopes, id_or_name, lambda known: known.to, "letter")
            envelope.own_card = is_required
            return envelope.to, still_held(self.profile, records, envelope.id, under_any_card=False)


def _numbers(
    kit: Kit | None, shares: int | None, needed: int | None, is_new: bool
) -> tuple[int | None, int | None]:
    """A command that made the first kit can be repeated, and then replaces no card."""
    if not kit:
        return shares, needed
    known = kit.cards
    if is_new:
        return known.shares if shares is None else shares, known.needed if needed is None else needed
    if shares not in (None, known.shares) or needed not in (None, known.needed):
        raise Refusal(
            f"You have a kit already, and {how_many_open(known.shares, known.needed)}. For a newer "
            f"kit that those cards open, run `{LATER_COMMAND}`. To replace the cards, add --new-cards."
        )
    return None, None


def _made(folder: Path, edition: Edition, sheets: list[cards.Sheet], notes: list[str]) -> Made:
    return Made(
        folder / edition.kit.file_name,
        edition.kit.cards,
        [folder / sheet.name for sheet in sheets if not sheet.recipient],
        {sheet.recipient: folder / sheet.name for sheet in sheets if sheet.recipient},
        len(edition.holdings.page_ids),
        len(edition.holdings.letters),
        [*edition.left_out, *notes],
    )
