"""The five tools, and whose memories they reach."""

from hashlib import sha256

import pytest

from hermes_bilinc._shared.hermes.caller import Caller
from hermes_bilinc.memories.spaces import Space
from hermes_bilinc.turns.access import space_of
from shared.testing.bilinc import WRITES

ADA, BEN = (Caller("chat", "telegram", user, user, "dm") for user in ("42", "43"))
ADA_IN_GROUP, BEN_IN_GROUP = (Caller("chat", "telegram", user, "-100", "group") for user in ("42", "43"))
TOKEN = "ghp_" + "aB3" * 12


def seen_by(caller, profile="default"):
    return space_of(caller, profile, ())


def test_a_memory_from_first_to_last(chat, server):
    stored = chat.tool("remember", key="home", value="Ada lives in Leeds", importance=0.4)
    assert stored == {"success": True, "status": "stored", "key": "home"}
    assert (
        chat.tool("revise", key="home", value="Ada lives in York", reason="She moved")["status"] == "revised"
    )
    [found] = chat.tool("recall", query="where Ada lives")["memories"]
    assert (found["key"], found["value"]) == ("home", "Ada lives in York")
    changed, created = chat.tool("history", key="home")["changes"]
    assert (changed["before"], changed["reason"], created["action"]) == (
        "Ada lives in Leeds",
        "She moved",
        "created",
    )
    assert server.entries["hermes1::default::owner::home"].importance == 0.4
    assert chat.tool("forget", key="home", reason="Asked to")["status"] == "forgotten"
    assert server.entries == {}
    commit, revise, forget = (call.body for call in server.calls(*WRITES))
    assert (commit["ifAbsent"], commit["sessionId"]) == (True, "s1")
    assert revise["expectedVersion"] != forget["expectedVersion"]


@pytest.mark.parametrize("key", ["dog", "hermes1::default::owner::dog"])
def test_remember_never_overwrites(chat, server, key):
    server.put(key, "Biscuit")
    result = chat.tool("remember", key="dog", value="Rex")
    assert (result["success"], result["current"]["value"]) == (False, "Biscuit")
    assert chat.tool("remember", key="dog", value="Biscuit")["status"] == "unchanged"
    assert server.values() == ["Biscuit"]
    assert chat.store.outbox.refused() == []


def test_remember_loses_a_race_cleanly(chat, server):
    def rival_first(answer):
        server.put("hermes1::default::owner::dog", "Biscuit")
        return answer()

    server.fail(rival_first, "commit")
    assert chat.tool("remember", key="dog", value="Rex")["success"] is False
    assert server.values() == ["Biscuit"]


@pytest.mark.parametrize("verb", ["revise", "forget"])
def test_a_change_made_since_reading_is_not_trampled(chat, server, verb):
    server.put("home", "Ada lives in Leeds")
    chat.recall("Where is home?")
    server.put("home", "Ada lives in Hull")
    result = chat.tool(verb, key="home", value="Ada lives in York", reason="Moved")
    assert (result["success"], result["current"]["value"]) == (False, "Ada lives in Hull")
    assert chat.tool(verb, key="home", value="Ada lives in York", reason="Moved")["success"] is True


@pytest.mark.parametrize("verb", ["revise", "forget", "history"])
def test_a_key_that_is_not_there(chat, server, verb):
    result = chat.tool(verb, key="nothing", value="v", reason="r")
    assert result["success"] is False
    assert "no memory with this key" in result["error"]
    assert server.calls(*WRITES) == []


def test_the_originals_memories_stay_recallable_and_editable(chat, server):
    server.put("user::dog_name", {"text": "The dog is called Biscuit"}, importance=0.7)
    server.put("token:a1b2c3d4e5", "The dog's tag is blue")
    assert "Biscuit" in chat.recall("my dog")
    assert chat.tool("revise", key="user::dog_name", value="The dog is called Rex")["success"]
    assert server.entries["user::dog_name"].value == "The dog is called Rex"
    assert chat.tool("forget", key="token:a1b2c3d4e5", reason="Lost")["success"]


def test_long_text_is_stored_whole_or_refused(chat, server):
    assert chat.tool("remember", key="long", value="x" * 32_000)["success"]
    assert "limit is 32,000" in chat.tool("remember", key="longer", value="x" * 32_001)["error"]
    assert server.values() == ["x" * 32_000]


@pytest.mark.parametrize(
    ("verb", "args", "complaint"),
    [
        ("remember", {"value": "v"}, "`key` is required"),
        ("remember", {"key": "k", "value": " "}, "`value` is required"),
        ("remember", {"key": "k", "value": "v", "importance": 7}, "a number from 0 to 1"),
        ("remember", {"key": "k", "value": "v", "memory_type": "odd"}, "semantic or"),
        ("remember", {"key": "builtin::x", "value": "v"}, "plugin's own"),
        ("remember", {"key": "household::k", "value": "v"}, "plugin's own"),
        ("remember", {"key": "k", "value": "v", "cues": "x" * 501}, "limit is 500"),
        ("revise", {"key": "k", "value": "v", "reason": "😀" * 300}, "`reason` is longer"),
        ("recall", {"query": "q", "limit": "many"}, "whole number"),
    ],
)
def test_bad_arguments(chat, server, verb, args, complaint):
    assert complaint in chat.tool(verb, **args)["error"]
    assert server.received == []


def test_odd_but_usable_arguments(chat, server):
    assert chat.tool("remember", key=" port\ud83d ", value=5433, importance="0.5")["key"] == "port?"
    assert chat.tool("revise", key="port?", value={"port": 1}, reason="dream: of ports")["success"]
    assert server.values() == ['{"port": 1}']


def test_no_field_carries_a_secret_and_prose_is_left_alone(chat, server):
    stored = chat.tool("remember", key=f"ci {TOKEN}", value=f"token: budget, {TOKEN}, password=hunter22")
    assert "masked" in stored["warning"]
    assert server.values() == ["token: budget, [REDACTED], password=[REDACTED]"]
    jwt = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0.c2lnbmF0dXJl"
    pem = "-----BEGIN RSA PRIVATE" + " KEY-----\nMIIEow\n-----END RSA PRIVATE KEY-----"
    assert chat.tool("revise", key=stored["key"], value=f"{jwt} {pem}", reason=f"was {TOKEN}")["success"]
    chat.tool("recall", query="is bil_live_0123456789 or PSY-123456 mine")
    chat.tool("history", key=TOKEN)
    for secret in (TOKEN, "hunter22", "eyJ", "MIIEow", "bil_live", "123456"):
        assert secret not in server.everything_received


def test_the_servers_own_masking_is_reported(chat, server):
    server.masked_word = "swordfish"
    assert "masked" in chat.tool("remember", key="k", value="the word is swordfish")["warning"]
    assert chat.tool("revise", key="k", value="no word")["success"]


def test_each_person_group_and_profile_has_a_space():
    others = [seen_by(BEN), seen_by(BEN_IN_GROUP), seen_by(ADA, profile="work")]
    assert len({seen_by(ADA), *others}) == 4
    assert seen_by(ADA_IN_GROUP) == seen_by(BEN_IN_GROUP)
    assert seen_by(Caller("chat", "slack", "42", "G123", "dm")).label.startswith("group-")
    assert "447700900123" not in seen_by(Caller("chat", "whatsapp", "447700900123", "c", "dm")).prefix


@pytest.mark.parametrize("origin", ["automation", "unknown", "cron"])
def test_nobody_in_particular_has_no_space(origin):
    assert seen_by(Caller(origin)) is None


@pytest.mark.parametrize("outsider", [seen_by(BEN), seen_by(ADA_IN_GROUP)])
def test_nobody_else_reaches_the_owners_memories(process, server, outsider):
    process.chat().tool("remember", key="discount", value="The supplier discount is 40%")
    server.put("legacy", "The old discount was 30%")
    other = process.chat(outsider)
    assert other.recall("Is there a supplier discount?") == ""
    assert other.tool("recall", query="discount")["memories"] == []
    for key in ("discount", "legacy", "hermes1::default::owner::discount"):
        for verb in ("history", "revise", "forget"):
            assert other.tool(verb, key=key, value="none", reason="r")["success"] is False
    assert other.tool("remember", key="discount", value="Ben wants a discount")["status"] == "stored"
    assert "Ben wants" not in process.chat().recall("the discount")
    assert process.chat().tool("forget", key=outsider.key("discount"), reason="r")["success"] is False
    assert len(server.entries) == 3


def test_profiles_on_one_key_keep_apart(process, server):
    process.chat(Space("work")).tool("remember", key="client", value="The client is Initech")
    assert process.chat().recall("Who is the client?") == ""


def test_unattended_runs_only_read(process, server):
    server.put("dog", "The dog is called Biscuit")
    cron = process.chat(may_write=False, capture_turns=True)
    assert cron.tool("recall", query="dog")["memories"]
    assert cron.tool("history", key="dog")["changes"]
    for verb in ("remember", "revise", "forget"):
        assert "unattended" in cron.tool(verb, key="dog", value="Rex", reason="r")["error"]
    cron.turn.capture("my dog", "Biscuit")
    assert process.outbox.waiting() == server.calls(*WRITES) == []
    assert "scope: shared" in process.chat(None, may_write=False).tool("recall", query="dog")["error"]


def test_a_mirrored_entry_is_changed_where_it_lives(process, server):
    process.write("Ada lives in Leeds")
    process.end_turn()
    [found] = process.chat().tool("recall", query="Leeds")["memories"]
    assert "memory tool" in process.chat().tool("revise", key=found["key"], value="York")["error"]


def test_a_space_keeps_the_key_that_the_first_release_gave_it():
    person = Caller("chat", "whatsapp", "99887766554433@lid", "c", "dm")
    assert seen_by(person).label == f"person-{sha256(b'whatsapp:99887766554433@lid').hexdigest()[:20]}"


@pytest.mark.parametrize(
    ("value", "warning"),
    [
        ("Call +141****0123", "phone number"),
        ("It is ***", "secret"),
        ("It is ***very*** big... really", None),
    ],
)
def test_hermess_own_masking_is_reported(chat, value, warning):
    result = chat.tool("remember", key="k", value=value)
    assert warning in result["warning"] if warning else "warning" not in result
