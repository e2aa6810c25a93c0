from .vault.notes import Note as Note
from .vault.notes import day_notes as day_notes
from .vault.notes import read as read
