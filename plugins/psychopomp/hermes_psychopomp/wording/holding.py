"""Holding the passage, and letting it go on."""

from collections.abc import Sequence

from .phrases import DAYS_TO_OBJECT, count, how_soon, listed, way_to_stop

FROM_YOUR_OWN_CHAT = "That did not count. Please send the code in the chat where I wrote to you."


def _ways_on(owner: str) -> str:
    return (
        f"• If {owner} is alive, reply FINE.\n"
        "• If you are not sure, take your time.\n"
        f"• If {owner} has died, or will never be able to answer, and you want me to go on, send the code "
        "below, on its own."
    )


def paused_to_ask(name: str) -> str:
    return (
        f"{name}, I have paused, and nothing more will be sent for now. I cannot understand ordinary "
        "messages, so I pause in case you meant to stop me."
    )


def stopped_as_asked(name: str) -> str:
    return f"{name}, I have paused, as you asked, and nothing more will be sent for now."


def still_paused(name: str) -> str:
    return f"{name}, I am still paused. Only a code can make me go on, and that was not one."


def hold_question(owner: str) -> str:
    return f"Shall I go on?\n\n{_ways_on(owner)}"


def only_the_owner_calls_it_off(owner: str) -> str:
    return (
        f"I am sorry that I cannot take back what has gone. Please ask {owner} to send me /psychopomp watch, "
        "which calls off the rest. If you were mistaken, the code below lets me go on."
    )


MAY_BE_OVERRULED = (
    f"After {DAYS_TO_OBJECT} days without a word from you, another witness's code could also let me go on."
)


def held(witness: str) -> str:
    return (
        f"A message came from {witness}, so I have paused. Nothing more will be sent until a witness's code "
        "lets me go on. If you are alive, send /psychopomp watch and I will call it off."
    )


def held_to_witness(name: str, owner: str, holder: str) -> str:
    return (
        f"{name}, a message came from {holder}, so I have paused, and nothing more will be sent for now. I "
        f"cannot tell whether it was meant to stop me. Please find out if you can. If {owner} is alive, "
        f"reply FINE. If they have died and I hear no more from {holder} for {DAYS_TO_OBJECT} days, you can "
        "then send the code below, on its own, and I will go on."
    )


def hold_reminder(name: str, owner: str, other_holders: Sequence[str]) -> str:
    whose = f"a message from {listed(other_holders)}" if other_holders else "your message"
    return (
        f"{name}, this is a gentle reminder that I paused after {whose}. What {owner} left is safe, and "
        f"will stay with me until a witness tells me to go on.\n\n{_ways_on(owner)}"
    )


def still_held(holders: Sequence[str], report: str) -> str:
    return f"I paused after a message from {listed(holders)}, and can send nothing for now.\n\n{report}"


def too_soon(name: str, holders: Sequence[str], days: int) -> str:
    return (
        f"Thank you, {name}. I cannot go on yet, because I paused after a message from {listed(holders)}, "
        f"and must leave time for an objection. Nothing is lost. If you are still sure in "
        f"{count(days, 'day')}, please send your code again."
    )


def pressed(name: str, owner: str, witness: str, days: int) -> str:
    return (
        f"{name}, {witness} has asked me to go on. I am still paused because of your message, but in "
        f"{count(days, 'day')} {witness}'s code will be enough, unless you reply STOP.\n\n{_ways_on(owner)}"
    )


def lifted(name: str, grace_hours: int) -> str:
    return (
        f"Thank you, {name}. I am so sorry. I will go on {how_soon(grace_hours)}. {way_to_stop(grace_hours)}"
    )


def going_on(name: str, owner: str, witness: str, grace_hours: int) -> str:
    return (
        f"{name}, {witness} has asked me to go on, so I will deliver what {owner} left "
        f"{how_soon(grace_hours)}. {way_to_stop(grace_hours)}"
    )


def going_on_to_owner(witness: str, grace_hours: int) -> str:
    return (
        f"{witness} has asked me to go on, so I will carry what is left {how_soon(grace_hours)}. If you are "
        "alive, send /psychopomp watch and I will call it off."
    )


def too_late(owner: str, report: str) -> str:
    return (
        "If you meant to stop me, I am so sorry: everything has already gone, and I cannot take it back."
        f"\n\n{report}\n\nIf it was a mistake, please tell these people. Only {owner} can start my watch "
        "again, with /psychopomp watch"
    )
