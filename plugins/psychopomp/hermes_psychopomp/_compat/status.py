from .letters.envelopes import EnvelopeStatus as EnvelopeStatus
from .letters.envelopes import envelope_status as envelope_status
from .owner.checklist import Step as Step
from .owner.status import ChatStatus as ChatStatus
from .owner.status import Status as Status
from .owner.status import WatchStatus as WatchStatus
from .owner.status import WitnessStatus as WitnessStatus
from .owner.status import status_of as status_of
