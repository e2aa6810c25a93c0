"""From the first check-in to a witness's code."""

from collections.abc import Sequence

from .phrases import CHECK_INS, count, greeting, how_soon, listed, way_to_stop

NOT_THE_CODE = (
    "That is not a code I am waiting for, so nothing has happened. "
    "If I sent you one, please use the one in my latest message."
)
CODE_ALONE = (
    "Nothing has happened: a code counts only when it is the whole message. If you mean to use it, "
    "send it on its own, starting with PSY."
)
STRANGERS_REST = (
    "There have been too many wrong codes, so for a day I am taking none from this chat. "
    "If I sent you a code, it still works in the chat where you received it."
)
WITNESS_RESTS = (
    "I am sorry: after so many wrong tries, I can take no code from this chat for a day. Nothing is lost. "
    "Please send the newest one again tomorrow."
)
NEW_CODE_COMING = "That was not the code either. In case it was mislaid, I am sending you a new one."
ALREADY_CONFIRMED = (
    "Thank you. It has already been confirmed, so that code was not needed. Send BOOK for a copy of the "
    "Book, or STATUS to learn what has been delivered."
)
OWNER_SENT_CODE = (
    "That code did not count: it came from the account that I watch over, and any message from here stops "
    "the count. A witness must write to me from their own account."
)
WAITING = (
    "Of course. Take the time you need, and I will write again in two weeks. If another witness sends me "
    "a code before then, I will first tell them that you asked me to wait."
)


def check_in(number: int, days: int, witnesses: Sequence[str]) -> str:
    opening = (
        f"It has been {count(days, 'day')} since we last spoke, and I am thinking of you.",
        f"Still no word from you after {count(days, 'day')}. I hope that life is simply full.",
        f"This is my last check-in, after {count(days, 'day')} of quiet.",
    )[number - 1]
    then = f" If I hear nothing in three days, I will ask {listed(witnesses)} about you."
    return (
        f"{opening} Are you well? Any reply will do.{then if number == CHECK_INS else ''}\n\n"
        "If you are family or a friend, and something has happened, I am so sorry. Please do not reply from "
        f"this account, as that starts my wait again. I will soon write to {listed(witnesses)}. "
        f"(Check-in {number} of {CHECK_INS})"
    )


def unreachable(name: str, owner: str) -> str:
    return (
        f"{greeting(name, owner)} I cannot reach {owner}: for two weeks my messages have not gone through. "
        "It may be no more than a closed account. If you are in touch, please ask them to write to me, or "
        "reply FINE. Otherwise I will write again in two weeks."
    )


def choices(owner: str) -> str:
    return (
        f"• If {owner} is well, reply FINE.\n"
        "• If you need time, or they are ill or away, reply WAIT.\n"
        f"• Only if you know that {owner} has died, or will never be able to answer, send me the code on "
        "its own. I will then give you the Book they wrote and deliver their letters. That cannot be undone."
    )


def request(name: str, owner: str, days: int, *, is_reminder: bool, was_reached: bool) -> str:
    tried = "my three check-ins went unanswered" if was_reached else "my messages no longer reach them"
    lead = "This is a gentle reminder. " if is_reminder else ""
    return (
        f"{greeting(name, owner)} {lead}{owner} chose you as the person I should turn to if they fell "
        f"silent. I have not heard from them for {count(days, 'day')}, and {tried}. There may be an "
        f"ordinary reason. Would you find out how they are?\n\n{choices(owner)}"
    )


def new_code(name: str, owner: str, *, is_resting: bool) -> str:
    rest = " After so many wrong tries, codes from this chat now rest for a day." if is_resting else ""
    return f"{name}, here is a new code. The old one no longer works.{rest}\n\n{choices(owner)}"


def guidance(owner: str) -> str:
    return (
        "That did not count as an answer, so nothing has changed. If it was sad news, I am so sorry. I can "
        "understand only the three typed replies below, and no voice note or picture. "
        f"All I know is that {owner} has not answered me for a long time.\n\n{choices(owner)}\n\n"
        "You will find the code in my earlier message. It begins with PSY."
    )


def did_you_mean(word: str, owner: str) -> str:
    meaning = f"that {owner} is well" if word == "fine" else "that I should wait"
    return f"That has not counted yet, as I must be sure. Do you mean {meaning}? If so, reply {word.upper()}."


def asked_to_wait(name: str, owner: str, others: Sequence[str]) -> str:
    return (
        f"{name}, your code has not counted yet, because there is something you should know first: "
        f"{listed(others)} asked me to wait, and may know more about {owner}. Please speak to them if you "
        "can. If you are still sure, send the code again."
    )


def guesses_rest(who: str) -> str:
    return f"Too many wrong codes came from {who}, so I am taking none from there for a day."


def thanks(name: str, owner: str, grace_hours: int) -> str:
    return (
        f"Thank you, {name}, and I am so sorry. I will deliver what {owner} left {how_soon(grace_hours)}. "
        f"The Book will come to the chat where I wrote to you. {way_to_stop(grace_hours)}"
    )


def under_way(grace_hours: int) -> str:
    return f"Thank you. It is confirmed, and I will begin {how_soon(grace_hours)}. {way_to_stop(grace_hours)}"


def confirmed_to_owner(witness: str, grace_hours: int) -> str:
    return (
        f"{witness} has confirmed that you are gone, so I will carry your Book and letters "
        f"{how_soon(grace_hours)}. If that is wrong, reply with anything at all, and whatever has not yet "
        "gone will stay with me. Once they have gone, only /psychopomp watch starts me again.\n\n"
        "If you are family or a friend, I am so sorry. Please do not reply from this account."
    )


def confirmed_to_witness(name: str, owner: str, witness: str, grace_hours: int = 0) -> str:
    return (
        f"{greeting(name, owner)} I am so sorry to bring you this. {witness} has answered my question, and "
        f"tells me that {owner} has died or will never be able to answer. I will send what they left "
        f"{how_soon(grace_hours)}. {witness} will have the Book, and you can then send BOOK for a copy. "
        f"{way_to_stop(grace_hours)}"
    )
