"""A pinned memory is in every turn of its space."""

from hermes_bilinc.memories.spaces import Space
from shared.testing.bilinc import WRITES

ALLERGY = "Ada had anaphylaxis from penicillin."


def test_it_is_in_every_turn_of_its_space_and_no_other(process, start, server):
    chat = process.chat()
    chat.tool("remember", key="allergy", value=ALLERGY, pinned=True)
    for words in ("Write a haiku", "thanks a lot", "penicillin?"):
        assert chat.recall(words).count(f"{ALLERGY} (pinned)") == 1
    assert process.chat(Space("default", "person-1")).recall("Write a haiku") == ""
    laptop = start("laptop", durable=False)
    laptop.refresh()
    server.stop()
    assert ALLERGY in laptop.chat(auto_recall=False).recall("Write a haiku")


def test_a_pin_outlasts_a_revision_and_keeps_another_clients_json(process, server):
    server.put("allergy", {"text": "Kiwi", "since": 2009})
    process.refresh()
    chat = process.chat()
    assert chat.tool("revise", key="allergy", pinned=True)["status"] == "pinned"
    assert chat.tool("revise", key="allergy", pinned="yes")["status"] == "unchanged"
    assert server.values() == [{"text": "Kiwi", "since": 2009}]
    assert chat.tool("revise", key="allergy", value="Kiwi and figs")["status"] == "revised"
    assert "figs (pinned)" in chat.recall("Write a haiku")
    assert chat.tool("revise", key="allergy", pinned=False)["status"] == "unpinned"
    assert chat.recall("Write a limerick") == ""
    assert len(server.calls(*WRITES)) == 3


def test_pinning_works_offline_and_on_a_mirrored_entry(process, server):
    process.write(ALLERGY)
    process.end_turn()
    [listed] = process.chat().tool("recall")["memories"]
    server.stop()
    assert process.chat().tool("revise", key=listed["key"], pinned=True)["status"] == "queued"
    assert ALLERGY in process.chat().recall("Write a haiku")
    server.start()
    process.end_turn(after=61)
    assert process.chat().tool("recall")["memories"][0]["pinned"] is True


def test_what_cannot_be_pinned(chat, monkeypatch):
    monkeypatch.setattr("hermes_bilinc.stores.base.MOST_PINNED", 1)
    assert "no memory" in chat.tool("revise", key="nothing", pinned=True)["error"]
    chat.tool("remember", key="nearly", value="Important", importance=0.999)
    chat.tool("remember", key="one", value="First", pinned=True)
    assert "Unpin one first" in chat.tool("remember", key="two", value="Second", pinned=True)["error"]
    assert [m["key"] for m in chat.tool("recall")["memories"] if "pinned" in m] == ["one"]
