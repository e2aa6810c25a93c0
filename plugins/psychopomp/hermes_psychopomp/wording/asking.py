"""From the first check-in to a witness's code."""

from collections.abc import Sequence

from .languages import Language
from .phrases import CHECK_INS, Reader, greeting, in_days, paragraphs, said, thank_you, way_to_stop, when


def not_the_code(t: Language) -> str:
    return t(
        "That is not a code I am waiting for, so nothing has happened. "
        "If I sent you one, please use the one in my latest message."
    )


def code_alone(t: Language) -> str:
    return t("Nothing has happened: a code counts only when it is the whole message, starting with PSY.")


def codes_rest(t: Language) -> str:
    return t("After so many wrong codes, I can take none from this chat for a day. Nothing is lost.")


def strangers_rest(t: Language) -> str:
    return said(codes_rest(t), from_your_own_chat(t))


def from_your_own_chat(t: Language) -> str:
    return t("If I sent you a code, please send it in the chat where you received it.")


def new_code_coming(t: Language) -> str:
    return t("That was not the code either. In case it was mislaid, I am sending you a new one.")


def already_confirmed(t: Language) -> str:
    return t(
        "It has already been confirmed, so that code was not needed. Send BOOK for a copy of the Book, or "
        "STATUS to learn what has been delivered."
    )


def owner_sent_code(t: Language) -> str:
    return t(
        "That code did not count: it came from the account that I watch over. A witness must write to me "
        "from their own account."
    )


def waiting(t: Language) -> str:
    return t(
        "Of course. Take the time you need, and I will write again in two weeks. If another witness sends me "
        "a code before then, I will first tell them that you asked me to wait."
    )


def _to_a_relative(t: Language) -> str:
    return t(
        "If you are family or a friend, and something has happened, I am so sorry. Please do not reply from "
        "this account, as that starts my wait again."
    )


def check_in(t: Reader, number: int, days: int, witnesses: Sequence[str]) -> str:
    opening = t(
        "It has been {days} since we last spoke, and I am thinking of you. Are you well? Any reply will do.",
        days=in_days(t, days),
    )
    names = t.listed(witnesses)
    then = (
        t("If I hear nothing in three days, I will ask {names} about you.", names=names)
        if number == CHECK_INS
        else t("If I hear nothing, I will soon write to {names}.", names=names)
    )
    tally = t("(Check-in {number} of {total})", number=number, total=CHECK_INS)
    return paragraphs(said(opening, then), said(_to_a_relative(t), tally))


def unreachable(t: Reader) -> str:
    news = t(
        "I cannot reach {owner}: for two weeks my messages have not gone through. It may be no more than a "
        "closed account. If you are in touch, please ask them to write to me, or reply FINE. Otherwise I "
        "will write again in two weeks."
    )
    return said(greeting(t), news)


def choices(t: Reader) -> str:
    lines = (
        t("If {owner} is well, reply FINE."),
        t("If you need time, or they are ill or away, reply WAIT."),
        t(
            "Only if you know that {owner} has died, or will never be able to answer, send me the code on "
            "its own. I will then deliver the Book and the letters that they left."
        ),
    )
    return "\n".join(f"• {line}" for line in lines)


def reminder(t: Language) -> str:
    return t("This is a gentle reminder.")


def request(t: Reader, days: int, *, is_reminder: bool, was_reached: bool, is_copy: bool) -> str:
    question = said(
        greeting(t),
        reminder(t) if is_reminder else "",
        t(
            "{owner} chose you as the person I should turn to if they fell silent. I have not heard from "
            "them for {days}.",
            days=in_days(t, days),
        ),
        t("My three check-ins went unanswered.") if was_reached else t("My messages no longer reach them."),
        t("There may be an ordinary reason. Would you find out how they are?"),
    )
    return paragraphs(question, a_copy(t) if is_copy else "", choices(t))


def a_copy(t: Reader) -> str:
    return t(
        "I am running from a copy of {owner}'s data, which was restored or moved. {owner} may be talking to "
        "the original, and I may hold letters that have since been withdrawn or sent."
    )


def new_code(t: Reader, *, is_resting: bool) -> str:
    lead = t("{name}, here is a new code. The old one no longer works.")
    return paragraphs(said(lead, codes_rest(t) if is_resting else ""), choices(t))


def guidance(t: Reader) -> str:
    lead = t(
        "That did not count as an answer, so nothing has changed. If it was sad news, I am so sorry. I can "
        "understand only the three typed replies below, and no voice note or picture."
    )
    return paragraphs(
        lead, choices(t), t("You will find the code in my earlier message. It begins with PSY.")
    )


def did_you_mean(t: Reader, word: str) -> str:
    if word == "fine":
        return t("That has not counted yet. Do you mean that {owner} is well? If so, reply FINE.")
    return t("That has not counted yet. Do you mean that I should wait? If so, reply WAIT.")


def asked_to_wait(t: Reader, others: Sequence[str]) -> str:
    return t(
        "{name}, your code has not counted yet: {names} asked me to wait, and may know more about {owner}. "
        "Please speak to them if you can. If you are still sure, send the code again.",
        names=t.listed(others),
    )


def guesses_rest(who: str) -> str:
    return f"Too many wrong codes came from {who}, so I am taking none from there for a day."


def thanks(t: Reader, hours: int | None) -> str:
    """What they have just said, when the letters will go, and how to stop them."""
    meaning = t(
        "With that code you have told me that {owner} has died, or will never be able to answer. "
        "I am so sorry."
    )
    return paragraphs(said(thank_you(t), meaning), said(when(t, hours), way_to_stop(t, hours)))


def confirmed_to_owner(t: Reader, witness: str) -> str:
    news = t(
        "{witness} has confirmed that you are gone. If that is wrong, send /psychopomp watch, and whatever "
        "has not yet gone will stay with me.",
        witness=witness,
    )
    return paragraphs(news, _to_a_relative(t))


def confirmed_to_witness(t: Reader, witness: str) -> str:
    news = t(
        "I am so sorry to bring you this. {witness} tells me that {owner} has died or will never be able to "
        "answer. Once the Book has been sent, you can send BOOK for a copy.",
        witness=witness,
    )
    return said(greeting(t), news)
