from .owner.refusal import LONGEST_NAME as LONGEST_NAME
from .owner.refusal import LONGEST_TEXT as LONGEST_TEXT
from .owner.refusal import Damaged as Damaged
from .owner.refusal import Refusal as Refusal
from .owner.refusal import folded as folded
from .owner.refusal import line as line
from .owner.refusal import pick as pick
from .owner.refusal import prose as prose
