"""Ada asks about an error that she has closed, and then where the last hour went."""

from datetime import UTC, datetime, timedelta

from ..model import Prompt
from ..screenpipe import Frame, Screenpipe
from ..stage import Stage

QUESTION = "what was that connection error?"
ERROR = "ERROR connection error: dial tcp db.internal:5432: no route to host"
_BLOCK = "Captured screen/audio context"


def prepare(stage: Stage) -> None:
    server = stage.services["screenpipe"] = stage.open(Screenpipe())
    now = datetime.now(UTC)
    terminal = f"$ make run\nINFO connecting as app, password=hunter2-x9\n{ERROR}\nexit status 1"
    advice = "A connection error can mean that the server is down."
    server.show(
        [
            Frame(now - timedelta(minutes=40), terminal, "Terminal", "worker logs"),
            *(Frame(now - timedelta(seconds=300 + 5 * n), advice, "Firefox", "Help") for n in range(200)),
            Frame(now - timedelta(minutes=2), "Database login\nconnection error recovery kit", "1Password"),
            Frame(now, f"Ada: {QUESTION}", "Telegram", "Chats"),
        ]
    )
    stage.home.set("plugins.entries.screenpipe.settings.api_url", server.url)
    stage.home.set("plugins.entries.screenpipe.settings.cooldown_seconds", 0)
    stage.home.set_secrets(SCREENPIPE_API_KEY=server.key)


def play(stage: Stage) -> str:
    stage.model.when(QUESTION, _answer)
    reply = stage.telegram.ask(QUESTION, expect="Your worker")
    assert "db.internal:5432" in reply, reply
    sent = stage.model.prompt_for(QUESTION).user_text
    block = sent[sent.index(_BLOCK) :].partition("\n\n")[0]
    assert not any(hidden in block for hidden in ("hunter2", "1Password", "Telegram")), block
    found = stage.telegram.ask("/recall db.internal:5432", expect="worker logs")
    assert "screenpipe://frame/1" in found, found
    timeline = stage.telegram.ask("/recall timeline last hour", expect="at the screen")
    assert "Private" in timeline and "1Password" not in timeline, timeline
    return f"From 203 captured frames, the model was given:\n{block}"


def encore(stage: Stage) -> str:
    """A doctor's advice. Each of the five has one."""
    key = "plugins.entries.screenpipe.settings"
    settings = stage.home.config["plugins"]["entries"]["screenpipe"]["settings"]
    stage.home.set(key, {**settings, "exlude_apps": ["Banking"]})
    report = stage.shell("screenpipe doctor", check=False)
    stage.home.set(key, settings)
    assert report.count("exclude_apps") == 1, report
    return f"Ada has misspelt a setting, as exlude_apps.\n{report}"


def _answer(prompt: Prompt) -> str:
    if ERROR in prompt.user_text:
        return "Your worker could not reach db.internal:5432: no route to host."
    return "Your worker's error is not something I can see."
