"""The plugins of this repository, as their manifests describe them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from .environments import ROOT


@dataclass(frozen=True)
class Plugin:
    path: Path

    @property
    def folder(self) -> str:
        return self.path.name

    @property
    def package(self) -> Path:
        return next(init.parent for init in self.path.glob("hermes_*/__init__.py"))

    @property
    def shared(self) -> Path:
        """Its generated copy of the runtime."""
        return self.package / "_shared"

    @cached_property
    def manifest(self) -> dict[str, Any]:
        from ruamel.yaml import YAML  # Here, so that any nox can list the sessions.

        return dict(YAML(typ="safe").load(self.path / "plugin.yaml"))

    @property
    def id(self) -> str:
        return str(self.manifest["name"])

    @property
    def is_memory_provider(self) -> bool:
        return "hermes_agent.memory_providers" in (self.path / "pyproject.toml").read_text(encoding="utf-8")


def discover(root: Path = ROOT) -> dict[str, Plugin]:
    """Every plugin, by folder name."""
    return {path.parent.name: Plugin(path.parent) for path in sorted(root.glob("plugins/*/plugin.yaml"))}
