from .storage.backup import LARGEST_FILE as LARGEST_FILE
from .storage.backup import SHORTEST_PASSPHRASE as SHORTEST_PASSPHRASE
from .storage.backup import export as export
from .storage.backup import import_file as import_file
