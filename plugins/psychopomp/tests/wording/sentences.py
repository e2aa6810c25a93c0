"""Every sentence that the source marks with ``t``."""

import ast
from pathlib import Path

from jinja2 import Environment, nodes

PACKAGE = Path(__file__).parents[2] / "hermes_psychopomp"


def marked():
    """Each sentence, with its plural or an empty text."""
    calls = []
    for path in sorted(PACKAGE.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "t":
                calls.append([ast.literal_eval(argument) for argument in node.args])
    for path in sorted(PACKAGE.rglob("*.html")):
        for call in Environment().parse(path.read_text(encoding="utf-8")).find_all(nodes.Call):
            if getattr(call.node, "name", "") == "t":
                calls.append([argument.as_const() for argument in call.args])
    return {sentence: "".join(plural) for sentence, *plural in calls}
