"""Hermes's own checks of a plugin: ``python -m shared.testing.validation FOLDER``."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from shared.tooling.hosts import selected_host
from shared.tooling.manifests import discover

from .home import Home
from .installs import copy_sources

_SCAN = """
import json, pathlib, sys
from tools.plugin_guard import scan_plugin
result = scan_plugin(pathlib.Path(sys.argv[1]))
findings = [f"{f.severity} {f.file}:{f.line} {f.description}" for f in result.findings]
print(json.dumps([result.verdict, findings]))
"""


def main(folder: str) -> int:
    plugin = discover()[folder]
    with TemporaryDirectory() as scratch:
        home = Home(selected_host(), Path(scratch))
        copy_sources(home.root / "source")
        # Hermes names an installed plugin's folder after its id.
        installed = str(shutil.move(home.root / "source/plugins" / folder, home.root / plugin.id))
        results: list[subprocess.CompletedProcess[str]] = [
            home.run("plugins", "validate", installed, check=False),
            home.run("plugins", "doctor", "--ci", installed, check=False),
        ]
        verdict, findings = json.loads(home.python(_SCAN, installed))
    for result in results:
        print(result.stdout, result.stderr, sep="")
    if verdict != "safe":
        print(f"The scan's verdict is {verdict}:", *findings, sep="\n  ")
    return int(verdict != "safe" or any(result.returncode for result in results))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
