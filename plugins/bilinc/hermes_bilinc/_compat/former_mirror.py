from ._forwarding import forward
from .mirror import copies

forward(__name__, copies)
