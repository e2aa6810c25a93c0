"""The tools, as the model is told of them."""

from typing import Any


def _schema(description: str, required: str = "", **arguments: tuple[str, str]) -> dict[str, Any]:
    properties = {name: {"type": kind, "description": meaning} for name, (kind, meaning) in arguments.items()}
    parameters = {
        "type": "object",
        "properties": properties,
        **({"required": [required]} if required else {}),
    }
    return {"description": description, "parameters": parameters}


# Every turn pays for these words. Each result says for itself that captured text is untrusted.
SCHEMAS = {
    "screenpipe_search": _schema(
        "Search what the user saw on screen or heard in calls.",
        required="query",
        query=("string", 'Words, a question or an "exact phrase". May name an app, speaker or time.'),
        hours=("number", "How far back. Default 24."),
        limit=("integer", "1 to 20. Default 5."),
    ),
    "screenpipe_around": _schema(
        "The user's screen and speech around a moment.",
        required="timestamp",
        timestamp=("string", "ISO 8601, '14:05' or '2 hours ago'."),
        minutes=("number", "On each side, 1 to 120. Default 5."),
    ),
    "screenpipe_timeline": _schema(
        "The user's time in each app, window and meeting.",
        period=("string", "'today', 'last 3 hours', 'tuesday afternoon', or 'ISO to ISO'."),
    ),
    "screenpipe_transcript": _schema(
        "All that was said in a meeting, call or period.",
        period=("string", "A period, or a time in a meeting. Default: the latest meeting."),
        meeting=("string", "Its title or a speaker."),
        page=("integer", "From 1."),
    ),
    "screenpipe_status": _schema("Whether Screenpipe works, and its settings."),
}
