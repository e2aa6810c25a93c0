"""The verbs about the kit, in a chat or a shell."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..actions.book import BookFile
from ..actions.kit import Made, NeedsName
from ..actions.service import Service
from ..actions.sizes import largest_file
from ..kit.status import FIRST_COMMAND, LATER_COMMAND, how_many_open, kit_status
from ..model.refusal import Refusal
from ..wording import count
from .requests import Reply, Request, Verb

HELP = """\
/psychopomp kit: the newest kit, as one file (kit agree NUMBER lets the page make cards)
/psychopomp lock NAME-OR-ID: in a kit, a letter needs its recipient's own card too (unlock undoes it)"""
SHELL_HELP = """\
kit FOLDER --shares N --needed M: a file for your family, and N cards of which any M open it
kit FOLDER: a newer kit for the same cards, and any recipient's own card that is lacking"""


def in_a_chat(service: Service, request: Request, rest: str) -> Reply:
    """No card ever passes through a chat."""
    caller, (word, _, number) = request.caller, rest.partition(" ")
    address = f"{caller.platform}:{caller.chat_id}" if caller.origin == "chat" else ""
    if word.lower() == "agree":
        wanted = service.agree_to_cards(address, number.strip(" .\n"))
        return Reply(f"Agreed. The page will now show {wanted}, only once.")
    with service.profile.reading() as (watch, records):
        kit = kit_status(service.profile, watch, records)
    how = f"Cards pass through no chat, so make them on the page, or run `{kit.command}`."
    if rest or not (kit.shares and address and request.is_heard):
        return Reply(f"{kit.sentence} {how}")
    name, html = service.kit_for_a_chat(address, largest_file(address))
    text = f"This is your newest kit, and {how_many_open(kit.shares, kit.needed)}."
    left_out = "".join(
        f" What you wrote to {to} is not in it, until their own card is made." for to in kit.without_a_card
    )
    return Reply(text + left_out, is_confidential=True, book=BookFile(name, html, 0))


def _lock(service: Service, wanted: str) -> str:
    to, held = service.require_own_card(wanted, is_required=True)
    done = f"In a kit, your letter to {to} now needs a card of their own, and stays out until there is one."
    return f"{done} {held}".strip()


def _unlock(service: Service, wanted: str) -> str:
    to, _ = service.require_own_card(wanted, is_required=False)
    return f"In the next kit, your family's cards alone open your letter to {to}."


def in_a_shell(service: Service, folder: str, args: Namespace) -> str:
    target = Path(folder).expanduser().absolute() if folder else service.profile.kit_folder
    if not target:
        raise Refusal(f"Say it like this: {FIRST_COMMAND}")
    if folder.lower().startswith("agree "):
        raise Refusal("Agree in a chat in which you have sent /psychopomp here.")
    try:
        made = service.make_kit(
            target, args.shares, args.needed, new_cards=args.new_cards, card_for=args.card_for
        )
    except NeedsName:
        if not sys.stdin.isatty():
            raise
        _, name = service.set("owner_name", input("Your name, as it should stand on the cards: "))
        return in_a_shell(
            replace(service, profile=service.profile.with_setting("owner_name", name)), folder, args
        )
    return "\n\n".join(report(made))


def report(made: Made) -> Iterator[str]:
    cards, size = made.cards, max(made.path.stat().st_size / 10**6, 0.1)
    yield f"Your kit is {made.path} ({size:.1f} MB)."
    yield (
        f"It holds {count(made.pages, 'page')} and {count(made.letters, 'letter')}, and "
        f"{how_many_open(cards.shares, cards.needed)}. Whoever opens it can read, at any time, every letter "
        "that needs no card of its own."
    )
    if not made.card_paths:
        yield (
            "Your family's cards open it as before. Put it in place of the older copies, which still hold "
            "whatever you have withdrawn since."
        )
    own = [f"  {path} (for {to} alone)" for to, path in made.own_card_paths.items()]
    if made.card_paths or own:
        yield "\n".join(["The cards:", *(f"  {path}" for path in made.card_paths), *own])
        yield (
            "1. Open the kit in a browser, and try the cards.\n"
            "2. Open each card, choose its holder's language, print it, and give each to another person.\n"
            "3. Delete the cards' files. Beside the kit they open it, and they cannot be made again.\n"
            "4. Copy the kit to places that will outlive this machine, such as a USB stick and a relative's "
            "computer."
        )
    if made.card_paths:
        if cards.needed == cards.shares:
            yield "If a single card is lost, this kit can never be opened."
        yield f"For a newer kit, run `{LATER_COMMAND}`, or set `kit_folder` and the gateway keeps one there."
    yield from made.notes


VERBS: dict[str, Verb] = {"lock": ("NAME-OR-ID", _lock), "unlock": ("NAME-OR-ID", _unlock)}
