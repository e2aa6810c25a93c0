from .cli import set_up as set_up
