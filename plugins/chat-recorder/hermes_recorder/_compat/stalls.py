"""These once tuned the whole process during a transcription. They now change nothing."""

from contextlib import AbstractContextManager, nullcontext


def giving_way() -> AbstractContextManager[None]:
    return nullcontext()


class ShortCollections(nullcontext[None]):
    def __init__(self) -> None:
        super().__init__()
