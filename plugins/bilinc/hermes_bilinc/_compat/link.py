from ._forwarding import forward
from .server import connection

forward(__name__, connection, Link=connection.Connection)
