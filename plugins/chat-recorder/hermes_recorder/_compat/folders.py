from .vault.folders import Folders as Folders
from .vault.folders import make_folder as make_folder
from .vault.folders import owner_of as owner_of
