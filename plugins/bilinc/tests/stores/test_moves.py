"""``connect``, ``disconnect`` and ``import``: nothing lost, nothing doubled."""

import json
import time
from argparse import Namespace
from datetime import UTC
from pathlib import Path

import pytest

from hermes_bilinc.memories.errors import FileError, Refused
from hermes_bilinc.memories.spaces import Space
from hermes_bilinc.terminal import moves
from hermes_bilinc.terminal.actions import Commands
from shared.testing.bilinc import WRITES, lose_reply, maintenance, refuse
from shared.testing.files import contents

OWN = "hermes1::default::owner::"
GOLDEN = Path(__file__).parents[1] / "golden/1.1.0/export.json"


@pytest.fixture
def kind():
    return "local"


@pytest.fixture
def lived_in(process, chat):
    chat.tool("remember", key="home", value="Leeds", importance=0.4, cues="address")
    for town in ("York", "Leeds", "Hull"):
        chat.tool("revise", key="home", value=town, reason=f"Moved to {town}")
    chat.tool("remember", key="allergy", value="No penicillin, é😀", memory_type="procedural")
    chat.tool("revise", key="allergy", pinned=True)
    process.chat(Space("local", "person-1")).tool("remember", key="kiwi", value="Ben avoids kiwi")
    process.chat(capture_turns=True).turn.capture("Is it raining?", "It is.")
    process.write("Ada plays the cello")
    process.end_turn()
    return process


STEPS = 9


def connect(process):
    return moves.connect(process.local, process.hosted, process.choice, is_agreed=True)


def disconnect(process, from_copy=False):
    return moves.disconnect(process.hosted, process.local, process.choice, from_copy=from_copy)


def values(process):
    return {m.key.rpartition("::")[2]: m.text for m in process.store.memories()}


def steps(process, name):
    return [step.value for step in process.local.file.record(f"hermes1::local::owner::{name}").steps]


def on_disk(process, word):
    return [path.name for path, content in contents(process.home.glob("*.*")).items() if word in content]


def test_there_and_back_changes_nothing(lived_in, server, capsys):
    before, chat = lived_in.local.file.records(), lived_in.chat()
    connect(lived_in)
    said = capsys.readouterr().out
    assert all(words in said for words in ("uploads 5 memories", "1 other people's", f"{STEPS} in all"))
    assert "just moved" in chat.tool("remember", key="late", value="From a turn under way")["error"]
    lived_in.end_turn()
    assert (server.credits, server.changes[OWN + "home"][1]["reason"]) == (2000 - STEPS, "Moved to York")
    assert (
        server.entries[server.key_of("User: Is it raining?\nAssistant: It is.")].expires_at
        < time.time() + 3e6
    )
    assert "penicillin, é😀 (pinned)" in lived_in.chat().recall("What is my address?")
    disconnect(lived_in)
    lived_in.end_turn()
    assert lived_in.local.file.records() == before
    connect(lived_in)
    assert server.credits == 2000 - STEPS


@pytest.mark.parametrize("fault", [lose_reply, maintenance])
@pytest.mark.parametrize("after", [0, 2, 3, 5])
def test_connect_resumes_without_doubles(lived_in, server, fault, after):
    server.fail(lambda answer: answer(), *WRITES, times=after)
    server.fail(fault, *WRITES, times=1)
    with pytest.raises(Refused, match="Run it again"):
        connect(lived_in)
    assert lived_in.store is lived_in.local
    connect(lived_in)
    assert (sum(map(len, server.changes.values())), len(server.entries)) == (STEPS, 5)


def test_a_conversation_that_outlasts_its_store_revives_nothing(lived_in, server):
    for move, old, file in ((connect, lived_in.local, "search.db"), (disconnect, lived_in.hosted, "copy.db")):
        assert old.upkeep.settle(90, with_meaning=True)
        move(lived_in)
        server.received.clear()
        old.upkeep.hasten()
        old.catch_up("s1")
        old.settle(90)
        assert (server.received, (lived_in.home / file).exists()) == ([], False)


def test_a_write_during_the_upload_goes_too(lived_in, server):
    def meanwhile(answer):
        lived_in.chat().tool("remember", key="late", value="Just in time")
        lived_in.chat().tool("forget", key="home")
        return answer()

    server.fail(meanwhile, "revise", times=1)
    connect(lived_in)
    assert (server.values("::late"), server.values("::home")) == (["Just in time"], [])


def test_what_bilinc_refuses_or_masks_is_not_lost(lived_in, server, capsys):
    server.masked_word = "kiwi"
    server.fail(refuse(422, "secret_detected"), *WRITES, holding="York")
    server.fail(refuse(422, "secret_detected"), *WRITES, holding="penicillin")
    with pytest.raises(Refused, match="still used from this machine"):
        connect(lived_in)
    assert "allergy was not uploaded" in capsys.readouterr().out
    lived_in.chat().tool("revise", key="allergy", value="No antibiotics")
    connect(lived_in)
    disconnect(lived_in)
    assert (values(lived_in)["kiwi"], len(steps(lived_in, "home"))) == ("Ben avoids kiwi", 4)


def test_a_key_that_bilinc_uses_for_something_else_keeps_both(lived_in, server):
    server.put(OWN + "home", "Paris")
    connect(lived_in)
    disconnect(lived_in)
    assert (values(lived_in)["home"], values(lived_in)["home-2"]) == ("Paris", "Hull")


def test_what_happens_while_connected_comes_home(lived_in, server):
    connect(lived_in)
    chat = lived_in.chat()
    chat.tool("revise", key="home", value="Bath")
    chat.tool("forget", key="allergy")
    del server.entries[server.key_of("Ben avoids kiwi")]
    lived_in.refresh()
    assert on_disk(lived_in, b"enicill") == on_disk(lived_in, b"avoids") == []
    server.put("dog", {"text": "Biscuit", "legs": 4})
    server.put("hermes1::work::owner::client", "Initech")
    server.credits = 0
    chat.tool("remember", key="bins", value="Tuesday")
    chat.tool("remember", key="dog", value="Rex")
    disconnect(lived_in)
    assert [value["text"] for value in steps(lived_in, "home")] == ["Leeds", "York", "Leeds", "Hull", "Bath"]
    assert {"Tuesday", "Biscuit", "Rex"} < set(values(lived_in).values())
    assert on_disk(lived_in, b"nitech") == lived_in.hosted.unsent() == []

    server.credits = 20
    lived_in.chat().tool("forget", key="home")
    connect(lived_in)
    assert (server.values("::home"), server.values("::bins")) == ([], ["Tuesday"])


@pytest.mark.parametrize("kind", ["hosted"])
@pytest.mark.parametrize("from_copy", [False, True])
def test_someone_who_began_on_bilinc_can_leave(process, chat, server, from_copy):
    process.choice.settle("default", (), True, ())
    chat.tool("remember", key="home", value="Leeds", pinned=True)
    chat.tool("revise", key="home", value="York", reason="Moved")
    process.write("Ada plays the cello")
    process.end_turn()
    process.refresh()
    server.fail(maintenance, "history")
    with pytest.raises(Refused, match="still used from Bilinc"):
        disconnect(process)
    server.stop() if from_copy else server.heal()
    disconnect(process, from_copy)
    process.end_turn()
    assert (steps(process, "home"), len(values(process))) == (["Leeds", "York"][from_copy:], 2)
    assert "York (pinned)" in process.chat().recall("Write a haiku")


@pytest.mark.parametrize("into", ["local", "hosted"])
def test_import_reads_an_export_with_its_history_once(lived_in, start, server, tmp_path, capsys, into):
    def export(process):
        capsys.readouterr()
        Commands(process.store, process.owner, UTC, None, None).export(Namespace(all=True, history=True))
        return capsys.readouterr().out

    def essence(text):
        return sorted(
            (
                m["key"].split("::", 2)[2],
                str(m["value"]),
                m["importance"],
                m["memoryType"],
                "expiresAt" in m,
                [(c["reason"], str(c["after"]), c["at"] * (into == "local")) for c in m["history"]],
            )
            for m in json.loads(text)["memories"]
        )

    (file := tmp_path / "export.json").write_text(exported := export(lived_in), encoding="utf-16")
    other = start("other", kind=into)
    for _ in range(2):
        assert moves.import_file(other.store, file, None, is_agreed=True) == 0
    assert "Imported 0 memories. Already here: 5." in capsys.readouterr().out
    assert essence(export(other)) == essence(exported)

    other.chat().tool("revise", key="home", value="Bath")
    moves.import_file(other.store, file, None, is_agreed=True)
    assert (values(other)["home"], len(values(other))) == ("Bath", 5)


def test_import_reads_what_1_1_0_exported(process, capsys):
    with pytest.raises(Refused, match="It holds: other, work"):
        moves.import_file(process.store, GOLDEN, None, is_agreed=True)
    moves.import_file(process.store, GOLDEN, "work", is_agreed=True)
    assert "Left out: 1 memory of other profiles (other)" in capsys.readouterr().out
    assert steps(process, "home") == ["Ada lives in Leeds", "Ada lives in York"]
    assert {"The odd one", "Bins go out Tuesday, café first"} < set(values(process).values())
    recalled = process.chat().recall("What is my dog called? Any kiwi?")
    assert ["Biscuit" in recalled, "penicillin" in recalled, "kiwi" in recalled] == [True, True, False]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", "the whole"),
        ('{"version": 2, "memories": []}', "newer version"),
        ('{"version": 1, "memories": [{"key": "a", "value": "b"}, {"value": "c"}]}', "memories.1.key"),
        ("[" + "[]," * 4_000_001, "over the limit"),
    ],
    ids=range(6),
)
def test_a_bad_file_imports_nothing(process, tmp_path, content, complaint):
    (file := tmp_path / "bad.json").write_text(content)
    with pytest.raises(FileError, match=complaint):
        moves.import_file(process.store, file, None, is_agreed=True)
    assert values(process) == {}
