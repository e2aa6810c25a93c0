import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hermes_recorder.media.duration import seconds_in
from shared.testing.platforms import VOICE


def ogg_page(samples, payload):
    return b"OggS\0\0" + struct.pack("<q", samples) + bytes(14) + payload


def mp4(version, times):
    return b"\0\0\0\x10ftypM4A \0\0\0\0" + b"\0\0\0\x74moov\0\0\0\x6cmvhd" + bytes([version, 0, 0, 0]) + times


AAC_FRAME = bytes.fromhex("fff15040021ffc") + bytes(9)  # 16 bytes, at 44.1 kHz.


@pytest.mark.parametrize(
    ("recording", "seconds"),
    [
        (ogg_page(0, b"OpusHead") + ogg_page(48_000, b"a") + ogg_page(75 * 48_000, b"b"), 75),
        (mp4(0, struct.pack(">IIII", 0, 0, 1000, 12_400)), 12),
        (mp4(1, struct.pack(">QQIQ", 0, 0, 44_100, 44_100 * 9)), 9),
        (AAC_FRAME * 431, 10),
        (VOICE.content, 3),
        (mp4(0, bytes(16)), None),
        (b"ID3 a song", None),
        (b"", None),
    ],
    ids=["opus", "mp4", "long mp4", "aac", "wav", "no time scale", "mp3", "empty"],
)
def test_a_recording_s_length_is_read_from_its_container(recording, seconds):
    assert seconds_in(recording) == seconds


@given(st.sampled_from([b"OggSOpusHead", mp4(0, b""), AAC_FRAME[:2], VOICE.content[:20]]), st.binary())
def test_a_damaged_recording_raises_nothing(start, rest):
    assert isinstance(seconds_in(start + rest), int | None)
