"""What earlier releases wrote opens whole."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from hermes_bilinc.memories.spaces import Space
from hermes_bilinc.server.local_copy import LocalCopy
from hermes_bilinc.stores.choice import ChoiceFile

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


def test_the_copy_and_outbox_of_1_1_0_in_a_profile_that_was_then_renamed(start, server, tmp_path):
    home = shutil.copytree(GOLDEN / "1.1.0", tmp_path / "home")
    choice = ChoiceFile(home).settle("job", ["work"], False, ())
    assert (choice.store, choice.id) == ("hosted", "work")
    copy = LocalCopy(choice.id, home, None)
    assert (copy.size(), [m.text for m in copy.pinned(Space("work"))]) == (
        6,
        ["Ada must never have penicillin"],
    )
    copy.tidy()
    assert [hit.item.key for hit in copy.index.search("York")] == ["hermes1::work::owner::home"]

    for key, fields in json.loads((home / "server.json").read_text(encoding="utf-8")).items():
        server.put(key, **fields)
    process = start(name=choice.id)
    process.write("Ada plays the cello")
    process.end_turn()
    assert (server.values("::bins"), len(server.values("builtin"))) == (
        ["Bins go out Tuesday, café first"],
        1,
    )
    assert [write.value for write in process.outbox.refused()] == ["The odd one"]


def test_a_copy_of_an_unknown_format_is_not_taken_for_ours(tmp_path):
    shutil.copy(GOLDEN / "1.1.0/copy.db", tmp_path)
    with closing(sqlite3.connect(tmp_path / "copy.db")) as db:
        db.execute("PRAGMA user_version = 99")
    assert LocalCopy("work", tmp_path, None).size() == 0
