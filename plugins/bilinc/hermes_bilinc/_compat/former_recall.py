from ._forwarding import forward
from .recall import block

forward(__name__, block)
