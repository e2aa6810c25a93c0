"""Every message the watch sends. A witness may never have heard of Hermes, and may be grieving."""

# ruff: noqa: F403
from .asking import *
from .calling_off import *
from .carrying import *
from .faults import *
from .holding import *
from .phrases import *
from .setting_up import *
