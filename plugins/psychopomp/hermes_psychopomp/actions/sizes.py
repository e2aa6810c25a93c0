"""Whether a letter's files can travel the way that the letter will."""

from collections.abc import Iterator

from .._shared.platforms.registry import facts
from ..model.refusal import Refusal
from ..model.state import Envelope, platform_of
from ..watch.machine import Watch


def largest_file(address: str) -> int:
    return facts(platform_of(address)).largest_file


def _too_large_for(address: str, envelope: Envelope) -> str:
    size = max((file.size for file in envelope.files), default=0)
    if not (address and size) or size <= (most := largest_file(address)):
        return ""
    return (
        f"A file of {size / 10**6:.1f} MB in your letter to {envelope.to} cannot be sent on "
        f"{platform_of(address).title()}, which takes {most // 10**6} MB."
    )


def size_faults(watch: Watch, envelope: Envelope) -> Iterator[str]:
    """A letter without a channel goes to whichever witness confirms."""
    witnesses = [witness.chat.address for witness in watch.witnesses if witness.chat]
    for address in [envelope.destination] if envelope.destination else witnesses:
        if fault := _too_large_for(address, envelope):
            yield f"{fault} Only a kit will hold it, unless you seal it again with another channel."


def checked_sizes(watch: Watch, envelope: Envelope) -> list[str]:
    """Refuses a file that the letter's own channel cannot carry, and returns doubts about a witness's."""
    if fault := _too_large_for(envelope.destination, envelope):
        raise Refusal(f"{fault} Make it smaller, or choose another channel.")
    return list(size_faults(watch, envelope))
