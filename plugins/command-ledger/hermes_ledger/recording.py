"""The ``pre_command`` hook."""

import time

from . import COMMAND, PLUGIN_ID
from ._shared.host import data_dir
from .ledger import Ledger
from .rows import new_row


def record(**event: object) -> None:
    fields = (
        str(event.get(key) or "") for key in ("session_key", "surface", "platform", "command", "alias_used")
    )
    row = new_row(time.time(), *fields)
    if row.command and row.command.replace("_", "-") != COMMAND:
        Ledger(data_dir(PLUGIN_ID)).append(row)
