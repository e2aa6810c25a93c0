"""chat-recorder: a question, a voice note and their replies land in a Markdown note."""

from pathlib import Path

from ..servers import wait_for
from ..stage import Stage
from ..telegram import OWNER

_SPOKEN = "The train gets in at ten past six, so start without me."


def prepare(stage: Stage) -> None:
    stage.home.set("plugins.entries.chat_recorder.settings.bot_name", "Hermes")


def artefact(stage: Stage) -> Path:
    """The vault."""
    return stage.home.data_dir("chat_recorder") / "vault"


def play(stage: Stage) -> str:
    model, telegram = stage.model, stage.telegram
    model.when("cooking on Saturday", "Jonas, going by last week's list.")
    model.when(_SPOKEN, "I'll tell the others.")
    telegram.ask("Who is cooking on Saturday?", expect="Jonas")

    transcribe, model.transcribe = model.transcribe, lambda _: _SPOKEN
    transcriptions, since = len(model.recordings), len(telegram.sent)
    telegram.settle()
    voice = telegram.say(voice=telegram.file(b"OggS" * 99, "note.ogg", duration=4, mime_type="audio/ogg"))
    reply = telegram.wait_for_message(OWNER, "tell the others", since)
    model.transcribe = transcribe

    def section(message_id: int, stage_name: str) -> str:
        anchor = f"<!-- event:{message_id} -->"
        for note in artefact(stage).glob("telegram/*/*.md"):
            _, found, rest = note.read_text(encoding="utf-8").partition(anchor)
            text, end, _ = rest.partition("\n---\n")
            if end and f"stage:{stage_name}" in text:
                return found + text
        return ""

    spoken = wait_for(lambda: section(voice["message_id"], "transcribed"), "the transcript in the vault")
    answer = wait_for(lambda: section(reply.message_id, "sent"), "the reply in the vault")
    assert f"> {_SPOKEN}" in spoken
    assert f"**reply_to:** {voice['message_id']}" in answer
    assert len(model.recordings) == transcriptions + 1, "the voice note was transcribed more than once"
    shown = (
        line for line in f"{spoken}\n{answer}".splitlines() if line and not line.startswith(("**", "<!--"))
    )
    return "\n".join([f"Today's note in {artefact(stage).name}/telegram/{OWNER.name} ends:", *shown])
