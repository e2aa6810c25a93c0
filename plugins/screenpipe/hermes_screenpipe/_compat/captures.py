from .server.captures import AUDIO, Capture, Excerpt, Passage, conversations

__all__ = ["AUDIO", "Capture", "Excerpt", "Passage", "conversations"]
