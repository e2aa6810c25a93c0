"""What the hook costs in a real Hermes, on an empty ledger and on one that is about to be trimmed."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from shared.testing.home import Home
from shared.tooling.hosts import selected_host

MEASURE = """
import json, statistics, time
from hermes_cli.plugins import discover_plugins, fire_pre_command_hook
from plugins.plugin_storage import plugin_data_dir

def run_command():
    start = time.perf_counter()
    fire_pre_command_hook(
        surface="cli", command="help", alias_used="help", args_raw="", session_key="s", platform="cli"
    )
    return (time.perf_counter() - start) * 1000

discover_plugins()
run_command()
file = plugin_data_dir("command-ledger") / "commands.jsonl"
line, times = file.read_bytes(), {"empty": [], "full": []}
for _ in range(10):
    for name, rows in (("empty", 0), ("full", 1_950_000 // len(line))):
        file.write_bytes(line * rows)
        times[name] += [run_command() for _ in range(200)]
print(json.dumps({name: statistics.median(values) for name, values in times.items()}))
"""

with TemporaryDirectory() as scratch:
    home = Home(selected_host(), Path(scratch))
    home.add_plugin("command-ledger")
    median = json.loads(home.python(MEASURE))
ratio = median["full"] / median["empty"]
print(f"Hook: {median['empty']:.3f} ms empty, {median['full']:.3f} ms full ({ratio:.2f}×; at most 1.25×)")
sys.exit(ratio > 1.25)
