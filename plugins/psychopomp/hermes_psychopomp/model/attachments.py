"""Photos, voice notes and documents: which files a page or a letter takes, and in what form."""

import io
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from .refusal import Refusal

if TYPE_CHECKING:
    from PIL.Image import Image

LARGEST_FILE = 20_000_000
MOST_FILES = 10
MOST_STORED = 2_000_000_000
PHOTO_SIDE = 1600
_MOST_PIXELS = 80_000_000
_PHOTO = "image/jpeg"
_PHOTO_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "BMP")
_HEIC = rb"....ftyp(?:he[iv][cxms]|m[is]f1(?!.{4,24}avi[fs]))"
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
# How each container declares a track of sound, and one of pictures. Its label often says neither.
_TRACKS = {
    "audio/mp4": (rb"hdlr.{8}soun", rb"hdlr.{8}vide"),
    "audio/webm": (
        rb"\x86[\x85-\xa0]A_[A-Z]{3}",
        rb"\x86[\x85-\xa0]V_(?:VP[89]|AV1|MPEG|MS/|THEORA|FFV1|PRORES)",
    ),
    "audio/ogg": (rb"OpusHead|\x01vorbis", rb"\x80theora"),
}
_PDF, _OTHER_DOCUMENT = "application/pdf", "application/octet-stream"
# Programs, scripts and web pages are not among them: mail servers turn those away, and they run when opened.
_DOCUMENT = re.compile(
    r".+\.(?:docx?|xlsx?|pptx?|od[tspg]|rtf|pages|numbers|key|txt|md|[ct]sv|json|epub|eml|vcf|ics|ged|tiff?"
    r"|amr|zip|kdbx|gpg|asc)",
    re.IGNORECASE,
)
_LONGEST_NAME = 150
_UNKNOWN = (
    "That file is not a photo, a voice note or a document of a kind that I know (PDF, Word, Excel, "
    "OpenDocument, text and the like), so I cannot keep it. A letter can take it inside a ZIP file."
)


class NeedsDecoder(Refusal):
    """A HEIC photo came, and the optional decoder is not installed."""

    def __init__(self) -> None:
        super().__init__(
            "That photo is a HEIC, which I can read once I have installed pillow-heif (a download of about "
            "15 MB). To agree, send /psychopomp heic and then the photo again."
        )


@dataclass(frozen=True)
class Attachment:
    """A stored file of a page or a letter."""

    id: str
    """The SHA-256 of the stored bytes."""
    media_type: str
    size: int
    sealed_name: str = ""
    """A document's name, sealed like its letter's words."""

    def __post_init__(self) -> None:
        # These come from backups too, and become a path and a part of the Book's HTML.
        kinds = (_PHOTO, *_SOUNDS, _PDF, _OTHER_DOCUMENT)
        if not re.fullmatch("[0-9a-f]{64}", self.id) or self.media_type not in kinds:
            raise ValueError("not a stored file")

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
    name: str = ""
    """Only a document has one."""


def check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise Refusal(f"That file is too large: the limit is {LARGEST_FILE // 10**6} MB.")


def check_count(files: int) -> None:
    if files > MOST_FILES:
        raise Refusal(f"That is too many files: a page or a letter can have {MOST_FILES}.")


def accept(content: bytes, declared_type: str = "", name: str = "") -> Upload:
    """Know a file by its bytes. Only a document that is no PDF is known by its name."""
    check_size(len(content))
    if b"%PDF-" in content[:1024] and (
        content.lstrip().startswith(b"%PDF-") or name.lower().endswith(".pdf")
    ):
        stem = re.sub(r"(?i)\.pdf$", "", name) or "Document"
        return Upload(_PDF, content, safe_name(f"{stem}.pdf"))
    if content and _DOCUMENT.fullmatch(safe_name(name)):
        return Upload(_OTHER_DOCUMENT, content, safe_name(name))
    sound = next((kind for kind, (_, start) in _SOUNDS.items() if re.match(start, content, re.DOTALL)), "")
    if _is_video(content, sound, declared_type):
        raise Refusal("I can keep photos, voice notes and documents, but not videos.")
    if name.lower().endswith(".pdf") and not sound:
        raise Refusal("That PDF is damaged or empty, so I cannot keep it.")
    return Upload(sound, content) if sound else Upload(_PHOTO, fitted(content, PHOTO_SIDE))


def _is_video(content: bytes, sound: str, declared_type: str) -> bool:
    if sound in _TRACKS and content[8:11] != b"M4A":  # An M4A's pictures are its cover.
        has_sound, has_pictures = (re.search(track, content, re.DOTALL) for track in _TRACKS[sound])
        if has_sound or has_pictures:
            return bool(has_pictures)
    return declared_type.startswith("video/")


def accept_file(path: Path, declared_type: str = "") -> Upload:
    check_size(path.stat().st_size)
    # Hermes puts a mark of its own before the name of a file that came in a chat.
    return accept(path.read_bytes(), declared_type, re.sub(r"^doc_[0-9a-f]{12}_", "", path.name))


def safe_name(name: str) -> str:
    """A file's name as every system can store it, with nothing in it that could disguise its kind."""
    visible = "".join(character for character in re.split(r"[\\/]", name)[-1] if character.isprintable())
    path = PurePosixPath(re.sub(r'[:*?"<>|]', "-", visible).strip(" ."))
    return path.stem.encode()[:_LONGEST_NAME].decode(errors="ignore") + path.suffix[:10]


def _opened(photo: bytes) -> "Image":
    from PIL import Image

    if not re.match(_HEIC, photo, re.DOTALL):
        return Image.open(io.BytesIO(photo), formats=_PHOTO_FORMATS)
    try:
        from pillow_heif import HeifImageFile
    except ImportError:
        raise NeedsDecoder from None
    return HeifImageFile(io.BytesIO(photo))  # type: ignore[no-untyped-call]


def fitted(photo: bytes, side: int) -> bytes:
    """An upright JPEG within a square of ``side`` pixels, which does not say where it was taken."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    too_large = Refusal(f"That photo is too large: the limit is {_MOST_PIXELS // 10**6} megapixels.")
    try:
        with _opened(photo) as original:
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
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError):
        raise Refusal("That photo is damaged or incomplete, so I cannot keep it.") from None
    image.thumbnail((side, side))
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image if image.mode == "RGBA" else None)
    paper.save(jpeg := io.BytesIO(), "JPEG", quality=82, icc_profile=colours)
    return jpeg.getvalue()
