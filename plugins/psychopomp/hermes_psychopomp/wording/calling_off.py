"""The count has stopped. We know only that a message came from an account, and say no more than that."""

from collections.abc import Sequence

from .phrases import greeting, listed


def all_clear(name: str, owner: str, reason: str) -> str:
    return f"{greeting(name, owner)} {reason} Any code I sent you no longer works. Thank you for being there."


def account_used(owner: str, source: str) -> str:
    return (
        f"A message came from {owner}'s account ({source}), so I have stopped and must begin my wait again. "
        f"I cannot tell who sent it, so please do not take it as news of {owner}. If they have died, I am so "
        "sorry, and nothing is lost. Please ask whoever has their phone or computer not to write to me from "
        "it. When it has been quiet for as long again, I will write to you."
    )


def vouched_for(witness: str, owner: str) -> str:
    return f"{witness} tells me that {owner} is well, so I have stopped, and nothing will be sent."


def put_to_rest(owner: str) -> str:
    return f"A command from {owner}'s account has switched my watch off, so I will send nothing more."


def started_again(owner: str) -> str:
    return f"A command from {owner}'s account has started my watch again. I cannot tell who gave it."


def released(name: str, owner: str) -> str:
    reason = f"A command from {owner}'s account has released you as a witness, so you need not answer me."
    return all_clear(name, owner, reason)


def glad(owner: str) -> str:
    return (
        f"I am so glad. Thank you. I have stopped, and nothing will be sent. Do ask {owner} to write to me, "
        "or in time I will have to ask you again."
    )


def vouched(witness: str) -> str:
    return f"{witness} tells me that you are well, so I have started counting afresh. Do say hello."


def welcome_back(gone: Sequence[str], owner: str = "") -> str:
    """``owner`` is named when the reader may be someone else."""
    carried = f"These letters have been carried: {listed(gone)}." if gone else "No letter has been carried."
    stopped = (
        f"A message came from one of your accounts, so I have stopped, and the witnesses will know. {carried}"
    )
    if not owner:
        return stopped
    return (
        f"{stopped} Send /psychopomp watch to tell me that it was you.\n\nIf you are not {owner}, and they "
        "have died, I am so sorry. Nothing is lost. Please leave this chat quiet, and in time I will ask "
        "their witnesses again."
    )
