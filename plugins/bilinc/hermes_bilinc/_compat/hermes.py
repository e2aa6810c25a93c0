from . import host
from ._forwarding import forward

forward(__name__, host)
