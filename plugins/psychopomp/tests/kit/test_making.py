"""Making a kit, read back by the second implementation."""

import json
from base64 import b64encode

import pytest
from cryptography.exceptions import InvalidTag
from kit_reader import code_on, parts_of, secret_of
from samples import photo, voice
from world import LETTER, PAGE, World, files_holding

from hermes_psychopomp.actions import backup
from hermes_psychopomp.actions.kit import make_kit, report
from hermes_psychopomp.kit.status import kit_status
from hermes_psychopomp.model.attachments import accept
from hermes_psychopomp.model.refusal import Refusal


def status(world):
    with world.profile.reading() as (watch, records):
        return kit_status(watch.state, records)


def test_enough_cards_open_the_book_and_each_letter_and_nothing_else_does(world, tmp_path):
    service, picture = world.service, accept(photo())
    service.write_page("At sea", "A calm day.", files=[picture])
    service.write_page("For me", "The doctor.", kept_back=True, files=[accept(photo("red"))])
    service.draft("Thaw", "The doctor again.")
    service.seal("Kit", "Eighteen!", day="2034-03-14", files=[accept(voice())])
    made = make_kit(service, tmp_path, 5, 3)
    codes = [code_on(card) for card in made.card_paths]

    parts = parts_of(made.path, codes[2:])
    contents = json.loads(parts[0])
    assert PAGE.encode() in parts[contents["book"]["part"]]
    mia, _, kit = contents["letters"]
    assert LETTER.encode() in parts[mia["part"]] and (kit["to"], kit["day"]) == ("Kit", "2034-03-14")
    files = [parts[int(number)] for number, kind in contents["types"].items() if kind != "text/html"]
    assert files == [picture.content, voice()] and not any(b"doctor" in part for part in parts.values())
    with pytest.raises(InvalidTag):
        parts_of(made.path, codes[:2])

    assert not files_holding(tmp_path, "quince", "lighthouse", "Eighteen", "telegram:77", "2034-03-14")
    secret, payloads = secret_of(codes[:3]), ["".join(code.split())[9:35] for code in codes]
    traces = [*payloads, *map(str.lower, payloads), secret.hex(), b64encode(secret).decode()]
    assert not files_holding(world.folder, *traces, *codes)
    assert not any(trace in made.path.read_text(encoding="utf-8") for trace in [*traces, *codes])
    assert [files_holding(tmp_path, code) for code in codes] == [[card] for card in made.card_paths]


@pytest.mark.slow
def test_a_newer_kit_opens_with_the_same_cards_even_from_another_machine(world, tmp_path):
    assert not status(world).exists
    codes = [code_on(card) for card in make_kit(world.service, tmp_path / "first", 3, 2).card_paths]
    world.service.draft("Thaw", "A draft.")
    world.service.write_page("For me", "Kept back.", kept_back=True)
    assert not status(world).is_stale
    page = world.service.write_page("Later", "A later page.")
    assert status(world).is_stale

    (file := tmp_path / "backup.json").write_bytes(backup.export(world.profile, lambda: "correct horse")[0])
    (tmp_path / "elsewhere").mkdir()
    elsewhere = World(tmp_path / "elsewhere")
    backup.import_file(elsewhere.service, file, lambda: "correct horse")
    changes = [
        lambda: elsewhere.service.edit_page(page.id, title="Still later"),
        lambda: elsewhere.service.amend_letter("Mia", files=[accept(voice())]),
        lambda: elsewhere.service.withdraw("Sam"),
    ]
    for change in changes:
        make_kit(elsewhere.service, tmp_path / "newer")
        assert not status(elsewhere).is_stale
        change()
        assert status(elsewhere).is_stale
    newer = make_kit(elsewhere.service, tmp_path / "newer", 3, 2)
    assert list(newer.path.parent.iterdir()) == [newer.path] and "No new cards" in " ".join(report(newer))
    whole = b"".join(parts_of(newer.path, codes[1:]).values())
    assert b"A later page." in whole and b"the boat" not in whole


def test_cards_are_replaced_only_when_that_is_asked_for(world, tmp_path):
    first = make_kit(world.service, tmp_path, 2, 1)
    with pytest.raises(Refusal, match="--new-cards"):
        make_kit(world.service, tmp_path, 3, 2)
    second = make_kit(world.service, tmp_path, 3, 2, new_cards=True)
    assert parts_of(first.path, [code_on(first.card_paths[1])])
    with pytest.raises(InvalidTag):
        parts_of(second.path, [code_on(first.card_paths[1])])


@pytest.mark.parametrize(
    ("shares", "needed", "cause"),
    [
        (None, None, "how many"),
        (2, 3, "1 and 2"),
        (3, 0, "1 and 3"),
        (10**9, 2, "1 and 31"),
        (20, 10, "1 and 9"),
    ],
)
def test_numbers_that_cannot_work_are_refused(world, tmp_path, shares, needed, cause):
    with pytest.raises(Refusal, match=cause):
        make_kit(world.service, tmp_path, shares, needed)
    assert not list(tmp_path.iterdir()) and not status(world).exists


def test_no_kit_is_made_without_its_letters(world, tmp_path):
    world.profile.keys.path.unlink()
    with pytest.raises(Refusal, match="KEY TO YOUR LETTERS"):
        make_kit(world.service, tmp_path, 3, 2)
