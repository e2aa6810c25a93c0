"""Each plugin, installed in each way outside the checkout, does its job in a real gateway."""

import re

import pytest

from shared.testing import installs
from shared.testing.installs import Repository
from shared.testing.scenes import scene_of
from shared.tooling.manifests import discover

pytestmark = [pytest.mark.install, pytest.mark.parametrize("folder", discover())]


@pytest.fixture
def repository(tmp_path):
    return Repository.of_checkout(tmp_path / "suite")


def play(stage, folder):
    with stage.home.gateway() as gateway:
        told = scene_of(folder).play(stage)
        gateway.stop()
    return told


def stored(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize("install", [installs.from_catalog, installs.from_wheel, installs.from_pip_git])
def test_it_works(stage, repository, folder, install):
    install(stage, repository, folder)
    scene_of(folder).prepare(stage)
    assert play(stage, folder)


def test_it_works_from_git_and_an_update_keeps_its_data(stage, repository, folder):
    plugin = discover(repository.path)[folder]
    installs.from_git(stage, repository, folder)
    scene_of(folder).prepare(stage)
    assert play(stage, folder)
    data = stored(stage.home.data_dir(plugin.id))
    assert data

    manifest = plugin.path / "plugin.yaml"
    manifest.write_text(re.sub(r"(?m)^version: .*", 'version: "99.0.0"', manifest.read_text()))
    repository.commit()
    stage.home.run("plugins", "update", plugin.id)
    assert "99.0.0" in (stage.home.path / "plugins" / plugin.id / "plugin.yaml").read_text()
    assert stored(stage.home.data_dir(plugin.id)) == data
    assert play(stage, folder)
