# Generated from shared/tooling/hatch_hook.py by `nox -s vendor`. Do not edit.
"""Refreshes ``_shared/`` before a build in the repository. An sdist keeps the copy it has."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RefreshSharedCode(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        plugin = Path(self.root).resolve()
        repository = plugin.parent.parent
        if plugin.parent.name == "plugins" and (repository / "shared/tooling/vendor.py").is_file():
            subprocess.run(
                [sys.executable, "-m", "shared.tooling.vendor", plugin.name], cwd=repository, check=True
            )
