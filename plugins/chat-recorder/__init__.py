from .hermes_recorder import register as register
