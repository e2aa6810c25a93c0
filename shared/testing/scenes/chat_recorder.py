"""chat-recorder: a question, a voice note and their replies land in a note. An old chat joins them."""

import json
from pathlib import Path

from ..model import Call, Prompt
from ..servers import wait_for
from ..stage import Stage
from ..telegram import OWNER

_SPOKEN = "The train gets in at ten past six, so start without me."
_OLD_CHAT = """\
14/03/2024, 09:02 - Ada: Joe, the kitchen tap is dripping again. What would a new one cost?
14/03/2024, 09:14 - Joe the plumber: About 140 pounds, fitted.
14/03/2024, 09:15 - Ada: Go ahead, then.
15/03/2024, 16:40 - Joe the plumber: All done. I left the key with next door.
"""


def prepare(stage: Stage) -> None:
    stage.home.set("plugins.entries.chat_recorder.settings.bot_name", "Hermes")


def artefacts(stage: Stage) -> dict[str, Path]:
    return {"The vault": _vault(stage), "The vault as a website": stage.home.root / "chats/index.html"}


def _vault(stage: Stage) -> Path:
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
        for note in _vault(stage).glob("telegram/*/*.md"):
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
    return "\n".join([f"Today's note in vault/telegram/{OWNER.name} ends:", *shown])


def encore(stage: Stage) -> str:
    """A question answered from an imported chat."""
    (stage.home.root / "WhatsApp Chat with Joe.txt").write_text(_OLD_CHAT, encoding="utf-8")
    imported = stage.shell("chat-recorder import 'WhatsApp Chat with Joe.txt'")

    def answer(prompt: Prompt) -> str:
        hits = json.loads(prompt.tool_results[-1])["messages"]
        hit = next(hit for hit in hits if "pounds" in hit["text"])
        return f"{hit['sender']} wrote on {hit['time'][:10]}: “{hit['text']}”"

    question = "What did the plumber say a new tap would cost?"
    stage.model.when(question, Call("chat_recorder_search", {"query": "plumber new tap cost"}), answer)
    stage.telegram.ask(question, expect="140 pounds")
    exported = stage.shell("chat-recorder export chats")
    assert any(
        "140 pounds" in page.read_text(encoding="utf-8") for page in stage.home.root.glob("chats/**/*.html")
    )
    return f"The agent found that in a chat that was imported a moment before:\n{imported}\n{exported}"
