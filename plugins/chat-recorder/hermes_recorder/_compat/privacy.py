from .messages.privacy import has_quote as has_quote
from .messages.privacy import holds_private_words as holds_private_words
from .messages.privacy import reason_for as reason_for
from .messages.privacy import screened as screened
from .messages.privacy import screened_words as screened_words
from .messages.privacy import withheld as withheld
from .messages.privacy import without_quotes as without_quotes
