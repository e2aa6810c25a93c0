from .hermes_bilinc.cli import bilinc_command as bilinc_command
from .hermes_bilinc.cli import register_cli as register_cli
