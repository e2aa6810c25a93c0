from ._forwarding import forward
from .server import outbox

forward(__name__, outbox)
