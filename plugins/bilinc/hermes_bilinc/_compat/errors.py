from ._forwarding import forward
from .server import errors

forward(__name__, errors)
