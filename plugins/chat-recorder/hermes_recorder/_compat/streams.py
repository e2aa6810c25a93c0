import sys

from .platforms import streams

sys.modules[__name__] = streams
