"""Whose message this is, and what the watch makes of it. An ordinary one never leaves the gateway's loop."""

import asyncio
import logging
import re
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from .. import wording
from .._shared.hermes.caller import Caller
from .._shared.hermes.failures import Outage, describe
from .._shared.platforms import registry
from .._shared.privacy.markers import CODE
from ..delivery.scheduler import Scheduler
from ..host import HermesProfile, display_language
from ..model.refusal import Refusal
from ..storage.roster import Roster
from ..verbs.requests import Reply, Request
from ..watch import answers, codes, recipients
from ..watch.people import witness_of
from ..watch.reading import read
from ..wording.languages import language
from .replies import answer, source_of

COMMAND = re.compile(r"\s*[/!]psychopomp(?:@\w+)?(?:\s+|$)(?P<words>(?P<verb>\w*).*)", re.I | re.S)
_SECONDS_BETWEEN_LOOKS = 3600

InProfile = Callable[[Callable[[], Any]], Awaitable[Any]]


class Hearing:
    def __init__(self, scheduler: Scheduler, in_profile: InProfile) -> None:
        self._scheduler, self._in_profile = scheduler, in_profile
        self._next_look: dict[str, float] = {}
        self._in_order = asyncio.Lock()
        self._outage = Outage(logging.getLogger(__name__), "Answering psychopomp's codes")

    async def roster(self) -> Roster:
        return self._scheduler.roster or await self._in_profile(self._scheduler.load_roster)

    async def hear(
        self,
        caller: Caller,
        text: str,
        admits: Callable[[], bool],
        command: Callable[[], str | None],
        name: str = "",
    ) -> tuple[Reply, bool]:
        """The reply, and whether the message ends here.

        ``admits`` says whether Hermes talks to the sender, and ``command`` gives the words of a command that
        must not reach Hermes. Both are asked only if it matters.
        """
        is_for_us, is_witness = bool(CODE.search(text) or COMMAND.match(text)), False
        try:
            roster, who = await self.roster(), caller.identity
            is_witness = who in roster.witnesses
            if not (
                is_for_us or is_witness or (who not in roster.owners and roster.may_concern(caller, text))
            ):
                return Reply(""), False
            is_admitted = admits()
            if is_admitted and not (is_for_us or self._needs_the_watch(roster, caller, who, text)):
                return Reply(""), False
            request = Request(caller, source_of(caller), name)
            decide = partial(self._decide, request, text, command() if is_admitted else None, is_admitted)
            async with self._in_order:
                outcome: tuple[Reply, bool] = await self._in_profile(decide)
        except Exception as error:
            self._outage.began(str(error) if isinstance(error, Refusal) else describe(error))
            return self._fail_closed(caller, text, is_witness)
        self._outage.ended()
        self._scheduler.wake()
        return outcome

    def _needs_the_watch(self, roster: Roster, caller: Caller, who: str, text: str) -> bool:
        """For someone whom Hermes admits, and who mostly talks of other things."""
        if who not in roster.witnesses:
            is_owed_help = roster.was_confided_in(caller) or bool(registry.facts(caller.platform).allow_list)
            return (is_owed_help and who not in roster.helped) or answers.may_be_an_answer(text)
        now = time.monotonic()
        if roster.is_calm and who not in roster.awaited and now < self._next_look.get(who, now):
            return bool(read(text).language)
        self._next_look[who] = now + _SECONDS_BETWEEN_LOOKS
        return True

    def _decide(
        self, request: Request, text: str, words: str | None, is_admitted: bool
    ) -> tuple[Reply, bool]:
        caller, roster = request.caller, self._scheduler.load_roster()
        is_owner, guess = roster.is_owner(caller), codes.whole_code(text)
        is_witness = caller.identity in roster.witnesses
        if words is not None and (is_owner or not (is_witness or CODE.search(text))):
            return answer(words, request), True
        if is_owner and guess:
            return _owner_sent_code(request, text, guess), True
        if is_owner or not (guess or is_witness or _is_asked_about(caller, text, is_admitted)):
            return Reply(""), False
        with (profile := HermesProfile.active()).writing() as (watch, _):
            said, is_taken = answers.receive(watch, caller, text, is_admitted=is_admitted, name=request.name)
        self._scheduler.roster = Roster.of(watch.state, profile.settings.owners)
        person = witness_of(watch.state, caller) or recipients.letter_for(watch, caller)
        return Reply(said, subject=wording.mail_subject(watch.to(person), "") if person else ""), is_taken

    def _fail_closed(self, caller: Caller, text: str, is_witness: bool) -> tuple[Reply, bool]:
        """A code or a command's words are withheld, and a witness's objection is not forgotten."""
        if codes.whole_code(text):
            chosen = self._scheduler.roster and self._scheduler.roster.languages.get(caller.identity)
            return Reply(wording.try_later(language(chosen or display_language()))), True
        if (command := COMMAND.match(text)) and len(command["words"].split(None, 1)) > 1:
            return Reply(wording.NOT_KEPT), True
        if is_witness:
            message = partial(answers.receive, sender=caller, text=text, is_admitted=True)
            self._scheduler.hear_later(message, caller.identity)
        return Reply(""), False


def _is_asked_about(caller: Caller, text: str, is_admitted: bool) -> bool:
    """A housemate's sentence that only looks as if it held a code goes on to the model, masked."""
    if not CODE.search(text):
        return not COMMAND.match(text)
    return bool(COMMAND.match(text)) or (caller.is_private and not is_admitted)


def _owner_sent_code(request: Request, text: str, guess: codes.Guess) -> Reply:
    if guess.is_invitation:
        return Reply(wording.OWNER_SENT_INVITATION)
    reply = answer(f"confirm {text}", request)
    return Reply(wording.owner_sent_code(language(display_language()))) if reply.is_refusal else reply
