"""Hermes offers this folder as a MemoryProvider because this file has that word.

The call that registers it stays out of top-level files. An installer that finds it there replaces the user's
provider, and leaves bilinc's commands and guard unloaded until the first conversation.
"""

from .hermes_bilinc import register_folder

register = register_folder
