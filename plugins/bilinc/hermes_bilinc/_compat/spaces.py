from ._forwarding import forward
from .server import spaces

forward(__name__, spaces)
