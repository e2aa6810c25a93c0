from .cli import shell_command as shell_command
