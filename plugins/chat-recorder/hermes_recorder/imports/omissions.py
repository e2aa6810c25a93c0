"""What an older export has and a newer one, imported before it, had not: it was deleted between the two."""

from dataclasses import dataclass, field

from ..messages import Message

FEW_GONE = 10


@dataclass
class Omissions:
    """Is told of an export's messages in their order.

    The vault does not know where earlier exports began and ended. So only a few messages in a row count,
    between two that it has, and only from a sender and a thread that those exports had.
    """

    senders: set[str] = field(default_factory=set)
    threads: set[str] = field(default_factory=set)
    deletions: list[Message] = field(default_factory=list)
    _run: list[Message] | None = None

    def shared(self) -> None:
        self.deletions += self._run or ()
        self._run = []

    def new(self, message: Message, *, is_further_file: bool) -> None:
        # A setting may have kept the bot's messages out.
        is_expected = (message.sender_id or message.sender) in self.senders and not message.is_outbound
        if self._run is None or not is_expected or message.thread not in self.threads:
            return
        if is_further_file and not (self._run and self._run[-1].time == message.time):
            return  # Its message is in both exports.
        about = message.chat, message.id, message.time
        self._run.append(Message(*about, "text", "", message.sender_id, message.sender, change="deleted"))
        if len(self._run) > FEW_GONE:
            self._run = None
