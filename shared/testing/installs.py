"""Installing a plugin in each of the ways that users do, with no network."""

import json
import os
import shutil
import ssl
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from email.parser import BytesHeaderParser
from pathlib import Path
from typing import Self

import pexpect
import trustme

from shared.tooling.catalog import entry
from shared.tooling.environments import ROOT
from shared.tooling.manifests import Plugin, discover

from .home import Home
from .servers import Request, Response, StandIn
from .stage import Stage

# Hermes's package manager would download a Python. These two facts tell it that the installation is a
# packaged one whose dependencies are in place, as the Nix and Docker builds do.
_RECORD_DEPENDENCIES = """
import importlib.util, pathlib
if importlib.util.find_spec("pm"):
    from pm import paths
    from pm.lock import Facts
    from pm.packages import Venv

    if not (paths.repo_root() / "uv.lock").exists():  # The wheel leaves these out.
        (paths.repo_root() / "venv").mkdir(exist_ok=True)
        (paths.repo_root() / "venv/pyvenv.cfg").touch()
        (paths.repo_root() / "uv.lock").touch()
    paths.runtime_facts_path().parent.mkdir(parents=True, exist_ok=True)
    Facts(paths.runtime_facts_path()).record_state("venv", Venv().expected_stamp([]), [])
"""


def copy_sources(destination: Path) -> None:
    """Copy the checkout as it stands, committed or not, without what git ignores."""
    listing = ["git", "-C", str(ROOT), "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, encoding="utf-8").split("\0"):
        if (ROOT / name).is_file():
            (destination / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, destination / name)


@dataclass(frozen=True)
class Repository:
    path: Path

    @classmethod
    def of_checkout(cls, path: Path) -> Self:
        copy_sources(path)
        repository = cls(path)
        repository.commit()
        return repository

    def commit(self) -> None:
        self.git("init", "-q", "--initial-branch=main")
        self.git("add", "--all")
        self.git("-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-qm", "Snapshot")

    @property
    def head(self) -> str:
        return self.git("rev-parse", "HEAD")

    def git(self, *args: str) -> str:
        env = {
            **os.environ,
            "GIT_CONFIG_GLOBAL": os.devnull,
        }  # No signing or hooks of the person running this.
        return subprocess.check_output(
            ["git", "-C", str(self.path), *args], encoding="utf-8", env=env
        ).strip()


class GitServer(StandIn):
    """Serves repositories over HTTPS, the only scheme that the catalog takes."""

    def __init__(self, folder: Path, certificate_file: Path) -> None:
        authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        authority.cert_pem.write_to_path(str(certificate_file))
        super().__init__(context)
        self._folder = folder

    def respond(self, request: Request) -> Response:
        env = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self._folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": request.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": request.method,
            "PATH_INFO": request.path,
            "QUERY_STRING": "&".join(map("=".join, request.query.items())),
            "CONTENT_TYPE": request.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": request.headers.get("Content-Encoding", ""),
        }
        output = subprocess.check_output(["git", "http-backend"], input=request.body, env=env)
        head, _, body = output.partition(b"\r\n\r\n")
        headers = BytesHeaderParser().parsebytes(head)
        return Response(
            body, int(headers.get("Status", "200")[:3]), {"Content-Type": headers.get_content_type()}
        )


def prepare_package_manager(home: Home) -> None:
    package = home.root / "package"
    if not package.exists():
        package.mkdir()
        runtime = {"python": str(home.host.python), "sitePackages": str(home.host.site_packages)}
        (package / "pm-runtime.json").write_text(json.dumps(runtime), encoding="utf-8")
        stamp = {"distribution": "nix", "pmRuntime": str(package)}
        (package / "install-stamp.json").write_text(json.dumps(stamp), encoding="utf-8")
        home.python(_RECORD_DEPENDENCIES, env={"HERMES_INSTALL_ROOT": str(package)})
    home.env["HERMES_INSTALL_ROOT"] = str(package)


def from_git(stage: Stage, repository: Repository, folder: str) -> None:
    prepare_package_manager(stage.home)
    stage.home.run("plugins", "install", f"{repository.path.as_uri()}#plugins/{folder}", "--enable")


def from_catalog(stage: Stage, repository: Repository, folder: str) -> None:
    prepare_package_manager(stage.home)
    _publish(stage, repository)
    stage.home.run("plugins", "install", discover(repository.path)[folder].id, "--enable")


def _publish(stage: Stage, repository: Repository) -> None:
    """List the repository's newest commit in the catalog."""
    home, authority = stage.home, stage.home.root / "authority.pem"
    if "catalog" not in stage.services:
        home.env["GIT_SSL_CAINFO"] = str(authority)
        stage.services["catalog"] = stage.open(GitServer(repository.path.parent, authority))
    url = f"{stage.services['catalog'].url}/{repository.path.name}"
    home.seed_catalog([entry(plugin, url, repository.head) for plugin in discover(repository.path).values()])


def from_wheel(stage: Stage, repository: Repository, folder: str) -> None:
    _pip_install(stage.home, folder, _wheel(stage, repository, folder))
    _enable(stage.home, discover(repository.path)[folder])


def _wheel(stage: Stage, repository: Repository, folder: str) -> Path:
    """It is built from the sdist, far from ``shared/``."""
    dist = stage.home.root / "dist" / repository.head / folder
    build = [sys.executable, "-m", "hatchling", "build", "--clean", "--target=sdist", f"--directory={dist}"]
    subprocess.run(build, cwd=repository.path / "plugins" / folder, check=True, capture_output=True)
    _pip("wheel", f"--wheel-dir={dist}", *dist.glob("*.tar.gz"))
    return max(dist.glob("*.whl"))


def from_pip_git(stage: Stage, repository: Repository, folder: str) -> None:
    _pip_install(stage.home, folder, _git_requirement(repository, folder))
    _enable(stage.home, discover(repository.path)[folder])


def _git_requirement(repository: Repository, folder: str) -> str:
    return f"git+{repository.path.as_uri()}#subdirectory=plugins/{folder}"


def upgrade(
    stage: Stage, repository: Repository, folder: str, install: Callable[[Stage, Repository, str], None]
) -> None:
    """Move a plugin to the repository's newest commit, as someone would who had used ``install``."""
    if install is from_wheel:
        _pip_install(stage.home, folder, _wheel(stage, repository, folder))
    elif install is from_pip_git:
        _pip_install(stage.home, folder, _git_requirement(repository, folder))
    elif install is from_catalog:
        _publish(stage, repository)
        # Hermes asks before it takes a version that has more hooks or tools, and only at a terminal.
        with stage.home.repl("plugins", "update", discover(repository.path)[folder].id) as repl:
            repl.terminal.sendline("y")
            repl.terminal.expect(pexpect.EOF)
    else:
        stage.home.run("plugins", "update", discover(repository.path)[folder].id)


def _pip_install(home: Home, folder: str, requirement: str | Path) -> None:
    # Into a folder that only this home's Python searches: every test shares the host's venv.
    site = home.root / "site-packages" / folder
    shutil.rmtree(site, ignore_errors=True)
    _pip("install", f"--target={site}", requirement)
    home.env["PYTHONPATH"] += f"{os.pathsep}{site}"


def _enable(home: Home, plugin: Plugin) -> None:
    prepare_package_manager(home)
    if "hermes_agent.plugins" in (plugin.path / "pyproject.toml").read_text(encoding="utf-8"):
        home.run("plugins", "enable", plugin.id)
    else:  # Before 2.0, bilinc's wheel was only a provider.
        home.run("config", "set", "memory.provider", plugin.id)


def _pip(command: str, *args: str | Path) -> None:
    offline = ("--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir")
    subprocess.run([sys.executable, "-m", "pip", "--isolated", command, *offline, *args], check=True)
