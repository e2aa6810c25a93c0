from .storage.signs import FILE as FILE
from .storage.signs import latest as latest
from .storage.signs import leave as leave
from .storage.signs import parse as parse
