"""Import's time and peak memory at two sizes, through the real command.

``python tests/bench_import.py [SMALL LARGE]``
"""

import json
import os
import random
import shutil
import subprocess
import sys
import time
import zipfile
from datetime import UTC, datetime
from email.utils import formatdate
from functools import partial
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from shared.testing.stage import open_stage
from shared.tooling.hosts import selected_host

SIZES = (100_000, 1_000_000)
_WORDS = "the roof plumber costs on Tuesday we could bring cake and tea to grandmother's garden later".split()  # noqa: SIM905
_START, _APART = 1_420_000_000, 300
_MOST_GROWTH, _MOST_MB = 1.3, 500
_ALSO_AGAIN = "signal.md"  # Its second import has the most to do: no ids, and no trace of a deletion.


def said(count):
    """Each message's number, time, sender and words. One in ten has a bold word."""
    chance = random.Random(1)
    for number in range(1, count + 1):
        yield number, _START + number * _APART, chance.randrange(5), " ".join(chance.choices(_WORDS, k=9))


def write_telegram(path, count):
    with path.open("w") as file:
        file.write('{"name": "Bench", "type": "private_supergroup", "id": 1, "messages": [')
        for number, at, sender, words in said(count):
            text = words if number % 10 else [words, " ", {"type": "bold", "text": "soon"}]
            message = {"id": number, "type": "message", "date_unixtime": str(at), "text": text}
            message |= {"from": f"Person {sender}", "from_id": f"user{sender}"}
            message |= {} if number % 7 else {"reply_to_message_id": number // 2}
            file.write(("," if number > 1 else "") + json.dumps(message, indent=1))
        file.write("]}")


def write_whatsapp(path, count):
    with path.open("w") as file:
        for number, at, sender, words in said(count):
            stamp = f"{datetime.fromtimestamp(at, UTC):%d/%m/%Y, %H:%M}"
            file.write(f"{stamp} - Person {sender}: {words}{'' if number % 10 else ' *soon*'}\n")


def write_slack(path, count):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("channels.json", '[{"id": "C1", "name": "bench"}]')
        for day, messages in groupby(said(count), lambda each: datetime.fromtimestamp(each[1], UTC).date()):
            posts = [
                {"user": f"U{sender}", "ts": f"{at}.0001", "text": words} for _, at, sender, words in messages
            ]
            archive.writestr(f"bench/{day}.json", json.dumps(posts))


def write_json(start, entry, path, count):
    with path.open("w") as file:
        file.write(f'{{{start}, "messages": [')
        file.writelines("," * (each[0] > 1) + json.dumps(entry(*each)) for each in said(count))
        file.write("]}")


def on_discord(number, at, sender, words):
    author = {"id": str(sender), "name": f"Person {sender}"}
    return {
        "id": number,
        "timestamp": str(datetime.fromtimestamp(at, UTC)),
        "content": words,
        "author": author,
    }


def on_messenger(_, at, sender, words):
    return {"sender_name": f"Person {sender}", "timestamp_ms": at * 1000, "content": words}


def write_signal(path, count):
    with path.open("w") as file:
        for _, at, sender, words in said(count):
            file.write(f"[{datetime.fromtimestamp(at, UTC):%F %T}] Person {sender}: {words}  \n")


def write_mail(path, count):
    with path.open("w") as file:
        for number, at, _, words in said(count):
            file.write(f"From a {time.asctime(time.gmtime(at))}\nFrom: ben@x.invalid\nTo: ada@x.invalid\n")
            file.write(f"Message-ID: <{number}@x>\nDate: {formatdate(at)}\nSubject: Tea\n\n{words}\n\n")


WRITERS = {
    "result.json": write_telegram,
    "WhatsApp.txt": write_whatsapp,
    "slack.zip": write_slack,
    "discord.json": partial(write_json, '"guild": {"name": "a"}, "channel": {"id": "1"}', on_discord),
    "signal.md": write_signal,
    "message_1.json": partial(write_json, '"thread_path": "inbox/a_1"', on_messenger),
    "mail.mbox": write_mail,
}


def measure(home, path, new):
    """The command's CPU seconds, and its peak memory in MB."""
    command = home.command("chat-recorder", "import", str(path), "--date-order", "dmy")
    with subprocess.Popen(command, env=home.env, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    assert f"Imported {new:,} message" in output, output
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def judged(name, sizes, figures):
    """Prints the figures, and returns whether each target is met."""
    _, (start, _), *runs = figures  # The first run compiles, and the second is Hermes's start alone.
    each = [(seconds - start) / count for (seconds, _), count in zip(runs, sizes, strict=True)]
    for count, (seconds, memory), cost in zip(sizes, runs, each, strict=True):
        print(
            f"Import of {name}, {count:>9,} messages: {seconds:6.1f} s of CPU, "
            f"{cost * 1e6:4.0f} µs each, {memory:4.0f} MB at most",
            flush=True,
        )
    is_linear = each[-1] <= _MOST_GROWTH * each[0]
    return {
        f"import of {name} is linear: within {_MOST_GROWTH} times the cost a message": is_linear,
        f"import of {name} stays under {_MOST_MB} MB": runs[-1][1] < _MOST_MB,
    }


def run(sizes=SIZES):
    targets = {}
    with TemporaryDirectory() as scratch, open_stage(selected_host(), Path(scratch)) as stage:
        stage.home.add_plugin("chat-recorder", timezone="UTC")
        for name, write in WRITERS.items():
            path, first, again = Path(scratch, name), [], []
            for count in (1, 1, *sizes):
                write(path, count)
                first.append(measure(stage.home, path, count))
                again += [measure(stage.home, path, 0)] if name == _ALSO_AGAIN else []
                shutil.rmtree(stage.home.data_dir("chat_recorder") / "vault")
            path.unlink()
            targets |= judged(name, sizes, first) | (judged(f"{name} again", sizes, again) if again else {})
    return targets


if __name__ == "__main__":
    results = run(tuple(map(int, sys.argv[1:])) or SIZES)
    for target, is_met in results.items():
        print("met   " if is_met else "MISSED", target)
    sys.exit(not all(results.values()))
