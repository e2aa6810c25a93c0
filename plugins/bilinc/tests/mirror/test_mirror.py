"""After a turn, Bilinc matches the built-in memory."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hermes_bilinc.mirror import edits
from hermes_bilinc.mirror.edits import compare
from hermes_bilinc.settings import Account
from shared.testing.bilinc import WRITES, refuse

FACTS = ["Ada lives in Leeds", "Takes tea with no sugar", "Works as a vet", "Has a brother, Ben"]


@pytest.fixture
def mirrored(process, server):
    process.write(*FACTS)
    process.end_turn()
    server.received.clear()
    return process


def test_what_was_there_before_is_copied_once_into_the_owners_space(start, server):
    process = start()
    process.write(*FACTS[:2])
    process.write(*FACTS[2:], file="MEMORY.md")
    process.end_turn()
    assert sorted(server.values("hermes1::default::owner::builtin::")) == sorted(FACTS)
    server.received.clear()
    process.end_turn()
    assert server.received == []
    start().end_turn()
    assert [call.name for call in server.received] == ["list"]


def test_a_hand_edit_revises_the_same_key(mirrored, server):
    key = server.key_of(FACTS[0])
    mirrored.write("A new first line about 3 cats", "Ada lives in York", *FACTS[2:])
    mirrored.end_turn()
    assert [change["after"] for change in server.changes[key]] == ["Ada lives in Leeds", "Ada lives in York"]
    assert server.changes[key][-1]["reason"] == "Edited in USER.md"
    assert sorted(server.values()) == ["A new first line about 3 cats", "Ada lives in York", *FACTS[:1:-1]]


def test_an_edited_entry_is_not_recalled_as_it_was(mirrored, server):
    mirrored.write("Ada lives in York", *FACTS[2:])
    mirrored.mirror.catch_up()
    assert mirrored.chat().recall("Leeds, and tea?") == ""


def test_the_memory_tools_word_beats_a_guess(mirrored, server):
    tea, home = server.key_of(FACTS[1]), server.key_of(FACTS[0])
    mirrored.mirror.report("user", FACTS[1], "Drinks cocoa")
    mirrored.mirror.report("user", "Drinks cocoa", " Only black coffee ")
    mirrored.mirror.report("user", FACTS[0], None)
    mirrored.write("Ben lives in Leeds", *FACTS[2:], "Only black coffee")
    mirrored.end_turn()
    assert server.entries[tea].value == "Only black coffee"
    assert home not in server.entries


def test_wording_that_returns_gets_a_key_of_its_own(mirrored, server):
    for entries in (["Ada lives in York", *FACTS[1:]], ["Ada lives in York", *FACTS[1:], FACTS[0]]):
        mirrored.write(*entries)
        mirrored.end_turn()
    assert sorted(server.values()) == sorted(entries)


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + "\n§\n".join(FACTS),
        "\r\n§\r\n".join(FACTS) + "\r\n",
        " \n§ \n".join(FACTS),
        "\n\n§\n\n  ".join(FACTS) + "\n§\n",
        "\n§\n".join([*reversed(FACTS), FACTS[0]]),
    ],
)
def test_saving_the_file_another_way_changes_nothing(mirrored, server, content):
    (mirrored.home / "memories/USER.md").write_bytes(content.encode())
    mirrored.end_turn()
    assert server.received == []


@pytest.mark.parametrize(
    "spoil",
    [
        lambda file: file.write_bytes("\n§\n".join(FACTS).encode("cp1252")),
        lambda file: file.write_bytes("\n".join(FACTS).encode("utf-16-le")),
        lambda file: file.write_bytes(b"x" * 200_000),
        lambda file: file.write_bytes(b""),
        lambda file: file.unlink(),
        lambda file: (file.unlink(), file.mkdir()),
    ],
)
def test_an_unreadable_or_vanished_file_forgets_nothing(mirrored, server, warnings, spoil):
    file = mirrored.home / "memories/USER.md"
    spoil(file)
    mirrored.end_turn()
    mirrored.end_turn()
    assert len(warnings()) == 1
    if file.is_dir():
        file.rmdir()
    mirrored.write(*FACTS)
    mirrored.end_turn()
    assert server.calls(*WRITES) == []
    assert not any(copy.is_missing for copy in mirrored.mirror.copies())


def test_after_a_wipe_the_owner_decides(mirrored, server, start):
    mirrored.write("0 1 2 3")
    mirrored.end_turn()
    later = start()
    later.end_turn()
    assert server.values() == [*FACTS, "0 1 2 3"]
    later.mirror.forget_missing()
    later.end_turn()
    assert server.values() == ["0 1 2 3"]


@pytest.mark.parametrize("by_hand", [False, True])
def test_entries_can_be_removed_to_the_last(mirrored, server, by_hand):
    if by_hand:
        mirrored.write(FACTS[0])
        mirrored.end_turn()
    for fact in () if by_hand else FACTS:
        mirrored.mirror.report("user", fact, None)
    mirrored.write()
    mirrored.end_turn()
    assert server.values() == []


@pytest.mark.parametrize("durable", [True, False])
def test_a_second_machine_forgets_nothing_of_the_first(mirrored, server, start, durable):
    other = start("laptop", durable=durable)
    other.end_turn()
    for entries in ([FACTS[0], "Owns a canoe"], ["Owns a canoe"]):
        other.write(*entries)
        other.end_turn()
    assert server.values() == [*FACTS, "Owns a canoe"]


def test_a_copied_home_that_is_then_reset_forgets_nothing(mirrored, server, start):
    shutil.copytree(mirrored.home, mirrored.home.with_name("laptop"))
    other = start("laptop")
    other.end_turn()
    assert server.calls(*WRITES) == []
    other.write("0 1 2 3")
    other.end_turn()
    assert server.values() == [*FACTS, "0 1 2 3"]


@pytest.mark.parametrize("durable", [True, False])
def test_edits_made_while_hermes_was_off_need_no_record(mirrored, server, start, durable):
    key = server.key_of(FACTS[0])
    mirrored.die()
    mirrored.outbox.path.unlink()
    mirrored.write("Ada lives in York", *FACTS[1:3])
    start(durable=durable).end_turn()
    assert server.values() == ["Ada lives in York", *FACTS[1:3]]
    assert server.key_of("Ada lives in York") == key


def test_a_new_process_mends_what_was_changed_in_bilinc(mirrored, server, start):
    server.put(server.key_of(FACTS[0]), "Ada lives in Hull")
    del server.entries[server.key_of(FACTS[1])]
    start().end_turn()
    assert sorted(server.values()) == sorted(FACTS)


def test_a_new_account_gets_the_whole_mirror(mirrored, server):
    server.entries.clear()
    server.key = "another"
    mirrored.store.use(Account(server.url, server.key))
    mirrored.end_turn()
    assert server.values() == FACTS


def test_the_originals_copies_are_carried_on(start, server):
    server.put("hermes_builtin::user::5d41402abc4b2a76", f" {FACTS[0]}\n")
    server.put("tea", FACTS[1])
    first = start()
    first.write(*FACTS[:2])
    first.end_turn()
    first.write("Ada lives in York")
    start().end_turn()
    assert {key: entry.value for key, entry in server.entries.items()} == {
        "hermes_builtin::user::5d41402abc4b2a76": "Ada lives in York",
        "tea": FACTS[1],
    }


def test_changes_wait_out_a_spent_plan(mirrored, server):
    server.credits = 0
    for entries in (FACTS[1:], [*FACTS[1:], "Owns a canoe"]):
        mirrored.write(*entries)
        mirrored.end_turn()
    assert len(mirrored.outbox.waiting()) == 2
    server.credits = 5
    mirrored.end_turn(after=61)
    assert server.values() == entries


def test_the_file_wins_a_conflict(mirrored, server):
    key = server.key_of(FACTS[0])

    def rival_first(answer):
        server.put(key, "Ada lives in Hull")
        return answer()

    server.fail(rival_first, "revise", times=1)
    mirrored.write("Ada lives in York", *FACTS[1:])
    mirrored.end_turn()
    assert server.entries[key].value == "Ada lives in York"


def test_secrets_and_refusals_cost_no_repeats(start, server):
    server.masked_word = "swordfish"
    server.fail(refuse(422, "secret_detected"), "commit", holding="odd one")
    start().write("The wifi password: hunter22", "The word is swordfish", "The odd one")
    for _ in range(3):
        (process := start()).end_turn()
    assert server.values() == ["The wifi password: [REDACTED]", "The word is [REDACTED]"]
    assert (server.credits, len(process.outbox.refused())) == (1998, 1)


def test_a_mirror_that_cannot_start_says_so_once(process, server, warnings):
    server.fail(refuse(503, "capability_unavailable"), "list")
    process.write(*FACTS)
    process.end_turn()
    process.end_turn()
    assert warnings() == ["Bilinc's mirror is not working: Bilinc refused it (capability_unavailable)"]


def test_the_mirror_can_be_turned_off(process, server):
    process.store.configure((), 30)
    process.write(*FACTS)
    process.end_turn()
    assert server.received == []


def test_an_entry_rewritten_in_place_keeps_its_key():
    edits = compare(FACTS, [FACTS[0], "Only black coffee", *FACTS[2:]], {})
    assert edits.changed == {FACTS[1]: "Only black coffee"}


TEXTS = st.sampled_from([*FACTS, "Ada lives in York", "Works as a GP", "x", "y"])


@given(
    st.lists(TEXTS, unique=True),
    st.none() | st.lists(TEXTS, unique=True),
    st.dictionaries(TEXTS, st.none() | TEXTS),
)
def test_every_entry_is_accounted_for_once(old, new, reported):
    edits = compare(old, new, reported)
    kept = [text for text in old if text in (new or [])]
    assert sorted([*kept, *edits.changed, *edits.removed, *edits.vanished]) == sorted(old)
    assert sorted([*kept, *edits.changed.values(), *edits.added]) == sorted(new or [])


def test_a_word_replaced_in_many_entries_takes_few_comparisons(monkeypatch):
    def entries(town):
        return [f"Client {number} of the {town} office " + "pays monthly, " * 20 for number in range(150)]

    compared, likeness = [], edits._likeness
    monkeypatch.setattr(edits, "_likeness", lambda *pair: compared.append(pair) or likeness(*pair))
    changed = compare(entries("Leeds"), entries("York")[::-1], {}).changed
    assert changed == dict(zip(entries("Leeds"), entries("York"), strict=True))
    assert len(compared) <= 6 * 150


def test_a_hand_edit_is_recalled_before_it_is_sent(mirrored, server):
    server.stop()
    mirrored.write("Ada lives in York", *FACTS[1:])
    mirrored.store.follow_files("s1")
    assert "York" in mirrored.chat().recall("Where do I live?")
