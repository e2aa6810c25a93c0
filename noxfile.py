"""Every task of this repository. ``python3 noxfile.py ARGS`` is ``nox ARGS``, with nox installed first."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
sys.path.insert(0, str(ROOT))

from shared.tooling.environments import tool  # noqa: E402
from shared.tooling.hosts import PINS, selected_host  # noqa: E402
from shared.tooling.manifests import discover  # noqa: E402

if __name__ == "__main__":
    sys.exit(subprocess.call([tool("nox"), "--noxfile", __file__, *sys.argv[1:]]))

import nox  # noqa: E402

PLUGINS = discover()
SUITES = {**{folder: plugin.path for folder, plugin in PLUGINS.items()}, "shared": ROOT / "shared"}
SLOW = "slow or platforms or matrix or browser or install or together or soak or contract"
NO_TESTS_SELECTED = 5
AT_ONCE = 3  # A test mostly waits for its gateway, so two cores serve three.

nox.options.default_venv_backend = "none"  # The sessions share the environment that `tool` keeps.
nox.options.tags = ["default"]

each_plugin = nox.parametrize("folder", [nox.param(folder, id=folder) for folder in PLUGINS])
each_suite = nox.parametrize("folder", [nox.param(folder, id=folder) for folder in SUITES])
each_pin = nox.parametrize("pin", [nox.param(pin, id=pin, tags=[pin]) for pin in PINS])
each_pin_current_by_default = nox.parametrize(
    "pin", [nox.param(pin, id=pin, tags=[pin, "default"] if pin == "current" else [pin]) for pin in PINS]
)


def python(session: nox.Session, *args: str | Path, pin: str | None = None, **options: object) -> None:
    env = {"PYTHONPATH": os.pathsep.join([str(ROOT), "."]), **({"HERMES_PIN": pin} if pin else {})}
    session.run(tool(), *args, env=env, **options)  # type: ignore[call-overload]


def prepare_host(session: nox.Session, pin: str | None = None) -> None:
    needed = PINS[pin].python if pin and not os.environ.get("HERMES_CHECKOUT") else None
    if needed and subprocess.run([tool("uv"), "python", "find", needed], capture_output=True).returncode:
        session.skip(f"the {pin} host needs Python {needed}")
    selected_host(pin)


def pytest(session: nox.Session, folder: str, marks: str, *options: str, pin: str | None = None) -> None:
    with session.chdir(SUITES[folder]):
        args = ("--confcutdir=tests", "tests", "-q", "-m", marks, f"-n{AT_ONCE}", "--dist=loadfile", *options)
        python(
            session, "-m", "pytest", *args, *session.posargs, pin=pin, success_codes=[0, NO_TESTS_SELECTED]
        )


@nox.session
def vendor(session: nox.Session) -> None:
    """Generate each plugin's _shared/ from shared/runtime."""
    python(session, "-m", "shared.tooling.vendor", *session.posargs)


@nox.session(tags=["default"])
def drift(session: nox.Session) -> None:
    """Fail if a _shared/ has a changed, missing or extra file."""
    python(session, "-m", "shared.tooling.vendor", "--check")


@nox.session(tags=["default"])
@each_suite
def lint(session: nox.Session, folder: str) -> None:
    """Ruff on everything, strict mypy on the source, and the layers of .importlinter."""
    if folder in PLUGINS:
        plugin = PLUGINS[folder]
        paths, source = [plugin.path], ["-p", plugin.package.name]
    else:
        paths, source = [ROOT / "shared", ROOT / "noxfile.py"], ["--exclude=/tests/", "shared", "noxfile.py"]
    python(session, "-m", "ruff", "check", *paths)
    python(session, "-m", "ruff", "format", "--check", *paths)
    mypy = (tool("mypy"), f"--config-file={ROOT / '.mypy.ini'}", f"--cache-dir={ROOT / '.mypy_cache'}")
    packages = os.pathsep.join(map(str, (ROOT, *SUITES.values())))
    contracts = (f"--contract={folder}", "--contract=hermes", "--no-cache")
    session.run(tool("lint-imports"), *contracts, env={"PYTHONPATH": packages}, silent=True)
    with session.chdir(PLUGINS[folder].path if folder in PLUGINS else ROOT):
        session.run(*mypy, *source)
    with session.chdir(SUITES[folder]):
        for script in sorted(Path().glob("dashboard/*.py")):
            session.run(*mypy, "--explicit-package-bases", script)


@nox.session(tags=["default"])
@each_plugin
def build(session: nox.Session, folder: str) -> None:
    """A wheel and an sdist in dist/<folder>."""
    with session.chdir(PLUGINS[folder].path):
        python(session, "-m", "hatchling", "build", "--clean", "--directory", ROOT / "dist" / folder)


@nox.session
def catalog(session: nox.Session) -> None:
    """A release's catalog entry in dist/<folder>: nox -s catalog -- TAG REPOSITORY_URL COMMIT."""
    python(session, "-m", "shared.tooling.catalog", *session.posargs)


@nox.session
@each_pin_current_by_default
@each_plugin
def validate(session: nox.Session, folder: str, pin: str) -> None:
    """Hermes's own checks: `plugins validate`, with a safe scan, and `plugins doctor --ci`."""
    prepare_host(session, pin)
    python(session, "-m", "shared.testing.validation", folder, pin=pin)


@nox.session
@each_pin
@each_suite
def test(session: nox.Session, folder: str, pin: str) -> None:
    """Unit tests, and end-to-end tests in a real Hermes. Arguments after -- go to pytest."""
    prepare_host(session, pin)
    pytest(session, folder, f"not ({SLOW})" + (" and e2e" if pin != "current" else ""), pin=pin)


@nox.session(tags=["default"])
def suites(session: nox.Session) -> None:
    """Every suite's `test` on the current pin, side by side, since each mostly waits for its gateway."""
    prepare_host(session, "current")

    def run(folder: str) -> subprocess.CompletedProcess[bytes]:
        one_suite = ("-s", f"test({folder}, current)", "--", "-n0", *session.posargs)
        return subprocess.run([tool("nox"), *one_suite], stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    failed = []
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for folder, result in zip(SUITES, pool.map(run, SUITES), strict=True):
            sys.stdout.buffer.write(result.stdout)
            sys.stdout.flush()
            if result.returncode:
                failed.append(folder)
    if failed:
        session.error(f"tests failed in {', '.join(failed)}")


@nox.session(tags=["slow"])
@each_suite
def thorough(session: nox.Session, folder: str) -> None:
    """The tests marked slow: kills, restarts, large inputs and the sentence model."""
    prepare_host(session)
    pytest(session, folder, "slow and not (platforms or matrix or browser or install or together or soak)")


@nox.session(tags=["slow"])
def platforms(session: nox.Session) -> None:
    """The contract suite, on every chat platform."""
    prepare_host(session)
    pytest(session, "shared", "platforms")


@nox.session(tags=["slow"])
def installs(session: nox.Session) -> None:
    """Install each plugin in every way a user can, and see it do its job."""
    prepare_host(session)
    pytest(session, "shared", "install", "--dist=load")


@nox.session(tags=["slow"])
@each_suite
def matrix(session: nox.Session, folder: str) -> None:
    """End-to-end tests through a real Synapse homeserver."""
    prepare_host(session)
    pytest(session, folder, "matrix and not platforms", "-n0")


@nox.session
def page(session: nox.Session) -> None:
    """Lint and format psychopomp's scripts, and bundle the page. `-- pictures` retakes the README's."""
    from shared.testing.browser import npm_packages

    with session.chdir(PLUGINS["psychopomp"].path):
        packages = npm_packages(Path("page").resolve())
        sources = ("page", "tests/page", "hermes_psychopomp/kit/templates/*.js")
        node = {"NODE_PATH": str(packages)}
        eslint = packages / "eslint/bin/eslint.js"
        session.run("node", eslint, "--config=page/eslint.config.mjs", *sources, env=node)
        prettier = packages / "prettier/bin/prettier.cjs"
        session.run(
            "node",
            prettier,
            "--log-level=warn",
            "--config=page/package.json",
            "--write",
            *sources,
        )
        session.run("node", "page/build.mjs", env=node)
        if "pictures" in session.posargs:
            paths = os.pathsep.join([str(ROOT), "tests", "."])
            session.run(tool(), "-P", "-m", "page.pictures", env={"PYTHONPATH": paths})


@nox.session(tags=["slow"])
@each_plugin
def browser(session: nox.Session, folder: str) -> None:
    """Pages in Chromium: psychopomp's, its kit and the recorder's export. Needs Chromium and Node.js."""
    prepare_host(session, "oldest")
    pytest(session, folder, "browser")


@nox.session(tags=["slow"])
def together(session: nox.Session) -> None:
    """All the plugins in one gateway."""
    prepare_host(session)
    pytest(session, "shared", "together")


@nox.session
def soak(session: nox.Session) -> None:
    """6,000 messages through all the plugins, with kills, outages and failing writes."""
    prepare_host(session)
    pytest(session, "shared", "soak", "-n0", "--capture=no")


@nox.session
@each_plugin
def contract(session: nox.Session, folder: str) -> None:
    """Check a real Screenpipe or Bilinc against what the plugin expects. Its README says how."""
    pytest(session, folder, "contract", "-n0")


@nox.session(name="bilinc-sdk")
def bilinc_sdk(session: nox.Session) -> None:
    """Check the Bilinc stand-in with its makers' SDK (BUSL-1.1), in an environment of its own."""
    session.env["BILINC_SDK_CHECK"] = "1"
    pytest(session, "bilinc", "contract", "-n0", "-k", "test_sdk")


@nox.session(tags=["slow"])
def workflows(session: nox.Session) -> None:
    """Check .github/workflows with actionlint, which must be on PATH."""
    session.run("actionlint", *sorted(ROOT.glob(".github/workflows/*.yml")))


@nox.session(tags=["slow"])
def demo(session: nox.Session) -> None:
    """Install the plugins into a throwaway Hermes and show what each one does."""
    prepare_host(session)
    python(session, "-m", "shared.testing.demo", log=False)


@nox.session
def hermes(session: nox.Session) -> None:
    """Run Hermes in the demo's home: nox -s hermes -- ARGS."""
    prepare_host(session)
    python(session, "-m", "shared.testing.demo", "hermes", *session.posargs, log=False)


@nox.session
@each_suite
def bench(session: nox.Session, folder: str) -> None:
    """Measure speed and quality. A missed target fails the session."""
    prepare_host(session)
    with session.chdir(SUITES[folder]):
        python(session, "tests/bench.py", *session.posargs)


@nox.session(name="bench-search")
def bench_search(session: nox.Session) -> None:
    """Measure the search engine beside plain BM25. It needs LOCOMO_DIR: see shared/docs/search.md."""
    python(session, "shared/tests/bench_search.py")
