from .hermes_screenpipe import register as register
