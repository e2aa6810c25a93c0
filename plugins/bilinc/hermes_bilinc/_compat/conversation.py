from ._forwarding import forward
from .turns import conversation

forward(__name__, conversation)
