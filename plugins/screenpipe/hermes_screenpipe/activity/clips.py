"""Looking through a stretch of the recording before it is exported. Pictures cannot be redacted."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from .._shared.privacy.markers import REDACTED
from ..evidence.privacy import Exclusions, label, shown
from ..evidence.spoken import redacted_speech
from ..server.client import Client, Lookup
from ..server.faults import Fault
from .reading import read
from .spells import MINUTE, Span

LONGEST_CLIP = timedelta(hours=4)


@dataclass(frozen=True)
class Contents:
    apps: list[str]
    """Empty when there is no frame."""
    has_secret: bool


def inspect(client: Client, exclusions: Exclusions, span: Span, now: datetime) -> Contents:
    """Every frame is read in full, on every monitor. It raises unless all of them may be shown."""
    start, end = span
    if not exclusions.allow_speech:
        raise Fault("no_clip", "A clip has sound, and `exclude_apps` excludes audio.")
    count = client.search(Lookup(labels_only=True), start, end, 1).total
    frames = {frame for batch in client.everything(Lookup(), start, end) for frame in batch}
    if not (count or frames):
        return Contents([], False)
    # Sound is exported in whole chunks, which reach beyond the stretch.
    record = read(client, exclusions, (start - MINUTE, end + MINUTE), now)
    barred = [
        *(frame.at for frame in frames if not exclusions.allow(frame)),
        *(max(a, start) for a, b, place in record.stretches if place.is_private and a < end and b > start),
        *(max(meeting.start, start) for meeting in record.meetings if meeting.is_private),
    ]
    if barred:
        moment = min(barred) - start
        when = f"{moment // MINUTE} min {moment.seconds % 60} s into it"
        raise Fault("no_clip", f"Something excluded appears {when}, and pictures cannot be redacted.")
    if len(frames) < count or record.caveat or record.since > start:
        cause = "Part of it cannot be checked against the exclusions, such as Screenpipe's own windows."
        raise Fault("no_clip", f"{record.why_not_earlier or cause} Choose another stretch.")
    spoken = (said.text for said in redacted_speech(record.speech) if start <= said.at <= end)
    seen = map(shown, {frame.text for frame in frames})
    has_secret = any(REDACTED in text for texts in (spoken, seen) for text in texts)
    return Contents(sorted({label(shown(app), 40) for app in {frame.app for frame in frames}}), has_secret)
