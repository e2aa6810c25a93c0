from .vault.markup import PLACEHOLDER as PLACEHOLDER
from .vault.markup import body as body
from .vault.markup import clean as clean
from .vault.markup import name as name
from .vault.markup import prose as prose
from .vault.markup import token as token
