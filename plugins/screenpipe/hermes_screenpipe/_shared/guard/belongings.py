# Generated from shared/runtime/guard/belongings.py by `nox -s vendor`. Do not edit.
"""Which chat each file in Hermes's caches came from, or was made for."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from ..hermes.caller import Caller
from ..hermes.host import household_file
from ..storage.state import StateFile


class _Belongings(BaseModel):
    format: Literal[1] = 1
    chats: dict[Path, str] = {}


def note(files: Iterable[Path], caller: Caller) -> None:
    if files := list(files):
        with _file().changing() as known:
            kept = {file: chat for file, chat in known.chats.items() if file.exists()}
            known.chats = dict.fromkeys(files, _chat_of(caller)) | kept


def files_of(caller: Caller) -> list[Path]:
    return [file for file, chat in _file().read().chats.items() if chat == _chat_of(caller)]


def _chat_of(caller: Caller) -> str:
    return f"{caller.platform}:{caller.chat_id}"


def _file() -> StateFile[_Belongings]:
    return StateFile(household_file("belongings.json"), _Belongings)
