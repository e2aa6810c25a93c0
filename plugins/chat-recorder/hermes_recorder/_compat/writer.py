from .recording.writer import MOST_WAITING as MOST_WAITING
from .recording.writer import Job as Job
from .recording.writer import Writer as Writer
