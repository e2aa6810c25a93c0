from .platforms.outbound import Post as Post
from .platforms.outbound import hermes_send as hermes_send
