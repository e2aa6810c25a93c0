"""Files to put on pages and in letters."""

import io
import wave

from PIL import Image


def photo(colour="teal", size=(64, 48), kind="JPEG", **options):
    Image.new("RGB", size, colour).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def voice(mark=b"a voice from the kitchen"):
    """Half a second that a browser can play, in which ``mark`` can be searched for."""
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(mark.ljust(4000, b"\x80"))
    return file.getvalue()


def heic(size=(64, 48), **options):
    from pillow_heif import from_pillow

    from_pillow(Image.new("RGB", size, "teal")).save(file := io.BytesIO(), **options)
    return file.getvalue()


def webm(*codecs):
    """The start of a WebM file, with a track for each codec."""
    tracks = (b"\x86" + bytes([0x80 | len(codec)]) + codec.encode() for codec in codecs)
    return b"\x1a\x45\xdf\xa3\x87\x42\x82\x84webm" + b"".join(tracks)


def mp4(*handlers):
    return b"\0\0\0\x18ftypmp42" + b"".join(b"\0\0\0\x21hdlr" + bytes(8) + kind for kind in handlers)


WILL = b"%PDF-1.4\n% The cottage goes to Mia.\n%%EOF\n"
