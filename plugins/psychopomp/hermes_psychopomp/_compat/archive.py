from .storage.archive import ARCHIVE as ARCHIVE
from .storage.archive import Archive as Archive
from .storage.archive import Letter as Letter
from .storage.archive import LockedKeys as LockedKeys
from .storage.archive import Person as Person
from .storage.archive import archive_of as archive_of
