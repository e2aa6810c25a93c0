from . import host
from ._forwarding import forward
from ._shared.host import typed_part

forward(__name__, host, typed_part=typed_part)
