"""What the model is told about Bilinc and its five tools."""

from ..server.records import Json

LONGEST_NAME = 200
LONGEST_VALUE = 32_000
LONGEST_REASON = 500
MOST_RESULTS = 20
MEMORY_TYPES = ("semantic", "procedural", "episodic")

SYSTEM_PROMPT = (
    "# Bilinc memory\n"
    "Long-term memory with a history. Related memories arrive with each message, dated; where two disagree, "
    "trust the newer. Search for more with bilinc_recall. Save lasting facts with bilinc_remember, correct "
    "them with bilinc_revise, and see how one changed with bilinc_history. Each person and each group may "
    "have a separate set. Never store credentials, or the words of a private letter. When a result says "
    '"queued", say that the change is waiting to be sent, and do not repeat it.'
)

_KEY = {"type": "string", "description": "The memory's key, as recall shows it."}
_REASON = {"type": "string", "description": "Why, in a sentence. It is kept in the history."}
_LIMIT = {"type": "integer", "minimum": 1, "maximum": MOST_RESULTS}


def _tool(verb: str, description: str, required: list[str], **properties: Json) -> Json:
    parameters = {"type": "object", "properties": properties, "required": required}
    return {"name": f"bilinc_{verb}", "description": description, "parameters": parameters}


def tool_schemas() -> list[Json]:
    return [
        _tool(
            "recall",
            "Search long-term memory. Each result has its key, its text and the date it last changed.",
            ["query"],
            query={"type": "string", "description": "Words that the memory is likely to contain."},
            limit=_LIMIT,
        ),
        _tool(
            "remember",
            "Store a new memory. It never overwrites: use bilinc_revise for a key that exists.",
            ["key", "value"],
            key={"type": "string", "description": "A short, stable name, such as dog_name."},
            value={"type": "string", "description": "The fact, in a sentence that stands alone."},
            memory_type={"type": "string", "enum": list(MEMORY_TYPES)},
            importance={"type": "number", "minimum": 0, "maximum": 1},
        ),
        _tool(
            "revise",
            "Change a memory, keeping the earlier value in its history. It fails if the memory has changed "
            "since you read it.",
            ["key", "value"],
            key=_KEY,
            value={"type": "string", "description": "The whole new text."},
            reason=_REASON,
        ),
        _tool(
            "forget",
            "Remove a memory from recall. Its earlier values can no longer be read or restored.",
            ["key", "reason"],
            key=_KEY,
            reason=_REASON,
        ),
        _tool(
            "history",
            "Show how a memory changed, when and why, newest first.",
            ["key"],
            key=_KEY,
            limit=_LIMIT,
        ),
    ]
