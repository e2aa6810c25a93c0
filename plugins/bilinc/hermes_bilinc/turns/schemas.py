"""What the model is told about Bilinc and its five tools."""

from ..memories.records import Json

LONGEST_NAME = 200
LONGEST_VALUE = 32_000
LONGEST_REASON = 500
LONGEST_CUES = 500
MOST_RESULTS = 20
MEMORY_TYPES = ("semantic", "procedural", "episodic")

SYSTEM_PROMPT = (
    "# Bilinc memory\n"
    "Long-term memory with a history. Related memories arrive with each message, dated; where two disagree, "
    "trust the newer. bilinc_recall finds more, and without a query lists all that you know. Pin only what "
    "must never be missed, such as an allergy. Each person and each group may have a separate set. Never "
    "store credentials, or the words of a private letter."
)

_TEXT = {"type": "string"}
_REASON = {"type": "string", "description": "Why, for the history."}
_NUMBER = {"type": "integer"}
_CUES = {"type": "string", "description": "Other words that should bring it up. For a diet: dinner, recipe."}
_PINNED = {"type": "boolean", "description": "Show it in every turn."}


def _tool(verb: str, description: str, required: list[str], **properties: Json) -> Json:
    parameters = {"type": "object", "properties": properties, "required": required}
    return {"name": f"bilinc_{verb}", "description": description, "parameters": parameters}


def tool_schemas() -> list[Json]:
    """They travel with every request to the model, so they are short."""
    return [
        _tool(
            "recall",
            "Search long-term memory. Without a query, list it, newest first, from `offset`.",
            [],
            query={"type": "string"},
            limit=_NUMBER,
            offset=_NUMBER,
        ),
        _tool(
            "remember",
            "Store a lasting fact. It never overwrites: use bilinc_revise for a key that exists.",
            ["key", "value", "cues"],
            key={"type": "string", "description": "A short, stable name, such as dog_name."},
            value={"type": "string", "description": "The fact, in a sentence that stands alone."},
            cues=_CUES,
            household={
                "type": "string",
                "description": "Only if they ask to share it with everyone at home: quote their request.",
            },
            memory_type={"type": "string", "enum": list(MEMORY_TYPES)},
            importance={"type": "number", "description": "From 0 to 1."},
            pinned=_PINNED,
        ),
        _tool(
            "revise",
            "Change, pin or unpin a memory. Its history keeps the earlier value.",
            ["key"],
            key=_TEXT,
            value={"type": "string", "description": "The whole new text."},
            cues=_TEXT,
            reason=_REASON,
            pinned=_PINNED,
        ),
        _tool("forget", "Remove a memory for good.", ["key"], key=_TEXT),
        _tool("history", "Show how a memory changed, when and why.", ["key"], key=_TEXT, limit=_NUMBER),
    ]
