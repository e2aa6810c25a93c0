"""Photos and voice notes: which files a page or a letter takes, and in what form."""

import io
import re
from dataclasses import dataclass
from pathlib import Path

from .refusal import Refusal

LARGEST_FILE = 20_000_000
MOST_FILES = 10
MOST_STORED = 2_000_000_000
PHOTO_SIDE = 1600
_MOST_PIXELS = 80_000_000
_PHOTO = "image/jpeg"
_PHOTO_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF")
# Each kind of sound, its suffix, and how its files begin.
_SOUNDS = {
    "audio/ogg": (".ogg", rb"OggS"),
    "audio/aac": (".aac", rb"\xff[\xf0\xf1\xf8\xf9]"),
    "audio/mpeg": (".mp3", rb"ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]"),
    "audio/mp4": (".m4a", rb"....ftyp(?:M4A|mp4|iso|3gp|dash)"),
    "audio/wav": (".wav", rb"RIFF....WAVE"),
    "audio/flac": (".flac", rb"fLaC"),
    "audio/webm": (".webm", rb"\x1a\x45\xdf\xa3"),
}
_UNKNOWN = (
    "That file is not a photo (JPEG, PNG, WebP, GIF or AVIF) or a voice note (Ogg, MP3, M4A, AAC, WAV, FLAC "
    "or WebM), so I cannot keep it."
)


@dataclass(frozen=True)
class Attachment:
    """A stored file of a page or a letter."""

    id: str
    """The SHA-256 of the stored bytes."""
    media_type: str
    size: int

    def __post_init__(self) -> None:
        # These come from backups too, and become a path and a part of the Book's HTML.
        if not re.fullmatch("[0-9a-f]{64}", self.id) or self.media_type not in (_PHOTO, *_SOUNDS):
            raise ValueError("not a stored photo or voice note")

    @property
    def is_photo(self) -> bool:
        return self.media_type == _PHOTO

    @property
    def suffix(self) -> str:
        return ".jpg" if self.is_photo else _SOUNDS[self.media_type][0]


@dataclass(frozen=True)
class Upload:
    """A file that ``accept`` has checked, and that is not stored yet."""

    media_type: str
    content: bytes


def check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise Refusal(f"That file is too large: the limit is {LARGEST_FILE // 10**6} MB.")


def check_count(files: int) -> None:
    if files > MOST_FILES:
        raise Refusal(f"That is too many files: a page or a letter can have {MOST_FILES}.")


def accept(content: bytes, declared_type: str = "") -> Upload:
    """Know a file by its bytes. Only ``declared_type`` tells a video from a sound in the same container."""
    check_size(len(content))
    if declared_type.startswith("video/"):
        raise Refusal("I can keep photos and voice notes, but not videos.")
    for media_type, (_, beginning) in _SOUNDS.items():
        if re.match(beginning, content, re.DOTALL):
            return Upload(media_type, content)
    return Upload(_PHOTO, fitted(content, PHOTO_SIDE))


def accept_file(path: Path, declared_type: str = "") -> Upload:
    check_size(path.stat().st_size)
    return accept(path.read_bytes(), declared_type)


def fitted(photo: bytes, side: int) -> bytes:
    """An upright JPEG within a square of ``side`` pixels, which does not say where it was taken."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    too_large = Refusal(f"That photo is too large: the limit is {_MOST_PIXELS // 10**6} megapixels.")
    try:
        with Image.open(io.BytesIO(photo), formats=_PHOTO_FORMATS) as original:
            if original.width * original.height > _MOST_PIXELS:
                raise too_large
            colours = original.info.get("icc_profile") if original.mode.startswith("RGB") else None
            original.draft("RGB", (side, side))
            image = ImageOps.exif_transpose(original).convert(
                "RGBA" if original.has_transparency_data else "RGB"
            )
    except UnidentifiedImageError:
        raise Refusal(_UNKNOWN) from None
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise Refusal("That photo is damaged or incomplete, so I cannot keep it.") from None
    image.thumbnail((side, side))
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image if image.mode == "RGBA" else None)
    paper.save(jpeg := io.BytesIO(), "JPEG", quality=82, icc_profile=colours)
    return jpeg.getvalue()
