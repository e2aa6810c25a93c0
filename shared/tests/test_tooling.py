import subprocess
import sys
import zipfile

import pytest
from ruamel.yaml import YAML

from shared.testing.installs import Repository, copy_sources
from shared.tooling import hosts
from shared.tooling.catalog import plugin_of_tag
from shared.tooling.environments import built_once
from shared.tooling.manifests import discover
from shared.tooling.vendor import REPAIR, drift, expected_files


@pytest.fixture
def checkout(tmp_path):
    copy_sources(tmp_path)
    return tmp_path


def run(*args, cwd):
    return subprocess.run([sys.executable, "-m", *args], cwd=cwd, capture_output=True, text=True)


def test_a_plugin_carries_only_the_packages_it_needs():
    files = expected_files(discover()["command-ledger"])
    assert {"hermes/owners.py", "hermes/caller.py", "settings/config.py"} <= files.keys()
    assert "search/index.py" not in files
    assert all(content.startswith(b"# Generated") for name, content in files.items() if name.endswith(".py"))


def test_drift_is_named_and_mended(checkout):
    plugin = discover(checkout)["command-ledger"]
    copy = plugin.package / "_shared"
    (copy / "hermes/host.py").write_text("")
    (copy / "storage/files.py").unlink()
    (copy / "stray.py").touch()
    check = run("shared.tooling.vendor", "--check", cwd=checkout)
    assert check.returncode == 1
    assert REPAIR in check.stdout
    assert drift(plugin) == {
        copy / "hermes/host.py": "changed",
        copy / "storage/files.py": "missing",
        copy / "stray.py": "extra",
    }
    assert run("shared.tooling.vendor", cwd=checkout).returncode == 0
    assert drift(plugin) == {}


def test_a_wheel_never_holds_a_stale_copy(checkout):
    with (checkout / "shared/runtime/hermes/host.py").open("a") as source:
        source.write("# A later change.\n")
    folder = checkout / "plugins/command-ledger"
    assert run("hatchling", "build", "--target=wheel", cwd=folder).returncode == 0
    with zipfile.ZipFile(next(folder.glob("dist/*.whl"))) as wheel:
        assert wheel.read("hermes_ledger/_shared/hermes/host.py").endswith(b"# A later change.\n")
        assert not [name for name in wheel.namelist() if "hatch" in name or "tests" in name]


def test_a_tag_renders_its_own_plugins_catalog_entry(checkout):
    version = discover()["command-ledger"].manifest["version"]
    args = (f"command-ledger-v{version}", "https://example.org/suite", "a" * 40)
    assert run("shared.tooling.catalog", *args, cwd=checkout).returncode == 0
    entry = YAML(typ="safe").load(checkout / "dist/command-ledger/command-ledger.yaml")
    assert (entry["name"], entry["version"], entry["subdir"]) == (
        "command-ledger",
        version,
        "plugins/command-ledger",
    )
    assert entry["capabilities"]["provides_hooks"] == [
        "pre_command",
        "pre_gateway_dispatch",
        "pre_llm_call",
        "pre_tool_call",
        "transform_llm_output",
    ]
    with pytest.raises(SystemExit, match="matches no manifest"):
        plugin_of_tag("command-ledger-v0.0.1")


def test_a_build_is_repeated_after_a_failure_or_a_new_recipe(tmp_path):
    builds = []
    with pytest.raises(ZeroDivisionError):
        built_once(tmp_path / "env", "one", lambda: 1 / 0)
    for recipe in ("one", "one", "two"):
        built_once(tmp_path / "env", recipe, lambda: builds.append(recipe))  # noqa: B023
    assert builds == ["one", "two"]


@pytest.fixture
def little_hermes(tmp_path, monkeypatch):
    """A repository that installs with no network: uv is its build backend."""
    monkeypatch.setattr(hosts, "_PLATFORMS", ())
    monkeypatch.setattr(hosts, "WORK", tmp_path / "work")
    monkeypatch.setenv("UV_OFFLINE", "1")
    source = tmp_path / "upstream"
    (source / "src/hermes_cli").mkdir(parents=True)
    (source / "src/hermes_cli/__init__.py").write_text("RELEASE = 'pinned'")
    (source / "pyproject.toml").write_text(
        "build-system = {requires = ['uv_build'], build-backend = 'uv_build'}\n"
        "project = {name = 'hermes-cli', version = '1', optional-dependencies = {web = []}}\n"
    )
    repository = Repository(source)
    repository.commit()
    return repository


def release_of(host):
    return subprocess.check_output(
        [host.python, "-c", "import hermes_cli; print(hermes_cli.RELEASE, end='')"]
    )


def test_a_git_host_is_the_pinned_commit(little_hermes, tmp_path):
    pin = hosts.Commit(little_hermes.path.as_uri(), little_hermes.head)
    (little_hermes.path / "src/hermes_cli/__init__.py").write_text("RELEASE = 'later'")
    little_hermes.commit()
    assert release_of(hosts.build_host("pinned", pin, tmp_path / "host")) == b"pinned"


def test_a_checkout_resolves_with_its_own_overrides(little_hermes, tmp_path):
    project = little_hermes.path / "pyproject.toml"
    project.write_text(
        project.read_text().replace("web = []", "web = ['not-to-be-had==1']")
        + """tool.uv.override-dependencies = ["not-to-be-had; sys_platform == 'none'"]\n"""
    )
    host = hosts.build_host("own", hosts.Checkout(little_hermes.path), tmp_path / "host")
    assert release_of(host) == b"pinned"


def test_a_named_checkout_is_the_host(little_hermes, monkeypatch):
    monkeypatch.setenv("HERMES_CHECKOUT", str(little_hermes.path))
    host = hosts.selected_host("oldest")
    (little_hermes.path / "src/hermes_cli/__init__.py").write_text("RELEASE = 'edited'")
    assert release_of(host) == b"edited"
