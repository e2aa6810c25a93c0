"""What the owner does with the watch, their chats and their witnesses."""

from collections.abc import Iterator
from dataclasses import dataclass

from .. import wording
from .._shared.hermes.caller import Caller
from .._shared.platforms import registry
from ..kit.status import kit_status
from ..model.refusal import Refusal, folded, line
from ..model.state import Envelope, Witness, platform_of
from ..status.summary import Gateway, Status, status_of
from ..storage import pulse
from ..storage.profile import KEEPER_LOCK
from ..watch import codes, people
from ..watch.machine import Watch
from ..wording.languages import chosen_language
from .acting import Actions
from .sizes import size_faults

HOW_TO_FIND = "Tell them how to find your Hermes: its account, number or address."
ISOLATED = (
    "Under `plugins.isolation: host` a plugin can neither hear you nor send anything, so I cannot keep "
    "watch. Remove that setting and restart Hermes."
)


@dataclass(frozen=True)
class Invitation:
    id: str
    name: str
    message: str
    """For the owner to forward. It holds the invitation code, which cannot be shown again."""
    notes: tuple[str, ...]
    invitation: str = ""
    """The same as in the witness's status, until they are invited again."""


class WatchActions(Actions):
    def status(self, *, thorough: bool = True) -> Status:
        """Unless ``thorough``, it reads no page, and relies on the gateway's daily reading to find damage."""
        with self.profile.reading() as (watch, records):
            if thorough:
                records.check()
            gateway, cure = self._gateway(watch)
            obstacles = list(self._obstacles(watch))
            faults = [*obstacles, cure, records.files_fault() if thorough else "", self._leftover(watch)]
            kit = kit_status(self.profile, watch, records)
            faults += [*kit.warnings, *(fault for e in watch.waiting for fault in size_faults(watch, e))]
            return status_of(
                watch,
                self.profile.settings,
                kit,
                len(records.written()),
                list(filter(None, faults)),
                gateway,
                obstacles,
            )

    def _gateway(self, watch: Watch) -> tuple[Gateway, str]:
        """Whether a gateway is really at work, and a warning if it matters that none is."""
        profile, state = self.profile, watch.state
        if profile.is_isolated:
            return Gateway(False, "plugins are isolated"), ""
        if profile.fault:
            return Gateway(profile.is_held(KEEPER_LOCK), "a setting cannot be read"), ""
        if not profile.is_held(KEEPER_LOCK):
            is_over = state.phase == "carried" and not (state.dated or state.outbox)
            warning = (
                "No gateway is running this plugin, so nothing can be heard or sent. Start one with `hermes "
                "gateway start`, or restart the one that is running."
            )
            return Gateway(False, "no gateway is running"), "" if is_over else warning
        if trouble := pulse.trouble(profile.folder):
            return Gateway(pause="the gateway has a fault"), f"The gateway cannot keep watch. {trouble}"
        if watch.is_cut_off:
            warning = (
                "None of your chats is connected, so no silence is counted. See `hermes gateway status`."
            )
            return Gateway(pause="none of your chats is connected"), warning
        return Gateway(), ""

    def _leftover(self, watch: Watch) -> str:
        if not (file := self.profile.folder / "state.json").exists():
            return ""
        if watch.state.original_imported:
            return f"{file} still holds your letters as plain text. Delete it."
        return "The original plugin's data is here. Bring it in with `hermes psychopomp import`."

    def _obstacles(self, watch: Watch) -> Iterator[str]:
        if self.profile.is_isolated:
            yield ISOLATED
        if self.profile.fault:
            yield self.profile.fault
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
        """Returns the addresses. People schedule tests, so this is no sign of life."""
        with self.profile.writing() as (watch, _):
            return [chat.address for chat in people.test(watch, witnesses=witnesses)]

    def invite(self, name: str, owner_name: str = "", language: str = "") -> Invitation:
        with self.acting() as (watch, _):
            watch.state.name = watch.state.name or line(owner_name, "Your name", optional=True)
            witness = people.invite(watch, line(name, "Your witness's name"), chosen_language(language))
            assert witness.invitation
            state = watch.state
            notes = [] if state.accounts else [HOW_TO_FIND]
            code = codes.invitation(witness.invitation)
            message = wording.invitation(watch.to(witness), [*state.accounts.values()], code)
            notes += admission_notes(watch)
            return Invitation(witness.id, witness.name, message, tuple(notes), witness.invitation_mark)

    def set_language(self, id_or_name: str, language: str) -> tuple[str, str]:
        """For a witness, and for every letter to that name. Returns the name, and the language's."""
        with self.acting() as (watch, _):
            everyone: list[Witness | Envelope] = [*watch.state.witnesses, *watch.waiting]
            found = [
                person
                for person in everyone
                if folded(id_or_name) in (person.id, folded(watch.to(person).to))
            ]
            if not found:
                raise Refusal("No witness or waiting letter has that name.")
            for person in found:
                person.language = chosen_language(language)
            t = watch.to(found[0])
            return t.to, t.name

    def remove_witness(self, id_or_name: str) -> str:
        """Returns what was done. Without a witness left, the watch rests."""
        with self.acting() as (watch, _):
            witness = people.remove(watch, id_or_name)
        if not witness.chat:
            return f"The invitation for {witness.name} is withdrawn."
        told = (
            "I will tell them, since they expected to hear from me."
            if witness.expects_word
            else "I have not told them."
        )
        return f"{witness.name} is no longer a witness. {told}"


def admission_notes(watch: Watch) -> list[str]:
    """The settings to change where a stranger's code may not arrive."""
    platforms = {*watch.state.connected, *(platform_of(chat.address) for chat in watch.state.chats)}
    return [
        f"If a witness on {platform.title()} gets no answer to their code, Hermes is turning them away "
        f"unseen. Add them to {variable}, and restart the gateway. That also lets them talk to your "
        "Hermes."
        for platform in sorted(platforms)
        if (variable := registry.facts(platform).allow_list)
    ]
