"""Keeping the kit in ``kit_folder`` current."""

from pathlib import Path

from ..model.pages import has_passed
from ..model.refusal import Refusal
from ..model.state import HOUR
from ..storage.profile import Profile
from ..storage.progress import kept_kit
from . import cards, folders
from .documents import Edition
from .holdings import holdings

_RETRY = 600


def refresh(profile: Profile, *, only_what_was_taken_back: bool = False) -> None:
    """What was taken back leaves at once. Other changes wait an hour: a sync sends the whole file."""
    for _ in range(2):  # Something may be taken back while the first is being written.
        if not (folder := profile.kit_folder) or not (due := _due(profile, folder, only_what_was_taken_back)):
            return
        try:
            replace(profile, folder)
        except (Refusal, OSError) as error:
            reason = f"{error.strerror}." if isinstance(error, OSError) else str(error)
            _note_trouble(profile, f"The kit in {folder} could not be replaced: {reason}", due)


def _due(profile: Profile, folder: Path, only_what_was_taken_back: bool) -> str:
    """What to attempt, if anything."""
    kept = kept_kit(profile.folder).read()
    with profile.reading() as (watch, records):
        # An old copy of the data would put a withdrawn letter back.
        if not (kit := records.kit()) or watch.state.is_copy:
            return ""
        held = holdings(watch, records, kit)
    attempt = f"{folder} {held.fingerprint}"
    if kept.tried == attempt and not has_passed(_RETRY, kept.tried_at, watch.now):
        return ""
    if kept.marks - held.marks:
        return attempt
    is_there = kept.path == folder / kit.file_name and (folder / kit.file_name).exists()
    is_old = kept.fingerprint != held.fingerprint and has_passed(HOUR, kept.made_at, watch.now)
    return attempt if (is_old or kept.trouble or not is_there) and not only_what_was_taken_back else ""


def replace(profile: Profile, folder: Path) -> Edition:
    with folders.one_at_a_time(profile.folder):
        before = kept_kit(profile.folder).read()
        with profile.reading() as (watch, records):
            kit = records.kit()
            assert kit
            edition = Edition(profile, watch, records, kit)
        folder.mkdir(exist_ok=True)  # But not its parents, which may be a drive that is not plugged in.
        kit.file_name = kit.file_name or cards.kit_name(watch, kit.cards)
        outdated = folders.adopt_name(folder, kit)
        if before.path and before.path.parent != folder:
            left = kit.handed_out.setdefault(f"left in {before.path.parent}", {})
            left |= dict.fromkeys(before.marks, (before.made_at, before.made_at))
        elif before.path and before.path.name != kit.file_name:
            outdated.append(before.path)
        with folders.drafted(folder, {kit.file_name: edition}) as publish:
            publish()
        for path in outdated:
            path.unlink(missing_ok=True)
        with profile.writing() as (watch, records):
            edition.note_in(records, "")
            if before.trouble:
                watch.tell_owner("notice", f"The kit in {folder} is up to date again.")
        with kept_kit(profile.folder).changing() as kept:
            kept.path, kept.made_at, kept.trouble, kept.tried = (
                folder / kit.file_name,
                edition.made_at,
                "",
                "",
            )
            kept.fingerprint, kept.marks = edition.holdings.fingerprint, edition.holdings.marks
    return edition


def _note_trouble(profile: Profile, trouble: str, attempt: str) -> None:
    with kept_kit(profile.folder).changing() as kept:
        is_news = not kept.trouble
        kept.trouble, kept.tried, kept.tried_at = trouble, attempt, profile.clock()
    if is_news:
        with profile.writing() as (watch, _):
            watch.tell_owner("notice", f"{trouble} I will keep trying.")
