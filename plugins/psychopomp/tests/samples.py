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
