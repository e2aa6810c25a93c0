"""Running an import without Hermes, and making the files that it reads."""

import json

from support import MORNING

from hermes_recorder.imports import importer
from hermes_recorder.imports.model import Hints
from hermes_recorder.imports.sources import opened
from hermes_recorder.settings import read
from hermes_recorder.vault import Vault, entries

BOT_ID = "777"


def run_import(path, root, *, settings=None, progress=lambda *_: None, **hints):
    rules = read(
        {"plugins": {"chat_recorder": {"vault_root": str(root), "timezone": "UTC", **(settings or {})}}}
    )
    vault = Vault(root, is_flat=rules.bot_type == "1on1", data=root.parent)
    usual = {"zone": rules.zone, "is_zone_given": "zone" in hints, "bots": {"telegram": BOT_ID}}
    with opened(path, Hints(**usual | hints)) as source:
        summary = importer.run(source, vault, rules, progress)
    assert summary.entries == summary.messages + summary.updated.total() + summary.skipped.total()
    return summary


def said_in(root):
    return [
        entry
        for note in sorted(root.rglob("????-??-??.md"))
        for entry in entries.read(note.read_text(), note.stem)
    ]


def exported(number, text="", minute=None, sender=("Annika", 42), **more):
    """A message of Telegram Desktop's, sent ``minute`` minutes after MORNING."""
    at = int(MORNING.timestamp()) + 60 * (number if minute is None else minute)
    about = {"date_unixtime": str(at), "from": sender[0], "from_id": f"user{sender[1]}"}
    return {"id": number, "type": "message", **about, "text": text, **more}


def chat(*messages, name="Family Chat", kind="private_supergroup", number=200):
    return {"name": name, "type": kind, "id": number, "messages": list(messages)}


def result_json(folder, content):
    folder.mkdir(exist_ok=True)
    (folder / "result.json").write_text(json.dumps(content, indent=1, ensure_ascii=False))
    return folder / "result.json"
