"""bilinc, with no account: the owner states a fact, corrects it, is reminded of another, and shares one."""

import json

from ..bilinc import Bilinc
from ..model import Call
from ..stage import Stage

_BOILER = "The boiler was last serviced in March, by Hallam Heating."
_DENTIST = "Remember that my dentist is Dr Okafor"


def prepare(stage: Stage) -> None:
    """The local store needs nothing."""


def use_stand_in(stage: Stage) -> Bilinc:
    """Before the plugin's first use: as someone who came with an API key."""
    server = stage.services["bilinc"] = stage.open(Bilinc())
    stage.home.set_secrets(BILINC_API_KEY=server.key, BILINC_BASE_URL=server.url)
    return server


def play(stage: Stage) -> str:
    earlier = sum(message.get("text") == _DENTIST for message in stage.telegram.received)
    key = f"dentist_{earlier + 1}" if earlier else "dentist"
    remember = Call(
        "bilinc_remember", {"key": key, "value": "Ada's dentist is Dr Okafor.", "cues": "toothache"}
    )
    _talk(stage, _DENTIST, remember, "I will remember that")
    change = {"key": key, "value": "Ada's dentist is Dr Lindqvist.", "reason": "Dr Okafor retired"}
    _talk(stage, "Dr Okafor retired, so now it is Dr Lindqvist", Call("bilinc_revise", change), "Changed")

    export = {"version": 1, "memories": [{"key": "boiler", "value": _BOILER}]}
    (stage.home.root / "memories.json").write_text(json.dumps(export), encoding="utf-8")
    imported = stage.shell("bilinc import memories.json --yes")
    question = "Who serviced the boiler?"
    stage.model.when(question, "Hallam Heating did, in March")
    stage.telegram.ask(question, expect="Hallam Heating")
    # Played again, the conversation already holds the memory, and it is not added twice.
    [recalled] = (line for line in stage.model.prompt_for(question).text.splitlines() if _BOILER in line)

    history = stage.shell(f"bilinc history {key}")
    assert "- Ada's dentist is Dr Okafor." in history, history
    return f"{imported}\nRecalled for the question:\n{recalled}\n{history}"


def encore(stage: Stage) -> str:
    """A memory for the household, and the list as a phone shows it."""
    bins = {"key": "bins", "value": "The bins go out on Tuesday.", "household": "Tell everyone at home"}
    _talk(
        stage,
        "Tell everyone at home that the bins go out on Tuesday",
        Call("bilinc_remember", bins),
        "Shared",
    )
    listed = stage.telegram.ask("/bilinc list", expect="memories")
    assert "household::bins" in listed, listed
    return "/bilinc answered without the model. Everyone whom Hermes admits sees the bins, and only those."


def _talk(stage: Stage, words: str, call: Call, reply: str) -> None:
    stage.model.when(words, call, reply)
    stage.telegram.ask(words, expect=reply)
    result = json.loads(stage.model.prompt_for(words).tool_results[-1])
    assert result.get("success") is True, result
