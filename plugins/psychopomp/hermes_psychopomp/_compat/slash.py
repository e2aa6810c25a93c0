from .platforms.replies import send_reply as send_reply
from .platforms.replies import slash_command as slash_command
from .platforms.replies import source_of as source_of
