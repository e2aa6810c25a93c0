from ._forwarding import forward
from .server import records

forward(__name__, records)
