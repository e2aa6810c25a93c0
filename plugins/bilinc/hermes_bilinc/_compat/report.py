from ._forwarding import forward
from .terminal import report

forward(__name__, report)
