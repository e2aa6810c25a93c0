"""The sections whose file could not be downloaded, stored, transcribed or described."""

import re

from .markup import PLACEHOLDER
from .sections import Section

# A file that the settings leave out, or that an imported export lacked, is no failure.
_REMARK = re.compile(
    r"^\((?:download or io failure|no local media path|not copied: (?!larger|the file is missing)"
    r"|(?:transcription|description) failed).*\)[ \r]*$",
    re.MULTILINE,
)
_ABOUT_THE_FILE = re.compile(r"^(?:!?\[.*\]\(attachments/.*\)|\(not copied: .*\))\s*\Z", re.MULTILINE)


def has_failed(section: Section) -> bool:
    if section.stage.endswith("_failed"):
        return True
    return section.kind != "text" and any(
        not _is_typed(section, each) for each in _REMARK.finditer(section.text)
    )


def reopened(section: str) -> str:
    """A failed section as it was while it was pending. Whatever someone has added to it stays."""
    remarks = list(_REMARK.finditer(section))
    if not remarks:
        return section
    return (
        _ABOUT_THE_FILE.sub("", section[: remarks[-1].start()]) + PLACEHOLDER + section[remarks[-1].end() :]
    )


def _is_typed(section: Section, remark: re.Match[str]) -> bool:
    """The recorder's remark takes the place of a file's link, and so has none after it."""
    has_no_file = section.block_id and not {"file_name", "continues"} & section.fields.keys()
    return bool(has_no_file) or "](attachments/" in section.text[remark.end() :]
