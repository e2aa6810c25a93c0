"""The verbs of the rehearsal."""

from ..actions.service import Service
from . import rehearsal_text as printing
from .printing import next_step
from .requests import Reply, Verb

HELP = """\
/psychopomp rehearse: see the passage in 20 seconds, then confirm CODE (or try FINE or WAIT)"""


def _rehearse(service: Service, _: str) -> Reply:
    rehearsal = service.rehearse()
    return Reply(printing.rehearsal(rehearsal), is_confidential=True, rehearsal=rehearsal)


def _confirm(service: Service, code: str) -> str:
    passage = service.confirm_rehearsal(code)
    return f"{printing.passage(passage)}\n\n{next_step(service.status())}".strip()


VERBS: dict[str, Verb] = {
    "rehearse": (None, _rehearse),
    "confirm": ("CODE", _confirm),
}
