from ._forwarding import forward
from .turns import access

forward(__name__, access)
