"""How long a recording is, read from its container. Several platforms do not say."""

import io
import struct
import wave
from contextlib import suppress

_OPUS_RATE = 48_000
_AAC_RATES = (96000, 88200, 64000, 48000, 44100, 32000, 24000, 22050, 16000, 12000, 11025, 8000, 7350)
_AAC_FRAME = 1024


def seconds_in(recording: bytes) -> int | None:
    """None for anything but what phones record: Opus in Ogg, AAC with or without MP4, and WAV."""
    with suppress(ArithmeticError, EOFError, IndexError, ValueError, struct.error, wave.Error):
        if recording.startswith(b"OggS") and b"OpusHead" in recording[:64]:
            samples: int = struct.unpack_from("<q", recording, recording.rindex(b"OggS") + 6)[0]
            return round(samples / _OPUS_RATE)
        if recording[4:8] == b"ftyp":
            return round(_mp4(recording))
        if recording.startswith(b"RIFF"):
            with wave.open(io.BytesIO(recording)) as sound:
                return round(int(sound.getnframes()) / int(sound.getframerate()))
        if _is_aac_frame(recording, 0):
            return round(_aac(recording))
    return None


def _mp4(recording: bytes) -> float:
    header = recording.index(b"mvhd", recording.index(b"moov")) + 4
    ticks_per_second, ticks = struct.unpack_from(
        ">20xIQ" if recording[header] else ">12xII", recording, header
    )
    return float(ticks / ticks_per_second)


def _is_aac_frame(recording: bytes, at: int) -> bool:
    return int.from_bytes(recording[at : at + 2]) & 0xFFF6 == 0xFFF0


def _aac(recording: bytes) -> float:
    at = frames = 0
    while _is_aac_frame(recording, at) and (size := int.from_bytes(recording[at + 3 : at + 6]) >> 5 & 0x1FFF):
        at, frames = at + size, frames + 1
    return frames * _AAC_FRAME / _AAC_RATES[recording[2] >> 2 & 0xF]
