from .platforms.connection import Connection

Link = Connection
