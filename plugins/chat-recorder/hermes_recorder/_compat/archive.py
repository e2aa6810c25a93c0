from collections.abc import Callable

from . import perception
from .former_media import Media
from .recording.intake import Intake
from .recording.retries import Refetch as Refetch
from .recording.writer import Writer
from .settings import Settings


class Archive(Intake):
    def __init__(self, load_settings: Callable[[], Settings], report: Callable[[Writer], None]) -> None:
        super().__init__(load_settings, report, perception.read)
        self.media.close(5)
        self.media = Media(self._complete)
