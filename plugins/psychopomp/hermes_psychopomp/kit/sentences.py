"""What the kit says. It holds these in every language, and its script fills in what is left in braces."""

from datetime import date

from ..model.kit import Cards
from ..wording.languages import Language


def sentences(t: Language, name: str, cards: Cards, made: date) -> dict[str, str]:
    return {
        "direction": t.direction,
        "title": t("Words from {name}", name=name),
        "about": t(
            "This file holds words for loved ones. There is no hurry: it will keep until you are ready."
        ),
        "needed": t(
            "Printed cards needed to open it: {needed} of {total}.", needed=cards.needed, total=cards.shares
        ),
        "preview": t(
            "If no box for a code appears, copy the file to a computer and open it in a web browser."
        ),
        "code": t("The code on a card"),
        "prefix": t("The code begins with MS1."),
        "open": t("Open"),
        "private": t("Nothing that you type or read leaves this device."),
        "made": f"{t.date(made)} · {cards.identifier.upper()}",
        "slip": t(
            "Nearly. Please look again at line {line}, group {group} on the card.",
            line="{line}",
            group="{group}",
        ),
        "length": t("Characters typed: {typed}. A code has 48.", typed="{typed}"),
        "mistyped": t("Something is mistyped. Please compare it with the card."),
        "foreign": t(
            "This card belongs to another file, or to a private letter. Look for cards marked {set}.",
            set=cards.identifier.upper(),
        ),
        "repeated": t("This is the same card again. A different one is needed."),
        "missing": t("One card is not enough. Ask the others: they can read you their codes over the phone."),
        "card": t("Card {number} of {total}", number="{number}", total=cards.shares),
        "damaged": t(
            "Part of this file is damaged or missing. If there is another copy, please try that one."
        ),
        "book": t("Read the Book"),
        "save": t("Save a copy"),
        "letters": t("Each letter is meant for the person named on it. Anyone can read a saved copy."),
        "for": t("For {name}", name="{name}"),
        "day": t("To be opened on {date}", date="{date}"),
        "letter": t("Open the letter"),
        "early": t("Open it early"),
        "unread": t("Save it unread"),
        "own": t("This letter opens only with the card that was made for {name}.", name="{name}"),
        "back": t("Back"),
        "print": t("Print"),
    }
