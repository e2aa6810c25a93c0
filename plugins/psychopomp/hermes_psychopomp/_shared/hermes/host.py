# Generated from shared/runtime/hermes/host.py by `nox -s vendor`. Do not edit.
"""The active profile's folder, secrets, history and time zone.

Each function asks Hermes on every call, because one process serves several profiles.
"""

import contextvars
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import tzinfo
from pathlib import Path
from typing import Any, TypeAlias

PluginContext: TypeAlias = Any
"""What Hermes passes to ``register()``. Hermes publishes no types."""

MINIMUM_HERMES = "0.21.5"
HOUSEHOLD = "household"

PRIVATE_NAMES = {
    **{
        f"gateway.platforms.base:BasePlatformAdapter.{name}": "a command sent during a turn reaches the model"
        for name in ("_handle_message_while_active", "_active_sessions")
    },
    "model_tools:_LEGACY_TOOL_ALIASES": "guests lose most tools",
    "cron.scheduler_delivery:_resolve_delivery_targets": "no scheduled job has its maker's rights",
    "gateway.run:GatewayRunner._check_slash_access": "guests can use /debug and its like",
    "gateway.run:GatewayRunner._expand_inbound_context_references": "`@file:` is not guarded during a turn",
    "gateway.run:GatewayRunner._prepare_inbound_message_text": "guests cannot open the files that they send",
    "hermes_state:SessionDB._execute_write": "forgotten words stay in Hermes's history",
    "hermes_state:SessionDB._read_all": "forgotten words stay in Hermes's history",
    "hermes_cli.tools_config:_get_platform_tools": "doctor cannot tell which tools other people have",
    "tools.approval_context:_is_single_query_approval_context": "a script may pass for a person",
    "tools.browser_tool_cloud:_get_cloud_provider": "guests have no browser, even in the cloud",
    "tools.file_tools_paths:_resolve_path_for_task": "file tools are refused to everyone but the owner",
    "tools.terminal_tool:_get_env_config": "guests have no terminal, even in a sandbox",
}
"""The private names of Hermes's that the runtime relies on, and what follows when one is gone."""


def require_host(plugin_id: str) -> None:
    """Refuse an older Hermes by name. It checks ``requires_hermes`` for folders, but not for wheels."""
    from hermes_cli import plugins

    if not hasattr(plugins.PluginContext, "register_platform_handler"):
        raise RuntimeError(f"{plugin_id} needs Hermes {MINIMUM_HERMES} or newer. Run `hermes update`.")


def is_isolated() -> bool:
    """Whether this is the child of ``plugins.isolation: host``, which sees no caller and no adapter."""
    return os.environ.get("HERMES_PLUGIN_HOST_PROCESS") == "1"


def hermes_home() -> Path:
    from hermes_constants import get_hermes_home

    return Path(get_hermes_home())


def data_dir(plugin_id: str) -> Path:
    """The plugin's data folder, created if need be and closed to other users."""
    from plugins.plugin_storage import plugin_data_dir

    folder = Path(plugin_data_dir(plugin_id))
    if folder.stat().st_mode & 0o077:
        from ..storage.files import make_private

        make_private(folder)
    return folder


def household_file(name: str) -> Path:
    """A file in the folder that the five plugins share."""
    return hermes_home() / "plugin-data" / HOUSEHOLD / name


def secret(name: str) -> str:
    """A variable of the active profile, or "" when it is not set."""
    from agent.secret_scope import get_secret

    return str(get_secret(name) or "").strip()


def timezone() -> tzinfo | None:
    """Hermes's zone. None is the system's, as it is for ``datetime.astimezone``."""
    from hermes_time import get_timezone

    zone: tzinfo | None = get_timezone()
    return zone


def gateway_is_running() -> bool:
    """Whether a gateway serves the active profile, its own or one that serves several."""
    from gateway.status import resolve_gateway_liveness

    return bool(resolve_gateway_liveness(profile_dir=hermes_home(), use_cache=False).running)


@contextmanager
def stored_sessions() -> Iterator[Any]:
    """Hermes's own history, read-only, or None when it has none yet."""
    from hermes_state import SessionDB

    if not (path := hermes_home() / "state.db").exists():
        yield None
        return
    with closing(SessionDB(path, read_only=True)) as sessions:
        yield sessions


def words_of(content: object) -> str:
    """A message's content is text or, when it has a picture, a list of parts."""
    if isinstance(content, list):
        return "\n".join(str(part.get("text", "")) for part in content if isinstance(part, Mapping))
    return str(content or "")


def typed_part(message: str) -> str:
    """A message without the text of a skill that it invokes."""
    from agent.skill_commands import extract_user_instruction_from_skill_message

    return str(extract_user_instruction_from_skill_message(message) or "")


def start_thread(target: Callable[[], object], name: str) -> threading.Thread:
    """Start a daemon thread in the caller's profile. A bare thread would act for the default profile."""
    thread = threading.Thread(target=contextvars.copy_context().run, args=(target,), name=name, daemon=True)
    thread.start()
    return thread
