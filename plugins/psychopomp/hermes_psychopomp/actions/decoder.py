"""The decoder for HEIC photos, which is installed only when the owner asks for it."""

from pathlib import Path

from .._shared.extras.installing import Extra, shared_folder
from .._shared.hermes.host import start_thread
from ..model.refusal import Refusal
from .acting import Actions

INSTALLED = "The decoder is installed, so I can now keep HEIC photos."


def decoder(data_folder: Path) -> Extra:
    return Extra(shared_folder(data_folder, "heic"), {"pillow_heif": "pillow-heif>=1,<2"})


class DecoderActions(Actions):
    @property
    def has_decoder(self) -> bool:
        return decoder(self.profile.folder).is_available()

    def install_decoder(self) -> None:
        try:
            if not (extra := decoder(self.profile.folder)).is_available():
                extra.install()
        except OSError as error:
            raise Refusal(f"I still cannot read HEIC photos: {error}") from None
        extra.activate()

    def install_decoder_and_tell(self) -> None:
        """For a chat, which must not wait for a download."""

        def install() -> None:
            try:
                self.install_decoder()
                outcome = f"{INSTALLED} Please send yours again."
            except Refusal as refusal:
                outcome = str(refusal)
            with self.profile.writing() as (watch, _):
                watch.tell_owner("notice", outcome)

        start_thread(install, "psychopomp-decoder")
