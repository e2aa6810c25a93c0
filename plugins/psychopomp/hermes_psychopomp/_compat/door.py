from .platforms.inbound import Door as Door
