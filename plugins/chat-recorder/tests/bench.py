"""The recorder's benchmarks. ``bench.py [PART…]`` runs those that are named, or else all."""

import subprocess
import sys
from pathlib import Path

PARTS = ("writing", "telegram", "search", "asking", "import")


def main(parts):
    if unknown := set(parts) - set(PARTS):
        return f"There is no part {', '.join(unknown)}. The parts are {', '.join(PARTS)}."
    results = []
    for part in parts:
        print(f"\n# {part}", flush=True)
        results.append(subprocess.call([sys.executable, Path(__file__).with_name(f"bench_{part}.py")]))
    return any(results)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or PARTS))
