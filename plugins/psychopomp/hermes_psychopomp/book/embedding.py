"""Fitting a Book's photos and voice notes into one file that a chat will carry."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from contextlib import suppress

from ..model.attachments import Attachment
from ..model.pages import Page
from ..model.refusal import Refusal
from ..storage.files import Files

Source = Callable[[Attachment], str]
"""Gives a file's address in the Book, or nothing for one that is left out."""

BUDGET = 18_000_000
_SIDES = (1200, 900, 640, 480, 320, 200)
_SAMPLES = 8
_MARKUP_OF_A_PAGE = 1500
_SHARE_FOR_SOUND = 1 / 3


def data_uri(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def embedded(files: Files, pages: Sequence[Page], budget: float = BUDGET) -> Source:
    """Photos shrink, all alike, until the Book fits. Voice notes cannot, so the longest are left out."""
    attachments = [attachment for page in pages for attachment in page.files]
    photos = [attachment for attachment in attachments if attachment.is_photo]
    sounds = sorted((a for a in attachments if not a.is_photo), key=lambda sound: sound.size)
    room = (budget - sum(len(page.text.encode()) + _MARKUP_OF_A_PAGE for page in pages)) * 3 / 4
    for_sound = max(room * _SHARE_FOR_SOUND, room - sum(photo.size for photo in photos))
    contents, taken = _as_many_as_fit(sounds, files.read, for_sound)
    contents |= _as_many_as_fit(photos, _reader(files, photos, room - taken), room - taken)[0]
    return lambda file: data_uri(file.media_type, contents[file]) if file in contents else ""


def _reader(files: Files, photos: Sequence[Attachment], room: float) -> Callable[[Attachment], bytes]:
    """Reads photos at the largest size at which they all fit."""
    if sum(photo.size for photo in photos) <= room:
        return files.read
    sample = photos[:: len(photos) // _SAMPLES + 1]

    def weight(some: Sequence[Attachment], side: int) -> int:
        return _as_many_as_fit(some, lambda photo: files.scaled(photo, side), float("inf"))[1]

    # The sample spares scaling ten years of photos to a size that has no chance.
    likely = (side for side in _SIDES if weight(sample, side) * len(photos) <= room * len(sample))
    side = next((side for side in likely if weight(photos, side) <= room), _SIDES[-1])
    return lambda photo: files.scaled(photo, side)


def _as_many_as_fit(
    attachments: Sequence[Attachment], read: Callable[[Attachment], bytes], room: float
) -> tuple[dict[Attachment, bytes], int]:
    """Their contents, and the room that they take. A damaged file must not hold back the whole Book."""
    contents, taken = {}, 0
    for attachment in attachments:
        with suppress(Refusal):
            if taken + len(content := read(attachment)) > room:
                break
            contents[attachment], taken = content, taken + len(content)
    return contents, taken
