"""What several messages share."""

from collections.abc import Sequence

CHECK_INS = 3
DAYS_TO_OBJECT = 3


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")


def listed(names: Sequence[str], link: str = "and") -> str:
    return f" {link} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def greeting(name: str, owner: str) -> str:
    return f"Hello {name}. I am Hermes, {owner}'s AI assistant."


def with_code(text: str, code: str) -> str:
    return f"{text}\n\nThe code is {code}"


def how_soon(grace_hours: int) -> str:
    return f"in {count(grace_hours, 'hour')}" if grace_hours else "now"


def way_to_stop(grace_hours: int) -> str:
    if grace_hours:
        return "You need not reply. Until then, any message from you will make me pause and ask."
    return "If this is a mistake, reply STOP at once, and I will keep back whatever has not gone."
