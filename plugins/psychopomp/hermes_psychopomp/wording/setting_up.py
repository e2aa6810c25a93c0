"""Invitations, tests and ordinary times."""

from collections.abc import Sequence

from .languages import Language
from .phrases import Reader, count, greeting, in_days, listed, paragraphs, said, thank_you

OWNER_SENT_INVITATION = "That is for the person you invited to send me, from their own account. Forward it."


def how_to_join(t: Language) -> str:
    return t(
        "Hello. I am Hermes, an AI assistant. If someone asked you to write to me, their message holds a "
        "code that begins with PSY-JOIN. Please send me that code, on its own."
    )


def whole_invitation(t: Language) -> str:
    return t("The digits are not enough. Please send the whole code, beginning with PSY-JOIN.")


def not_the_invitation(t: Language) -> str:
    return t(
        "That is not an invitation I know. Please check the digits, or ask the person who invited you for a "
        "new one."
    )


def invitation_in_private(t: Language) -> str:
    return t("Please send that to me in a private chat, where only you will read my messages.")


def already_a_witness(t: Language) -> str:
    return t("You are already a witness here. That invitation is for someone else.")


def _send_this(t: Reader, accounts: Sequence[str], code: str) -> str:
    where = t.listed(accounts, "Or") or "Hermes"
    how = t(
        "Please send this code, on its own, in a private message to {where} within two weeks:", where=where
    )
    return paragraphs(how, code, t("Thank you. {owner}"))


def invitation(t: Reader, accounts: Sequence[str], code: str) -> str:
    question = t(
        "{name}, I have something to ask you, and all is well. I am keeping a book of my life, and some "
        "letters, for the people I love. My AI assistant, Hermes, looks after them. If I ever fall silent "
        "for a long time, it will write to someone I trust and ask what has become of me. "
        "Would you be that person?"
    )
    return paragraphs(question, _send_this(t, accounts, code))


def address_invitation(t: Reader, accounts: Sequence[str], code: str) -> str:
    """Like the test of an address, it says nothing of a letter."""
    wish = t("{name}, I would like my AI assistant, Hermes, to be able to reach you if it ever needs to.")
    return paragraphs(wish, _send_this(t, accounts, code))


def address_test(t: Reader) -> str:
    return said(
        greeting(t),
        t("{owner} asked me to check that I have the right address. If you are {name}, please reply OK."),
    )


def nothing_needed(t: Reader) -> str:
    return said(thank_you(t), t("I can hear you. That is all I needed today."))


def _about_the_kit(t: Reader, place: str | None) -> list[str]:
    if place is None:
        return []
    exists = t(
        "{owner} has also made a file of words for the family. It opens without me, with printed cards."
    )
    return [said(exists, f"{t('The file is kept:')} {place}") if place else exists]


def witness_welcome(t: Reader, kit_place: str | None) -> str:
    return paragraphs(
        said(greeting(t), t("Thank you for agreeing to be {owner}'s witness. There is nothing to do today.")),
        t(
            "If {owner} ever stops answering me for a long time, I will write to you here and ask you to "
            "find out how they are. Nothing they have left with me is sent until a witness says so. Please "
            "keep this chat. For another language, send me its name."
        ),
        t("I live on a computer, and computers can stop. Ask {owner} where they keep a spare copy."),
        *_about_the_kit(t, kit_place),
    )


def language_changed(t: Language) -> str:
    """Each catalogue names its own language here."""
    return t("From now on I will write to you in English.")


def witness_joined(name: str, account: str) -> str:
    return (
        f"{name} has accepted, from {account}, and is now your witness. "
        f"If that is not {name}, send /psychopomp remove {name}"
    )


def invitations_retired(names: Sequence[str], verb: str) -> str:
    return (
        f"Five wrong invitation codes arrived, so I have retired the invitation for {listed(names)}. "
        f"For a new one, send /psychopomp {verb} {''.join(names[:1])}"
    )


def owner_hello() -> str:
    return "This is where I will check in if you ever go quiet. Any word from you is answer enough."


def about_grace(grace_hours: int) -> str:
    if grace_hours:
        return (
            f"After a witness confirms, I wait {count(grace_hours, 'hour')}, in which you or any witness can "
            "still stop me."
        )
    return (
        "When a witness confirms, your letters go at once, and a mistake cannot be taken back. I recommend "
        "a day's grace, in which you or any witness can still stop me: /psychopomp set grace_hours 24"
    )


def wait_shortened(name: str, before: int, after: int) -> str:
    return (
        f"⚠ `{name}` was shortened from {before} to {after}. That does not hasten a count that is under way. "
        f"If it was not you, send /psychopomp set {name} {before}"
    )


def witness_test(t: Reader, kit_place: str | None) -> str:
    ask = t(
        "This is only a test: {owner} asked me to make sure that I can still reach you. Please reply OK, so "
        "that I know I can hear you too."
    )
    return paragraphs(said(greeting(t), ask), *_about_the_kit(t, kit_place))


def what_will_happen(t: Reader, days: int | None) -> str:
    """``days`` until the witnesses are asked, or None while the watch rests."""
    plan = (
        t(
            "My watch is switched off, so I will not send anything by myself. Whoever looks after {owner}'s "
            "computer can help."
        )
        if days is None
        else t(
            "What {owner} left with me is safe, and there is nothing that you must do today. I have to wait "
            "first, and try to reach them. If I get no answer, I will write to you here in about {days}. "
            "Please let nobody write to me from their phone or computer, as that starts the wait again.",
            days=in_days(t, days),
        )
    )
    lead = t(
        "If you are writing because something has happened to {owner}, I am so sorry. I cannot understand "
        "ordinary words, so your message has changed nothing."
    )
    return paragraphs(said(thank_you(t), lead), plan, t("If all is well, please forgive this answer."))


def nudge(*, is_year: bool) -> str:
    if is_year:
        return (
            "Your Book has a year of pages in it. Shall we look back over them? Say “let's write my year in "
            "review”. It is also a good day for /psychopomp test witnesses"
        )
    return "There is room in your Book for this week. When you have a moment, say “let's write my page”."
