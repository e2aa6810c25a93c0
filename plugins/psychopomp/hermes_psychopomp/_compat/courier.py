from .delivery.contents import Contents as Contents
from .delivery.contents import unpack as unpack
from .delivery.sender import SendFailed as SendFailed
from .delivery.sender import TakesNoFiles as TakesNoFiles
from .delivery.sender import Transport as Transport
from .delivery.sender import first_piece as first_piece
from .delivery.sender import send_piece as send_piece
