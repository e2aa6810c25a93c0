"""A few slash commands, and the report that counts them."""

from ..stage import Stage


def prepare(stage: Stage) -> None:
    """The ledger needs no settings."""


def play(stage: Stage) -> str:
    for command in ("/version", "/approvals", "/version"):
        stage.telegram.ask(command)
    report = stage.telegram.ask("/command-log today", expect="Slash commands")
    assert "/version" in report and "/approvals" in report, report
    last_row = (
        (stage.home.data_dir("command-ledger") / "commands.jsonl")
        .read_text(encoding="utf-8")
        .splitlines()[-1]
    )
    return f"Each command became one line, without its arguments:\n{last_row}"
