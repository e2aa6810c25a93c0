from .server.client import LARGEST_REPLY, Client, Page, Query, Server

__all__ = ["LARGEST_REPLY", "Client", "Page", "Query", "Server"]
