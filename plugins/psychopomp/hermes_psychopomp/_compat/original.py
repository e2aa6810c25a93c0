from .storage.original import FILE as FILE
from .storage.original import import_state as import_state
from .storage.original import read_locked as read_locked
