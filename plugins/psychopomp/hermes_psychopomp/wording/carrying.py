"""What goes with the Book and the letters, and the answers afterwards."""

from collections.abc import Sequence
from datetime import date

from ..model.state import Envelope, Progress
from .languages import Language
from .phrases import Reader, greeting, in_days, paragraphs, said


def book_coming(t: Language) -> str:
    return t("Of course. The Book is on its way to you.")


def book(t: Reader) -> str:
    return t(
        "{name}, this is the Book that {owner} wrote, a page at a time, for the people they love. "
        "It is yours to keep, and to share with family and friends."
    )


def book_taken_over(t: Reader) -> str:
    return said(book(t), t("It comes to you because I could not reach the witness who was to have it."))


def empty_book(t: Reader) -> str:
    return t("{name}, {owner} left no pages to be shared, so there is no Book.")


def turn_to(t: Language, witnesses: Sequence[str]) -> str:
    return t("You can turn to {names}.", names=t.listed(witnesses, "Or")) if witnesses else ""


def _kept_for(t: Reader, day: date | None) -> str:
    return t("{owner} asked me to keep it for {day}.", day=t.date(day)) if day else ""


def _time_has_come(t: Reader, witness: str) -> str:
    return t(
        "I was to bring it if {owner} died or could never speak again, and {witness} has told me that this "
        "day has come. I am so sorry.",
        witness=witness,
    )


def letter(t: Reader, envelope: Envelope, witness: str, helpers: Sequence[str]) -> str:
    """``witness`` confirmed. It is empty when that is the reader, who needs no telling."""
    preface = said(
        greeting(t),
        t("{owner} wrote you a letter."),
        _time_has_come(t, witness) if witness else "",
        _kept_for(t, envelope.day),
        turn_to(t, helpers),
        t("You need not read it until you are ready. What follows is in {owner}'s own words."),
        t("{n} file comes with it.", "{n} files come with it.", n=len(envelope.files))
        if envelope.files
        else "",
    )
    return paragraphs(preface, envelope.subject)


def letter_to_pass_on(t: Reader, envelope: Envelope, *, has_failed: bool) -> str:
    preface = said(
        t("{name}, {owner} wrote this letter for {to}.", to=envelope.to),
        _kept_for(t, envelope.day),
        t("I have tried for a day and cannot reach them.") if has_failed else t("I have no address for it."),
        _pass_it_on(t, envelope.to),
    )
    return paragraphs(preface, envelope.subject)


def _pass_it_on(t: Reader, to: str) -> str:
    return t("Please see that what follows reaches {to}: it is meant for them alone.", to=to)


def files_to_pass_on(t: Reader, to: str) -> str:
    lead = t("{name}, {owner}'s letter has reached {to}, but I could not send its files.", to=to)
    return said(lead, _pass_it_on(t, to))


def letter_stuck(t: Reader, to: str, *, has_failed: bool) -> str:
    return said(
        t("{name}, {owner} left a letter for {to}, to be given to nobody else.", to=to),
        t(
            "I have not been able to deliver it, and will keep trying. It may help if {to} writes to me.",
            to=to,
        )
        if has_failed
        else t("I cannot send it, because the address that I was given seems to be someone else's."),
    )


def calendar_leapt(t: Reader, today: date, days: int) -> str:
    return t(
        "{name}, my calendar has jumped to {day}, which makes a letter from {owner} due. In case that date "
        "is wrong, I will wait {days} first. If it is wrong, reply STOP.",
        day=t.date(today),
        days=in_days(t, days),
    )


def mail_subject(t: Reader, kind: str, to: str = "") -> str:
    """It shows on a locked phone, so it tells no news. ``to`` names a letter's recipient."""
    match kind:
        case "letter":
            return t("A letter from {owner}, for {to}", to=to)
        case "book":
            return t("The Book that {owner} wrote")
        case "check_in":
            return t("{owner}, are you well?")
        case "request" | "unreachable" | "held":
            return t("A question about {owner}")
    return t("A message from {owner}'s assistant")


def no_book(t: Reader) -> str:
    return t("{owner} left no pages to be shared, so there is no Book.")


def letter_kept_back(t: Reader, to: str) -> str:
    return t("The letter to {to} cannot be sent, because its address seems to be someone else's.", to=to)


def book_stands(t: Reader, bearer: str, progress: Progress | None) -> str:
    """``progress`` is None once it has gone."""
    if progress == "words":
        return t("The Book was already on its way to {to}, and may have arrived.", to=bearer)
    if progress is None:
        return t("The Book was sent to {to}.", to=bearer)
    return t("The Book has not yet reached {to}.", to=bearer)


def letter_stands(t: Reader, envelope: Envelope, progress: Progress, day: date | None = None) -> str:
    to = envelope.to
    if envelope.carried_via:
        return t("The letter to {to} was given to {witness} to pass on.", to=to, witness=envelope.carried_via)
    if envelope.carried_at is not None:
        return t("The letter to {to} was sent.", to=to)
    if progress == "words":
        return t("The letter to {to} was already on its way, and some or all of it may have arrived.", to=to)
    if progress == "greeting":
        return t("The greeting before the letter to {to} has gone, but the letter itself has not.", to=to)
    if day:
        return t("The letter to {to} waits for {day}.", to=to, day=t.date(day))
    return t("The letter to {to} has not gone yet.", to=to)


def how_it_stands(t: Reader, report: str, *, can_stop: bool) -> str:
    return paragraphs(
        t("{name}, this is how things stand. I know only what was sent, and not what was read."),
        report,
        said(
            t("I am sorry that I cannot understand ordinary messages. For a copy of the Book, reply BOOK."),
            t("To keep back what has not gone, reply STOP.") if can_stop else "",
        ),
    )


def who_this_is(t: Reader, witnesses: Sequence[str], confirmer: str) -> str:
    return said(
        greeting(t),
        t("{owner} wrote that letter and left it with me for you."),
        _time_has_come(t, confirmer) if confirmer else "",
        t("I will never ask you for money, a password or anything else."),
        turn_to(t, witnesses),
    )
