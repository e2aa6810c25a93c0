"""The agent's tools, as the model is told of them."""

_NAME = {"type": "string", "description": "Name or id"}
_WHO = {"chat": _NAME, "person": {"type": "string", "description": "Sender's name or id; me is the owner"}}
_DATE = {"type": "string", "description": "2026-03-14, 2026-03, this week, last month; included"}
_WHEN = {"since": _DATE, "until": _DATE}
_NAMES = {"type": "array", "items": {"type": "string"}}
# Hermes lists a deferred tool by the first sentence of its description.
TOOLS = {
    "search": (
        "Search the owner's recorded and imported chats. To erase words, the owner sends /forget WORDS.",
        {
            "query": {"type": "string", "description": 'Keywords, a "quoted phrase" or a question'},
            **_WHO,
            **_WHEN,
            "sort": {"type": "string", "enum": ["best", "newest", "oldest"]},
            "limit": {"type": "integer", "description": "1 to 20; 10 by default"},
            "around": {
                "type": "string",
                "description": "A hit's ref, to read the messages around it instead",
            },
        },
    ),
    "read": (
        "Read all of a period's chat messages, to summarise them.",
        {**_WHO, **_WHEN, "offset": {"type": "integer", "description": "From the last result's next"}},
    ),
    "chats": (
        "List recorded chats and people, or link a person's accounts.",
        {
            **_WHO,
            "link": {**_NAMES, "description": "Accounts or names that the owner says are one person"},
            "unlink": {"type": "string", "description": "An account"},
        },
    ),
}
