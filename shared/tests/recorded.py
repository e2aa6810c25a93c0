"""What the recorder has written down for one platform, read with its own reader."""

import sys
from functools import lru_cache

from shared.testing.servers import wait_for
from shared.tooling.manifests import discover

sys.path.append(str(discover()["chat-recorder"].path))


@lru_cache(256)
def _read(text, day):
    from hermes_recorder.vault import entries

    return entries.read(text, day)


class Vault:
    def __init__(self, home, platform):
        self.root = home.data_dir("chat_recorder") / "vault" / platform

    def entries(self):
        return [entry for _, entry in self._placed()]

    def find(self, **wanted):
        """The one entry with these attributes or fields, once it is there."""
        return self._find(wanted)[1]

    def entry(self, message_id, **wanted):
        return self.find(id=message_id, **wanted)

    def folder_of(self, message_id):
        return self._find({"id": message_id})[0].name

    def file_of(self, entry):
        return (self._find({"id": entry.id})[0] / entry.file).read_bytes()

    def _placed(self):
        notes = sorted(self.root.glob("*/????-??-??.md"))
        return [
            (note.parent, entry)
            for note in notes
            for entry in _read(note.read_text(encoding="utf-8"), note.stem)
            if entry.section.is_whole
        ]

    def _find(self, wanted):
        def matching():
            return [
                (folder, entry)
                for folder, entry in self._placed()
                if all(getattr(entry, key, entry.fields.get(key)) == value for key, value in wanted.items())
            ]

        [found] = wait_for(matching, f"{wanted} in the vault for {self.root.name}", interval=0.25)
        return found
