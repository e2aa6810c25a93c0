"""Renders a plugin's entry for Hermes's catalog from its manifest, into ``dist/<folder>``.

``python -m shared.tooling.catalog TAG REPOSITORY_URL COMMIT``, where the tag is ``<folder>-v<version>``.
"""

import argparse
from typing import Any

from ruamel.yaml import YAML

from .environments import ROOT
from .manifests import Plugin, discover


def entry(plugin: Plugin, repository: str, sha: str) -> dict[str, Any]:
    manifest = plugin.manifest
    required = [item["name"] if isinstance(item, dict) else item for item in manifest.get("requires_env", [])]
    return {
        "name": plugin.id,
        "version": str(manifest["version"]),
        "description": manifest["description"],
        "maintainer": manifest["author"],
        "repo": repository,
        "sha": sha,
        "subdir": f"plugins/{plugin.folder}",
        "requires_hermes": manifest["requires_hermes"],
        "tier": "community",
        "category": "memory" if plugin.is_memory_provider else "general",
        "capabilities": {
            **{
                key: manifest.get(key, [])
                for key in ("provides_tools", "provides_hooks", "provides_middleware")
            },
            "requires_env": required,
        },
    }


def plugin_of_tag(tag: str) -> Plugin:
    tags = {f"{folder}-v{plugin.manifest['version']}": plugin for folder, plugin in discover().items()}
    if tag not in tags:
        raise SystemExit(f"{tag} matches no manifest. The tags that would: {', '.join(tags)}.")
    return tags[tag]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("tag", "repository", "sha"):
        parser.add_argument(name)
    args = parser.parse_args()
    plugin = plugin_of_tag(args.tag)
    file = ROOT / "dist" / plugin.folder / f"{plugin.id}.yaml"
    file.parent.mkdir(parents=True, exist_ok=True)
    YAML().dump(entry(plugin, args.repository, args.sha), file)


if __name__ == "__main__":
    main()
