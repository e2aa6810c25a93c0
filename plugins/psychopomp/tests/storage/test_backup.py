"""Export, import, and the original plugin's data."""

import json
import shutil
from pathlib import Path

import pytest
from world import ADA, LEO, LETTER, MIA, PAGE, World, files_holding

from hermes_psychopomp._shared.storage.files import locked
from hermes_psychopomp.actions import backup
from hermes_psychopomp.model.refusal import Refusal

ORIGINAL = Path(__file__).with_name("fixtures") / "state.json"


def export(world, path):
    path.write_bytes(backup.export(world.profile, lambda: "correct horse")[0])
    return path


def import_(world, path, passphrase=" correct horse\r\n"):
    return "\n".join(backup.import_file(world.service, path, lambda: passphrase))


def opened(world):
    with world.profile.reading() as (watch, records):
        return {e.to: world.profile.keys.open(e, records.sealed(e.id)) for e in watch.waiting}


@pytest.fixture
def elsewhere(tmp_path_factory):
    return World(tmp_path_factory.mktemp("elsewhere"), weekly_page=False, grace_hours=0)


def test_a_backup_moves_everything_but_the_count_and_can_deliver(asked, elsewhere, tmp_path):
    file = export(asked, tmp_path / "backup.json")
    [key] = asked.profile.keys.private_keys().values()
    assert not files_holding(tmp_path, "quince", key, "seed")
    with pytest.raises(Refusal, match="not this backup's passphrase"):
        import_(elsewhere, file, "wrong")
    assert "1 page and 2 letters" in import_(elsewhere, file)
    with pytest.raises(Refusal, match="cannot keep watch yet"):
        elsewhere.service.watch()
    elsewhere.service.send_test(), elsewhere.service.send_test(witnesses=True), elsewhere.tick()
    elsewhere.service.watch()
    elsewhere.wait(days=39)
    elsewhere.says(LEO, elsewhere.code())
    assert elsewhere.texts(MIA, LETTER) and elsewhere.texts(LEO, PAGE)


def test_an_import_keeps_what_is_here_and_revives_nothing_that_was_taken_back(world, elsewhere, tmp_path):
    file = export(world, tmp_path / "backup.json")
    elsewhere.service.seal("Kit", "Under another key.")
    import_(elsewhere, file)
    elsewhere.service.withdraw("Sam")
    elsewhere.service.remove_witness("Leo")
    elsewhere.service.delete_page(elsewhere.service.pages()[0].id)
    import_(elsewhere, file)
    assert opened(elsewhere) == {"Kit": "Under another key.", "Mia": LETTER}
    assert [page.kept_back for page in elsewhere.service.pages()] == [True]
    assert not elsewhere.state.witnesses


def test_a_short_passphrase_is_refused(world):
    with pytest.raises(Refusal, match="at least 8"):
        backup.export(world.profile, lambda: "short\n")


def test_the_spare_copy_restores_a_damaged_database(world):
    world.service.withdraw("Sam")
    world.profile.store.path.write_bytes(b"broken")
    assert "1 page and 1 letter." in import_(world, world.profile.store.spare)
    assert (opened(world), world.state.phase) == ({"Mia": LETTER}, "resting")
    assert [chat.address for chat in world.state.chats] == [ADA.identity]
    assert [path.read_bytes() for path in world.folder.glob("damaged-*.db")] == [b"broken"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_originals_data_comes_in_encrypted_and_at_rest(fresh, tmp_path, encoding):
    (file := tmp_path / "state.json").write_text(ORIGINAL.read_text(), encoding=encoding)
    report = import_(fresh, file)
    assert "3 pages and 3 letters" in report and "45 days" in report and "“signal” names no chat" in report
    assert "0 pages and 0 letters" in import_(fresh, file)
    assert opened(fresh) == {"Mia": "The quince tree is yours, ma chérie.", "Kit": "Half an emoji: ?"}
    assert not files_holding(fresh.folder, "quince", "424242", "telegram:13", "Withdrawn")
    status = fresh.service.status()
    assert (status.name, status.watch.phase, status.chats) == ("Ada", "resting", ())
    assert [(witness.name, witness.state) for witness in status.witnesses] == [("Leo", "lapsed")]
    assert [page.text for page in fresh.service.pages(drafts=True)] == ["Thaw."]
    assert str(fresh.service.page("2a1b2c3d").day) == "2027-01-01"


def test_the_originals_file_is_pointed_out_and_its_running_watch_blocks_ours(world):
    shutil.copy(ORIGINAL, world.folder)
    assert "hermes psychopomp import" in world.service.status().warnings[-1]
    import_(world, world.folder / "state.json")
    assert "plain text" in world.service.status().warnings[-1]
    with locked(world.folder / "ticker.lock"), pytest.raises(Refusal, match="original plugin is still"):
        world.service.watch()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"letters": [', "not whole JSON"),
        ("[1]", "neither"),
        ('{"letters": [{"body": "secret", "sealed_at": "Tuesday"}]}', "letters.0.sealed_at"),
        ('{"format": "psychopomp", "version": 2}', "newer"),
        ("[" * 100_000, "nested too deeply"),
        ('{"letters": [' + "{}," * 1_000_000 + "{}]}", "1,000,000 JSON values"),
        ('{"letters": [' + "{}," * 20_000 + "{}]}", "too many `letters`: the limit is 20,000"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_file_is_refused_by_its_cause_and_changes_nothing(world, tmp_path, content, cause):
    before = world.state
    (file := tmp_path / "bad.json").write_text(content)
    with pytest.raises(Refusal, match=cause) as refusal:
        import_(world, file)
    assert world.state == before and "secret" not in str(refusal.value)


@pytest.mark.slow
def test_without_letters_or_a_passphrase_one_is_chosen(fresh, elsewhere, tmp_path):
    fresh.service.write_page("The lighthouse", PAGE)
    content, notes = backup.export(fresh.profile, str)
    (file := tmp_path / "backup.json").write_bytes(content)
    assert b"lighthouse" not in content and "1 page" in import_(elsewhere, file, notes[-1].split()[-1])


def test_what_is_past_the_limits_stays_in_the_originals_file_and_is_named(fresh, tmp_path):
    letters = [{"to_name": "Long", "body": "x" * 1_000_000}]
    letters += [{"to_name": f"Friend {number}", "body": "Thank you."} for number in range(600)]
    (file := tmp_path / "state.json").write_text(json.dumps({"letters": letters}))
    report = import_(fresh, file)
    assert "500 letters" in report and "to Long: it is longer than" in report and "and 81 more" in report
    assert "to Friend 500: you can keep 500" in report and "Keep it" in report and "Delete" not in report
    assert len(fresh.state.envelopes) == 500 and not fresh.state.original_imported


@pytest.mark.slow
@pytest.mark.parametrize(
    "head", ['{"letters": "', '{"format": "psychopomp-backup", "version": 1, "salt": "a", "parts": [\n"']
)
def test_an_oversized_file_is_refused_without_being_read_whole(fresh, tmp_path, head):
    with (file := tmp_path / "large.json").open("w") as writing:
        writing.write(head)
        writing.truncate(2_000_000_000)
    with pytest.raises(Refusal, match="too large: the limit is 50 MB"):
        import_(fresh, file)
