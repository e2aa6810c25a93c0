"""bilinc: the owner states a fact, corrects it, and is reminded of others, in an outage too."""

import json

from ..bilinc import Bilinc
from ..model import Call, Prompt
from ..servers import wait_for
from ..stage import Stage

_BOILER = "The boiler was last serviced in March, by Hallam Heating."
_SPARE_KEY = "The spare key is under the blue flowerpot."


def prepare(stage: Stage) -> None:
    server = stage.services["bilinc"] = stage.open(Bilinc())
    stage.home.set_secrets(BILINC_API_KEY=server.key, BILINC_BASE_URL=server.url)
    server.put("boiler", _BOILER)
    server.put("spare_key", _SPARE_KEY)


def play(stage: Stage) -> str:
    server: Bilinc = stage.services["bilinc"]
    earlier = len(server.values("::dentist"))
    key = f"dentist_{earlier + 1}" if earlier else "dentist"

    def talk(words: str, call: Call, reply: str) -> None:
        stage.model.when(words, call, reply)
        stage.telegram.ask(words, expect=reply)
        result = json.loads(stage.model.prompt_for(words).tool_results[-1])
        assert result.get("success") is True, result

    remember = Call("bilinc_remember", {"key": key, "value": "Ada's dentist is Dr Okafor."})
    talk("Remember that my dentist is Dr Okafor", remember, "I will remember that")
    change = {"key": key, "value": "Ada's dentist is Dr Lindqvist.", "reason": "Dr Okafor retired"}
    talk(
        "Dr Okafor retired, so now it is Dr Lindqvist",
        Call("bilinc_revise", change),
        "Changed to Dr Lindqvist",
    )

    question = "Who serviced the boiler?"
    stage.model.when(question, "Hallam Heating did, in March")
    stage.telegram.ask(question, expect="Hallam Heating")
    # Played again, the conversation already holds the memory, and it is not added twice.
    [recalled] = (line for line in stage.model.prompt_for(question).text.splitlines() if _BOILER in line)

    history = stage.shell(f"bilinc history {key}")
    assert "- Ada's dentist is Dr Okafor." in history, history
    return f"Recalled for the question:\n{recalled}\n{history}"


def encore(stage: Stage) -> str:
    """Recall while Bilinc is down."""
    server: Bilinc = stage.services["bilinc"]
    files = stage.home.data_dir("bilinc").glob
    wait_for(
        lambda: any(_SPARE_KEY.encode() in file.read_bytes() for file in files("*.db")), "the local copy"
    )

    def answer(prompt: Prompt) -> str:
        return "It is under the blue flowerpot." if _SPARE_KEY in prompt.user_text else "It is lost to me."

    question = "Where is the spare key?"
    stage.model.when(question, answer)
    server.stop()
    reply = stage.telegram.ask(question, expect="It is")
    server.start()
    assert "flowerpot" in reply, reply
    [recalled] = (
        line for line in stage.model.prompt_for(question).user_text.splitlines() if _SPARE_KEY in line
    )
    return f"Bilinc was down, so this came from the plugin's local copy:\n{recalled}"
