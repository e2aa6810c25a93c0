from .book.verbs import listing
from .letters.verbs import receipt
from .owner.printing import journal as journal
from .owner.printing import next_step as next_step
from .owner.printing import status as status
from .rehearsal.printing import passage as passage
from .rehearsal.printing import rehearsal as rehearsal

pages, sealed = listing, receipt
