"""The demo: every plugin installed into a throwaway Hermes, and a short conversation that shows each.

``python -m shared.testing.demo hermes ARGS`` runs Hermes in the home that the demo left.
"""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from shared.tooling.environments import WORK
from shared.tooling.hosts import selected_host
from shared.tooling.manifests import discover

from .installs import Repository, from_git, prepare_package_manager
from .model import Call
from .scenes import acts_of, scene_of
from .stage import Stage, open_stage
from .telegram import HOUSEMATE, OWNER, Telegram

HOME = WORK / "demo"
_LINES_SHOWN = 14

console = Console(highlight=False, markup=False)


def demo() -> None:
    console.print(
        "Hermes and the plugins are real. The model is scripted, and Telegram and Screenpipe "
        "are stand-ins on this machine. Your own Hermes is not touched.\n"
    )
    shutil.rmtree(HOME, ignore_errors=True)
    scenes = {folder: scene_of(folder) for folder in discover()}
    with open_stage(selected_host(), HOME) as stage:
        # The pinned Hermes lacks its translations, and would echo a voice note as a message's key.
        stage.home.set("stt.echo_transcripts", False)
        repository = Repository.of_checkout(HOME / "suite")
        for folder, scene in scenes.items():
            console.print(f"$ hermes plugins install 'file://…#plugins/{folder}' --enable", style="dim")
            from_git(stage, repository, folder)
            scene.prepare(stage)
        stage.home.use_telegram(stage.telegram, OWNER, HOUSEMATE)
        stage.home.set("plugins.owners", [f"telegram:{OWNER.id}"])
        console.print("$ hermes gateway run\n", style="dim")
        with stage.home.gateway() as gateway:
            for folder in scenes:
                console.rule(Text(folder, "bold"), align="left")
                for act in acts_of(folder):
                    _show(stage, act)
            console.rule(Text("All together", "bold"), align="left")
            _show(stage, _household)
            gateway.stop()
        console.rule(Text("Look around", "bold"), align="left")
        console.print("python3 noxfile.py -s hermes -- command-log all    # Hermes, in the demo's home")
        for scene in scenes.values():
            for name, path in getattr(scene, "artefacts", lambda _: {})(stage).items():
                print(f"{name}: {path}")


def _household(stage: Stage) -> str:
    request = "Show me Ada's chats"
    reading = Call("terminal", {"command": "cat ~/hermes/plugin-data/chat_recorder/vault/*/Ada/*"})
    stage.model.when(request, reading, lambda prompt: json.loads(prompt.tool_results[-1])["error"])
    stage.telegram.ask(request, HOUSEMATE, expect="plugins.trusted")
    stage.telegram.ask("/forget Hallam Heating", expect="/forget yes")
    stage.telegram.ask("/checkup", expect="Owner")
    return "Ben's agent was refused, /forget looked in every plugin, and /checkup checked all five."


def _show(stage: Stage, act: Callable[[Stage], str]) -> None:
    earlier = (len(stage.telegram.received), len(stage.telegram.sent))
    outcome = act(stage)
    if (chat := _chat(stage.telegram, *earlier)).row_count:
        console.print(chat, "")
    console.print(Padding(Text(outcome, "green"), (0, 0, 1, 2), expand=False))


def _chat(telegram: Telegram, received: int, sent: int) -> Table:
    lines = [(m["message_id"], m["from"]["first_name"], _words(m)) for m in telegram.received[received:]]
    for message in telegram.sent[sent:]:
        files = [f"(sends {Path(file.name).name})" for file in message.files]
        lines.append((message.message_id, "Hermes", "\n".join(filter(None, [message.text, *files]))))
    table = Table.grid(padding=(0, 2))
    for _, speaker, text in sorted(lines):
        shown = [line for line in text.splitlines() if line.strip() not in ("", "```")]
        cut = [*shown[:_LINES_SHOWN], "…"] if len(shown) > _LINES_SHOWN + 1 else shown
        table.add_row(Text(speaker, "cyan" if speaker == "Hermes" else "bold"), Text("\n".join(cut)))
    return table


def _words(message: dict[str, object]) -> str:
    attached = ["(sends a voice note)"] if "voice" in message else []
    return " ".join([*attached, str(message.get("text") or message.get("caption") or "")])


def hermes(args: list[str]) -> int:
    if not HOME.exists():
        sys.exit("Run the demo first: python3 noxfile.py -s demo")
    with open_stage(selected_host(), HOME) as stage:
        if args[:1] == ["plugins"]:
            prepare_package_manager(stage.home)
        for folder in discover():
            scene_of(folder).prepare(stage)
        return subprocess.call(stage.home.command(*args), env=stage.home.env, cwd=HOME)


if __name__ == "__main__":
    sys.exit(hermes(sys.argv[2:])) if sys.argv[1:2] == ["hermes"] else demo()
