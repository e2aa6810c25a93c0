"""What ``hermes bilinc`` does and prints."""

import json
import re
from argparse import ArgumentParser
from datetime import UTC

import pytest

from hermes_bilinc.cli import register_cli
from hermes_bilinc.memories.errors import BilincError, Refused
from hermes_bilinc.terminal.actions import Commands
from shared.testing.bilinc import refuse
from shared.testing.files import contents
from shared.testing.servers import Response

BENS = "hermes1::default::person-1::allergy"


on_both = pytest.mark.parametrize("kind", ["local", "hosted"])


@pytest.fixture
def run(process, capsys):
    parser = ArgumentParser()
    register_cli(parser)

    def run(*words, code=0):
        args = parser.parse_args(words)
        assert (
            getattr(Commands(process.store, process.owner, UTC, lambda *_: None, len), args.verb)(args)
            == code
        )
        return re.sub(r"20\d\d-\d\d-\d\d \d\d:\d\d", "TIME", capsys.readouterr().out)

    return run


@pytest.fixture
def moved(chat):
    chat.tool("remember", key="home", value="Ada\nlives in Leeds")
    chat.tool("revise", key="home", value="Ada\nlives in York", reason="She moved")
    chat.tool("revise", key="home", value="Ada\nlives in Hull")


def test_status_when_all_is_well(run, server):
    assert run("status") == f"Server   {server.url}\nPlan     free, 2,000 credits left\nPending  nothing\n"


def test_status_in_an_outage_counts_what_waits(run, process, server):
    server.stop()
    process.write("Ada lives in Leeds")
    process.chat().tool("remember", key="bins", value="Tuesday")
    assert run("status", code=1).splitlines()[1:] == [
        "Problem  Bilinc cannot be reached (ConnectError)",
        "Pending  1 write: Bilinc cannot be reached (ConnectError)",
        "  TIME  create bins",
        "Mirror   1 change to copy at the next turn or `sync`",
    ]


def test_a_refused_write_is_shown_and_exported_until_dropped(run, chat, server):
    server.credits = 0
    chat.tool("remember", key="bins", value="Tuesday")
    server.fail(refuse(422, "secret_detected"), "commit")
    server.credits = 5
    assert "create bins: Bilinc found a credential in it" in run("sync", code=1)
    assert [write["value"] for write in json.loads(run("export"))["unsent"]] == ["Tuesday"]
    assert "Pending  nothing" in run("sync", "--drop-refused")


def test_vanished_entries_are_forgotten_on_request(run, process, server):
    process.write("one", "two", "three")
    run("sync")
    process.write()
    assert "3 entries vanished" in run("sync", code=1)
    run("sync", "--forget-missing")
    assert server.entries == {}


def test_list_shows_the_owners_newest_first_as_plain_text(run, server):
    server.put("dog", "Biscuit\n\x1b[2Jthe terrier", updated_at=1772366400)
    server.put("hermes1::default::owner::bins", "Tuesday", updated_at=1772452800)
    server.put(BENS, "kiwi")
    assert (
        run("list")
        == "2026-03-02  bins  Tuesday\n2026-03-01  dog   Biscuit \ufffd[2Jthe terrier\n2 memories\n"
    )
    assert run("list", "do").endswith("1 memory\n")
    assert BENS in run("list", "--all")
    assert "+ kiwi" in run("history", BENS)


@on_both
def test_history_is_a_diff(run, moved):
    assert run("history", "home").splitlines() == [
        "3  TIME  changed: Revised in Hermes",
        *("     Ada", "   - lives in York", "   + lives in Hull"),
        "2  TIME  changed: She moved",
        *("     Ada", "   - lives in Leeds", "   + lives in York"),
        "1  TIME  created",
        *("   + Ada", "   + lives in Leeds"),
    ]


def test_restore(run, moved, server):
    run("restore", "home")
    assert server.values() == ["Ada\nlives in York"]
    run("restore", "home", "--to", "1")
    assert server.values() == ["Ada\nlives in Leeds"]
    for number, complaint in (("1", "already"), ("0", "no such"), ("99", "no such")):
        with pytest.raises(BilincError, match=complaint):
            run("restore", "home", "--to", number)


def test_restore_keeps_another_clients_json(run, server):
    for pet in ("Biscuit", "Rex"):
        server.put("dog", {"text": pet, "legs": 4})
    run("restore", "dog")
    assert server.values() == [{"text": "Biscuit", "legs": 4}]


def test_a_restore_that_is_only_queued_says_so(run, moved, server):
    server.credits = 0
    with pytest.raises(BilincError, match=r"no credits left\. It is queued"):
        run("restore", "home")


@on_both
def test_forget_and_then_purge(run, moved, server):
    assert run("forget", "home") == "Forgot home.\n"
    assert "Leeds" not in run("history", "home")
    with pytest.raises(BilincError, match="was forgotten"):
        run("restore", "home")
    assert run("forget", "home", "--purge") == "Purged home.\n"
    with pytest.raises(Refused, match="no memory"):
        run("forget", "never", "--purge")


def test_a_purge_is_believed_only_when_confirmed(run, moved, server):
    server.fail(lambda _: Response.json({"success": True}), "forget")
    with pytest.raises(BilincError, match="did not confirm"):
        run("forget", "home", "--purge")


def test_export_is_whole_and_free(run, moved, server):
    for number in range(120):
        server.put(f"note{number}", {"text": "é" * 300})
    server.put(BENS, "kiwi")
    credits = server.credits
    exported = json.loads(run("export", "--history"))
    memories = {memory["name"]: memory for memory in exported["memories"]}
    assert (exported["version"], len(memories), server.credits) == (1, 121, credits)
    assert memories["note7"]["value"] == {"text": "é" * 300}
    assert [change["reason"] for change in memories["home"]["history"]] == [
        "Revised in Hermes",
        "She moved",
        "",
    ]
    assert len(json.loads(run("export", "--all"))["memories"]) == 122


def test_a_prefix_is_listed_in_a_few_requests(run, server):
    for number in range(1000):
        server.put(f"hermes1::default::owner::note{number}", "Filler")
    server.put("hermes1::default::owner::dog", "Biscuit")
    server.put("dog_food", "Kibble")
    assert run("list", "dog").endswith("2 memories\n")
    assert len(server.received) == 3


def test_list_falls_back_on_the_local_copy(run, moved, server):
    run("sync")
    server.stop()
    assert "lives in Hull" in run("list")


@on_both
def test_pin_and_unpin(run, moved):
    assert run("pin", "home") == "Pinned home.\n"
    assert "(pinned)" in run("list")
    assert run("unpin", "home") == "Unpinned home.\n"
    assert "(pinned)" not in run("list")


@on_both
def test_a_purge_leaves_no_byte_here(run, moved, process):
    run("sync")
    run("forget", "home", "--purge")
    assert not [path for path, content in contents(process.home.glob("*.db*")).items() if b"lives" in content]


def test_a_truncated_outbox_stops_neither_export_nor_status(run, moved, process):
    process.truncate_outbox()
    exported = json.loads(run("export"))
    assert (len(exported["memories"]), exported["unsent"]) == (1, None)
    assert "Move that file aside" in run("status", code=1)
