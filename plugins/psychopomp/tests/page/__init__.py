from pathlib import Path

PLUGIN = Path(__file__).parents[2]
