"""A clip is offered only for a stretch in which every frame may be shown."""

from datetime import timedelta

import afternoon
import pytest
from afternoon import EXCLUSIONS, HIDDEN, use
from recall_sets import AFTERNOON, recall_from

from hermes_screenpipe.recall import clips
from hermes_screenpipe.server.faults import Fault

NOON = AFTERNOON.now - timedelta(hours=27.5)


@pytest.fixture(autouse=True)
def _afternoon(server):
    afternoon.play(server, server, NOON)
    use(server, NOON, 20, 0.2, "Bitwarden", focused=False)
    use(server, NOON, 30, 0.2, "screenpipe", "Timeline")
    use(server, NOON, 5, 0.2, "Terminal", text="password=hunter2-x9")


def test_a_clip_is_exported_as_offered_unless_it_has_since_been_excluded(server):
    offer = clips.offer(recall_from(server), "yesterday 12:00 to 12:10")
    assert "Code, Terminal" in offer.words
    assert "looks like a password" in offer.words
    with pytest.raises(Fault, match="excluded"):
        clips.export(recall_from(server, exclude_apps=("Terminal",)), offer)
    assert server.exports == []
    assert ".mp4" in clips.export(recall_from(server), offer)
    assert server.exports == [{"start": "2026-12-08T12:00:00Z", "end": "2026-12-08T12:10:00Z"}]
    server.has_only_search = True
    with pytest.raises(Fault, match="too old"):
        clips.export(recall_from(server), offer)


@pytest.mark.parametrize(
    ("times", "settings", "said"),
    [
        ("13:30 to 13:36", {}, "excluded appears 5 min 0 s"),
        ("13:40 to 13:41", {}, "excluded"),
        ("12:15 to 12:25", {}, "excluded"),
        ("12:25 to 12:35", {}, "own windows"),
        ("14:35 to 14:40", {"exclude_apps": ("zoom",)}, "excluded"),
        ("12:00 to 12:01", {"exclude_apps": ("audio",)}, "has sound"),
        ("9:00 to 9:30", {}, "No screen was captured"),
        ("9:00 to 19:30", {}, "at most 4 hours"),
    ],
)
def test_refused(server, times, settings, said):
    with pytest.raises(Fault, match=said) as refusal:
        clips.offer(recall_from(server, **EXCLUSIONS | settings), f"yesterday {times}")
    assert not any(name in str(refusal.value) for name in HIDDEN)
