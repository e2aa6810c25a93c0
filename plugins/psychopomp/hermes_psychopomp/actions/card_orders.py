"""New cards for the page. Any local process can ask for them, and they open the letters, so the owner agrees.

Only whoever asked knows the order's number and its ticket. The owner repeats the number in a chat, and so
cannot agree to another's order by mistake. The ticket then fetches the cards, once.
"""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from pydantic import BaseModel

from ..kit import cards, folders
from ..model.kit import Cards
from ..model.pages import has_passed
from ..model.refusal import Refusal
from ..model.state import HOUR
from ..storage.profile import KEEPER_LOCK
from ..storage.progress import ProgressFile
from .acting import Actions
from .kit import check_ready

_ABOUT = "cards"


class Order(BaseModel):
    format: Literal[1] = 1
    stage: Literal["none", "asked", "agreed", "given", "used"] = "none"
    ticket: str = ""
    """A hash, as the number is."""
    number: str = ""
    asked_at: float = 0
    family: Cards | None = None
    """The cards that the family had then."""
    wanted: cards.Wanted = cards.Wanted(0, 0, [])
    dealt: cards.Dealt | None = None


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class CardActions(Actions):
    @contextmanager
    def _order(self) -> Iterator[Order]:
        with ProgressFile(self.profile.folder / "card-order.json", Order).changing() as order:
            if order.stage in ("asked", "agreed") and has_passed(HOUR, order.asked_at, self.profile.clock()):
                order.stage = "none"
            yield order

    def order_cards(self, shares: int | None, needed: int | None, card_for: str) -> tuple[str, str]:
        """Returns the ticket, and the command by which the owner agrees."""
        ticket, number = secrets.token_hex(16), f"{secrets.randbelow(9000) + 1000}"
        with self._order() as order, self.acting() as (watch, records):
            wanted = cards.wanted(watch, kit := records.kit(), shares, needed, card_for)
            check_ready(watch, records, wanted)
            if not wanted:
                raise Refusal("Everyone has their card already.")
            if not (watch.state.chats and self.profile.is_held(KEEPER_LOCK)):
                raise Refusal(
                    "You agree to cards in your chat, so start the gateway and send /psychopomp here."
                )
            order.stage, order.ticket, order.number = "asked", _hashed(ticket), _hashed(number)
            order.asked_at, order.wanted, order.family = watch.now, wanted, kit.cards if kit else None
            watch.drop(lambda parcel: parcel.about == _ABOUT)
            question = (
                f"The page asks for {wanted}. Whoever gets them can read your letters. If that is you, "
                "send /psychopomp kit agree with the number that the page shows. If not, do nothing."
            )
            watch.tell_owner("notice", question, _ABOUT)
        return ticket, f"/psychopomp kit agree {number}"

    def agree_to_cards(self, address: str, number: str) -> cards.Wanted:
        """``address`` is that of the chat in which the owner said so."""
        with self._order() as order, self.acting() as (watch, _):
            if all(chat.address != address for chat in watch.state.chats):
                raise Refusal("Agree in a chat in which you have sent /psychopomp here.")
            if order.stage not in ("asked", "agreed"):
                raise Refusal("No cards are waiting for your word. Ask for them on the page first.")
            if _hashed(number) != order.number:
                raise Refusal("That is not the number that was shown with the latest request for cards.")
            order.stage = "agreed"
            watch.note(f"You agreed to {order.wanted}.")
            return order.wanted

    def collect_cards(self, ticket: str) -> list[cards.Sheet]:
        """Nothing, until the owner has agreed."""
        with self._order() as order:
            if order.ticket != _hashed(ticket) or order.stage == "none":
                raise Refusal("That request for cards has lapsed. Ask for them again.")
            if order.stage == "asked":
                return []
            if order.stage != "agreed":
                raise Refusal(
                    "Those cards were given out already, and cannot be shown again. Ask for new ones."
                )
            with self.profile.reading() as (watch, records):
                kit = records.kit()
            order.dealt, sheets = cards.deal(watch, kit, order.wanted, self.profile.settings.kit_location)
            order.stage = "given"
            return sheets

    def use_cards(self, ticket: str) -> None:
        """Until the page says that it has them, the earlier cards stand: a lost answer locks nobody out."""
        with folders.one_at_a_time(self.profile.folder), self._order() as order:
            if order.ticket == _hashed(ticket) and order.stage == "used":
                return
            with self.acting() as (watch, records):
                is_overtaken = order.family != ((kit := records.kit()) and kit.cards)
                if (
                    order.ticket != _hashed(ticket)
                    or order.stage != "given"
                    or not order.dealt
                    or is_overtaken
                ):
                    raise Refusal("Other cards were asked for since, so these would open nothing. Ask again.")
                records.put_kit(order.dealt.added_to(kit))
                watch.note(f"You made {order.wanted}.")
            order.stage, order.dealt = "used", None
