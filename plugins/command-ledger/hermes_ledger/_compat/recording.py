from .hooks import record as record
