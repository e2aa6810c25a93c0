"""Checking a letter's channel while its writer can still correct it."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

from ..model.refusal import Refusal, folded
from ..model.state import platform_of
from ..watch.machine import Watch
from ..wording import listed


@dataclass(frozen=True)
class Form:
    """What a platform's chat ids look like."""

    pattern: str
    advice: str
    group: str = "(?!)"
    """How the id of a chat with several people begins."""


_PHONE = r"\+[1-9](?:[ ()\-]{0,2}\d){6,14}"
_A_PHONE = "a phone number with its country code, such as +447700900123"
FORMS = {
    "telegram": Form(
        r"-?[1-9]\d{0,15}",
        "the number of their chat with your Hermes, such as 123456789. A bot cannot write to a @username or "
        "to a phone number",
        "-",
    ),
    "discord": Form(r"\d{1,20}", "the number of a channel or of a direct chat, and not a person's name"),
    "slack": Form(r"[CDGUW][A-Z0-9]{2,20}\b", "the id of a conversation, such as D0123456789", "[CG]"),
    "matrix": Form(r"![^\s:]+(?::[a-z0-9.-]+(?::\d+)?)?", "the id of a room, such as !abc:example.org"),
    "mattermost": Form(r"[a-z0-9]{26}", "the 26 characters of a channel's id"),
    "email": Form(r"[^\s@:,;<>]+@[\w-]+(?:\.[\w-]+)+", "an address such as lea@example.org"),
    "sms": Form(_PHONE, _A_PHONE),
    "whatsapp": Form(
        rf"[\d-]+@(?:s\.whatsapp\.net|lid|g\.us)|{_PHONE}|[1-9]\d{{6,14}}", _A_PHONE, r".*@g\.us"
    ),
    "signal": Form(rf"{_PHONE}|group:[\w+/=]+|[A-Za-z][\w.-]*|[0-9a-f-]{{36}}", _A_PHONE, "group:"),
}
# Ids of a possible form that are more often a mistake.
_DOUBTFUL = {
    r"telegram:\d{11,}": "That looks like a phone number, which a Telegram bot cannot write to.",
    r"signal:(?!group:|[0-9a-f-]{36})[A-Za-z].*": "Signal rarely finds someone by name. A number is safer.",
}
_WHAT_A_CHANNEL_IS = "A channel is platform:chat-id, such as telegram:12345, or the name of a witness."


@dataclass(frozen=True)
class Address:
    address: str = ""
    witness: str = ""
    doubts: tuple[str, ...] = ()


def channel_address(channel: str) -> str | None:
    match = re.fullmatch(r"([A-Za-z][\w-]*)\s*:\s*(\S{1,200})", channel.strip())
    return f"{match[1].lower()}:{match[2]}" if match else None


def check_address(channel: str, watch: Watch, set_up: frozenset[str]) -> Address:
    """``set_up`` holds the platforms that Hermes is set up for, if that is known."""
    if not channel:
        return Address()
    state = watch.state
    for witness in state.witnesses:
        if folded(witness.name) == folded(channel):
            if not witness.chat:
                raise Refusal(
                    f"{witness.name} has not accepted your invitation yet, so I have no chat for them."
                )
            return Address(witness.chat.address, witness.name)
    if re.match(r"\w+://", channel):
        raise Refusal(f"I cannot send a letter to a link. {_WHAT_A_CHANNEL_IS}")
    if not (address := channel_address(re.sub(_PHONE + "$", _without_gaps, channel))):
        raise Refusal(_WHAT_A_CHANNEL_IS)
    known = {chat.address for chat in (*state.chats, *(w.chat for w in state.witnesses)) if chat}
    if address in known:
        return Address(address)
    platform, _, chat_id = address.partition(":")
    doubts = _check_platform(platform, {*state.connected, *map(platform_of, known)}, set_up)
    if form := FORMS.get(platform):
        if not re.fullmatch(form.pattern, chat_id):
            raise Refusal(f"After “{platform}:” I need {form.advice}.")
        if re.match(form.group, chat_id):
            doubts.append("That chat is a group, so everyone in it will be able to read the letter.")
    doubts += [doubt for pattern, doubt in _DOUBTFUL.items() if re.fullmatch(pattern, address)]
    return Address(address, doubts=tuple(doubts))


def _without_gaps(phone: re.Match[str]) -> str:
    return re.sub(r"\(0\)|[ ()\-]", "", phone[0])


def _check_platform(platform: str, seen: set[str], set_up: frozenset[str]) -> list[str]:
    if platform in seen | set_up:
        return []
    if platform in FORMS and not set_up:
        return [f"This Hermes is not on {platform} yet. Set that up, or the letter cannot go there."]
    has = f" It is on {listed(sorted(seen | set_up))}." if seen | set_up else ""
    nearest = [] if platform in FORMS else get_close_matches(platform, {*FORMS, *seen, *set_up}, 1)
    raise Refusal(
        f"This Hermes is not on “{platform}”.{has}" + "".join(f" Did you mean {n}?" for n in nearest)
    )
