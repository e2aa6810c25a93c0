from .platforms.recorder import Recorder as Recorder
