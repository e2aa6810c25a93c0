"""What one conversation holds so far: what recall need not repeat, and what may not leave."""

from dataclasses import dataclass, field
from typing import Any

from .._shared.hermes.host import words_of
from .speech import answered, concerns_last_words, handles_last_words, last_turn, said

_MOST_REMEMBERED = 500


@dataclass
class Conversation:
    system_prompt: str = ""
    messages: list[dict[str, Any]] = field(default_factory=list)
    turn_before: str = ""
    """What both sides said last, for a vague follow-up to borrow from."""
    is_confidential: bool = False
    """A letter or the Book has passed through, and the agent may quote it in any later turn."""
    is_drafting: bool = False
    """That was in the last turn, so the next message may well be more of it."""
    seen: dict[str, str] = field(default_factory=dict)
    """By key, the text that the model was last shown, or wrote itself."""
    is_forgetting: bool = False
    """The last turn had a memory forgotten, and so most likely repeats it."""
    lacks_memories: bool = False
    knows_of_outage: bool = False

    def load(self, system_prompt: str, messages: list[dict[str, Any]]) -> None:
        """Take in the conversation as Hermes stored it, perhaps with a turn that has only begun."""
        self.system_prompt, self.messages = system_prompt, []
        while messages and messages[-1].get("role") == "user":
            messages = messages[:-1]
        if messages:
            question, answer = last_turn(messages)[0], messages[-1]
            asked = words_of(question.get("content"))
            # Hermes stores a message that had an image together with other plugins' context.
            is_plain = isinstance(question.get("content"), str) and "[screenshot]" not in asked
            reply = (
                answered(words_of(answer.get("content")), asked) if answer.get("role") == "assistant" else ""
            )
            self.record(said(asked) if is_plain else "", reply, messages)

    def record(self, words: str, reply: str, messages: list[dict[str, Any]]) -> None:
        """Take in a finished turn. ``messages`` is the whole conversation."""
        # What came since the last record includes any turn that was interrupted.
        unread = messages[len(self.messages) if len(self.messages) < len(messages) else 0 :]
        self.messages = list(messages)
        self.is_drafting = concerns_last_words(words) or handles_last_words(last_turn(messages))
        self.is_confidential = self.is_confidential or self.is_drafting or handles_last_words(unread)
        calls = (call for message in last_turn(messages) for call in message.get("tool_calls") or ())
        self.is_forgetting = any(
            (call.get("function") or {}).get("name") == "bilinc_forget" for call in calls
        )
        self.turn_before = (
            "" if self.is_confidential or self.is_forgetting else f"{words[:300]}\n{reply[:1000]}"
        )

    def saw(self, key: str, text: str) -> None:
        self.seen.pop(key, None)
        self.seen[key] = text
        if len(self.seen) > _MOST_REMEMBERED:
            del self.seen[next(iter(self.seen))]

    def text(self) -> str:
        """All that the model is sent, with the recall of earlier turns."""
        sent = (message.get("api_content") or words_of(message.get("content")) for message in self.messages)
        return "\n".join(["", self.system_prompt, *sent, ""])
