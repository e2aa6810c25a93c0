"""A picture or a video without the place at which it was taken. No pixel changes."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress

_JPEG_MARKER = re.compile(rb"\xff[^\x00\xff\xd0-\xd8]")
_JFIF, _EXIF, _COLOUR_PROFILE, _ADOBE, _COMMENT, _END = 0xE0, 0xE1, 0xE2, 0xEE, 0xFE, 0xD9
_ORIENTATION, _GPS, _IPTC = 0x0112, 0x8825, 0x83BB
_BYTES_OF_TYPE = {3: 2, 4: 4, 5: 8, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8}
_PNG = b"\x89PNG\r\n\x1a\n"
_PNG_METADATA = (b"eXIf", b"tEXt", b"zTXt", b"iTXt")
# HEIC, AVIF and videos; WebP; TIFF and cameras' raw files; GIF; JPEG XL.
_CONTAINER = re.compile(rb".{4}(?:ftyp|moov|wide)|RIFF.{4}WEBP|II[*U]\0|MM\0\*|GIF8|.{4}JXL ", re.DOTALL)
_TIFF = re.compile(rb"II[*U]\0|MM\0\*")
_WRITTEN_OUT = re.compile(
    rb"(?s:<x:xmpmeta.{0,1000000}?</x:xmpmeta>)|[-+]\d\d\.\d+[-+]\d{3}\.\d+(?:[-+][\d.]+)?/?"
)


def without_places(content: bytes) -> bytes:
    """Any other file is returned as it is."""
    if content.startswith(b"\xff\xd8\xff"):
        return b"".join(_jpeg(content))
    if content.startswith(_PNG):
        return b"".join(_png(content))
    return _blanked(content) if _CONTAINER.match(content) else content


def _jpeg(content: bytes) -> Iterator[bytes]:
    """What a viewer needs. A video or a second picture after the end has a place of its own."""
    at = 0
    while marker := _JPEG_MARKER.search(content, at):
        start, kind = marker.start(), marker[0][1]
        yield content[at:start]
        if kind == _END:
            yield marker[0]
            return
        at = start + 2 + max(2, int.from_bytes(content[start + 2 : start + 4]))
        segment = content[start:at]
        is_profile = kind == _COLOUR_PROFILE and segment.startswith(b"ICC_PROFILE", 4)
        if kind == _EXIF:
            yield _only_orientation(segment[10:])
        elif is_profile or kind in (_JFIF, _ADOBE) or not _JFIF <= kind <= _COMMENT:
            yield segment
    yield content[at:]


def _only_orientation(tiff: bytes) -> bytes:
    with suppress(struct.error):
        order = "<" if tiff.startswith(b"II") else ">"
        for at in _entries(
            tiff, order, struct.unpack_from(f"{order}I", tiff, 4)[0] if _TIFF.match(tiff) else 0
        ):
            tag, turn = struct.unpack_from(f"{order}H6xH", tiff, at)
            if tag == _ORIENTATION:
                return b"\xff\xe1\0\x22Exif\0\0MM\0*" + struct.pack(
                    ">IHHHIH6x", 8, 1, _ORIENTATION, 3, 1, turn
                )
    return b""


def _entries(tiff: bytes | memoryview, order: str, directory: int) -> range:
    count = struct.unpack_from(f"{order}H", tiff, directory)[0] if directory else 0
    return range(directory + 2, directory + 2 + 12 * count * (count < 500), 12)


def _png(content: bytes) -> Iterator[bytes]:
    at, kind = len(_PNG), b""
    yield _PNG
    while at < len(content) and kind != b"IEND":
        end, kind = at + 12 + int.from_bytes(content[at : at + 4]), content[at + 4 : at + 8]
        yield b"" if kind in _PNG_METADATA else content[at:end]
        at = end


def _blanked(content: bytes) -> bytes:
    """These formats point at their parts by position, so each byte stays where it is."""
    copy = bytearray(_WRITTEN_OUT.sub(lambda found: b" " * len(found[0]), content))
    for header in _TIFF.finditer(content):
        before = content[max(0, header.start() - 10) : header.start()]
        if not before or b"exif" in before.lower() or before.endswith(bytes(4)):
            with suppress(struct.error):
                _blank_places(memoryview(copy)[header.start() :], "<" if header[0].startswith(b"II") else ">")
    for box in re.finditer(rb"\0\0\0([\x18-\xff])loci\0{4}", content):  # Where ffmpeg and 3GP put a video's.
        copy[box.start() + 4 : box.start() + box[1][0]] = b"free".ljust(box[1][0] - 4, b"\0")
    return bytes(copy)


def _blank_places(tiff: memoryview, order: str) -> None:
    def blank(start: int, size: int) -> None:
        tiff[start : start + size] = bytes(len(tiff[start : start + size]))

    def blank_value(at: int) -> None:
        kind, count, offset = struct.unpack_from(f"{order}2xHII", tiff, at)
        size = count * _BYTES_OF_TYPE.get(kind, 1)
        blank(offset, size * (size > 4))

    for at in _entries(tiff, order, struct.unpack_from(f"{order}I", tiff, 4)[0]):
        tag, directory = struct.unpack_from(f"{order}H6xI", tiff, at)
        if tag == _IPTC:
            blank_value(at)
        elif tag == _GPS:
            for entry in (entries := _entries(tiff, order, directory)):
                blank_value(entry)
            blank(directory, 2 + 12 * len(entries))
