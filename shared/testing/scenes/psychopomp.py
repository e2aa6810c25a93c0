"""A witness, a page, a sealed letter, the watch begun, and a kit."""

import json
import re
from pathlib import Path

from ..files import contents
from ..model import Call, Prompt
from ..stage import Stage
from ..telegram import OWNER, Person

WITNESS = Person(98, "Noor")
LETTER = "Mia, the quince tree is yours now, and so is the recipe."
PAGE = (
    "We walked to the lighthouse in the rain, and ate our sandwiches in the car.\n"
    "I am grateful for dry socks, and for Noor, who rang for no reason.\n"
    "To the people who love me: I was happy on Tuesday, and I noticed."
)


def prepare(stage: Stage) -> None:
    """Psychopomp needs no settings."""


def artefacts(stage: Stage) -> dict[str, Path]:
    return {"The Book": _book(stage), "The kit and its cards": stage.home.root / "kit"}


def _book(stage: Stage) -> Path:
    """The Book, as Telegram received it."""
    return stage.home.root / f"The-Book-of-{OWNER.name}.html"


def _show_draft(prompt: Prompt) -> str:
    return f"{PAGE}\n\nTo keep it, send /psychopomp add {json.loads(prompt.tool_results[-1])['id']}"


def begin_the_watch(stage: Stage) -> None:
    telegram = stage.telegram
    telegram.ask("/psychopomp here", expect="where I will check in")
    invitation = telegram.ask(f"/psychopomp invite {WITNESS.name}", expect="PSY-JOIN")
    since = len(telegram.sent)
    telegram.ask(re.findall(r"PSY-JOIN-\d+", invitation)[0], WITNESS, expect="witness")
    telegram.wait_for_message(OWNER, "has accepted", since)
    telegram.ask("/psychopomp watch", expect="keeping watch")


def play(stage: Stage) -> str:
    telegram = stage.telegram
    if not _book(stage).exists():
        begin_the_watch(stage)
    draft = Call("psychopomp_draft_page", {"title": "The lighthouse", "text": PAGE})
    stage.model.when("write my page", draft, _show_draft)
    offer = telegram.ask("Let's write my page.", expect="To keep it")
    telegram.ask(offer[offer.index("/psychopomp add") :], expect="is in your Book")
    telegram.ask(f"/psychopomp seal Mia: {LETTER}", expect="is sealed")
    telegram.ask("/psychopomp book")
    [book] = telegram.sent[-1].files
    assert b"dry socks" in book.content
    _book(stage).write_bytes(book.content)

    stored = b"".join(contents(stage.home.data_dir("psychopomp").glob("*.*")).values())
    assert b"dry socks" in stored and b"quince" not in stored
    return (
        f"The Book is one file, {book.name}. The letter to Mia is stored only encrypted.\n"
        f"Nothing is carried without 30 days of silence, three check-ins and {WITNESS.name}'s code."
    )


def encore(stage: Stage) -> str:
    """A kit, which the family can open when this machine is gone."""
    made = stage.shell("psychopomp kit ~/kit --shares 3 --needed 2")
    [kit], cards = stage.home.root.glob("kit/Words-*"), list(stage.home.root.glob("kit/Card-*"))
    assert len(cards) == 3 and "quince" not in kit.read_text(encoding="utf-8")
    return "\n".join(made.split("\n\n")[:3])
