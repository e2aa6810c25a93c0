from .hermes_psychopomp import register as register
