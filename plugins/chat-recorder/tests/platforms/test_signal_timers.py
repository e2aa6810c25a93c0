from types import SimpleNamespace

import pytest
from support import MORNING, entry

from hermes_recorder._shared.platforms.base import Activity
from hermes_recorder.platforms.signal import SignalConnection


@pytest.mark.parametrize(("seconds", "mark"), [(3600, "yes"), (0, None)])
def test_a_message_under_a_timer_is_marked(root, record, seconds, mark):
    platform = SimpleNamespace(name="signal", admits=lambda *_: True)
    data, number = {"sourceName": "Ada", "expiresInSeconds": seconds}, "+447700900123"
    activity = Activity("message", number, number, "1", MORNING.timestamp(), "The code is 4711", True, data)
    record(*SignalConnection(platform, None).read(activity))
    assert entry(root, id=1).fields.get("disappears") == mark
