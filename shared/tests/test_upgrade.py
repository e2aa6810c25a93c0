"""Each earlier release of all five, installed in each way and used, then upgraded to this checkout.

``golden/releases.tar.xz`` holds the plugins' folders at 7651993 and 1c23470, without their tests, docs and
page sources, so that no clone lacks them. Each release writes every format that it has.
"""

import json
import shutil
import tarfile
import time
from pathlib import Path

import pytest
from all_five import PLUGINS, pass_days, pass_grace, vault_text
from kit_reader import code_on, readable

from shared.runtime.privacy.markers import CODE
from shared.testing import installs
from shared.testing.installs import Repository, copy_sources
from shared.testing.model import Call
from shared.testing.scenes import psychopomp, scene_of
from shared.testing.scenes.bilinc import use_stand_in
from shared.testing.servers import wait_for
from shared.tooling.manifests import discover

pytestmark = [pytest.mark.install, pytest.mark.timeout(900)]


PASSPHRASE = "correct horse battery"
OLD_USES = 20_000  # More than 2 MB of rows, so 1.1.0 turns most of them into totals.


@pytest.fixture(params=["1.0.0", "1.1.0"])
def release(request):
    return request.param


@pytest.fixture
def repository(release, tmp_path):
    with tarfile.open(Path(__file__).with_name("golden") / "releases.tar.xz") as files:
        files.extractall(tmp_path, filter="data")
    repository = Repository((tmp_path / release).rename(tmp_path / "suite"))
    repository.commit()
    return repository


def fill_the_ledger(home):
    row = {"session": "7dbd06d02371", "surface": "gateway", "platform": "telegram", "command": "undo"}
    lines = (json.dumps({"ts": time.time() - 60 * n, **row, "alias": ""}) for n in range(OLD_USES, 0, -1))
    home.data_dir("command-ledger").mkdir(parents=True, exist_ok=True)
    (home.data_dir("command-ledger") / "commands.jsonl").write_text("\n".join([*lines, ""]))


def remember(stage, key, value):
    stage.model.when(f"my {key}", Call("bilinc_remember", {"key": key, "value": value}), "Kept.")
    stage.telegram.ask(f"Remember my {key}", expect="Kept")


def todays_note(home):
    return max(home.data_dir("chat_recorder").glob("vault/telegram/Ada/*.md"))


def use(stage, release):
    """Returns today's note as an editor might have had it open."""
    home, telegram = stage.home, stage.telegram
    telegram.ask("/version")
    telegram.ask("The plumber wants 420 for the valve", expect="Noted")
    psychopomp.begin_the_watch(stage)
    telegram.ask("/psychopomp write Harbour: The harbour smelled of tar.", expect="is in your Book")
    telegram.ask(f"/psychopomp seal Mia: {psychopomp.LETTER}", expect="is sealed")
    remember(stage, "boiler", "The boiler is a Vaillant.")
    (home.root / "memories.json").write_text(home.run("bilinc", "export", "--history").stdout)
    if release == "1.1.0":
        home.run("psychopomp", "kit", "kit", "--shares", "3", "--needed", "2")
        home.run("bilinc", "sync")
        home.run("chat-recorder", "forget", "--chat", f"telegram:{psychopomp.WITNESS.id}", "--yes")
        home.run("chat-recorder", "search", "plumber")
    home.run("psychopomp", "export", "backup.json", stdin=PASSPHRASE)
    stale_note = todays_note(home).read_bytes()
    stage.services["bilinc"].stop()
    remember(stage, "cat", "The cat is Marzipan.")
    wait_for(lambda: "Remember my cat" in todays_note(home).read_text(encoding="utf-8"), "the vault")
    return stale_note


def assert_written(home, release):
    names = "psychopomp.db spare.json outbox.db commands.jsonl"
    if release == "1.1.0":
        names += " journal coverage.json forgotten.json status.json search.db copy.db index.db totals.jsonl"
    assert set(names.split()) - {path.name for path in home.path.glob("plugin-data/*/*")} == set()


def find_everything(stage, release):
    home, telegram, bilinc = stage.home, stage.telegram, stage.services["bilinc"]
    uses = telegram.ask("/command-log all", expect="Slash commands")
    assert "/version" in uses and "/undo" in uses
    if release == "1.1.0":
        assert str(OLD_USES) in uses
        wait_for(lambda: "Remember my cat" in todays_note(home).read_text(encoding="utf-8"), "the journal")
    assert "420 for the valve" in telegram.ask("/chats plumber")
    assert "db.internal" in telegram.ask("/recall db.internal:5432", expect="worker logs")
    telegram.ask("Good morning", expect="Noted")
    wait_for(lambda: "The cat is Marzipan." in bilinc.values(), "the queued memory")
    if release == "1.1.0":
        assert_a_kit_holds_everything(home, "newer-kit", release)
    since, witness = len(telegram.sent), psychopomp.WITNESS
    pass_days(home, 39)
    telegram.ask(CODE.search(telegram.wait_for_message(witness, "PSY-", since).text)[0], witness)
    pass_grace(home)
    telegram.wait_for_message(witness, "quince", since)
    [book] = wait_for(lambda: [file for sent in telegram.sent[since:] for file in sent.files], "the Book")
    assert b"smelled of tar" in book.content
    assert "quince" not in vault_text(home)


def assert_a_kit_holds_everything(home, folder, release):
    """The cards that 1.1.0 printed open it. 1.0.0 had none."""
    first_cards = ("--shares", "2", "--needed", "2") * (release == "1.0.0")
    home.run("psychopomp", "kit", folder, *first_cards)
    codes = [code_on(card) for card in (home.root / (folder if first_cards else "kit")).glob("Card-*")]
    [kit] = (home.root / folder).glob("Words-*")
    words = readable(kit, codes[:2])
    assert b"smelled of tar" in words and b"quince" in words


def restore_from_files(home, release):
    """As on a new machine, with only the backup and the export."""
    for plugin in ("psychopomp", "bilinc"):
        shutil.rmtree(home.data_dir(plugin))
    home.set_secrets(BILINC_API_KEY="")
    home.run("psychopomp", "import", "backup.json", stdin=PASSPHRASE)
    assert_a_kit_holds_everything(home, "restored-kit", release)
    home.run("bilinc", "import", "memories.json")
    assert "Vaillant" in home.run("bilinc", "history", "boiler").stdout


@pytest.mark.parametrize(
    "install", [installs.from_git, installs.from_catalog, installs.from_wheel, installs.from_pip_git]
)
def test_an_upgrade_keeps_everything(stage, release, repository, install):
    home = stage.home
    for folder in PLUGINS:
        install(stage, repository, folder)
        scene_of(folder).prepare(stage)
    use_stand_in(stage)
    fill_the_ledger(home)
    with home.gateway() as gateway:
        stale_note = use(stage, release)
        gateway.stop()
    assert_written(home, release)
    if release == "1.1.0":  # An editor's stale save, which only the journal can undo.
        todays_note(home).write_bytes(stale_note)

    shutil.rmtree(repository.path / "plugins")
    copy_sources(repository.path)
    repository.commit()
    for folder, plugin in discover(repository.path).items():
        installs.upgrade(stage, repository, folder, install)
        installed = home.root.glob(f"**/{plugin.package.name}/cli.py")
        assert {file.read_bytes() for file in installed} == {(plugin.package / "cli.py").read_bytes()}
    home.run("plugins", "enable", "bilinc")  # The one step that the changelogs ask for.
    if release == "1.1.0":  # Bilinc is still down, so this comes from the local copy.
        home.ask("What make is my boiler?")
        assert "Vaillant" in stage.model.prompt_for("What make is my boiler?").text
    stage.services["bilinc"].start()
    with home.gateway():
        find_everything(stage, release)
    restore_from_files(home, release)
