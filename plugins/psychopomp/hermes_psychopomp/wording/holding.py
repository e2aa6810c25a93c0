"""Holding the passage, and letting it go on."""

from collections.abc import Sequence

from .asking import reminder
from .phrases import DAYS_TO_OBJECT, Reader, in_days, paragraphs, said, thank_you


def owners_account(t: Reader) -> str:
    return t("{owner}'s account")


def _ways_on(t: Reader) -> str:
    lines = (
        t("If {owner} is alive, reply FINE."),
        t("If you are not sure, take your time."),
        t("If {owner} has died, or will never be able to answer, send the code below, on its own."),
    )
    return "\n".join(f"• {line}" for line in lines)


def stopped_as_asked(t: Reader) -> str:
    return t("{name}, I have paused, and nothing more will be sent for now.")


def paused_to_ask(t: Reader) -> str:
    why = t("I cannot understand ordinary messages, so I pause in case you meant to stop me.")
    return said(stopped_as_asked(t), why)


def still_paused(t: Reader) -> str:
    return t("{name}, I am still paused. Only a code can make me go on, and that was not one.")


def may_have_missed(t: Reader) -> str:
    return t(
        "I could not receive messages for a while. If you wrote and had no answer, please send it again."
    )


def hold_question(t: Reader) -> str:
    return paragraphs(t("Shall I go on?"), _ways_on(t))


def only_the_owner_calls_it_off(t: Reader) -> str:
    return t(
        "I am sorry that I cannot take back what has gone. Please ask {owner} to send me /psychopomp watch, "
        "which calls off the rest. If you were mistaken, the code below lets me go on."
    )


def may_be_overruled(t: Reader) -> str:
    return t(
        "After {days} without a word from you, another witness's code could also let me go on.",
        days=in_days(t, DAYS_TO_OBJECT),
    )


def paused_by(t: Reader, holders: Sequence[str]) -> str:
    return t(
        "A message came from {names}, so I have paused, and nothing more will be sent for now.",
        names=t.listed(holders),
    )


def _to_call_it_off(t: Reader) -> str:
    return t("If you are alive, send /psychopomp watch and I will call it off.")


def held(t: Reader, holder: str) -> str:
    return said(paused_by(t, [holder]), _to_call_it_off(t))


def held_to_witness(t: Reader, holder: str) -> str:
    rest = t(
        "Please find out whether it was meant to stop me. If I hear no more from them for {days}, your "
        "code can let me go on.",
        days=in_days(t, DAYS_TO_OBJECT),
    )
    return paragraphs(said(paused_by(t, [holder]), rest), _ways_on(t))


def hold_reminder(t: Reader, other_holders: Sequence[str]) -> str:
    why = paused_by(t, other_holders) if other_holders else stopped_as_asked(t)
    return paragraphs(said(reminder(t), why), hold_question(t))


def too_soon(t: Reader, holders: Sequence[str], days: int) -> str:
    wait = t(
        "I cannot go on yet, because I must leave time for an objection. If you are still sure in {days}, "
        "please send your code again.",
        days=in_days(t, days),
    )
    return said(thank_you(t), paused_by(t, holders), wait)


def going_on(t: Reader, witness: str) -> str:
    return t("{witness} has asked me to go on.", witness=witness)


def pressed(t: Reader, witness: str, days: int) -> str:
    still = t(
        "I am still paused because of your message, but in {days} their code will be enough, unless you "
        "reply STOP.",
        days=in_days(t, days),
    )
    return paragraphs(said(going_on(t, witness), still), _ways_on(t))


def going_on_to_owner(t: Reader, witness: str) -> str:
    return said(going_on(t, witness), _to_call_it_off(t))


def too_late(t: Reader, report: str) -> str:
    return paragraphs(
        t(
            "If you meant to stop me, I am so sorry: everything that I could send has already gone, and I "
            "cannot take it back."
        ),
        report,
        t(
            "If it was a mistake, please tell these people. Only {owner} can start my watch again, with "
            "/psychopomp watch"
        ),
    )
