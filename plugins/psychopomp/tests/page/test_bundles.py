import re
import subprocess

import pytest

from hermes_psychopomp._shared.privacy.markers import CONFIDENTIAL_WINDOW
from shared.testing.browser import program

from . import PLUGIN

BUNDLES = ("desktop/plugin.js", "dashboard/index.js")
REPAIR = "Run `python3 noxfile.py -s page`, and commit the result."


def test_desktop_can_resolve_all_that_its_loader_takes_for_an_import():
    """Older loaders search the whole text, strings included."""
    source = (PLUGIN / "desktop/plugin.js").read_text(encoding="utf-8")
    assert set(re.findall(r"""(?:from|import)\s*\(?\s*["']([^"']+)""", source)) == {
        "react",
        "@hermes/plugin-sdk",
    }
    assert not re.search(r"import \{[^}]*\} from .@hermes", source)


@pytest.mark.parametrize("bundle", BUNDLES)
def test_the_letter_form_bears_the_words_that_screen_recall_skips(bundle):
    assert f'CONFIDENTIAL_WINDOW = "{CONFIDENTIAL_WINDOW}"' in (PLUGIN / bundle).read_text(encoding="utf-8")


@pytest.mark.browser
def test_the_bundles_are_what_the_source_builds(packages, tmp_path):
    build = [program("node"), PLUGIN / "page/build.mjs", tmp_path]
    subprocess.run(build, env={"NODE_PATH": str(packages)}, check=True)
    stale = [name for name in BUNDLES if (tmp_path / name).read_bytes() != (PLUGIN / name).read_bytes()]
    assert not stale, REPAIR


@pytest.mark.browser
def test_the_source_is_formatted_and_passes_eslint(packages):
    sources = ["page", "tests/page", "hermes_psychopomp/kit/templates/*.js"]
    prettier = [program("node"), packages / "prettier/bin/prettier.cjs", "--config=page/package.json"]
    assert subprocess.run([*prettier, "--check", *sources], cwd=PLUGIN).returncode == 0, REPAIR
    eslint = [program("node"), packages / "eslint/bin/eslint.js", "--config=page/eslint.config.mjs", *sources]
    assert subprocess.run(eslint, cwd=PLUGIN, env={"NODE_PATH": str(packages)}).returncode == 0
