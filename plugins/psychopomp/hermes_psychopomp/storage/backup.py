"""Export and import. An import adds what is missing and overwrites nothing."""

import base64
import json
import os
import unicodedata
from collections.abc import Callable
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from pydantic import ValidationError

from ..owner.refusal import Damaged, Refusal
from ..owner.service import Service
from ..watch.machine import Watch
from ..watch.state import new_id
from ..watch.wording import count
from . import original
from .archive import ARCHIVE, Archive, LockedKeys
from .profile import Profile
from .store import Records

LARGEST_FILE = 500_000_000
SHORTEST_PASSPHRASE = 8


def _cipher(passphrase: str, salt: str) -> Fernet:
    spelled = unicodedata.normalize("NFKC", passphrase.strip()).encode()
    return Fernet(base64.urlsafe_b64encode(Scrypt(salt.encode(), 32, n=2**17, r=8, p=1).derive(spelled)))


def export(profile: Profile, ask_passphrase: Callable[[], str]) -> tuple[bytes, list[str]]:
    with profile.reading() as (watch, records):
        records.check()
        archive, fault = records.archive(), profile.keys.fault(watch.waiting)
    notes = ["Its pages can be read by anyone who has the file. Its letters are still sealed."]
    if private_keys := profile.keys.private_keys():
        if len((passphrase := ask_passphrase()).strip()) < SHORTEST_PASSPHRASE:
            raise Refusal(f"Give a passphrase of at least {SHORTEST_PASSPHRASE} characters.")
        salt = os.urandom(16).hex()
        token = _cipher(passphrase, salt).encrypt(" ".join(private_keys.values()).encode())
        archive.private_keys = LockedKeys(salt, token.decode())
        notes.append("Keep the passphrase: without it, this backup's letters can never be delivered.")
    return ARCHIVE.dump_json(archive, indent=1), [*notes, *filter(None, [fault])]


def import_file(service: Service, path: Path, ask_passphrase: Callable[[], str]) -> list[str]:
    if path.stat().st_size > LARGEST_FILE:
        raise Refusal(f"{path} is too large: the limit is {LARGEST_FILE // 10**6} MB.")
    try:
        document = json.loads(original.read_locked(path))
    except (ValueError, RecursionError):
        raise Refusal(f"{path} is not whole JSON, so nothing was imported.") from None
    if not isinstance(document, dict) or not document.keys() & {"format", "book", "letters", "owner"}:
        raise Refusal(f"{path} is neither a psychopomp backup nor the original plugin's data.")
    try:
        if "format" not in document:
            return original.import_state(service, document, path)
        if document["format"] == "psychopomp" and document.get("version") != 1:
            raise Refusal(f"{path} was written by a newer psychopomp. Update the plugin.")
        archive = ARCHIVE.validate_python(document)
    except ValidationError as invalid:
        where = ".".join(map(str, invalid.errors()[0]["loc"]))
        raise Refusal(f"{path} cannot be read at `{where}`, so nothing was imported.") from None
    return _restore(service, archive, ask_passphrase)


def _restore(service: Service, archive: Archive, ask_passphrase: Callable[[], str]) -> list[str]:
    profile, archives, notes = service.profile, [archive], []
    if locked := archive.private_keys:
        try:
            private_keys = _cipher(ask_passphrase(), locked.salt).decrypt(locked.token)
        except InvalidToken:
            raise Refusal("That is not this backup's passphrase, so nothing was imported.") from None
        profile.keys.add(private_keys.decode().split())
        notes.append("The key to its letters is in place.")
    try:
        with profile.reading() as (_, records):
            records.check()
    except Damaged:
        # The spare copy is newer than any backup: it knows what was withdrawn or carried since.
        archives[:0] = filter(None, [profile.store.read_spare()])
        profile.store.set_aside(suffix := new_id())
        notes.append(f"The damaged data has been kept, as damaged-{suffix}-* in {profile.folder}.")
    with service.acting() as (watch, records):
        had_chats, pages, letters = (
            bool(watch.state.chats),
            len(records.written()),
            len(watch.state.envelopes),
        )
        for source in archives:
            _merge(watch, records, source)
        pages, letters = len(records.written()) - pages, len(watch.state.envelopes) - letters
        if watch.state.chats and not had_chats:
            notes.append(
                "Your chats and witnesses are back, and the watch is resting. Check them with `status`, "
                "prove them with `test` and `test witnesses`, and then `watch`."
            )
        fault = profile.keys.fault(watch.waiting)
    return [
        f"Imported {count(pages, 'page')} and {count(letters, 'letter')}.",
        *notes,
        *filter(None, [fault]),
    ]


def _merge(watch: Watch, records: Records, archive: Archive) -> None:
    state = watch.state
    state.name, state.key = state.name or archive.name, state.key or archive.key
    state.removed = sorted({*state.removed, *archive.removed})
    for page in archive.pages:
        records.restore_page(page)
    for letter in archive.letters:
        if not state.knows_letter(letter.envelope.id):
            state.envelopes.append(letter.envelope)
            records.put_letter(letter.envelope.id, letter.sealed)
    # People come back only into an empty home: an old backup may name a witness who was removed since.
    if not state.chats and not state.witnesses:
        state.chats, state.nudged_at = archive.chats, watch.now
        state.witnesses = [person.as_witness() for person in archive.witnesses]
