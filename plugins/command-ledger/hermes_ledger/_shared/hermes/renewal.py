# Generated from shared/runtime/hermes/renewal.py by `nox -s vendor`. Do not edit.
"""Hermes keeps each chat's instructions and tools as they were when it began. An install renews them."""

from collections.abc import Sequence
from contextlib import closing
from typing import Literal

from pydantic import BaseModel

from ..storage.state import StateFile
from .host import hermes_home, household_file
from .peers import Peer


class _Installed(BaseModel):
    format: Literal[1] = 1
    releases: dict[str, str] = {}


def renew_chats(claims: Sequence[Peer]) -> None:
    """If the plugins have changed, make Hermes build them afresh at each chat's next turn."""
    from hermes_state import SessionDB

    releases = {claim.plugin_id: claim.release for claim in claims}
    with StateFile(household_file("installed.json"), _Installed).changing() as installed:
        if installed.releases != releases and (path := hermes_home() / "state.db").exists():
            with closing(SessionDB(path)) as sessions:
                for session in sessions.list_gateway_sessions():
                    sessions.update_system_prompt(session["id"], None)
                    sessions.update_session_tool_names(session["id"], None)
        installed.releases = releases
