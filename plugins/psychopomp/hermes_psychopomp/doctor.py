"""What would keep the watch from doing its work, and what to do about it."""

from collections.abc import Iterator

from .owner.actions import admission_notes
from .owner.service import Service
from .storage.profile import KEEPER_LOCK
from .watch import people
from .watch.machine import Watch
from .watch.state import DAY, platform_of


def examine(service: Service) -> tuple[str, bool]:
    """The report, and whether it found nothing to mend."""
    status, has_gateway = service.status(), service.profile.is_held(KEEPER_LOCK)
    with service.profile.reading() as (watch, _):
        faults = [*status.warnings, *people.missing(watch)]
        if not has_gateway and watch.state.phase == "resting":
            faults.append("No gateway is running, and only a gateway can keep watch: `hermes gateway start`.")
        advice = list(_advice(watch, has_gateway))
    verdict = [] if faults else ["✓ The data is sound, every letter has its key, and messages get through."]
    lines = [status.watch.sentence, *verdict, *(f"✗ {f}" for f in faults), *(f"• {a}" for a in advice)]
    return "\n".join(lines), not faults


def _advice(watch: Watch, has_gateway: bool) -> Iterator[str]:
    import psutil

    if getattr(psutil, "sensors_battery", lambda: None)():
        yield "This looks like a laptop. While it sleeps no watch is kept, so use a machine that stays on."
    if not watch.witnesses or len(watch.witnesses) < len(watch.state.witnesses):
        yield from admission_notes(watch)
    if len(watch.witnesses) == 1:
        yield f"Everything rests on {watch.witnesses[0].name}. A second witness would be a safeguard."
    for witness in watch.witnesses:
        if witness.chat and watch.now - witness.chat.heard_at > 365 * DAY:
            yield f"{witness.name}'s chat has not been tried within a year. Send /psychopomp test witnesses"
    addresses = [
        *(("your chat", chat.address) for chat in watch.state.chats),
        *((f"{w.name}'s chat", w.chat.address) for w in watch.witnesses if w.chat),
        *((f"the letter to {e.to}", e.address) for e in watch.waiting if e.address),
    ]
    for what, address in addresses if has_gateway else ():
        if platform_of(address) not in watch.state.connected:
            yield f"{platform_of(address)} is not connected, and {what} depends on it."
