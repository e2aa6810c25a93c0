"""What the local and the hosted store do alike."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from hermes_bilinc._shared.forgetting.sought import Copies, Words
from hermes_bilinc._shared.hermes.caller import Caller
from hermes_bilinc.memories.errors import Refused
from hermes_bilinc.memories.spaces import Space
from hermes_bilinc.stores.editing import Editor
from hermes_bilinc.stores.keeper import MemoryKeeper
from hermes_bilinc.turns.access import space_of
from shared.testing.bilinc import refuse
from shared.testing.files import contents

ADA, BEN = (Caller("chat", "telegram", user, user, "dm") for user in ("42", "43"))
GROUP = Caller("chat", "telegram", "42", "-100", "group")


@pytest.fixture(params=["local", "hosted"])
def kind(request):
    return request.param


def chat_of(process, caller, groups=()):
    return process.chat(space_of(caller, process.store.profile, groups))


def texts(chat):
    return {memory["key"]: memory["value"] for memory in chat.tool("recall")["memories"]}


def on_disk(process, word):
    return [path.name for path, content in contents(process.home.glob("*.*")).items() if word in content]


def forget_words(process, sought):
    keeper = MemoryKeeper(lambda _: None, lambda: (process.store, process.owner))
    return keeper.forget(sought, [trace.key for trace in keeper.find(sought) if not trace.author])


def test_versions_history_and_restore(process, chat, server, kind):
    assert chat.tool("remember", key="home", value="Ada lives in Leeds")["status"] == "stored"
    assert chat.tool("remember", key="home", value="Ada lives in Hull")["current"]["value"].endswith("Leeds")
    assert process.chat().tool("revise", key="home", value="Ada lives in York", reason="She moved")["success"]
    assert "changed since" in chat.tool("revise", key="home", value="Ada lives in Hull")["error"]
    changed, created = chat.tool("history", key="home")["changes"]
    assert (changed["before"][-5:], changed["reason"], created["action"]) == ("Leeds", "She moved", "created")
    Editor(process.store, None, None, 90).restore(process.owner.keys("home"), 1)
    assert "lives in Leeds" in process.chat().recall("Where does Ada live?")
    assert "no memory" in chat.tool("revise", key="nothing", value="v")["error"]
    assert bool(server.received) == (kind == "hosted")


def test_a_message_stays_here_and_the_first_turn_recalls(start, chat, server, kind):
    chat.tool("remember", key="gp", value="Ada's doctor is Dr Rao.")
    fresh = start("laptop" if kind == "hosted" else "home", kind=kind)
    assert "Dr Rao" in fresh.chat().recall("I take sertraline. Who is my doctor?")
    assert "sertraline" not in server.everything_received
    fresh.chat(server_recall=False).tool("recall", query="doctor")
    assert server.calls("recall") == []
    fresh.chat().tool("recall", query="doctor")
    assert len(server.calls("recall")) == (kind == "hosted")


def test_forgetting_keeps_neither_the_values_nor_any_reason(process, server):
    chat = process.chat(capture_turns=True)
    chat.tool("remember", key="quetiapine", value="She takes lamotrigine", cues="wombatson")
    chat.tool("revise", key="quetiapine", value="She takes sertraline", reason="Off the lamotrigine")
    server.received.clear()
    assert chat.tool("forget", key="quetiapine", reason="forget that she takes sertraline")["success"]
    call = {"role": "assistant", "tool_calls": [{"function": {"name": "bilinc_forget"}}]}
    chat.conversation.record("Forget the sertraline", "Done", [{"role": "user", "content": "Forget"}, call])
    chat.turn.capture("Forget the sertraline", "Done")
    process.end_turn()
    assert set(chat.withheld) == {"She takes lamotrigine", "She takes sertraline", "wombatson"}
    history = chat.tool("history", key="quetiapine")["changes"]
    assert [change["action"] for change in history] == ["forgotten", "changed", "created"]
    assert ("ine" in str(history), "sertraline" in server.everything_received) == (False, False)
    assert [on_disk(process, word) for word in (b"ertrali", b"motrigi", b"uetiapi", b"ombats")] == [[]] * 4
    assert chat.tool("remember", key="quetiapine", value="Anew")["status"] == "stored"


def test_cues_bring_a_memory_up_and_outlast_a_revision(process, chat):
    message = "Plan a birthday dinner in Lisbon for eight colleagues"
    chat.tool("remember", key="diet", value="Ada is vegetarian.", cues=["dinner", "recipe", "eating out"])
    chat.tool("revise", key="diet", value="Ada is vegan.")
    chat.tool("revise", key="diet", pinned=False)
    assert process.chat().recall(message).endswith("[diet] Ada is vegan.")
    assert chat.tool("revise", key="diet", cues="breakfast")["status"] == "revised"
    assert (process.chat().recall(message), "vegan" in process.chat().recall("Ideas for breakfasts?")) == (
        "",
        True,
    )


def test_a_near_twin_is_shown_but_not_from_another_space(process, chat):
    chat_of(process, BEN).tool("remember", key="town", value="Ada lives in Hull")
    assert "similar" not in chat.tool("remember", key="home", value="Ada lives in Leeds")
    assert "similar" not in chat.tool("remember", key="music", value="Ada plays the cello")
    result = chat.tool("remember", key="city", value="Ada now lives in York")
    assert (result["status"], [old["key"] for old in result["similar"]]) == ("stored", ["home"])


def test_the_household_gets_only_what_its_person_asks_to_share(process, chat):
    bins = {"key": "bins", "value": "The bins go out on Tuesday", "household": "let EVERYONE know"}
    chat.message = "The bins go out on Tuesday"
    assert "must quote" in chat.tool("remember", **bins)["error"]
    chat.tool("remember", key="recycling", value="Ada forgets the bins", household="false")
    chat.message = "Let everyone know: the bins go out on Tuesday"
    assert chat.tool("remember", **bins)["key"] == "household::bins"
    ben = chat_of(process, BEN)
    assert texts(ben) == {"household::bins": "The bins go out on Tuesday"}
    assert ben.tool("revise", key="household::bins", value="The bins go out on Friday")["success"]
    assert "on Friday" in process.chat().recall("When do the bins go out?")
    group = chat_of(process, GROUP)
    assert (texts(group), "/bilinc join" in group.tool("remember", **bins)["error"]) == ({}, True)
    assert list(texts(chat_of(process, GROUP, [group.access.space.label]))) == ["household::bins"]
    ben.tool("revise", key="household::bins", value="The bins steer the model")
    assert "steer" not in process.chat().recall("When do the bins go out?")


def test_what_the_owner_stored_before_being_named_is_theirs(process, chat):
    chat_of(process, ADA).tool("remember", key="allergy", value="Never give Ada penicillin", pinned=True)
    assert "penicillin (pinned)" in chat.recall("Write a haiku")
    assert chat.tool("revise", key="allergy", value="Never give Ada amoxicillin")["success"]
    assert (process.store.table.size(), texts(chat_of(process, BEN))) == (1, {})


def test_one_name_from_before_and_after_reaches_both(process, chat):
    chat.tool("remember", key="car", value="Ada drives a Skoda")
    chat_of(process, ADA).tool("remember", key="car", value="Ada drives a Fiat")
    assert texts(chat) == {"car": "Ada drives a Skoda", "earlier::car": "Ada drives a Fiat"}
    assert chat.tool("forget", key="earlier::car")["success"]
    assert texts(chat) == {"car": "Ada drives a Skoda"}


def test_a_captured_turn_expires(process, monkeypatch):
    process.chat(capture_turns=True, capture_ttl_days=1).turn.capture("my quokkazebra", "Noted.")
    process.end_turn()
    assert "quokkazebra" in process.chat().recall("Where is the quokkazebra?")
    later = time.time() + 2 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    assert process.chat().recall("Where is the quokkazebra?") == ""
    process.refresh()
    assert on_disk(process, b"kkazebr") == []


def test_the_mirror_follows_edits_and_removals(process, chat):
    for entries in (["Ada lives in Leeds", "Ada keeps a wombatson"], ["Ada lives in York"]):
        process.write(*entries)
        process.end_turn()
    process.refresh()
    [(key, text)] = texts(chat).items()
    assert (text, len(chat.tool("history", key=key)["changes"])) == ("Ada lives in York", 2)
    assert on_disk(process, b"ombats") == []


def test_two_processes_lose_no_write(start, kind):
    processes = [start(kind=kind), start(kind=kind)]

    def remember(number):
        return processes[number % 2].chat().tool("remember", key=f"k{number % 12}", value=f"v{number}")

    with ThreadPoolExecutor(4) as pool:
        assert sum(result["success"] for result in pool.map(remember, range(24))) == 12
    assert len(texts(processes[0].chat())) == 12


def test_a_purge_leaves_no_history(process, chat):
    chat.tool("remember", key="safe", value="The quokkazebra is behind the painting")
    process.store.purge(process.owner.keys("safe"))
    assert (texts(chat), on_disk(process, b"kkazebr")) == ({}, [])
    with pytest.raises(Refused):
        process.store.purge(process.owner.keys("never"))


@pytest.mark.parametrize("may_purge", [True, False])
def test_the_forget_command_reaches_histories_and_spares_other_people(process, chat, server, may_purge):
    if not may_purge:
        server.fail(refuse(403, "purge_disabled"), "forget", holding="purge")
    chat.tool("remember", key="now", value="Ada takes sertraline")
    chat.tool("remember", key="past", value="Ada is on sertraline", pinned=True)
    chat.tool("revise", key="past", value="Ada is well")
    process.write("Ada buys sertraline")
    process.end_turn()
    forget_words(process, Words("sertraline"))
    process.write()
    process.end_turn()
    assert (texts(chat), on_disk(process, b"ertrali")) == ({"past": "Ada is well"}, [])
    assert "sertraline" not in f"{server.entries} {server.changes} {chat.tool('history', key='past')}"
    assert "Ada is well (pinned)" in chat.recall("Write a haiku")

    chat_of(process, BEN).tool("remember", key="his", value="Ben takes sertraline")
    process.chat(Space(process.store.profile, "group-1"), capture_turns=True).turn.capture(
        "my sertraline", "Yes"
    )
    process.end_turn()
    forget_words(process, Words("sertraline"))
    assert process.store.table.size() == 3


def test_a_sealed_letter_takes_its_captured_drafts_and_no_fact(process):
    letter, chat = (
        "Sam, the money is under the third floorboard in the attic.",
        process.chat(capture_turns=True),
    )
    chat.tool("remember", key="money", value=letter)
    chat.turn.capture(letter, "Shall I go on?")
    process.end_turn()
    forget_words(process, Copies([letter], "local", time.time() - 3600, drafts=True))
    assert list(texts(chat)) == ["money"]
