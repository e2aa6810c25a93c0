"""What a reading changes in the gateway's process, and that it puts it back."""

import asyncio
import gc
import sys
import weakref
from types import SimpleNamespace

import pytest

from hermes_recorder import perception, stalls


class Cycle:
    def __init__(self):
        self.itself = self


def garbage():
    """Calling it gives None once it has been collected."""
    return weakref.ref(Cycle())


@pytest.fixture
def whisper(monkeypatch):
    """As if faster-whisper were loaded, in a process with only the collections that the test asks for."""
    monkeypatch.setitem(sys.modules, "faster_whisper", SimpleNamespace())
    gc.disable()
    yield
    gc.enable()


def transcribe(collections):
    with collections:
        resampler = garbage()
        gc.collect()
        assert resampler() is None


@pytest.mark.parametrize("seconds", [(0, 0.02), (0.02, 0)])
def test_overlapping_readings_leave_python_s_switch_interval_as_it_was(monkeypatch, seconds):
    usual, during = sys.getswitchinterval(), []

    async def describe(pause):
        during.append(sys.getswitchinterval())
        await asyncio.sleep(pause)
        raise ValueError("no picture")

    async def both():
        await asyncio.gather(*(perception.read("image", "a.png", pause) for pause in seconds))

    monkeypatch.setattr(perception, "_describe", describe)
    asyncio.run(both())
    assert during == [0.001, 0.001]
    assert sys.getswitchinterval() == usual


def test_a_forced_collection_frees_the_recording_s_garbage_and_leaves_the_rest_for_later(whisper):
    older = garbage()
    transcribe(stalls.ShortCollections())
    assert older()
    gc.collect()
    assert older() is None


def test_a_recording_that_overlaps_another_hides_none_of_its_garbage(whisper):
    collections, older = stalls.ShortCollections(), garbage()
    with collections:
        resampler = garbage()
        transcribe(collections)
        assert resampler() is None
        gc.collect()
        assert older()
    gc.collect()
    assert older() is None


def test_old_garbage_outlives_no_more_than_100_recordings(whisper):
    collections = stalls.ShortCollections()
    for _ in range(2):
        older = garbage()
        for _ in range(100):
            transcribe(collections)
        assert older()
        transcribe(collections)
        assert older() is None


def test_no_recording_needs_a_full_collection_while_hermes_runs_its_own(whisper):
    collections = stalls.ShortCollections()
    for _ in range(3):
        gc.collect()
        older = garbage()
        for _ in range(60):
            transcribe(collections)
        assert older()


def test_other_providers_leave_the_collector_alone(whisper, monkeypatch):
    monkeypatch.delitem(sys.modules, "faster_whisper")
    older = garbage()
    transcribe(stalls.ShortCollections())
    assert older() is None


def test_a_transcription_that_fails_leaves_nothing_frozen(whisper, monkeypatch):
    older = garbage()

    def transcribe_audio(_):
        gc.collect()
        raise ValueError("no sound")

    tools = SimpleNamespace(transcribe_audio=transcribe_audio)
    monkeypatch.setitem(sys.modules, "tools.transcription_tools", tools)
    assert asyncio.run(perception.read("voice", "a.ogg", b"OggS")).failure == "no sound"
    assert older()
    gc.collect()
    assert older() is None
