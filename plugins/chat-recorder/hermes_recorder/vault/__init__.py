"""The vault: its folders, its day notes and their text."""

from .store import Place, Vault

__all__ = ["Place", "Vault"]
