"""What goes with the Book and the letters, and the answers afterwards."""

from collections.abc import Sequence
from datetime import date

from ..model.pages import spelled
from .phrases import greeting, listed

BOOK_COMING = "Of course. The Book is on its way to you."


def book(name: str, owner: str) -> str:
    return (
        f"{name}, this is the Book that {owner} wrote, a page at a time, for the people they love. "
        "It is yours to keep, and to share with family and friends."
    )


def book_taken_over(name: str, owner: str) -> str:
    return f"{book(name, owner)} It comes to you because I could not reach the witness who was to have it."


def empty_book(name: str, owner: str) -> str:
    return f"{name}, {owner} left no pages to be shared, so there is no Book. Thank you for being there."


def _subject(subject: str) -> str:
    return f"\n\n{subject}" if subject else ""


def letter(
    to: str,
    owner: str,
    witness: str,
    subject: str,
    *,
    turn_to: str = "",
    day: date | None = None,
    files: int = 0,
) -> str:
    """``witness`` confirmed. It is empty when that is the reader, who needs no telling."""
    if day:
        why = (
            f"Before they were gone, {owner} wrote you a letter, and asked me to keep it for {spelled(day)}."
        )
    elif witness:
        why = (
            f"I am so sorry to bring you this. {owner} wrote you a letter, and asked me to bring it if they "
            f"died or could never speak again. {witness} has told me that this day has come."
        )
    else:
        why = f"{owner} wrote you a letter of your own, and asked me to bring it to you now."
    turn = f" You can turn to {turn_to}." if turn_to else ""
    extras = ", with a photo or recording" if files == 1 else f", with {files} photos or recordings"
    return (
        f"{greeting(to, owner)} {why}{turn} You need not read it until you are ready. What follows is in "
        f"{owner}'s own words{extras if files else ''}.{_subject(subject)}"
    )


def letter_to_pass_on(
    witness: str, owner: str, to: str, subject: str, *, has_failed: bool, day: date | None = None
) -> str:
    kept = f", and asked me to keep it for {spelled(day)}" if day else ""
    why = "I have tried for a day and cannot reach them" if has_failed else "I have no address for it"
    return (
        f"{witness}, {owner} wrote this letter for {to}{kept}. {why}, so I am placing it in your hands. "
        f"Please see that it reaches {to}: it is meant for them alone.{_subject(subject)}"
    )


def files_to_pass_on(witness: str, owner: str, to: str) -> str:
    return (
        f"{witness}, {owner}'s letter has reached {to}, but I could not send the photos or recordings that "
        f"belong with it. Please see that they reach {to}: they are meant for them alone."
    )


def letter_stuck(witness: str, owner: str, to: str) -> str:
    return (
        f"{witness}, {owner} left a letter for {to}, to be given to nobody else. I have not been able to "
        f"deliver it, and will keep trying. It may help if {to} sends me a message."
    )


def mail_subject(kind: str, owner: str, to: str = "") -> str:
    """It shows on a locked phone, so it tells no news. ``to`` names a letter's recipient."""
    match kind:
        case "letter":
            return f"A letter from {owner}, for {to}"
        case "book":
            return f"The Book that {owner} wrote"
        case "check_in":
            return f"{owner}, are you well?"
        case "request" | "unreachable" | "held":
            return f"A question about {owner}"
    return f"A message from {owner}'s assistant"


def book_stands(bearer: str, *, has_gone: bool) -> str:
    return f"The Book {'was sent to' if has_gone else 'has not yet reached'} {bearer}."


def letter_stands(to: str, has_gone: bool, via: str, day: date | None) -> str:
    if has_gone:
        return f"The letter to {to} was " + (f"given to {via} to pass on." if via else "sent.")
    return f"The letter to {to} " + (f"waits for {spelled(day)}." if day else "has not gone yet.")


def how_it_stands(name: str, report: str, *, can_stop: bool) -> str:
    stop = " To keep back what has not gone, reply STOP." if can_stop else ""
    return (
        f"{name}, this is how things stand. I know only what was sent, and not what was read.\n\n{report}\n\n"
        f"I am sorry that I cannot understand ordinary messages. For a copy of the Book, reply BOOK.{stop}"
    )


def who_this_is(owner: str, witnesses: Sequence[str], confirmer: str) -> str:
    why = (
        f" I sent it because {confirmer} told me that the time had come. I am so sorry." if confirmer else ""
    )
    turn = f" Please turn to {listed(witnesses, 'or')}, whom {owner} chose for this." if witnesses else ""
    return (
        f"I am Hermes, an AI assistant that {owner} used. {owner} wrote that letter and left it with me for "
        f"you.{why} I will never ask you for money, a password or anything else.{turn}"
    )
