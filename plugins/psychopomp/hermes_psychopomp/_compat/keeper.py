"""The same module under its former name, so that a constant which is set here takes effect."""

import sys

from .delivery import scheduler

vars(scheduler)["Keeper"] = scheduler.Scheduler
sys.modules[__name__] = scheduler
