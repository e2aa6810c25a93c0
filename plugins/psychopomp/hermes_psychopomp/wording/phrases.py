"""What several messages share. ``count`` and ``listed`` are for the owner's commands, which stay English."""

from collections.abc import Sequence
from dataclasses import dataclass

from .languages import Language

CHECK_INS = 3
DAYS_TO_OBJECT = 3


@dataclass(frozen=True, eq=False)
class Reader(Language):
    """One person's language. Any sentence may use their ``{name}`` and the ``{owner}``'s."""

    to: str
    owner: str

    def __call__(self, sentence: str, plural: str = "", /, **values: object) -> str:
        return super().__call__(sentence, plural, **{"name": self.to, "owner": self.owner, **values})


def reader(t: Language, to: str = "", owner: str = "") -> Reader:
    return Reader(t.code, t.header, t.translations, to, owner)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")


def listed(names: Sequence[str], link: str = "and") -> str:
    return f" {link} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def said(*sentences: str) -> str:
    """A full stop as wide as a letter needs no space after it."""
    return " ".join(filter(None, sentences)).replace("。 ", "。")


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def greeting(t: Reader) -> str:
    return t("Hello {name}. I am Hermes, {owner}'s AI assistant.")


def thank_you(t: Reader) -> str:
    return t("Thank you, {name}.")


def in_days(t: Reader, days: int) -> str:
    return t("{n} day", "{n} days", n=days)


def with_code(t: Reader, text: str, code: str) -> str:
    """A witness has sent a code once before, to join, and must see that this one is another matter."""
    warning = t("⚠ This is not like the code with which you joined. Sending it says that {owner} has died.")
    return paragraphs(text, warning, t("The code is {code}", code=code))


def when(t: Reader, hours: int | None) -> str:
    """``hours`` until the passage, or None once it is over."""
    if hours is None:
        return t("Everything that is due and can be delivered has now been sent.")
    if not hours:
        return t("I will deliver what {owner} left now.")
    return t("I will deliver what {owner} left in {time}.", time=t("{n} hour", "{n} hours", n=hours))


def way_to_stop(t: Reader, hours: int | None) -> str:
    if hours:
        return t(
            "If this is a mistake, reply STOP before then. Any other message will also make me pause and ask."
        )
    if hours is None:
        return ""
    return t("If this is a mistake, reply STOP at once, and I will keep back whatever has not gone.")
