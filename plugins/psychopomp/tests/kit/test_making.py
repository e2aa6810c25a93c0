"""Making a kit, read back by the second implementation."""

import json
import os
import signal
import subprocess
import sys
from base64 import b64encode

import pytest
from cryptography.exceptions import InvalidTag
from kit_reader import code_on, parts_of, readable, secret_of
from samples import WILL, photo, voice
from world import LEO, LETTER, MIA, NOOR, PAGE, World, files_holding, person

from hermes_psychopomp.actions import backup
from hermes_psychopomp.model.attachments import accept
from hermes_psychopomp.model.refusal import Refusal
from hermes_psychopomp.verbs.kit import report


def status(world):
    return world.service.status().kit


def test_enough_cards_open_the_book_and_each_letter_and_nothing_else_does(world, tmp_path):
    service, picture = world.service, accept(photo())
    service.write_page("At sea", "A calm day.", files=[picture])
    service.write_page("For me", "The doctor.", kept_back=True, files=[accept(photo("red"))])
    service.draft("Thaw", "The doctor again.")
    service.seal("Kit", "Eighteen!", day="2034-03-14", files=[accept(voice())])
    made = service.make_kit(tmp_path, 5, 3)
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
    codes = [code_on(card) for card in world.service.make_kit(tmp_path / "first", 3, 2).card_paths]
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
        elsewhere.service.make_kit(tmp_path / "newer")
        assert not status(elsewhere).is_stale
        change()
        assert status(elsewhere).is_stale
    newer = elsewhere.service.make_kit(tmp_path / "newer", 3, 2)
    assert list(newer.path.parent.iterdir()) == [newer.path] and "open it as before" in " ".join(
        report(newer)
    )
    whole = b"".join(parts_of(newer.path, codes[1:]).values())
    assert b"A later page." in whole and b"the boat" not in whole


def test_cards_are_replaced_only_when_that_is_asked_for(world, tmp_path):
    first = world.service.make_kit(tmp_path, 2, 1)
    with pytest.raises(Refusal, match="--new-cards"):
        world.service.make_kit(tmp_path, 3, 2)
    second = world.service.make_kit(tmp_path, 3, 2, new_cards=True)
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
        world.service.make_kit(tmp_path, shares, needed)
    assert not list(tmp_path.iterdir()) and not status(world).exists


def test_no_kit_is_made_without_its_letters(world, tmp_path):
    world.profile.keys.path.unlink()
    with pytest.raises(Refusal, match="KEY TO YOUR LETTERS"):
        world.service.make_kit(tmp_path, 3, 2)


def test_a_letter_for_one_person_needs_the_familys_cards_and_their_own(world, tmp_path):
    service = world.service
    codes = [code_on(card) for card in service.make_kit(tmp_path / "first", 2, 1).card_paths]
    service.seal(
        "Zoë", "The piano.", channel="telegram:78", fallback=False, files=[accept(WILL, "", "will.pdf")]
    )
    service.seal("ZOË", "And the stool.", own_card=True)
    service.seal("Raj", "The garden.", channel="telegram:79", fallback=False, own_card=False)
    assert "to ZOË stays out of it" in status(world).sentence
    (before := tmp_path / "chat.html").write_text(service.kit_for_a_chat(MIA, 10**6)[1], encoding="utf-8")
    assert [letter["to"] for letter in json.loads(parts_of(before, codes[:1])[0])["letters"]] == [
        "Mia",
        "Sam",
        "Raj",
    ]
    assert "saved in" in service.require_own_card("Mia", is_required=True)[1]

    made = service.make_kit(tmp_path / "second")
    mia, zoe = map(code_on, made.own_card_paths.values())
    assert not status(world).awaits_owner and not made.card_paths

    def opened(made, codes, own=None):
        whole = readable(made.path, codes[:1], own)
        return [
            word
            for word in ("garden", "quince", "piano", "stool", "cottage", "will.pdf")
            if word.encode() in whole
        ]

    zoes = ["garden", "piano", "stool", "cottage", "will.pdf"]
    assert [opened(made, codes, own) for own in (None, mia, zoe)] == [["garden"], ["garden", "quince"], zoes]
    with pytest.raises(InvalidTag):
        parts_of(made.path, [zoe], zoe)
    assert not files_holding(world.folder, "".join(zoe.split())[9:35].lower(), secret_of([zoe]).hex(), zoe)

    renewed = service.make_kit(tmp_path / "third", new_cards=True, card_for="mia")
    codes, [mias_new] = [code_on(renewed.card_paths[0])], map(code_on, renewed.own_card_paths.values())
    assert [opened(renewed, codes, own) for own in (mia, mias_new, zoe)] == [
        ["garden"],
        ["garden", "quince"],
        zoes,
    ]


def test_the_name_is_asked_for_first_and_a_new_one_leaves_the_file_where_the_cards_lead(fresh, tmp_path):
    fresh.service.write_page("", PAGE)
    with pytest.raises(Refusal, match="I need it first"):
        fresh.service.make_kit(tmp_path, 1, 1)
    assert not list(tmp_path.iterdir())
    fresh.configure(owner_name="Ada")
    first = fresh.service.make_kit(tmp_path, 1, 1)
    fresh.configure(owner_name="Ada King")
    assert status(fresh).is_stale and fresh.service.make_kit(tmp_path).path == first.path
    assert first.path.name in first.card_paths[0].read_text(encoding="utf-8")
    assert "Words from Ada King" in first.path.read_text(encoding="utf-8")


def test_a_witness_who_joins_hears_of_the_kit_and_where_it_is(world, tmp_path):
    world.configure(kit_location="the blue drawer")
    [card] = world.service.make_kit(tmp_path, 1, 1).card_paths
    world.add_witness("Noor", NOOR)
    world.service.send_test(witnesses=True), world.tick()
    for witness in (NOOR, LEO):
        assert "printed cards" in world.texts(witness, "The file is kept: the blue drawer")[0]
    assert "the blue drawer" in card.read_text(encoding="utf-8")


def test_a_failure_leaves_neither_a_kit_nor_a_card(world, tmp_path, monkeypatch):
    def replace_until_the_last_card(path, target):
        if target.name.startswith("Card-3"):
            raise OSError("No space left on device")
        path.rename(target)

    monkeypatch.setattr(type(tmp_path), "replace", replace_until_the_last_card)
    with pytest.raises(Refusal, match="No space left"):
        world.service.make_kit(tmp_path, 3, 2)
    assert not list(tmp_path.iterdir()) and not status(world).exists


KILLED = """
import os, sys, pathlib, world
from hermes_psychopomp.kit.documents import Edition
Edition.note_in = lambda *_: os.kill(os.getpid(), 9)
world.World(pathlib.Path(sys.argv[1])).service.make_kit(pathlib.Path(sys.argv[2]), 3, 2)
"""


@pytest.mark.slow
def test_a_kill_leaves_nothing(world, tmp_path):
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run([sys.executable, "-c", KILLED, world.folder, tmp_path], env=environment)
    assert done.returncode == -signal.SIGKILL
    assert not list(tmp_path.iterdir()) and not status(world).exists


def test_a_file_that_the_channel_cannot_carry_is_refused_as_the_letter_is_sealed(world):
    large = accept(WILL.ljust(19_000_000), "", "will.pdf")
    with pytest.raises(Refusal, match=r"19\.0 MB .* cannot be sent on Email, which takes 18 MB"):
        world.service.seal("Raj", "My will.", channel="email:raj@example.org", files=[large])
    world.service.amend_letter("Sam", files=[large])
    assert not any("cannot be sent" in warning for warning in world.service.status().warnings)
    world.add_witness("Noor", person("discord", "5"))
    assert any("to Sam cannot be sent on Discord" in warning for warning in world.service.status().warnings)
