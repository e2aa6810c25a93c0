"""Dealing cards. Their codes are only ever in the sheets that are returned."""

import re
from dataclasses import dataclass, replace

from ..model.kit import Cards, Kit
from ..model.refusal import Refusal, pick
from ..watch.machine import Watch
from ..wording import count, listed
from ..wording.languages import language, languages
from . import locks
from .holdings import without_a_card
from .rendering import file_name, render
from .shares import INDEXES, MOST_NEEDED
from .status import FIRST_COMMAND, how_many_open


@dataclass(frozen=True)
class Wanted:
    shares: int
    """0 where the family keeps its cards."""
    needed: int
    recipients: list[str]

    def __bool__(self) -> bool:
        return bool(self.shares or self.recipients)

    def __str__(self) -> str:
        family = f"{count(self.shares, 'card')} for your family ({how_many_open(self.shares, self.needed)})"
        own = f"a card of their own for {listed(self.recipients)}"
        return ", and ".join([family] * bool(self.shares) + [own] * bool(self.recipients))


@dataclass(frozen=True)
class Sheet:
    """One card, to be printed."""

    title: str
    name: str
    html: str
    recipient: str = ""


@dataclass(frozen=True)
class Dealt:
    """What this machine may keep of new cards."""

    family: Cards
    file_name: str
    own_cards: dict[str, Cards]

    def added_to(self, kit: Kit | None) -> Kit:
        kit = kit or Kit(self.family, 0, "", self.file_name)
        own_cards = kit.own_cards | self.own_cards
        return replace(kit, cards=self.family, file_name=self.file_name, own_cards=own_cards)


def wanted(watch: Watch, kit: Kit | None, shares: int | None, needed: int | None, card_for: str) -> Wanted:
    """With numbers, new cards for the family. ``card_for`` names a recipient whose card is to be replaced."""
    recipients = without_a_card(watch, kit)
    if card_for:
        letters = {e.to.casefold(): e for e in watch.state.envelopes if e.needs_own_card}
        name = pick(letters.values(), card_for, lambda e: e.to, "letter under a card of its own to").to
        recipients = list({name.casefold(): name for name in (*recipients, name)}.values())
    if kit and shares is None and needed is None:
        return Wanted(0, 0, recipients)
    if shares is None or needed is None:
        raise Refusal(f"Say how many cards to make, and how many must come together: {FIRST_COMMAND}")
    if not 1 <= shares <= len(INDEXES):
        raise Refusal(f"The number of cards must lie between 1 and {len(INDEXES)}.")
    most = min(shares, MOST_NEEDED)
    if not 1 <= needed <= most:
        raise Refusal(f"With {count(shares, 'card')}, the number needed must lie between 1 and {most}.")
    return Wanted(shares, needed, recipients)


def kit_name(watch: Watch, cards: Cards) -> str:
    t = language(watch.language)
    return file_name(t("Words from {name}", name=watch.name), cards.identifier.upper())


def deal(watch: Watch, kit: Kit | None, cards: Wanted, place: str) -> tuple[Dealt, list[Sheet]]:
    """``place`` is where the owner says that the kit is kept."""
    if kit and not cards.shares:
        family, codes, name = kit.cards, list[str](), kit.file_name or kit_name(watch, kit.cards)
    else:
        family, codes = locks.new_cards(cards.shares, cards.needed)
        name = kit_name(watch, family)

    def html(code: str, spoken: str, number: int = 0, recipient: str = "") -> str:
        lines = [" ".join(re.findall("....", line)) for line in re.findall(".{16}", code.upper())]
        facts = {"name": watch.name, "made": watch.today, "kit": name, "place": place, "family": family}
        own = {"number": number, "recipient": recipient, "lines": lines, "identifier": code[4:8].upper()}
        return render("card.html", languages=languages(), chosen=language(spoken), **facts, **own)

    sheets = [
        Sheet(f"Card {n}", file_name(f"Card {n}", family.identifier.upper()), html(code, watch.language, n))
        for n, code in enumerate(codes, 1)
    ]
    own_cards = {}
    for to in cards.recipients:
        own_cards[to.casefold()], [code] = own, _ = locks.new_cards(1, 1)
        spoken = next(
            (e.language for e in watch.state.envelopes if e.to == to and e.language), watch.language
        )
        card_name = file_name(f"Card for {to}", own.identifier.upper())
        sheets.append(Sheet(f"{to}’s own card", card_name, html(code, spoken, recipient=to), to))
    return Dealt(family, name, own_cards), sheets
