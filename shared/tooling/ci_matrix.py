"""Prints the GitHub workflow's matrix: every plugin on every host pin."""

import json

from .hosts import PINS
from .manifests import discover

if __name__ == "__main__":
    pythons = [{"pin": name, "python": pin.python or "3.11"} for name, pin in PINS.items()]
    print(json.dumps({"folder": list(discover()), "pin": list(PINS), "include": pythons}))
