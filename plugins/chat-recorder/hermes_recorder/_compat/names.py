from .vault.names import attachment_name as attachment_name
from .vault.names import folded as folded
from .vault.names import original_id_slug as original_id_slug
from .vault.names import original_slug as original_slug
from .vault.names import slug as slug
