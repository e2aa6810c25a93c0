"""Checking a letter's channel while its writer can still correct it."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

from .._shared.platforms import registry
from .._shared.platforms.base import PHONE
from ..model.refusal import Refusal, folded
from ..model.state import platform_of
from ..watch.machine import Watch
from ..wording import listed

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
    if not (address := channel_address(re.sub(PHONE + "$", _without_gaps, channel))):
        raise Refusal(_WHAT_A_CHANNEL_IS)
    known = {chat.address for chat in (*state.chats, *(w.chat for w in state.witnesses)) if chat}
    if address in known:
        return Address(address)
    platform, _, chat_id = address.partition(":")
    doubts = _check_platform(platform, {*state.connected, *map(platform_of, known)}, set_up)
    if form := registry.facts(platform).address:
        if not re.fullmatch(form.pattern, chat_id):
            raise Refusal(f"After “{platform}:” I need {form.advice}.")
        if re.match(form.group, chat_id):
            doubts.append("That chat is a group, so everyone in it will be able to read the letter.")
        if re.fullmatch(form.doubt[0], chat_id):
            doubts.append(form.doubt[1])
    return Address(address, doubts=tuple(doubts))


def _without_gaps(phone: re.Match[str]) -> str:
    return re.sub(r"\(0\)|[ ()\-]", "", phone[0])


def _check_platform(platform: str, seen: set[str], set_up: frozenset[str]) -> list[str]:
    if platform in seen | set_up:
        return []
    if platform in registry.names() and not set_up:
        return [f"This Hermes is not on {platform} yet. Set that up, or the letter cannot go there."]
    has = f" It is on {listed(sorted(seen | set_up))}." if seen | set_up else ""
    nearest = (
        []
        if platform in registry.names()
        else get_close_matches(platform, {*registry.names(), *seen, *set_up}, 1)
    )
    raise Refusal(
        f"This Hermes is not on “{platform}”.{has}" + "".join(f" Did you mean {n}?" for n in nearest)
    )
