"""Hermes's web backend on a free loopback port: ``hermes serve``, or ``hermes dashboard`` with its pages."""

import secrets
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

from shared.tooling.environments import WORK, built_once, tool, uv

from .home import Home
from .servers import free_port, wait_for

# The pinned hosts come without the dashboard's built front end. The makers' last wheel has one.
_FRONT_END = (
    "hermes-agent==0.19.0 --hash=sha256:bd0bac012aee38a60894781f4597dc29ee7bedb3448540249921f10d3bef327f"
)


@dataclass(frozen=True)
class Backend:
    home: Home
    url: str
    token: str


def front_end() -> Path:
    folder = WORK / "front-end"

    def build() -> None:
        pinned = folder / "pinned.txt"
        pinned.write_text(_FRONT_END, encoding="utf-8")
        options = ("--no-deps", "--require-hashes", f"--python={tool()}", f"--target={folder}")
        uv("pip", "install", *options, "-r", pinned)

    return built_once(folder, _FRONT_END, build) / "hermes_cli/web_dist"


@contextmanager
def run_backend(home: Home, command: Literal["serve", "dashboard"], port: int = 0) -> Iterator[Backend]:
    """Each run has a new session token. Give an earlier run's ``port`` to restart it."""
    port, token = port or free_port(), secrets.token_hex()
    args = [command, "--host=127.0.0.1", f"--port={port}", "--isolated"]
    env = {**home.env, "HERMES_DASHBOARD_SESSION_TOKEN": token}
    if command == "dashboard":
        args += ["--no-open", "--skip-build"]
        env["HERMES_WEB_DIST"] = str(front_end())
    log = home.path / "logs/backend-output.log"
    log.parent.mkdir(exist_ok=True)
    with log.open("wb") as output:
        server = psutil.Popen(
            home.command(*args),
            env=env,
            cwd=home.root,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )

    def is_ready() -> bool:
        said = log.read_text(encoding="utf-8", errors="replace")
        assert server.poll() is None, f"hermes {command} exited:\n{said}"
        return f"_READY port={port}" in said

    try:
        wait_for(is_ready, f"hermes {command} to start", timeout=150)
        yield Backend(home, f"http://127.0.0.1:{port}", token)
    finally:
        if server.poll() is None:
            for process in [*server.children(recursive=True), server]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            server.wait()
