"""Reading a whole source, and then seeing each of its chats into the vault.

A note is replaced in one step, after its files are in place, so a killed import can simply be run again.
"""

import sqlite3
from collections.abc import Callable
from itertools import chain

from .._shared.storage.database import scratch
from ..recording.rules import Rules
from ..vault import Vault
from .bundles import LONGEST_MESSAGE, Refused
from .chat_import import ChatImport
from .chats import Chats, Unclear
from .drafts import Drafts
from .model import UNREADABLE, Passed, Past, Remark, Source
from .staging import Staging
from .summary import Summary
from .writing import SectionWriter

_REPORT_EVERY = 1000
_MOST_UNREADABLE = 1000
_LAST_SECOND, _FIRST_SECOND = 2**32, 3 * 86400
_MOST_COPIES, _COPIES_FROM = 10, 200 * 2**20

Progress = Callable[[int, int | None], None]
"""Is told how many messages are done, and of how many. While they are being read, that is None."""


def run(source: Source, vault: Vault, rules: Rules, progress: Progress) -> Summary:
    summary = Summary(source.label)
    try:
        with scratch() as database:
            staging = Staging(database)
            total = _stage(source, staging, summary, rules.attachment_limit, progress)
            keys = [key for key in source.chats if staging.extents[key].senders]
            if source.hints.into and len(keys) > 1:
                raise Refused(f"--into is for one chat, and this export has {len(keys):,}.")
            chats, done = Chats(source, staging, vault, rules.zone), 0
            writer = SectionWriter(
                source, rules, Drafts(vault, rules, is_dry_run=source.hints.is_dry_run), summary
            )
            for key in keys:
                try:
                    recorded = chats.recorded_as(key)
                except Unclear as question:
                    if len(keys) == 1:
                        raise Refused(str(question)) from None
                    count = sum(not past.is_further_file for past in staging.in_order(key))
                    summary.skipped["in a chat that you need to import by itself"] += count
                    summary.notes.append(str(question))
                    continue
                for count in ChatImport(key, recorded, staging, vault, writer).run():
                    progress(done := done + count, total)
    except sqlite3.Error as error:
        raise Refused(
            f"The import needs room for a temporary file: {error}. Free some, and run it again."
        ) from None
    progress(total, total)
    return summary


def _stage(source: Source, staging: Staging, summary: Summary, largest_file: int, progress: Progress) -> int:
    total, copied, distinct, files = 0, 0, 0, set[int]()
    others = (
        Remark("other exports in it, to be imported by themselves", name) for name in source.other_exports
    )
    for each in map(_checked, chain(others, source.read())):
        if isinstance(each, Remark):
            summary.remarks[each.text] += 1
            summary.name(each.text, each.where)
            continue
        is_entry = isinstance(each, Passed) or not each.is_further_file
        summary.entries += is_entry
        if isinstance(each, Passed):
            staging.add_passed(each)
            summary.skipped[each.reason] += 1
            summary.name(each.reason, each.where)
            if summary.skipped[UNREADABLE] > max(_MOST_UNREADABLE, summary.entries / 2):
                raise Refused(
                    f"Over {_MOST_UNREADABLE:,} entries of {source.label} cannot be read, which is most. "
                    f"The first is {summary.named[UNREADABLE][0]}."
                )
        elif staging.add(each, is_verbatim=source.is_verbatim):
            total += 1
            if each.file and (size := source.bundle.size(each.file) or 0) <= largest_file:
                copied, distinct = copied + size, distinct + size * (hash(each.file) not in files)
                files.add(hash(each.file))
        else:
            summary.skipped["repeated in the source"] += is_entry
        if not summary.entries % _REPORT_EVERY:
            progress(total, None)
    if copied > _COPIES_FROM and copied > _MOST_COPIES * distinct:
        raise Refused(
            f"The export names the same files so often that they would take {copied // 2**20:,} MB, "
            f"over {_MOST_COPIES} times their size. Lower max_attachment_mb, or export it without files."
        )
    return total


def _checked(each: Past | Passed | Remark) -> Past | Passed | Remark:
    if isinstance(each, Passed) and not _FIRST_SECOND < each.at < _LAST_SECOND:
        return each._replace(at=0)
    if not isinstance(each, Past):
        return each
    if not _FIRST_SECOND < each.at < _LAST_SECOND:
        return Passed(UNREADABLE, f"message {each.id}: its time is impossible", each.chat, each.id)
    if len(each.text) > LONGEST_MESSAGE:
        return Passed(
            UNREADABLE, f"message {each.id}: it has over {LONGEST_MESSAGE:,} characters", each.chat, each.id
        )
    return each if 0 <= each.edited_at < _LAST_SECOND else each._replace(edited_at=0)
