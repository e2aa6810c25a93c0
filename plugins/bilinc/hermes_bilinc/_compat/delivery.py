from ._forwarding import forward
from .server import delivery

forward(__name__, delivery)
