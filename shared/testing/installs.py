"""Installing a plugin as a user does, with no network."""

import shutil
import subprocess
from pathlib import Path

from shared.tooling.environments import ROOT


def copy_sources(destination: Path) -> None:
    """Copy the checkout as it stands, committed or not, without what git ignores."""
    listing = ["git", "-C", str(ROOT), "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, encoding="utf-8").split("\0"):
        if (ROOT / name).is_file():
            (destination / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, destination / name)
