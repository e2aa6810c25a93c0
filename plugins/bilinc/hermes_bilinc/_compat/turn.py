from ._forwarding import forward
from .turns import turn

forward(__name__, turn)
