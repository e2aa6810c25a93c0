"""A throwaway Hermes home, and the real ``hermes`` command run inside it."""

import compileall
import json
import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from ruamel.yaml import YAML

from shared.tooling.environments import executable
from shared.tooling.hosts import Host
from shared.tooling.manifests import discover

from .model import ScriptedModel
from .processes import Gateway, Repl
from .telegram import OWNER, Person, Telegram

_GUARD = Path(__file__).with_name("guard")
_INHERITED = ("SYSTEMROOT", "TMPDIR", "TEMP")
# Each of these turns off a connection that Hermes would make by itself, or a prompt that would block it.
_OFFLINE = {
    "security.allow_lazy_installs": False,
    "security.tirith_enabled": False,
    "updates.check": False,
    "plugins.auto_update_check_hours": 0,
    "model_catalog.enabled": False,
    "auxiliary.title_generation.enabled": False,
    "telemetry.shared_metrics": {"enabled": False, "send": False, "offer_version": 2},
}
_RELOAD = """
from gateway.control_socket import reload_gateway_plugins
from hermes_constants import get_hermes_home
print(reload_gateway_plugins(get_hermes_home())["reloaded"])
"""


class Home:
    """``root`` stands in for the user's home folder. ``path`` is the profile: ``HERMES_HOME``."""

    def __init__(self, host: Host, root: Path, profile: str | None = None) -> None:
        self.host = host
        self.root = root
        self.path = root / "hermes" / "profiles" / profile if profile else root / "hermes"
        self.env = {
            **{name: os.environ[name] for name in _INHERITED if name in os.environ},
            "PATH": os.pathsep.join([str(host.python.parent), os.environ["PATH"]]),
            "HOME": str(root),
            "USERPROFILE": str(root),
            "HERMES_HOME": str(self.path),
            "HERMES_TELEGRAM_DISABLE_FALLBACK_IPS": "1",
            "PYTHONPATH": str(_GUARD),
            "PYTHONUTF8": "1",
            "LANG": "C.UTF-8",
            "TERM": "xterm",
            "COLUMNS": "120",
            "LOOPBACK_GUARD_LOG": str(root / "left-loopback.log"),
        }
        (self.path / "cache").mkdir(parents=True, exist_ok=True)
        self.seed_catalog([])
        for key, value in _OFFLINE.items():
            self.set(key, value)

    def profile(self, name: str) -> Self:
        """A further profile, which this home's gateway serves too."""
        return type(self)(self.host, self.root, name)

    @property
    def config(self) -> dict[str, Any]:
        file = self.path / "config.yaml"
        return dict(YAML(typ="safe").load(file)) if file.exists() else {}

    def set(self, key: str, value: object) -> None:
        """Set a dotted key of the profile's configuration."""
        config = section = self.config
        *parents, leaf = key.split(".")
        for parent in parents:
            section = section.setdefault(parent, {})
        section[leaf] = value
        draft = self.path / "config.draft"
        YAML().dump(config, draft)
        draft.replace(self.path / "config.yaml")

    def set_secrets(self, **variables: str) -> None:
        """Set variables in the profile's ``.env``."""
        file = self.path / ".env"
        lines = file.read_text(encoding="utf-8").splitlines() if file.exists() else []
        lines = [line for line in lines if line.partition("=")[0] not in variables]
        file.write_text("\n".join([*lines, *map("=".join, variables.items()), ""]), encoding="utf-8")

    def seed_catalog(self, entries: list[dict[str, Any]]) -> None:
        """Hermes fetches no catalog while its cached one is fresh."""
        catalog = json.dumps({"entries": entries, "removed": []})
        (self.path / "cache/plugin-catalog.json").write_text(catalog, encoding="utf-8")

    def use_model(self, model: ScriptedModel) -> None:
        endpoint = {"base_url": f"{model.url}/v1", "api_key": "x"}
        self.set("model", {"provider": "custom", "default": "scripted", "context_length": 128000, **endpoint})
        self.set("stt", {"enabled": True, "provider": "openai", "openai": endpoint})
        self.set("models_dev.url", f"{model.url}/models-dev")

    def use_telegram(self, telegram: Telegram, *allowed: Person) -> None:
        """Connect the bot, and admit ``allowed``, or else the owner alone."""
        self.set("platforms.telegram.enabled", True)
        self.set("platforms.telegram.extra.base_url", f"{telegram.url}/bot")
        self.set("platforms.telegram.extra.base_file_url", f"{telegram.url}/file/bot")
        # Stopping the indicator can keep Hermes busy for half a second after its reply.
        self.set("platforms.telegram.typing_indicator", False)
        people = [str(person.id) for person in allowed or (OWNER,)]
        self.set_secrets(
            TELEGRAM_BOT_TOKEN=telegram.token,
            TELEGRAM_ALLOWED_USERS=",".join(people),
            TELEGRAM_HOME_CHANNEL=people[0],
        )

    def add_plugin(self, folder: str, **settings: object) -> None:
        """Copy a plugin in and enable it. ``installs`` has the slower ways that users take."""
        plugin = discover()[folder]
        compileall.compile_dir(plugin.package, quiet=1)  # Once, and not in every home.
        unneeded = shutil.ignore_patterns("tests", "node_modules", ".*")
        shutil.copytree(plugin.path, self.path / "plugins" / plugin.id, ignore=unneeded, dirs_exist_ok=True)
        self.enable(folder)
        where = (
            f"memory.{plugin.id}" if plugin.is_memory_provider else f"plugins.entries.{plugin.id}.settings"
        )
        for name, value in settings.items():
            self.set(f"{where}.{name}", value)

    def enable(self, folder: str) -> None:
        plugin = discover()[folder]
        self.set(
            "plugins.enabled", list(dict.fromkeys([*self.config["plugins"].get("enabled", []), plugin.id]))
        )
        if plugin.is_memory_provider:
            self.set("memory.provider", plugin.id)

    def data_dir(self, plugin_id: str) -> Path:
        return self.path / "plugin-data" / plugin_id

    def command(self, *args: str) -> list[str]:
        return [str(executable(self.host.venv, "hermes")), *args]

    def run(
        self, *args: str, stdin: str = "", env: Mapping[str, str] | None = None, check: bool = True
    ) -> subprocess.CompletedProcess[str]:
        """``hermes ARGS``, to its end."""
        return self._run(self.command(*args), stdin, env, check)

    def ask(self, text: str, env: Mapping[str, str] | None = None) -> str:
        """``hermes -z TEXT``: one turn, and its answer."""
        return self.run("-z", text, env=env).stdout.strip()

    def python(self, code: str, *args: str, env: Mapping[str, str] | None = None) -> str:
        """What ``code`` prints when the host's Python runs it in this home."""
        return self._run([str(self.host.python), "-c", code, *args], "", env, True).stdout

    def gateway(self) -> Gateway:
        """``hermes gateway run``, for a ``with`` block."""
        return Gateway(self.command("gateway", "run"), self.env, self.root, self.path)

    def repl(self, *args: str) -> Repl:
        """``hermes ARGS`` at a terminal, for a ``with`` block. A chat is ready once it has drawn "❯"."""
        return Repl(self.command(*args), self.env, self.root, self.path)

    def reload_plugins(self) -> None:
        """Make the running gateway reload its plugins, as ``hermes plugins enable`` does."""
        assert self.python(_RELOAD).strip() == "True"

    def log_files(self) -> list[Path]:
        return sorted([*self.path.glob("logs/*.log"), *self.path.glob("profiles/*/logs/*.log")])

    def log(self) -> str:
        """All that Hermes has logged in this home. A warning stands in several files."""
        return "\n".join(file.read_text(encoding="utf-8", errors="replace") for file in self.log_files())

    def take_escapes(self) -> list[str]:
        """The attempts to leave loopback since the last call."""
        file = Path(self.env["LOOPBACK_GUARD_LOG"])
        attempts = file.read_text(encoding="utf-8").splitlines() if file.exists() else []
        file.unlink(missing_ok=True)
        return attempts

    def _run(
        self, command: list[str], stdin: str, env: Mapping[str, str] | None, check: bool
    ) -> subprocess.CompletedProcess[str]:
        result = subprocess.run(
            command,
            input=stdin,
            env={**self.env, **(env or {})},
            cwd=self.root,
            capture_output=True,
            encoding="utf-8",
        )
        if check and result.returncode:
            raise AssertionError(
                f"{command[1:]} exited with {result.returncode}:\n{result.stdout}\n{result.stderr}"
            )
        return result
