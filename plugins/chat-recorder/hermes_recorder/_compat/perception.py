from .host import read_words
from .host import warm_up as warm_up
from .media.prompts import FAILED
from .media.prompts import clip_result as clip_result
from .media.prompts import descriptions_in as descriptions_in
from .media.prompts import sticker_description as sticker_description
from .media.prompts import transcripts_in as transcripts_in

read, _FAILED = read_words, FAILED
