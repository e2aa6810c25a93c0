"""The same module under its former name."""

import sys

from .storage import store

sys.modules[__name__] = store
