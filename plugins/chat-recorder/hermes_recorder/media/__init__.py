"""The files of messages. This module gets a file's bytes, and ``processor`` sees it into the vault."""

import asyncio
from contextlib import suppress
from pathlib import Path

from ..messages import Fetch

LARGEST_READ = 100 * 2**20
_DOWNLOAD_PAUSES = (1, 2)
_DOWNLOAD_SECONDS = 300


def from_file(path: Path) -> Fetch:
    def read() -> bytes:
        if not path.is_file():
            raise FileNotFoundError("the file is gone")
        return path.read_bytes()

    return lambda: asyncio.to_thread(read)


def too_large(size: int, limit: int) -> str:
    return "not copied: larger than max_attachment_mb" if size > limit or not limit else ""


async def downloaded(fetch: Fetch) -> bytes:
    for pause in _DOWNLOAD_PAUSES:
        with suppress(Exception):
            return await asyncio.wait_for(fetch(), _DOWNLOAD_SECONDS)
        await asyncio.sleep(pause)
    return await asyncio.wait_for(fetch(), _DOWNLOAD_SECONDS)
