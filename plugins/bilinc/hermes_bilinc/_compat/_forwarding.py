"""A former module that is now another name for a live one."""

import sys
from types import ModuleType


def forward(former: str, live: ModuleType, **former_names: object) -> None:
    vars(live).update(former_names)
    sys.modules[former] = live
