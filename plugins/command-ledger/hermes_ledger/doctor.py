"""``hermes command-log doctor``."""

from collections.abc import Iterator

from . import PLUGIN_ID
from ._shared.doctor.checks import Check, examine, failed, passed
from ._shared.doctor.common import check_folder, check_gateway, common_steps
from ._shared.hermes.host import data_dir
from .host import PRIVATE_NAMES
from .settings import new_source
from .storage.ledger import Ledger


def diagnose() -> list[Check]:
    return examine(
        {
            **common_steps(new_source(), PRIVATE_NAMES),
            "Data": lambda: check_folder(data_dir(PLUGIN_ID)),
            "Ledger": _check_ledger,
            "Gateway": lambda: check_gateway("only the terminal's commands are counted", is_needed=False),
        }
    )


def _check_ledger() -> Iterator[Check]:
    ledger = Ledger(data_dir(PLUGIN_ID))
    contents = ledger.read()
    if ledger.file.exists():
        ledger.file.open("ab").close()
    if contents.damaged:
        cure = f"Reports skip them. Mend or delete them in {ledger.file} or {ledger.totals_file.name}."
        yield failed("Ledger", f"Lines that cannot be read: {len(contents.damaged)}.", cure)
    else:
        yield passed("Ledger", f"Every line can be read. Uses counted: {len(contents.history):,}.")
