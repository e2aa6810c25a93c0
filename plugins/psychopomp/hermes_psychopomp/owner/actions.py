"""What the owner does with the watch, their chats and their witnesses."""

from collections.abc import Iterator
from dataclasses import dataclass

from .._shared.caller import Caller
from ..storage.profile import KEEPER_LOCK
from ..watch import codes, people, wording
from ..watch.machine import Watch
from ..watch.state import platform_of
from .acting import Actions
from .refusal import Refusal, line
from .status import Status, status_of

ISOLATED = (
    "Under `plugins.isolation: host` a plugin can neither hear you nor send anything, so I cannot keep "
    "watch. Remove that setting and restart Hermes."
)

# These adapters drop a stranger's message, or invitation to a room, before any plugin can see it.
_ADMIT_FIRST = {
    "discord": "DISCORD_ALLOWED_USERS",
    "email": "EMAIL_ALLOWED_USERS",
    "matrix": "MATRIX_ALLOWED_USERS",
    "slack": "SLACK_ALLOWED_USERS",
    "whatsapp": "WHATSAPP_ALLOWED_USERS",
}


@dataclass(frozen=True)
class Invitation:
    id: str
    name: str
    message: str
    """For the owner to forward. It holds the invitation code, which cannot be shown again."""
    notes: tuple[str, ...]


class WatchActions(Actions):
    def status(self) -> Status:
        with self.profile.reading() as (watch, records):
            records.check()
            return status_of(watch, len(records.written()), list(self._warnings(watch)))

    def _warnings(self, watch: Watch) -> Iterator[str]:
        profile, state = self.profile, watch.state
        yield from self._obstacles(watch)
        if state.phase not in ("resting", "carried"):
            if not profile.is_held(KEEPER_LOCK):
                yield "No gateway is running, so the watch is paused. Start one: `hermes gateway start`."
            elif not any(platform_of(chat.address) in state.connected for chat in state.chats):
                yield "None of your chats is connected, so the watch is paused."
        if (profile.folder / "state.json").exists():
            yield (
                f"{profile.folder / 'state.json'} still holds your letters as plain text. Delete it."
                if state.original_imported
                else "The original plugin's data is here. Bring it in with `hermes psychopomp import`."
            )

    def _obstacles(self, watch: Watch) -> Iterator[str]:
        if self.profile.is_isolated:
            yield ISOLATED
        if fault := self.profile.keys.fault(watch.waiting):
            yield fault
        if self.profile.is_held("ticker.lock"):
            yield "The original plugin is still keeping its own watch. Restart every Hermes process."

    def watch(self) -> None:
        with self.acting() as (watch, _):
            if obstacles := list(self._obstacles(watch)):
                raise Refusal("\n".join(obstacles))
            people.arm(watch)

    def rest(self) -> None:
        with self.acting() as (watch, _):
            watch.rest()

    def enrol(self, caller: Caller, name: str) -> None:
        with self.acting() as (watch, _):
            people.enrol(watch, caller, line(name, "Your name", optional=True))

    def forget_chat(self, address: str) -> None:
        with self.acting() as (watch, _):
            people.forget(watch, address)

    def send_test(self, *, witnesses: bool = False) -> list[str]:
        """Queue a real message to each of the owner's chats, or the witnesses'. Returns their addresses.

        People schedule tests, so this is no sign of life.
        """
        with self.profile.writing() as (watch, _):
            if witnesses:
                for witness in watch.witnesses:
                    watch.tell(witness, "hello", wording.witness_test(witness.name, watch.owner))
                    witness.awaited = True
                chats = [witness.chat for witness in watch.witnesses if witness.chat]
            else:
                watch.tell_owner("hello", f"This is a test. {wording.owner_hello()}")
                chats = watch.state.chats
            if not chats:
                raise Refusal("\n".join(["There is no chat to test yet.", *people.missing(watch)]))
            return [chat.address for chat in chats]

    def invite(self, name: str) -> Invitation:
        with self.acting() as (watch, _):
            witness = people.invite(watch, line(name, "Your witness's name"))
            assert witness.invitation
            state = watch.state
            where = wording.listed(list(state.accounts.values()), "or")
            notes = [] if where else ["Tell them how to find your Hermes: its account, number or address."]
            code = codes.invitation(witness.invitation)
            message = wording.invitation(witness.name, watch.name, where or "my Hermes", code)
            return Invitation(witness.id, witness.name, message, (*notes, *admission_notes(watch)))

    def remove_witness(self, id_or_name: str) -> str:
        """Returns their name. Without a witness left, the watch rests."""
        with self.acting() as (watch, _):
            return people.remove(watch, id_or_name).name


def admission_notes(watch: Watch) -> list[str]:
    """The settings to change where a stranger's code would never arrive."""
    platforms = {*watch.state.connected, *(platform_of(chat.address) for chat in watch.state.chats)}
    return [
        f"On {platform.title()}, Hermes turns strangers away before I can see them. Add a witness who will "
        f"write from there to {variable}, and restart the gateway. That also lets them talk to your Hermes."
        for platform, variable in _ADMIT_FIRST.items()
        if platform in platforms
    ]
