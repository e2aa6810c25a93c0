"""Reading a period, and knowing who and which chat a name means."""

import sqlite3
from datetime import UTC, datetime, timedelta

import pytest
from support import MORNING, message

from hermes_recorder.imports import importer
from hermes_recorder.imports.model import Hints
from hermes_recorder.imports.sources import opened
from hermes_recorder.messages import Chat
from hermes_recorder.people import linking
from hermes_recorder.search import answers
from hermes_recorder.search.catalog import Catalog
from hermes_recorder.search.directory import View
from hermes_recorder.search.filters import Filters, SearchError, asked
from hermes_recorder.settings import Settings
from hermes_recorder.vault import Vault

VIEW = View(("telegram:42",))
FAMILIE, WITH_ADA, WITH_BEN = (
    Chat("telegram", "-1", "Familie"),
    Chat("telegram", "42", "Ada"),
    Chat("telegram", "43", "Ben"),
)
ADA, BEN = {"sender": "Ada", "sender_id": "42"}, {"sender": "Ben", "sender_id": "43"}
INES = {"sender": "Inés García", "sender_id": "55"}


@pytest.fixture
def catalog(root, data, record):
    record(
        *(
            message(n, f"Line {n}", chat=FAMILIE, time=MORNING + timedelta(hours=n), **(BEN, ADA)[n % 2])
            for n in range(156)
        ),
        message(
            200, "The boiler, the boiler! We must talk", chat=FAMILIE, time=MORNING - timedelta(90), **BEN
        ),
        message(
            201,
            "They have finally come to see to that old boiler",
            chat=FAMILIE,
            time=MORNING - timedelta(9),
            **INES,
        ),
        message(202, "A present for Ada", chat=WITH_BEN, **BEN),
        message(203, "Hola", chat=Chat("telegram", "55", "Inés García"), **INES),
        message(
            204,
            "Der Klempner kommt am Montag um acht und bringt das Ventil mit",
            chat=FAMILIE,
            time=MORNING - timedelta(9),
            **BEN,
        ),
        message(205, "Klempner?", chat=WITH_ADA, **ADA),
        message(206, "Noted.", chat=WITH_ADA, kind="reply", reply_to="205"),
        message(207, "/chats Klempner", chat=WITH_ADA, **ADA),
        message(208, "[confidential]", chat=WITH_ADA, kind="notice"),
    )
    export = root.with_name("WhatsApp Chat with Ines.txt")
    export.write_text(
        "14/03/2026, 09:14 - Ines: Bring the ladder\n14/03/2026, 09:15 - A. Lovelace: I promise\n"
    )
    with opened(export, Hints(zone=UTC)) as source:
        importer.run(source, Vault(root, data=data), Settings(timezone="UTC"), lambda *_: None)
    return Catalog(root, data, UTC)


def during(chat="", person="", since="2026-03-14", until=""):
    return Filters.typed(chat, person, since, until, datetime.now(UTC))


def lines(answer):
    return [line for day in answer["days"] for line in day["messages"]]


def search(catalog, query, **filters):
    query, sort = asked(query, "")
    results = catalog.search(query, Filters(**filters), 5, VIEW, sort)
    return [each.text for each in results.found], " ".join(results.notes)


def test_a_week_is_given_whole_and_in_order_or_with_the_way_to_the_rest(catalog, monkeypatch):
    week = answers.read(catalog, during("famil"), VIEW, 0)
    assert (week["total"], week["shown"], "next" in week) == (156, 156, False)
    assert lines(week)[:2] == ["09:14 Ben: Line 0", "10:14 Ada: Line 1"]
    monkeypatch.setattr(answers, "_READING_ROOM", 1000)
    read, following = [], {"since": "2026-03-14", "offset": 0}
    while following:
        page = answers.read(catalog, during("famil", since=following["since"]), VIEW, following["offset"])
        read, following = read + lines(page), page.get("next")
        assert page["total"] == 156
    assert read == lines(week)
    assert (
        "last message before is of 2026-03-20"
        in answers.read(catalog, during("famil", since="2026-05"), VIEW, 0)["note"]
    )


def test_a_name_that_fits_nothing_or_several_gets_the_candidates(catalog):
    assert "There are: Familie (telegram:-1); " in answers.read(catalog, during("family"), VIEW, 0)["note"]
    both = answers.read(catalog, during("Inés"), VIEW, 0)
    assert ("Inés fits 2" in both["note"], both["total"]) == (True, 3)
    assert "There are: Ben (telegram:43)" in search(catalog, "boiler", person="Benn")[1]


def test_me_is_the_owner_also_in_an_export(catalog):
    assert search(catalog, "promise", person="me")[0] == ["I promise"]
    assert answers.read(catalog, during("Familie", "me"), VIEW, 0)["total"] == 78


def test_links_are_suggested_and_followed_only_once_made(catalog, data):
    overview = answers.overview(catalog, Filters(), VIEW)
    assert overview["chats"][0] == "Familie (telegram:-1): 159 messages, 2025-12-14 to 2026-03-20"
    [suggestion] = overview["may_be_one_person"]
    assert sorted(suggestion.split(" and ")) == ["Ines (whatsapp:ines)", "Inés García (telegram:55)"]
    found, note = search(catalog, "ladder", person="García")
    assert (found, "whatsapp:ines) may be the same" in note) == ([], True)
    linking.link(data, catalog.directory(VIEW).people, ["Inés García", "Ines"])
    assert search(catalog, "ladder", person="García")[0] == ["Bring the ladder"]
    assert "I promise" in search(catalog, "promise", chat="García")[0]
    linking.unlink(data, catalog.directory(VIEW).people, "whatsapp:Ines")
    assert search(catalog, "ladder", person="García")[0] == []
    with pytest.raises(linking.Unclear, match="Nobody is called Zoe"):
        linking.link(data, catalog.directory(VIEW).people, ["Zoe", "me"])


def test_asking_when_last_gives_the_newest_first(catalog):
    assert search(catalog, "When did we last talk about the boiler?")[0][0].startswith("They have finally")
    assert search(catalog, "when did we first mention the boiler")[0][0].startswith("The boiler")


def test_a_word_that_matches_nothing_is_named(catalog):
    assert "has the word plumber." in search(catalog, "ladder plumber")[1]
    assert search(catalog, "the boiler")[1] == ""


def test_a_housemates_chat_with_the_agent_opens_only_by_name(catalog):
    for filters in ({}, {"person": "Ben"}, {"chat": "telegram"}):
        assert search(catalog, "present", **filters)[0] == []
    assert search(catalog, "present", chat="Ben")[0] == ["A present for Ada"]


def test_what_people_said_comes_before_the_talk_with_the_agent(catalog):
    found, _ = search(catalog, "Klempner")
    assert found[0].startswith("Der Klempner")
    assert {"Noted.", "[confidential]"}.isdisjoint(found)


def test_a_full_disk_is_named(catalog, monkeypatch):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(catalog.index, "replace", full)
    with pytest.raises(SearchError, match=r"disk is full.*forget --before"):
        search(catalog, "boiler")
