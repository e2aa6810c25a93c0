"""Each earlier release of all five, installed in each way and used, then upgraded to this checkout.

``golden/releases.tar.xz`` holds the plugins' folders at 7651993 and 1c23470, without their tests, docs and
page sources, so that no clone lacks them.
"""

import shutil
import tarfile
from pathlib import Path

import pytest
from all_five import PLUGINS, pass_days, pass_grace, text_under

from shared.runtime.privacy.markers import CODE
from shared.testing import installs
from shared.testing.installs import Repository, copy_sources
from shared.testing.model import Call
from shared.testing.scenes import psychopomp, scene_of
from shared.testing.scenes.bilinc import use_stand_in
from shared.testing.servers import wait_for
from shared.tooling.manifests import discover

pytestmark = [pytest.mark.install, pytest.mark.timeout(900)]


@pytest.fixture(params=["1.0.0", "1.1.0"])
def repository(request, tmp_path):
    with tarfile.open(Path(__file__).with_name("golden") / "releases.tar.xz") as files:
        files.extractall(tmp_path, filter="data")
    repository = Repository((tmp_path / request.param).rename(tmp_path / "suite"))
    repository.commit()
    return repository


def use(stage):
    telegram, bilinc = stage.telegram, stage.services["bilinc"]
    telegram.ask("/version")
    telegram.ask("The plumber wants 420 for the valve", expect="Noted")
    psychopomp.begin_the_watch(stage)
    telegram.ask("/psychopomp write Harbour: The harbour smelled of tar.", expect="is in your Book")
    telegram.ask(f"/psychopomp seal Mia: {psychopomp.LETTER}", expect="is sealed")
    bilinc.stop()
    stage.model.when(
        "my cat", Call("bilinc_remember", {"key": "cat", "value": "The cat is Marzipan."}), "Kept."
    )
    telegram.ask("Remember my cat", expect="Kept")
    wait_for(lambda: "Remember my cat" in text_under(stage.home.data_dir("chat_recorder")), "the vault")


def find_everything(stage):
    home, telegram = stage.home, stage.telegram
    assert "/version" in telegram.ask("/command-log all", expect="Slash commands")
    assert "420 for the valve" in home.run("chat-recorder", "search", "plumber").stdout
    assert "db.internal" in telegram.ask("/recall db.internal:5432", expect="worker logs")
    telegram.ask("Good morning", expect="Noted")
    wait_for(lambda: "The cat is Marzipan." in stage.services["bilinc"].values(), "the queued memory")
    since, witness = len(telegram.sent), psychopomp.WITNESS
    pass_days(home, 39)
    telegram.ask(CODE.search(telegram.wait_for_message(witness, "PSY-", since).text)[0], witness)
    pass_grace(home)
    telegram.wait_for_message(witness, "quince", since)
    [book] = wait_for(lambda: [file for sent in telegram.sent[since:] for file in sent.files], "the Book")
    assert b"smelled of tar" in book.content


@pytest.mark.parametrize(
    "install", [installs.from_git, installs.from_catalog, installs.from_wheel, installs.from_pip_git]
)
def test_an_upgrade_keeps_everything(stage, repository, install):
    for folder in PLUGINS:
        install(stage, repository, folder)
        scene_of(folder).prepare(stage)
    use_stand_in(stage)
    with stage.home.gateway() as gateway:
        use(stage)
        gateway.stop()
    stage.services["bilinc"].start()

    shutil.rmtree(repository.path / "plugins")
    copy_sources(repository.path)
    repository.commit()
    for folder, plugin in discover(repository.path).items():
        installs.upgrade(stage, repository, folder, install)
        installed = stage.home.root.glob(f"**/{plugin.package.name}/cli.py")
        assert {file.read_bytes() for file in installed} == {(plugin.package / "cli.py").read_bytes()}
    with stage.home.gateway():
        find_everything(stage)
