"""The vault's part in ``/forget``."""

import shutil
from datetime import UTC, timedelta

import pytest
from support import MORNING, entries, entry, everything_in, message

from hermes_recorder._shared.forgetting.sought import Words
from hermes_recorder.forgetting.keeper import VaultKeeper
from hermes_recorder.messages import Chat, now
from hermes_recorder.recording import spooled
from hermes_recorder.recording.spool import Spool
from hermes_recorder.search.catalog import Catalog
from hermes_recorder.vault import Vault

ADA, BEN = {"sender": "Ada", "sender_id": "42"}, {"sender": "Ben", "sender_id": "43"}
SOUGHT = Words("sertraline")
HISTORY = [
    message(1, "I take sertraline. It helps.", **ADA),
    message(2, "Good morning", **BEN),
    message(3, "Since when?", reply_to="1", quote="take sertraline", time=MORNING + timedelta(3), **BEN),
    message(4, "My aunt has Sertraline too", **BEN),
    message(5, "Is sertraline safe?", chat=Chat("telegram", "43", "Ben"), **BEN),
]


@pytest.fixture(params=["with an index", "without one"])
def keeper(request, root, data, record):
    record(*HISTORY)
    (root / ".trash").mkdir()
    shutil.copy(entry(root, id=1).note, root / ".trash")
    catalog = Catalog(root, data, UTC)
    if request.param == "with an index":
        catalog.update()
    return VaultKeeper(Vault(root, data=data), catalog, ("telegram:42",), lambda _: None)


def test_it_finds_whose_words_they_are_but_looks_into_nobodys_private_chat(keeper):
    assert {(trace.text, trace.author) for trace in keeper.find(SOUGHT)} == {
        ("I take sertraline. It helps.", ""),
        ("take sertraline", ""),
        ("My aunt has Sertraline too", "Ben"),
    }


def test_a_message_goes_with_its_copies_and_quotations_and_only_saying_it_anew_brings_it_back(
    keeper, root, data, record
):
    keeper.forget(SOUGHT, [trace.key for trace in keeper.find(SOUGHT) if not trace.author])
    exported = message(
        "x1", "I take sertraline. It helps.", time=MORNING + timedelta(hours=2), sender="Ada L"
    )
    record(*HISTORY, exported, message(1, "I take sertraline still", change="edited", time=now(), **ADA))
    kept = everything_in(root) + everything_in(data)
    assert [words for words in ("take sertraline", "helps") if words in kept] == []
    assert {each.id for each in entries(root)} == {"2", "3", "4", "5"}
    record(message(6, "I take sertraline. It helps.", time=now(), **ADA))
    assert entry(root, id=6)


def test_a_message_that_waits_in_the_spool_never_reaches_the_vault(keeper, root, data, record):
    spool = Spool(data / "spool/7.spool")
    spool.add(spooled.dump(waiting := message(9, "Reorder sertraline", **ADA)))
    spool.close()
    [trace] = keeper.find(sought := Words("reorder sertraline"))
    assert "spool" in " ".join(keeper.forget(sought, [trace.key]))
    record(waiting)
    assert "Reorder" not in everything_in(root)


def test_a_word_is_reached_in_every_compound(keeper, root, data, record):
    kinds = "Heiz Gas Dampf Wasser Tee Kupfer Holz Brau Wasch Druck Stahl Suppen Kohle Pellet"
    said = ["Der Kesselraum ist zu", *(f"Der {kind}kessel ist kaputt" for kind in kinds.split())]
    record(*(message(10 + n, text, time=MORNING + timedelta(9 + n), **ADA) for n, text in enumerate(said)))
    record(message(9, "Der Sessel ist kaputt", **ADA))
    traces = list(keeper.find(sought := Words("Kessel")))
    assert {trace.text for trace in traces} == set(said)
    keeper.forget(sought, [trace.key for trace in traces])
    assert "kessel" not in (everything_in(root) + everything_in(data)).lower()
    assert entry(root, id=9)
