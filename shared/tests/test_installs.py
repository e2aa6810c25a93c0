"""The plugins, installed in each way outside the checkout, do their jobs in a real gateway."""

import pytest
from all_five import PLUGINS

from shared.testing import installs
from shared.testing.installs import Repository
from shared.testing.scenes import acts_of, scene_of

pytestmark = [pytest.mark.install, pytest.mark.timeout(900)]


@pytest.fixture
def repository(tmp_path):
    return Repository.of_checkout(tmp_path / "suite")


@pytest.mark.parametrize("install", [installs.from_wheel, installs.from_pip_git, installs.from_catalog])
def test_all_five_work(stage, repository, install):
    for folder in PLUGINS:
        install(stage, repository, folder)
        scene_of(folder).prepare(stage)
    with stage.home.gateway():
        for folder in PLUGINS:
            # The encores use templates and word lists, which only a wheel could leave behind.
            for act in acts_of(folder) if install is installs.from_wheel else [scene_of(folder).play]:
                assert act(stage)


@pytest.mark.parametrize("folder", PLUGINS)
def test_each_works_alone_from_git(stage, repository, folder):
    installs.from_git(stage, repository, folder)
    scene_of(folder).prepare(stage)
    with stage.home.gateway():
        assert scene_of(folder).play(stage)
