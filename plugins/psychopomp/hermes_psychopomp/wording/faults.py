"""Something is wrong on this side."""

from .phrases import greeting

TRY_LATER = "I cannot check codes just now, so nothing has happened. Please send it again later."
NOT_KEPT = (
    "I cannot do that just now, so nothing was kept, and the model has not seen your words. "
    "`hermes psychopomp doctor` says what is wrong."
)
ARRIVED_WHILE_AWAY = (
    "Your letter or page arrived while I was not running, and was not kept. Please send it again."
)
LAST_ANSWER = "In case these messages are automatic, I will say less until tomorrow. I still read each one."


def deaf(name: str, owner: str) -> str:
    return (
        f"{greeting(name, owner)} I cannot reach {owner}: for two weeks I have had no connection to the "
        "chat service that we use. This is a fault on my side and says nothing about them, but I cannot "
        f"keep watch until it is mended. Please tell {owner}, or whoever looks after their computer."
    )


def paused(reason: str) -> str:
    return f"⚠ I cannot keep watch for you just now. {reason}"


def stopped(name: str) -> str:
    return (
        f"Hello {name}. I am Hermes, the AI assistant whose witness you agreed to be. Something is wrong "
        "with my own files, and I cannot deliver all that was left with me until it is mended. This is no "
        "news of the person who chose you. Please ask them, or whoever looks after their computer, to run: "
        "hermes psychopomp doctor"
    )
