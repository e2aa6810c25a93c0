from ._forwarding import forward
from .turns import speech

forward(__name__, speech)
