"""Export and import. An import adds what is missing and overwrites nothing."""

import hashlib
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken
from pydantic import ValidationError

from ..model.refusal import Damaged, Refusal
from ..model.state import new_id
from ..storage import backup_file
from ..storage.archive import ARCHIVE, Archive
from ..storage.backup_file import CONTENTS, LARGEST_TEXT, Contents, Header
from ..storage.files import FOLDER, Files
from ..storage.profile import Profile
from ..storage.records import Records
from ..watch.machine import Watch
from ..wording import count
from . import original
from .service import Service

SHORTEST_PASSPHRASE = 8


def export_in_pieces(
    profile: Profile, ask_passphrase: Callable[[], str]
) -> tuple[Iterator[bytes], list[str]]:
    """The backup, and notes for its owner, which are complete once the last piece has been taken."""
    with profile.reading() as (watch, records):
        records.check()
        archive, fault = records.archive(), profile.keys.fault(watch.waiting)
    passphrase, made_up = ask_passphrase().strip(), None
    if not passphrase and not profile.keys.private_keys():  # Scripts needed none for a Book without letters.
        passphrase = "-".join(secrets.token_hex(2) for _ in range(6))
        made_up = f"You gave no passphrase, so I chose one. WRITE IT DOWN: {passphrase}"
    if len(passphrase) < SHORTEST_PASSPHRASE:
        raise Refusal(f"Give a passphrase of at least {SHORTEST_PASSPHRASE} characters.")
    notes = [
        "Keep the passphrase: without it, nothing in this backup can be read. With it, everything can, even "
        "pages that you keep back. For your family, make a kit instead: `hermes psychopomp kit`.",
        *filter(None, [made_up, fault]),
    ]

    contents = CONTENTS.dump_json(Contents(archive, list(profile.keys.private_keys().values())))
    if len(contents) > LARGEST_TEXT:
        raise Refusal(
            f"Your words are too many for a backup: the limit is {LARGEST_TEXT // 10**6} MB of text."
        )

    def parts() -> Iterator[bytes]:
        yield contents
        for attachment in archive.attachments:
            try:
                yield profile.store.files.read(attachment)
            except Refusal as damage:
                notes.append(f"One file was left out: {damage}")

    return backup_file.encrypted(parts(), passphrase), notes


def export(profile: Profile, ask_passphrase: Callable[[], str]) -> tuple[bytes, list[str]]:
    pieces, notes = export_in_pieces(profile, ask_passphrase)
    return b"".join(pieces), notes


def import_file(service: Service, path: Path, ask_passphrase: Callable[[], str]) -> list[str]:
    streamed = backup_file.as_written(path)
    if not streamed and path.stat().st_size > LARGEST_TEXT:
        raise Refusal(f"{path} is too large: the limit is {LARGEST_TEXT // 10**6} MB.")
    document = _parsed(streamed[0] if streamed else original.read_locked(path), str(path))
    if not isinstance(document, dict) or not document.keys() & {"format", "book", "letters", "owner"}:
        raise Refusal(f"{path} is neither a psychopomp backup nor the original plugin's data.")
    try:
        if "format" not in document:
            return original.import_state(service, document, path)
        if document["format"] in ("psychopomp", backup_file.FORMAT) and document.get("version") != 1:
            raise Refusal(f"{path} was written by a newer psychopomp. Update the plugin.")
        if document["format"] == backup_file.FORMAT:
            header = Header.model_validate(document)
            contents, files = _decrypt(
                header, streamed[1] if streamed else iter(header.parts), ask_passphrase
            )
        else:
            contents = _unlock(ARCHIVE.validate_python(document), ask_passphrase)
            files = _files_beside(path, contents.archive, service.profile)
    except ValidationError as invalid:
        where = ".".join(map(str, (fault := invalid.errors(include_input=False)[0])["loc"]))
        if fault["type"] == "too_long":
            most = fault["ctx"]["max_length"]
            raise Refusal(f"{path} holds too many `{where}`: the limit is {most:,}.") from None
        raise Refusal(f"{path} cannot be read at `{where}`, so nothing was imported.") from None
    return _restore(service, contents, files)


def _parsed(content: bytes, what: str) -> object:
    try:
        return backup_file.parsed(content)
    except Refusal as fault:
        raise Refusal(f"{what} {fault}, so nothing was imported.") from None


def _first_part(fernet: Fernet, token: str) -> bytes:
    try:
        return fernet.decrypt(token.encode())
    except InvalidToken:
        raise Refusal(
            "That is not this backup's passphrase, or the file is damaged, so nothing was imported."
        ) from None


def _decrypt(
    header: Header, parts: Iterator[str], ask_passphrase: Callable[[], str]
) -> tuple[Contents, Iterator[bytes]]:
    fernet = backup_file.cipher(ask_passphrase(), header.salt)

    def files() -> Iterator[bytes]:
        for part in parts:
            with suppress(InvalidToken):  # The rest is worth having, and the report counts what is missing.
                yield fernet.decrypt(part.encode())

    return CONTENTS.validate_python(_parsed(_first_part(fernet, next(parts, "")), "The backup")), files()


def _unlock(archive: Archive, ask_passphrase: Callable[[], str]) -> Contents:
    """A spare copy has no keys. A backup of the first format has them, and only them, under a passphrase."""
    if not (locked := archive.private_keys):
        return Contents(archive, [])
    return Contents(
        archive, _first_part(backup_file.cipher(ask_passphrase(), locked.salt), locked.token).decode().split()
    )


def _files_beside(spare: Path, archive: Archive, profile: Profile) -> Iterator[bytes]:
    for attachment in archive.attachments:
        if not profile.store.files.has(attachment):
            with suppress(Refusal):
                yield Files(spare.with_name(FOLDER)).read(attachment)


def _restore(service: Service, contents: Contents, files: Iterable[bytes]) -> list[str]:
    profile, archives, notes = service.profile, [contents.archive], []
    if contents.private_keys:
        profile.keys.add(contents.private_keys)
        notes.append("The key to its letters is in place.")
    # Files are written before the transaction, which would otherwise keep the gateway waiting.
    wanted = {attachment.id for attachment in contents.archive.attachments}
    for content in files:
        if hashlib.sha256(content).hexdigest() in wanted:
            profile.store.files.write(content)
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
        faults = profile.keys.fault(watch.waiting), records.files_fault()
    return [
        f"Imported {count(pages, 'page')} and {count(letters, 'letter')}.",
        *notes,
        *filter(None, faults),
    ]


def _merge(watch: Watch, records: Records, archive: Archive) -> None:
    state = watch.state
    state.name, state.key = state.name or archive.name, state.key or archive.key
    state.removed = sorted({*state.removed, *archive.removed})
    records.adopt(archive.attachments)
    if archive.kit and not records.kit():
        records.put_kit(archive.kit)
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
