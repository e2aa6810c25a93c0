"""Each plugin's manual, manifest, packaging and code say the same things."""

import ast
import dataclasses
import importlib
import importlib.metadata
import json
import re
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from ruamel.yaml import YAML

from shared.runtime.hermes.host import MINIMUM_HERMES
from shared.tooling.environments import ROOT
from shared.tooling.manifests import discover
from shared.tooling.vendor import expected_files

SECTIONS = [
    "What it does",
    "Install",
    "Use",
    "Settings",
    "What it stores and sends",
    "Limits",
    "Moving from the original",
    "Removal",
]
each_plugin = pytest.mark.parametrize("plugin", discover().values(), ids=discover())


def readme(plugin):
    return (plugin.path / "README.md").read_text(encoding="utf-8")


def plain(value):
    return json.loads(json.dumps(value, default=dict))


@each_plugin
def test_every_manual_has_the_same_sections(plugin):
    prose = re.sub(r"(?ms)^(`{3,}).*?^\1$", "", readme(plugin))
    assert re.findall(r"(?m)^## (.+)", prose) == SECTIONS
    assert "independent implementation" in " ".join(prose.split())


@each_plugin
def test_the_settings_table_the_manifest_and_the_code_agree(plugin, monkeypatch):
    monkeypatch.syspath_prepend(plugin.path)
    settings = importlib.import_module(f"{plugin.package.name}.settings").Settings()
    in_code = {field.name: plain(getattr(settings, field.name)) for field in dataclasses.fields(settings)}
    schema = plugin.manifest["config_schema"]
    in_manifest = {name: spec.get("default") for name, spec in schema.items() if spec["type"] != "secret"}
    table = readme(plugin).split("| Setting | Default | Meaning |\n")[1].split("\n\n")[0]
    rows = re.findall(r"(?m)^\| `(\w+)` \| `([^`]*)` \|", table)
    assert in_manifest == in_code
    assert {name: YAML(typ="safe").load(default) for name, default in rows} == in_code


@each_plugin
def test_the_manifest_asks_for_nothing_and_names_the_oldest_host(plugin):
    assert plugin.manifest["python_runtime"] == "external"
    assert plugin.manifest["requires_hermes"] == f">={MINIMUM_HERMES}"
    assert not plugin.manifest.get("requires_env")


def imported_by(plugin):
    sources = [path for path in plugin.package.rglob("*.py") if path.name != "_hatch_hook.py"]
    for path in [*sources, *plugin.path.glob("dashboard/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


@each_plugin
def test_a_plugin_declares_what_it_imports_and_imports_no_other_plugin(plugin):
    imported = set(imported_by(plugin)) - sys.stdlib_module_names
    distributions = importlib.metadata.packages_distributions()
    needed = {canonicalize_name(distributions[name][0]) for name in imported if name in distributions}
    project = tomllib.loads((plugin.path / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    optional = [line for extra in project.get("optional-dependencies", {}).values() for line in extra]
    declared = [Requirement(line) for line in project["dependencies"]]
    needed -= {canonicalize_name(Requirement(line).name) for line in optional}
    assert {canonicalize_name(requirement.name) for requirement in declared} == needed
    assert all(
        {clause.operator for clause in requirement.specifier} == {">=", "<"} for requirement in declared
    )
    others = {other.package.name for other in discover().values() if other != plugin}
    assert not imported & {"shared", *others}


def test_the_runtime_holds_only_what_two_plugins_use():
    carried = [name for plugin in discover().values() for name in expected_files(plugin)]
    subjects = [path.parent.name for path in (ROOT / "shared/runtime").glob("*/__init__.py")]
    assert [name for name in subjects if carried.count(f"{name}/__init__.py") < 2] == []


def test_links_between_documents_lead_somewhere():
    patterns = ("*.md", ".github/*.md", "shared/*.md", "plugins/*/*.md", "plugins/*/docs/*.md")
    broken = [
        f"{document.relative_to(ROOT)}: {target}"
        for pattern in patterns
        for document in ROOT.glob(pattern)
        for target in re.findall(
            r"\]\(([^):#]+)[)#]", re.sub(r"(?s)```.*?```|`[^`]*`", "", document.read_text("utf-8"))
        )
        if not (document.parent / target).exists()
    ]
    assert broken == []
