from collections.abc import Callable

from . import perception
from .media.processor import Processor
from .media.processor import Task as Task
from .vault import Place
from .vault.sections import Outcome


class Media(Processor):
    def __init__(self, finished: Callable[[Place, Outcome], None]) -> None:
        super().__init__(finished, lambda *file: perception.read(*file))

    def warm_up(self) -> None:
        self.prepare(perception.warm_up)
