"""The verbs, and who may use them."""

from dataclasses import replace

import pytest
from world import ADA, ADA_ON_SIGNAL, LEO, STRANGER

from hermes_psychopomp._shared.hermes.caller import Caller
from hermes_psychopomp.commands import answer
from hermes_psychopomp.host import HermesProfile
from hermes_psychopomp.verbs.requests import Request


@pytest.fixture
def say(world, monkeypatch):
    monkeypatch.setattr(HermesProfile, "with_any_settings", lambda: world.profile)
    return lambda words, caller=ADA: answer(words, Request(caller, "a test"))


@pytest.mark.parametrize(
    "caller",
    [STRANGER, LEO, replace(ADA, chat_type="group"), Caller("cron"), Caller("automation"), Caller("unknown")],
)
def test_only_the_enrolled_owner_is_answered_and_never_a_witness(world, say, caller):
    world.configure(owners=(LEO.identity,))
    before = world.state
    assert all(say(words, caller).is_refusal for words in ("", "rest", "here", "book", "invite Eve"))
    assert world.state == before
    assert not say("status").is_refusal


def test_a_second_chat_is_enrolled_once_the_setting_names_it(world, say):
    assert '"telegram:42", "signal:ada"' in say("here", ADA_ON_SIGNAL).text
    world.configure(owners=(ADA_ON_SIGNAL.identity,))
    say("here", ADA_ON_SIGNAL), say("here", ADA_ON_SIGNAL)
    assert [chat.address for chat in world.state.chats] == ["telegram:42", "signal:ada"]


def test_under_isolation_the_watch_cannot_be_armed(world, say):
    say("rest")
    world.profile = replace(world.profile, is_isolated=True)
    assert "plugins.isolation" in say("watch").text
    assert world.state.phase == "resting"


def test_a_page_is_written_edited_kept_back_and_deleted(world, say):
    page_id = say("WRITE  At 10:30: We left.\nIt rained.").text.split()[1]
    assert say(f"read {page_id}").text == "At 10:30\n15 January 2027\n\nWe left.\nIt rained."
    say(f"edit {page_id}\nIt was dry."), say(f"keep {page_id}")
    assert "At 10:30 (kept back)" in say("pages").text and say("book").book.pages == 1
    say(f"share {page_id}")
    assert "It was dry." in say("book").book.html
    say(f"delete {page_id}")
    assert say(f"read {page_id}").is_refusal


@pytest.mark.parametrize(
    ("words", "address", "fallback"),
    [
        ("Aunt Olivia: Hello: you", "", True),
        ("Aunt Olivia via Matrix:!Room:example.org\nHello: you", "matrix:!Room:example.org", True),
        ("Aunt Olivia ONLY via leo: Hello: you", "telegram:99", False),
    ],
)
def test_sealing_in_a_chat(world, say, words, address, fallback):
    assert "(10 characters" in say(f"seal {words}").text
    envelope = world.state.envelopes[-1]
    assert (envelope.to, envelope.address, envelope.fallback) == ("Aunt Olivia", address, fallback)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("invite", "invite NAME"),
        ("invite leo", "already your witness"),
        ("watch out", "takes nothing"),
        ("withdraw Mia", "More than one"),
        ("remove Eve", "no witness"),
        ("confirm PSY-123456", "No rehearsal"),
        ("fly", "/psychopomp rehearse"),
    ],
)
def test_a_mistake_is_explained(world, say, words, cause):
    world.service.seal("Mia", "A second letter.")
    assert (reply := say(words)).is_refusal and cause in reply.text


def test_whatever_holds_a_code_or_the_book_is_confidential(say):
    assert all(say(words).is_confidential for words in ("invite Noor", "rehearse", "book", "pages"))
