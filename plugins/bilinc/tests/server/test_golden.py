"""An outbox that version 1.0.0 wrote opens whole, and all of it is delivered."""

import json
import shutil
from pathlib import Path

GOLDEN = Path(__file__).parents[1] / "golden"


def test_the_first_releases_outbox(start, server):
    for key, value in json.loads((GOLDEN / "server-1.0.0.json").read_text(encoding="utf-8")).items():
        server.put(key, value)
    process = start()
    shutil.copy(GOLDEN / "outbox-1.0.0.db", process.outbox.path)
    process.write("Ada lives in York", "Ada plays the cello")
    assert [copy.text for copy in process.mirror.copies()] == ["Ada lives in York", "Ada plays the cello"]
    assert len(process.outbox.waiting()) == 6

    process.end_turn()
    assert sorted(server.values()) == [
        "Ada lives in York",
        "Ada plays the cello",
        "Ada's street is Mill Road",
        "Ben is allergic to kiwi",
        "Bins go out Tuesday, café first",
        "User: Is it raining?\nAssistant: It is.",
    ]
    assert process.outbox.waiting() == []
    assert [write.value for write in process.outbox.refused()] == ["The odd one"]
