from .letters.keys import KeyFile as KeyFile
from .letters.keys import key_id as key_id
from .letters.keys import seal as seal
