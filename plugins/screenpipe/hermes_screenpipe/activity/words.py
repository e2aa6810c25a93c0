"""The patterns of ``words.toml``."""

import re
import tomllib
from pathlib import Path

_LISTS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))

CALL_WINDOWS = re.compile("|".join(_LISTS["call_windows"]))
CALL_APPS, CHAT_APPS, MEETING_WORDS, MEASURING, DOING, SAYING = (
    re.compile(rf"\b(?:{'|'.join(_LISTS[name])})\b")
    for name in ("call_apps", "chat_apps", "meetings", "measuring", "doing", "saying")
)
