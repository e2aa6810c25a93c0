"""A clip: what the owner is asked to agree to, and the export that follows."""

import re
from dataclasses import dataclass

from ..activity.clips import LONGEST_CLIP, Contents, inspect
from ..activity.spells import Span
from ..activity.timeline import in_words
from ..evidence.privacy import label
from ..server.client import Client, Server
from ..server.devices import ask_all
from ..server.faults import Fault
from .act import Recall
from .periods import period_of, span_of

_SECONDS_TO_CHECK, _SECONDS_TO_EXPORT = 60, 600


@dataclass(frozen=True)
class Offer:
    span: Span
    device: str
    words: str


def offer(recall: Recall, typed: str) -> Offer:
    """``typed`` is a period, which may end in ``on <device>``."""
    clock, servers = recall.clock, recall.servers
    if (on := re.fullmatch(r"(.*) on (.+)", typed)) and (
        chosen := tuple(server for server in servers if server.name.lower() == on[2].lower())
    ):
        typed, servers = on[1], chosen
    period = period_of(typed, clock)
    start, end = (moment.replace(microsecond=0) for moment in span_of(period, clock))
    if period.is_moment or not typed.strip() or end - start > LONGEST_CLIP:
        raise Fault(
            "bad_period", f"Name a stretch of at most {in_words(LONGEST_CLIP)}, such as 14:00 to 14:10."
        )
    server, contents = _source(recall, servers, (start, end))
    secret = " It also holds what looks like a password or a key." * contents.has_secret
    return Offer(
        (start, end),
        server.name,
        f"Screenpipe{f' on {server.name}' * bool(server.name)} will export {clock.label(start)} to "
        f"{clock.label(end)} ({in_words(end - start)}) as a video with sound, on its own computer. "
        f"It shows {', '.join(contents.apps)}, and whatever was beside them. "
        f"Nothing in it is redacted.{secret}",
    )


def export(recall: Recall, agreed: Offer) -> str:
    """The stretch is checked again, since the exclusions may have changed."""
    servers = tuple(server for server in recall.servers if server.name == agreed.device)
    if not servers:
        raise Fault("no_clip", "The devices have changed. Ask again.")
    server, _ = _source(recall, servers, agreed.span)
    try:
        with Client(server, _SECONDS_TO_EXPORT) as client:
            path, size = client.export(*agreed.span)
    except Fault as fault:
        if fault.kind == "slow":
            return "Screenpipe has not finished yet. The clip will be in the `exports` folder of its data."
        if fault.status == 404:
            raise Fault("no_clip", "This Screenpipe is too old to export. Update it.") from None
        raise
    where = f"on {server.name}" if server.name else "on Screenpipe's computer"
    return f"The clip is {where}, at `{label(path, 500).replace('`', '')}` ({size / 1e6:.1f} MB)."


def _source(recall: Recall, servers: tuple[Server, ...], span: Span) -> tuple[Server, Contents]:
    replies = ask_all(
        servers,
        _SECONDS_TO_CHECK,
        lambda client: inspect(client, recall.exclusions, span, recall.clock.now),
        5,
    )
    recorded = [(server, contents) for server, contents in replies.given.items() if contents.apps]
    if len(recorded) > 1:
        names = " or ".join(f"`on {server.name}`" for server, _ in recorded)
        raise Fault("no_clip", f"Several computers recorded then. Add {names}.")
    if not recorded:
        raise Fault.of_several("no_clip", replies.complaints or ["No screen was captured then."])
    return recorded[0]
