"""Something is wrong on this side."""

from collections.abc import Sequence

from .languages import Language
from .phrases import Reader, greeting, listed, said

NOT_KEPT = (
    "I cannot do that just now, so nothing was kept, and the model has not seen your words. "
    "`hermes psychopomp doctor` says what is wrong."
)
ARRIVED_WHILE_AWAY = (
    "Your letter or page arrived while I was not running, and was not kept. Please send it again."
)


def try_later(t: Language) -> str:
    return t("I cannot check codes just now, so nothing has happened. Please send it again later.")


def last_answer(t: Language) -> str:
    return t("In case these messages are automatic, I will say less until tomorrow. I still read each one.")


def deaf(t: Reader) -> str:
    news = t(
        "I cannot reach {owner}: for two weeks I have had no connection to our chat service. This is a fault "
        "on my side and says nothing about them, but I cannot keep watch until it is mended. Please tell "
        "{owner}, or whoever looks after their computer."
    )
    return said(greeting(t), news)


def paused(reason: str) -> str:
    return f"⚠ I cannot keep watch for you just now. {reason}"


def stopped(t: Reader) -> str:
    """The owner's name may be among what was lost."""
    return t(
        "Hello {name}. I am Hermes, the AI assistant whose witness you agreed to be. Something is wrong "
        "with my own files, and I cannot deliver all that was left with me until it is mended. This is no "
        "news of the person who chose you. Please ask them, or whoever looks after their computer, to run: "
        "{command}",
        command="hermes psychopomp doctor",
    )


def found_a_copy(letters: Sequence[str]) -> str:
    held = f"I hold these letters: {listed(letters)}." if letters else "I hold no letter."
    return (
        f"⚠ My data has been restored, copied or moved, so I have started counting afresh. {held} Withdraw "
        "any that you had withdrawn, or that have been sent. If the original is still running, stop one of "
        "us with /psychopomp rest. Otherwise send /psychopomp watch, or I will tell any witness whom I ask "
        "that I am a copy."
    )


def calendar_doubted(today: str) -> str:
    return (
        f"⚠ This machine's calendar has jumped to {today}. If that is wrong, a dated letter could go early."
    )
