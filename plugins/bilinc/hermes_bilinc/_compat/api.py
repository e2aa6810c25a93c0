from ._forwarding import forward
from .server import client

forward(__name__, client)
