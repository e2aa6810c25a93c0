import pytest

from shared.tooling.skeleton import faults


@pytest.fixture
def package(tmp_path):
    for name in ("__init__", "host", "settings", "vault/__init__", "platforms/__init__"):
        (file := tmp_path / "plugin" / f"{name}.py").parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    return tmp_path / "plugin"


@pytest.mark.parametrize(
    ("importer", "imported", "fault"),
    [
        ("plugin.host", "gateway", ""),
        ("plugin.platforms.slack", "hermes_cli", ""),
        ("plugin.platforms.slack", "plugin.settings", ""),
        ("plugin.vault.store", "plugin._shared.hermes.host", ""),
        ("plugin.settings", "hermes_constants", "only host.py"),
        ("plugin.vault.store", "agent", "only host.py"),
        ("plugin.vault.store", "plugin.settings", "from the root into the subjects"),
        ("plugin.vault.store", "plugin", "from the root into the subjects"),
    ],
)
def test_which_way_imports_point(package, importer, imported, fault):
    found = list(faults(package, [(importer, imported)]))
    assert [fault in each for each in found] == [True] * bool(fault)


def test_the_root_holds_only_ways_in(package):
    (package / "helpers.py").touch()
    (stray,) = faults(package, [])
    assert "helpers.py is no way in" in stray
