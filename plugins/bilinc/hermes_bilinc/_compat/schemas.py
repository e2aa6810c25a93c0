from ._forwarding import forward
from .turns import schemas

forward(__name__, schemas)
