"""Keeping out of an import what would have been kept out live, though nothing marks it any more."""

import re

from .._shared.privacy.markers import PRIVATE_COMMANDS, Part, Sequels
from ..messages import Message, privacy

_PRIVATE_COMMAND = re.compile(rf"\s*(?:@\w+\s+)?[/!](?:{'|'.join(PRIVATE_COMMANDS)})\b", re.IGNORECASE)
_SECONDS_TO_ANSWER = 3600
_SECONDS_FOR_A_COMMAND = 120


class Screen:
    """For one chat. Show it each message once, in order."""

    def __init__(self) -> None:
        self._sequels, self._knows_the_bot = Sequels(), False
        self._heard_at, self.has_withheld = 0.0, False
        self._command: tuple[str, float] | None = None
        """Who gave the private command that is being answered, and when."""

    def is_unprompted(self, message: Message) -> bool:
        """What the bot sent of its own accord may be a sealed letter, and nothing says so."""
        return message.is_outbound and message.time.timestamp() - self._heard_at > _SECONDS_TO_ANSWER

    def screened(self, message: Message, *, is_private: bool) -> Message:
        at, sender = message.time.timestamp(), message.sender_id or message.sender
        self._knows_the_bot |= message.is_outbound
        if self._command:
            asker, asked_at = self._command
            may_be_the_bot = (
                not self._knows_the_bot and sender != asker and at - asked_at <= _SECONDS_FOR_A_COMMAND
            )
            is_private = is_private or message.is_outbound or may_be_the_bot
        if not message.is_outbound:
            self._heard_at = at
            part = Part(message.chat.platform, message.text, at, bool(message.attachment))
            is_sequel = self._sequels.follows(sender, part)
            if _PRIVATE_COMMAND.match(message.text):
                self._command = sender, at
            elif (
                self._command
                and not is_sequel
                and (sender == asker or at - asked_at > _SECONDS_FOR_A_COMMAND)
            ):
                self._command = None
            is_private = is_private or is_sequel
        screened = privacy.withheld(message) if is_private else privacy.screened(message)
        self.has_withheld |= screened.text != message.text
        return screened
