"""Invitations, tests and ordinary times."""

from collections.abc import Sequence

from .phrases import count, greeting, listed

HOW_TO_JOIN = (
    "Hello. I am Hermes, an AI assistant. If someone asked you to write to me, their message holds a code "
    "that begins with PSY-JOIN. Please send me that code, on its own. If it is more than two weeks old, "
    "ask them for a new one."
)
WHOLE_INVITATION = (
    "That did not count, because the digits are not enough. If you were invited, please send the whole "
    "code, beginning with PSY-JOIN."
)
NOT_THE_INVITATION = (
    "That is not an invitation I know. Please check the digits, or ask the person who invited you for a "
    "new one."
)
INVITATION_IN_PRIVATE = "Please send that to me in a private chat, where only you will read my messages."
ALREADY_A_WITNESS = "You are already a witness here. That invitation is for someone else."
OWNER_SENT_INVITATION = "That is for your witness to send me, from their own account. Forward it to them."


def invitation(name: str, owner: str, where: str, code: str) -> str:
    return (
        f"{name}, I have something to ask you, and all is well. I am keeping a book of my life, and some "
        "letters, for the people I love. My AI assistant, Hermes, looks after them. If I ever fall silent "
        "for a long time, it will write to someone I trust and ask what has become of me. "
        "Would you be that person?\n\n"
        f"If so, send this code, on its own, in a private message to {where} within two weeks:\n\n"
        f"{code}\n\nThank you. {owner}".strip()
    )


def witness_welcome(name: str, owner: str) -> str:
    return (
        f"{greeting(name, owner)} Thank you for agreeing to be {owner}'s witness. There is nothing to do "
        "today.\n\n"
        f"If {owner} ever stops answering me for a long time, I will write to you here and ask you to find "
        "out how they are. Nothing they have left with me is sent until a witness says so. "
        "Please keep this chat.\n\n"
        f"I live on a computer, and computers can stop. Ask {owner} where they keep a spare copy."
    )


def witness_joined(name: str, account: str) -> str:
    return (
        f"{name} has accepted, from {account}, and is now your witness. "
        f"If that is not {name}, send /psychopomp remove {name}"
    )


def invitations_retired(names: Sequence[str]) -> str:
    return (
        f"Five wrong invitation codes arrived, so I have retired the invitation for {listed(names)}. "
        f"For a new one, send /psychopomp invite {names[0]}"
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
        "a day's grace, in which you or any witness can still stop me: "
        "`hermes config set plugins.entries.psychopomp.settings.grace_hours 24`"
    )


def witness_test(name: str, owner: str) -> str:
    return (
        f"{greeting(name, owner)} This is only a test: {owner} asked me to make sure that I can still "
        "reach you. Please reply OK, so that I know I can hear you too."
    )


def nothing_needed(name: str, owner: str) -> str:
    return (
        f"Thank you, {name}. I can hear you. That is all I needed today, and I will write here if I ever "
        f"have to ask you about {owner}."
    )


def what_will_happen(name: str, owner: str, days: int | None) -> str:
    """``days`` until the witnesses are asked, or None while the watch rests."""
    plan = (
        f"My watch is switched off, so I will not send anything by myself. Whoever looks after {owner}'s "
        "computer can help."
        if days is None
        else f"What {owner} left with me is safe, and there is nothing that you must do today. I have to "
        "wait first, and try to reach them. If I get no answer, I will write to you here in about "
        f"{count(days, 'day')} with a code, and you can tell me then. Please let nobody write to me from "
        f"{owner}'s phone or computer, as that starts the wait again."
    )
    return (
        f"Thank you, {name}. If you are writing because something has happened to {owner}, I am so sorry. "
        f"Your message reached me, but I cannot understand ordinary words, so it has changed nothing.\n\n"
        f"{plan}\n\nIf all is well, please forgive this answer."
    )


def nudge(*, is_year: bool) -> str:
    if is_year:
        return (
            "Your Book has a year of pages in it. Shall we look back over them? Say “let's write my year in "
            "review”. It is also a good day for /psychopomp test witnesses"
        )
    return "There is room in your Book for this week. When you have a moment, say “let's write my page”."
