from ._forwarding import forward
from .mirror import edits

forward(__name__, edits)
