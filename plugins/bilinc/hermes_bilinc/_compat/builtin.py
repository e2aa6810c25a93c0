from ._forwarding import forward
from .mirror import builtin

forward(__name__, builtin)
