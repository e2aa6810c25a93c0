"""The folder of photos, voice notes and documents. A file is named by its checksum, and never changes."""

import hashlib
from contextlib import suppress
from pathlib import Path

from .._shared.storage.files import write_atomically
from ..model.attachments import Attachment, Upload, fitted
from ..model.refusal import Refusal

FOLDER = "files"


def attachment_for(upload: Upload) -> Attachment:
    checksum = hashlib.sha256(upload.content).hexdigest()
    return Attachment(checksum, upload.media_type, len(upload.content), upload.name)


class Files:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def has(self, attachment: Attachment) -> bool:
        """Whether a file of the right size is there. Only ``read`` looks at its bytes."""
        try:
            return (self.folder / attachment.id).stat().st_size == attachment.size
        except OSError:
            return False

    def read(self, attachment: Attachment) -> bytes:
        path = self.folder / attachment.id
        with suppress(OSError):
            if hashlib.sha256(content := path.read_bytes()).hexdigest() == attachment.id:
                return content
        raise Refusal(f"{path} is missing or damaged. Restore it with `hermes psychopomp import BACKUP`.")

    def scaled(self, photo: Attachment, side: int) -> bytes:
        """A page's photo within a square of ``side`` pixels. It is made once."""
        path = self.folder / f"{photo.id}-{side}"
        with suppress(OSError):
            return path.read_bytes()
        content = fitted(self.read(photo), side)
        with suppress(OSError):
            write_atomically(path, content)
        return content

    def write(self, content: bytes) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        write_atomically(self.folder / hashlib.sha256(content).hexdigest(), content)

    def delete(self, file_id: str) -> None:
        for path in self.folder.glob(f"{file_id}*"):
            path.unlink(missing_ok=True)
