"""Reading a state file that recording can go on without."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

T = TypeVar("T", bound=BaseModel)


def read_or_set_aside(file: Path, kind: type[T], consequence: str) -> T | None:
    """A file that is damaged or of a later version is set aside, and the record begins again."""
    with suppress(OSError):
        try:
            return kind.model_validate_json(file.read_bytes())
        except ValueError:
            logging.getLogger(__name__).warning("%s cannot be read, so %s.", file, consequence)
            file.replace(file.with_suffix(".damaged"))
    return None
