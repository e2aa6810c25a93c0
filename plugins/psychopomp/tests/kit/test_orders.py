"""Cards for the page are made only once the owner has agreed in a chat, and are given out once."""

import pytest
from kit_reader import code_on, readable
from world import ADA, LETTER, files_holding

from hermes_psychopomp._shared.storage.files import locked
from hermes_psychopomp.actions import kit
from hermes_psychopomp.model.refusal import Refusal
from hermes_psychopomp.model.state import HOUR
from hermes_psychopomp.storage.profile import KEEPER_LOCK


@pytest.fixture
def service(world):
    with locked(world.folder / KEEPER_LOCK):
        yield world.service


def test_only_the_order_that_the_owner_agreed_to_gets_cards_and_only_once(
    world, service, tmp_path, monkeypatch
):
    ticket, command = service.order_cards(2, 1, "")
    world.tick()
    [question] = world.texts(ADA, "The page asks for 2 cards")
    number = command.split()[-1]
    assert number not in question and service.collect_cards(ticket) == []
    for address, typed, cause in [
        ("telegram:99", number, "Agree in a chat"),
        (ADA.identity, "1", "not the number"),
    ]:
        with pytest.raises(Refusal, match=cause):
            service.agree_to_cards(address, typed)
    service.agree_to_cards(ADA.identity, number)
    with pytest.raises(Refusal, match="lapsed"):
        service.collect_cards("a guess")
    code = code_on(service.collect_cards(ticket)[1].html)
    with pytest.raises(Refusal, match="given out already"):
        service.collect_cards(ticket)
    assert not service.status().kit.shares, "an answer that was lost replaces no card"
    service.use_cards(ticket), service.use_cards(ticket)
    assert not files_holding(world.folder, code, "".join(code.split())[9:35].lower(), ticket)

    monkeypatch.setattr(kit, "_PIECE", 9000)
    (download, name, _), offset, text = service.begin_download(), 0, ""
    while offset is not None:
        piece, offset = service.kit_piece(download, offset)
        text += piece
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert LETTER.encode() in readable(tmp_path / name, [code]) and "العربية" in text
    assert not list(world.folder.glob("*.html")) and "saved from the page" in service.still_held("Mia")


def test_an_agreement_serves_neither_a_later_order_nor_a_later_hour(world, service):
    first, command = service.order_cards(1, 1, "")
    service.agree_to_cards(ADA.identity, command.split()[-1])
    second, command = service.order_cards(1, 1, "")
    assert service.collect_cards(second) == []
    service.agree_to_cards(ADA.identity, command.split()[-1])
    world.calendar += HOUR
    for ticket in (first, second):
        with pytest.raises(Refusal, match="lapsed"):
            service.collect_cards(ticket)
