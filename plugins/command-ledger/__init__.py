from .hermes_ledger import register as register
