from .vault.continuations import ID_SUFFIX as ID_SUFFIX
from .vault.continuations import block_id_after as block_id_after
from .vault.continuations import has_link as has_link
from .vault.continuations import link_from as link_from
from .vault.continuations import pending_among as pending_among
from .vault.continuations import pending_in as pending_in
from .vault.continuations import render as render
