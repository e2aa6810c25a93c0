from ._forwarding import forward
from .recall import query

forward(__name__, query)
