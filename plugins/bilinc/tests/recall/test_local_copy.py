"""The local copy: what it answers, what it costs to keep, and what leaves it."""

import time
from datetime import UTC

import pytest

from hermes_bilinc.memories.spaces import Space
from hermes_bilinc.server.account import Account
from shared.testing.bilinc import BILLED, refuse, stall
from shared.testing.files import contents
from shared.testing.servers import Response

pytestmark = pytest.mark.usefixtures("asking_server")

OWN = "hermes1::default::owner::"
BEN = Space("default", "person-1")
DAY = 86_400


@pytest.fixture
def copied(process, server):
    server.put(OWN + "dog", "The dog is called Biscuit.")
    server.put(OWN + "safe", "The quokkazebra is behind the painting.")
    process.refresh()
    server.received.clear()
    return process


def on_disk(process, word):
    return [path.name for path, content in contents(process.home.iterdir()).items() if word in content]


@pytest.mark.parametrize("trouble", ["offline", "spent"])
def test_recall_works_without_the_server_and_says_so_once(copied, start, server, trouble):
    server.stop() if trouble == "offline" else setattr(server, "credits", 0)
    chat = start().chat(server_recall=True)
    assert "Biscuit" in chat.recall("What is my dog called?")
    assert "may be stale" in chat.turn.notice(UTC)
    assert "painting" in chat.recall("Where is the quokkazebra?")
    assert chat.turn.notice(UTC) == ""
    result = chat.tool("recall", query="dog")
    assert (result["memories"][0]["key"], "may be stale" in result["note"]) == ("dog", True)


def test_an_outage_is_told_where_no_query_would_find_it_out(copied, server):
    chat, refresher = copied.chat(server_recall=False), copied.store.refresher

    def is_told():
        refresher.wake()
        assert refresher.settle(90)
        return "may be stale" in chat.turn.notice(UTC)

    server.stop()
    assert [is_told(), is_told()] == [True, False]
    server.start()
    assert (is_told(), refresher.problem) == (False, None)


def test_queued_writes_are_recalled_as_they_will_be(copied, server):
    server.stop()
    chat = copied.chat()
    chat.tool("remember", key="bins", value="Bins go out on Tuesday")
    chat.tool("revise", key="dog", value="The dog is called Rex.")
    chat.tool("forget", key="safe", reason="Asked to")
    block = copied.chat().recall("my bins, my dog and my quokkazebra")
    assert [word for word in ("Tuesday", "Rex", "Biscuit", "painting") if word in block] == ["Tuesday", "Rex"]
    assert on_disk(copied, b"quokkazebra") == []


def test_a_refused_write_leaves_the_copy_as_bilinc_has_it(copied, server):
    server.credits = 0
    copied.chat().tool("revise", key="dog", value="The dog is called Wombatson.")
    copied.chat().tool("remember", key="cat", value="The cat is called Wombatson.")
    server.credits = 5
    server.fail(refuse(422, "secret_detected"), "revise", "commit")
    copied.end_turn(after=61)
    copied.refresh()
    assert on_disk(copied, b"Wombatson") == ["outbox.db"]
    assert "Biscuit" in copied.chat(server_recall=False).recall("my dog")


def test_what_bilinc_masks_is_masked_in_the_copy(copied, server):
    server.masked_word = "swordfish"
    copied.chat().tool("remember", key="word", value="The word is swordfish")
    copied.refresh()
    assert on_disk(copied, b"swordfish") == []


def test_spaces_hold_and_another_profile_is_not_copied(process, server):
    server.put("legacy", "The discount is forty percent")
    server.put(BEN.key("discount"), "Ben's discount is ten percent")
    server.put("hermes1::work::owner::initech", "The Initech discount is secret")
    process.refresh()
    server.stop()
    assert [m["key"] for m in process.chat().tool("recall")["memories"]] == ["legacy"]
    assert "forty" not in (bens := process.chat(BEN).recall("my discount"))
    assert "ten percent" in bens
    assert on_disk(process, b"nitech") == []
    assert {path.stat().st_mode & 0o077 for path in process.home.glob("*.db")} == {0}


@pytest.mark.parametrize("how", ["tool", "elsewhere", "mirror"])
def test_what_is_forgotten_leaves_no_byte(process, server, how):
    for number in range(300):
        server.put(f"note{number}", f"Filler number {number} " * 9)
    if how == "mirror":
        process.write("The quokkazebra is behind the painting.", "Ada plays the cello")
        process.end_turn()
    else:
        server.put("safe", "The quokkazebra is behind the painting.")
    process.refresh()
    assert {"copy.db", "index.db"} <= set(on_disk(process, b"quokkazebra"))
    if how == "tool":
        process.chat().tool("forget", key="safe", reason="Asked to")
    elif how == "mirror":
        process.write("Ada plays the cello")
        process.end_turn()
    else:
        del server.entries["safe"]
        process.refresh()
    assert on_disk(process, b"kkazebr") == []


def test_a_captured_turn_expires_offline_too_and_does_not_come_back(process, server, monkeypatch):
    process.chat(capture_turns=True, capture_ttl_days=1).turn.capture("my quokkazebra", "Noted.")
    process.end_turn()
    server.put(OWN + "hermes_session::old::1", "User: an old wombatson", created_at=time.time() - 31 * DAY)
    process.refresh()
    assert (bool(on_disk(process, b"quokkazebra")), on_disk(process, b"wombatson")) == (True, [])
    later = time.time() + 2 * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    assert process.chat(server_recall=False).recall("my quokkazebra") == ""
    process.refresh()
    assert on_disk(process, b"kkazebr") == []


def test_another_clients_expired_memory_is_found_out(copied, server):
    server.entries[OWN + "safe"].expires_at = 0
    assert copied.chat().recall("Where is my quokkazebra?") == ""
    copied.refresh(in_full=True)
    assert on_disk(copied, b"kkazebr") == []


def test_a_change_made_elsewhere_shows_in_the_very_next_turn(copied, server):
    server.put(OWN + "dog", "The dog is called Rex.")
    del server.entries[OWN + "safe"]
    block = copied.chat().recall("my dog and my quokkazebra")
    assert ("Rex" in block, "Biscuit" in block, "painting" in block) == (True, False, False)


def test_keeping_it_current_takes_few_requests_and_no_credit(process, server):
    for number in range(1500):
        server.put(f"note{number}", f"Note {number}", updated_at=1e9 + number)

    def requests():
        server.received.clear()
        process.refresh()
        assert server.calls(*BILLED) == []
        assert process.store.copy.size() == len(server.entries)
        return len(server.received)

    assert requests() == 15
    assert requests() == 1
    server.put("note7", "Changed")
    assert requests() == 2
    del server.entries["note1234"]
    server.put("backdated", "An import", updated_at=5e8)
    server.put("backdated too", "An import", updated_at=5e8)
    assert requests() <= 20


def test_a_server_that_ignores_periods_still_gives_a_true_copy(process, server):
    for number in range(250):
        server.put(f"note{number}", f"Note {number}", updated_at=1e9 + number)
    process.refresh()
    listed = server._list
    server._list = lambda body: listed({k: v for k, v in body.items() if not k.startswith("updated")})
    del server.entries["note7"]
    process.refresh()
    assert process.store.copy.size() == 249


def test_a_list_that_fails_midway_removes_nothing(copied, server):
    server.fail(lambda _: Response(b"Oops", 502), "list")
    copied.store.refresher.wake()
    assert copied.store.refresher.settle(90)
    assert copied.store.copy.size() == 2


@pytest.mark.parametrize("file", ["copy.db", "index.db"])
@pytest.mark.parametrize("spoil", [lambda path: path.unlink(), lambda path: path.write_bytes(b"junk" * 999)])
def test_a_lost_or_damaged_file_is_made_again(copied, start, server, file, spoil):
    spoil(copied.home / file)
    process = start()
    assert "Biscuit" in process.chat().recall("my dog")
    process.refresh()
    server.stop()
    assert "Biscuit" in process.chat().recall("my dog")


def test_an_index_that_keeps_failing_is_logged_once(copied, warnings):
    (copied.home / "index.db").unlink()
    (copied.home / "index.db").mkdir()
    assert all("Biscuit" in copied.chat().recall("my dog") for _ in range(3))
    assert len(warnings()) == len(set(warnings())) == 2  # By recall, and by the upkeep.


def test_another_account_starts_with_an_empty_copy(copied, server):
    copied.store.use(Account(server.url, "another"))
    assert on_disk(copied, b"kkazebr") == []


def test_without_durable_writes_the_copy_is_in_memory(start, server):
    server.put("dog", "The dog is called Biscuit.")
    process = start("laptop", durable=False)
    process.refresh()
    server.stop()
    assert "Biscuit" in process.chat().recall("my dog")
    assert [path for path in process.home.rglob("*") if path.is_file()] == []


def test_a_slow_server_is_replaced_by_the_copy(copied, server, release, monkeypatch):
    monkeypatch.setattr("hermes_bilinc.turns.turn.DEADLINE", 0.05)
    server.fail(stall(release))
    assert "Biscuit" in copied.chat().recall("my dog")


def test_a_message_that_may_not_leave_is_answered_from_the_copy(copied, server):
    assert "Biscuit" in copied.chat(server_recall=False).recall("my dog")
    assert "Biscuit" in copied.chat().turn.recall("my dog wombatson", UTC, bool, may_leave=False)
    assert server.calls(*BILLED) == on_disk(copied, b"wombatson") == []


def test_the_agent_can_list_what_it_knows(copied, server):
    for number in range(60):
        server.put(f"note{number}", f"Note {number}")
    first = copied.chat().tool("recall")
    rest = copied.chat().tool("recall", offset=first["next_offset"])
    assert (first["total"], first["memories"][0]["key"], "next_offset" in rest) == (62, "note59", False)
    assert len({memory["key"] for memory in first["memories"] + rest["memories"]}) == 62
    assert server.calls(*BILLED) == []


def test_what_do_you_know_about_me(copied, server):
    assert "Biscuit" in copied.chat().recall("What do you know about me?")
    assert server.calls(*BILLED) == []
