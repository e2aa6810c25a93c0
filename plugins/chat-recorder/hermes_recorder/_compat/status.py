from collections.abc import Mapping

from . import PLUGIN_ID, doctor
from ._shared.host import data_dir
from .doctor import CAPTURES as CAPTURES
from .doctor import print_status as print_status
from .recording import state

_contents = doctor._contents


class Reporter(state.Reporter):
    def __init__(self, capture: Mapping[str, str]) -> None:
        super().__init__(data_dir(PLUGIN_ID), capture)
