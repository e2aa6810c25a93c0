"""For any history and any overlapping exports of it, the vault ends the same in whichever order they come."""

import json
import random
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import permutations
from zoneinfo import ZoneInfo

import pytest
from importing import chat, exported, result_json, run_import, said_in
from support import MORNING

PEOPLE = ["Oma", "Ben", "Leo"]
EDITED = " <This message was edited>"


@dataclass
class Said:
    number: int
    at: datetime
    who: str
    versions: dict
    """By the first export that shows each. None is a deletion."""

    def shown_in(self, export):
        return self.versions[max(each for each in self.versions if each <= export)]

    def edited_at(self, export):
        changed = max(each for each in self.versions if each <= export)
        return changed and int(self.at.timestamp()) + 100_000 * changed


def whatsapp(folder, said, export, zone):
    def words(each):
        return each.shown_in(export) + EDITED * bool(each.edited_at(export))

    lines = (
        f"{each.at.astimezone(zone):%d/%m/%Y, %H:%M} - {each.who}: "
        + (words(each) if each.shown_in(export) else "This message was deleted")
        for each in said
    )
    (path := folder / "WhatsApp Chat with Garden.txt").write_text("\n".join(lines))
    return path


def signal(folder, said, export, zone):
    lines = (
        f"[{each.at.astimezone(zone):%F %T}] {each.who}: {each.shown_in(export)}  \n"
        for each in said
        if each.shown_in(export)
    )
    (path := folder / "Garden.md").write_text("".join(lines))
    return path


def telegram(kind):
    def written(folder, said, export, _):
        messages = (
            exported(each.number + 1, each.shown_in(export), sender=(each.who, PEOPLE.index(each.who) + 1))
            | {"date_unixtime": f"{each.at.timestamp():.0f}", "edited_unixtime": each.edited_at(export)}
            for each in said
            if each.shown_in(export)
        )
        return result_json(folder, chat(*messages, kind=kind))

    return written


def messenger(folder, said, export, _):
    messages = [
        {"sender_name": each.who, "timestamp_ms": int(each.at.timestamp()) * 1000, "content": text}
        for each in reversed(said)
        if (text := each.shown_in(export))
    ]
    (path := folder / "message_1.json").write_text(json.dumps({"messages": messages, "thread_path": "a_1"}))
    return path


WRITERS = {
    "whatsapp": whatsapp,
    "signal": signal,
    "supergroup": telegram("private_supergroup"),
    "small group": telegram("private_group"),
    "messenger": messenger,
}


def history(chance, exports):
    """Bursts within a minute, few different words, and some that tell. Also each export's share of it."""
    at, said = MORNING + timedelta(days=chance.randrange(30)), []
    for number in range(chance.randrange(8, 40)):
        at += timedelta(minutes=chance.choice([0, 0, 0, 1, 1, 15, 60, 700, 1440]), seconds=3)
        text = chance.choice(
            ["ok", "ok", "Good night!", "<Media omitted>", "👍", f"I counted {number} sheep"]
        )
        said.append(Said(number, at, chance.choice(PEOPLE), {0: text}))
    middle = chance.randrange(len(said) - exports)
    # Without one telling message in all, "ok ok" twice may be two messages or four.
    said[middle].versions = {0: "Here they overlap"}
    # A message that all later exports end with would leave no sign of which is the newer.
    ends = sorted(chance.sample(range(middle, len(said)), exports))
    for end in ends:
        for each in said[end + 1 :]:
            each.at += timedelta(minutes=1)
    shares = [range(chance.randint(0, middle), end + 1) for end in ends]
    fixed = {middle, *ends, *(share.start for share in shares)}
    for each in (each for each in said if each.number not in fixed and "<" not in each.versions[0]):
        for export in range(1, exports):
            if each.shown_in(export - 1) and each.number in shares[export] and chance.random() < 0.15:
                each.versions[export] = chance.choice([None, f"{each.shown_in(export - 1)}?"])
    return said, shares


def outcome(root):
    """Each message's minute, sender and versions."""
    found, entries = {}, said_in(root)
    for each in entries:
        if each.stage not in ("edited", "deleted"):
            found[each.id] = (f"{each.time:%F %H:%M}", each.sender, [each.text.removesuffix(EDITED)])
    for stage, field in (("edited", "edits"), ("deleted", "deletes")):
        for each in (each for each in entries if each.stage == stage):
            found[each.fields[field]][2].append(each.text.removesuffix(EDITED))
    return [(*about, [text or None for text in texts]) for *about, texts in found.values()]


def expected(said, shares, source):
    for each in said:
        seen = (each.shown_in(export) for export, share in enumerate(shares) if each.number in share)
        versions = list(dict.fromkeys(seen))
        if versions == [None]:
            versions = ["This message was deleted"] * (source == "whatsapp")
        if versions:
            yield f"{each.at:%F %H:%M}", each.who, versions


@pytest.mark.parametrize("source", WRITERS)
@pytest.mark.parametrize("seed", range(12))
def test_each_message_stands_once_with_its_edits_and_its_deletion(tmp_path, source, seed):
    chance = random.Random(f"{source} {seed}")
    said, shares = history(chance, 2 if seed % 4 else 3)
    zones = [ZoneInfo(chance.choice(["UTC", "America/New_York", "Asia/Kolkata"])) for _ in shares]
    for order in permutations(range(len(shares))):
        (folder := tmp_path / "".join(map(str, order))).mkdir()
        for export in (*order, order[0]):
            path = WRITERS[source](folder, [said[n] for n in shares[export]], export, zones[export])
            run_import(path, folder / "vault", zone=zones[export], date_order="dmy")
        assert outcome(folder / "vault") == list(expected(said, shares, source)), order
