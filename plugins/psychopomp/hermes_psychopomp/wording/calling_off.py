"""The count has stopped. We know only that a message came from an account, and say no more than that."""

from collections.abc import Sequence

from .asking import a_copy
from .phrases import Reader, greeting, paragraphs, said


def all_clear(t: Reader, reason: str) -> str:
    return said(greeting(t), reason, t("Any code I sent you no longer works. Thank you for being there."))


def account_used(t: Reader, source: str) -> str:
    """``source`` is in English, and others are given only the platform's name from it."""
    place = source if t.code == "en" else source.partition(" on ")[2]
    return t(
        "A message came from {owner}'s account{place}, so I have stopped. I cannot tell who sent it, so "
        "please do not take it as news of {owner}. If they have died, I am so sorry, and nothing is lost. "
        "Please let nobody write to me from their phone or computer. If the watch stays on and all is quiet "
        "for as long again, I will write to you.",
        place=place and f" ({place})",
    )


def vouched_for(t: Reader, witness: str) -> str:
    return t(
        "{witness} tells me that {owner} is well, so I have stopped, and nothing will be sent.",
        witness=witness,
    )


def put_to_rest(t: Reader) -> str:
    return t("A command from {owner}'s account has switched my watch off, so I will send nothing more.")


def started_again(t: Reader) -> str:
    return t("A command from {owner}'s account has started my watch again. I cannot tell who gave it.")


def released(t: Reader) -> str:
    return t("A command from {owner}'s account has released you as a witness, so you need not answer me.")


def counting_afresh(t: Reader) -> str:
    return said(a_copy(t), t("So I have stopped, and must begin my wait again."))


def glad(t: Reader) -> str:
    return t(
        "I am so glad. Thank you. I have stopped, and nothing will be sent. Do ask {owner} to write to me, "
        "or in time I will have to ask you again."
    )


def vouched(witness: str) -> str:
    return f"{witness} tells me that you are well, so I have started counting afresh. Do say hello."


def welcome_back(t: Reader, gone: Sequence[str], *, is_in_doubt: bool) -> str:
    """``gone`` says of each letter that has left, or begun to, how it stands."""
    stopped = t("A message came from one of your accounts, so I have stopped, and the witnesses will know.")
    doubt = t(
        "Send /psychopomp watch to tell me that it was you. If you are not {owner}, and they have died, I am "
        "so sorry. Nothing is lost. Please leave this chat quiet, and in time I will ask their witnesses "
        "again."
    )
    carried = gone or [t("No letter has been carried.")]
    return paragraphs(said(stopped, *carried), doubt if is_in_doubt else "")
