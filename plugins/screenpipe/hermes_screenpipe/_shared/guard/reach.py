# Generated from shared/runtime/guard/reach.py by `nox -s vendor`. Do not edit.
"""What each of Hermes's tools can reach. A test fails when a pinned Hermes has one that is not here."""

import os
from collections.abc import Iterator
from enum import Enum
from pathlib import Path

from ..settings.config import config_value

_SANDBOXES = ("docker", "singularity", "modal", "daytona", "vercel_sandbox")


class Reach(Enum):
    """The value says why a guest is refused. Where it is empty, only the files that a call names count."""

    NOTHING = ""
    JOBS = "reaches other people's scheduled jobs"
    SHELL = "runs code on this machine"
    BROWSER = "drives a browser on this machine, which can open its files and local servers"
    MACHINE = "acts on this machine, or with the owner's accounts"
    HISTORY = "reads other people's conversations"
    HERMES = "changes Hermes for everyone"
    UNKNOWN = "is a tool that the plugins do not know"


_TOOLS = {
    Reach.NOTHING: """
        read_file search_files write_file patch skill_view skills_list todo_list clarify delegate_task
        tool_search tool_describe tool_call web_search web_extract x_search vision_analyze video_analyze
        image_generate video_generate xai_video_edit xai_video_extend text_to_speech react_to_message
        feishu_doc_read feishu_drive_add_comment feishu_drive_list_comment_replies feishu_drive_list_comments
        feishu_drive_reply_comment yb_query_group_info yb_query_group_members yb_search_sticker yb_send_dm
        yb_send_sticker ha_call_service ha_get_state ha_list_entities ha_list_services mqtt_device_command
        mqtt_publish mqtt_subscribe_recent spotify_albums spotify_devices spotify_library spotify_playback
        spotify_playlists spotify_queue spotify_search""",
    Reach.JOBS: "cronjob_manage",
    Reach.SHELL: "terminal process_manage execute_code",
    Reach.BROWSER: """
        browser_back browser_click browser_console browser_get_images browser_navigate browser_press
        browser_scroll browser_snapshot browser_type browser_vision browser_dialog""",
    Reach.MACHINE: """
        browser_cdp browser_exec browser_vault browser_vault_enter_code browser_vault_fill browser_vault_list
        browser_vault_save_login browser_vault_unlock computer_use annotate_preview apply_layout
        close_terminal desktop_preview desktop_project drive_preview focus_pane gui_tour read_terminal
        read_window_below set_theme show_tip meet_join meet_leave meet_say meet_status meet_transcript
        a2a_call a2a_discover a2a_list a2a_orchestrate""",
    Reach.HISTORY: """
        session_search discord discord_admin a2a_history kanban_attachments kanban_list kanban_show""",
    Reach.HERMES: """
        memory skill_manage manage_catalog manage_connections setup_beat kanban_attach kanban_attach_url
        kanban_block kanban_comment kanban_complete kanban_create kanban_heartbeat kanban_link
        kanban_request_changes kanban_request_review kanban_schedule kanban_unblock""",
}
REACH = {tool: reach for reach, tools in _TOOLS.items() for tool in tools.split()}
COMMANDS = {
    **dict.fromkeys(("debug", "diff", "memory", "suggestions"), Reach.HISTORY),
    **dict.fromkeys(("codex-runtime", "kanban", "rollback", "update"), Reach.MACHINE),
    **dict.fromkeys(("approvals", "blueprint", "curator", "login", "sethome", "skills"), Reach.HERMES),
}
"""Hermes's own slash commands that would get round the guard."""
WRITERS = frozenset({"write_file", "patch", "text_to_speech"})


def reach_of(tool: str) -> Reach:
    """A tool of another plugin answers for itself, and ``doctor`` names it."""
    from model_tools import _LEGACY_TOOL_ALIASES
    from tools.registry import registry

    if reach := REACH.get(_LEGACY_TOOL_ALIASES.get(tool, tool)):
        return reach
    entry = registry.get_entry(tool)
    if tool.startswith("connectors__") or (entry and entry.toolset.startswith("mcp")):
        return Reach.MACHINE
    is_built_in = entry and getattr(entry.handler, "__module__", "").startswith("tools.")
    return Reach.UNKNOWN if is_built_in else Reach.NOTHING


def sandbox_mounts() -> Iterator[Path]:
    """What of this machine a command can read. Without a plain sandbox, that is all of it."""
    from tools.terminal_tool import _get_env_config

    terminal = _get_env_config()
    if terminal["env_type"] not in _SANDBOXES or terminal.get("docker_extra_args"):
        yield Path(Path.home().anchor)
    if terminal.get("docker_mount_cwd_to_workspace") and terminal.get("host_cwd"):
        yield Path(terminal["host_cwd"]).resolve()
    for volume in terminal.get("docker_volumes") or ():
        source = volume[:2] + volume[2:].partition(":")[0]  # A Windows drive has a colon too.
        yield Path(Path.home().anchor) if source.endswith(".sock") else Path(source).expanduser().resolve()


def is_browser_remote() -> bool:
    from tools.browser_tool_cloud import _get_cloud_provider

    is_local = os.environ.get("BROWSER_CDP_URL") or config_value("browser", "cdp_url")
    return not (is_local or os.environ.get("CAMOFOX_URL") or _get_cloud_provider() is None)
