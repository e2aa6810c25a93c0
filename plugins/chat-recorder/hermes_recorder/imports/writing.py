"""The sections that a past message makes: its own if it is new, or else what has changed of it."""

import mimetypes
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

from .._shared.storage.files import write_atomically
from ..media import too_large
from ..media.duration import seconds_in
from ..messages import Attachment, Message, Words, privacy
from ..recording.rules import Rules
from ..text.model import plain
from ..vault import markup, names, sections
from . import revision, wording
from .alignment import Arrival
from .drafts import Addition, Draft, Drafts
from .holdings import Held
from .model import Past, Source
from .staging import Known
from .summary import Summary


@dataclass
class SectionWriter:
    source: Source
    rules: Rules
    drafts: Drafts
    summary: Summary

    def __post_init__(self) -> None:
        self._zone = self.rules.zone

    def add(self, past: Past, message: Message, answered: Known | None, before: str) -> Known:
        day, block_id = message.time.date().isoformat(), sections.block_id_of(message)
        draft = self.drafts.of(message.chat, day)
        if answered:
            message = replace(message, reply_to=answered.id, reply_sender=answered.sender)
        stage = "sent" if message.is_outbound else "received" if message.kind == "text" else "recorded"
        closing = ""
        if attachment := message.attachment:
            if problem := self._problem_with(past):
                closing = sections.remark(problem)
                self.summary.files_left[problem.removeprefix("not copied: ")] += 1
            else:
                closing, fields = self._copy(past, attachment, draft, day, block_id)
                message = replace(message, attachment=replace(attachment, fields=fields))
            if past.description:
                words = privacy.screened_words(Words(past.description))
                stage, closing = "described", f"{closing}\n\n{sections.wording('image', words)}"
        text = sections.render(
            message,
            block_id,
            stage=stage,
            closing=closing,
            with_chat=draft.owner != message.chat.address,
            answered=(answered.day, answered.block_id) if answered and answered.block_id else None,
            imported=self.source.name,
        )
        if past.edited_at:
            text = revision.with_fields(text, {"edited": f"{past.edited_at:.0f}"})
        if past.reactions:
            text = revision.with_reactions(text, revision.reactions_field(past.reactions))
        draft.additions.append(Addition(int(message.time.timestamp()), block_id, text, before))
        return Known(message.id, day, block_id, message.sender)

    def update(self, arrival: Arrival, held: Held, *, is_newer: bool) -> str:
        """What was brought up to date, if anything. ``is_newer`` says that no import has reached further."""
        past, message, words = arrival
        entry, latest = held.entry, held.versions[-1]
        if not entry.block_id or words.is_withheld or latest.is_withheld:
            return ""
        # Slack gives the trace of a deleted message another sender.
        is_trace_of_other = latest.is_deleted and held.sender_id != message.sender_id
        if held.is_deleted and (words.is_deleted or held.source != self.source.name or is_trace_of_other):
            return ""
        original = replace(
            message, chat=held.chat, id=entry.id, sender=entry.sender, sender_id=held.sender_id
        )
        if words.is_deleted:
            self.add_change(replace(original, text="", change="deleted"), max(held.at, held.changed_at))
            return "deleted"
        changes = []
        if self._has_other_file(past, held):
            own_id, bare = f"{entry.id}:{past.edited_at:.0f}", past._replace(reactions=())
            file = replace(original, id=own_id, text="", formatting=None, reply_to="", quote="")
            self.add(bare, replace(file, album=entry.id, from_edit="replaces"), None, "")
            changes.append("edited")
        if self._is_earlier(arrival, held, is_newer=is_newer):
            self._add_earlier(arrival, held, original)
            changes.append("with an earlier version")
        elif self._is_edit(arrival, held, is_newer=is_newer):
            self.add_change(replace(original, change="edited"), max(held.at, held.changed_at, past.edited_at))
            changes.append("edited")
        elif len(held.versions) == 1 and self._has_better_words(arrival, held, is_newer=is_newer):
            text = revision.with_words(entry.section.text, entry, message.content)
            if text != entry.section.text:
                self._revise(held, partial(revision.with_words, entry=entry, content=message.content))
                changes += [] if message.attachment and not entry.file else ["with new votes, names or words"]
        if message.attachment and not (entry.file or entry.section.is_pending or self._problem_with(past)):
            draft = self.drafts.of(held.chat, held.note.stem)
            embed, fields = self._copy(past, message.attachment, draft, held.note.stem, entry.block_id)
            fields["file_name"] = markup.name(message.attachment.name)
            self._revise(held, partial(revision.with_file, kind=message.kind, embed=embed, fields=fields))
            changes.append("with a file that came this time")
        reactions = revision.reactions_field(past.reactions)
        is_known = "reactions" in entry.fields
        if (
            self.source.is_verbatim
            and reactions != entry.fields.get("reactions", "")
            and (is_newer or not is_known)
        ):
            self._revise(held, partial(revision.with_reactions, field=reactions))
            changes.append("with new reactions")
        if past.is_disappearing and "disappears" not in entry.fields:
            self._revise(held, partial(revision.with_fields, fields={"disappears": "yes"}))
            changes.append("now known to be disappearing")
        return next(iter(changes), "")

    def add_change(self, change: Message, at: float, before: str = "") -> None:
        """Where an export does not say when a message was changed, ``at`` is the message's own time."""
        time = datetime.fromtimestamp(at, UTC).astimezone(self._zone)
        change = replace(change, time=time, kind="text", attachment=None, album="", reply_to="", quote="")
        draft, block_id = self.drafts.of(change.chat, time.date().isoformat()), sections.block_id_of(change)
        with_chat = draft.owner != change.chat.address
        text = sections.render(
            change, block_id, stage=change.change, with_chat=with_chat, imported=self.source.name
        )
        draft.additions.append(Addition(int(at), block_id, text, before))

    def _revise(self, held: Held, revise: partial[str]) -> None:
        self.drafts.of(held.chat, held.note.stem).revisions[held.entry.block_id].append(revise)

    def _has_other_file(self, past: Past, held: Held) -> bool:
        """Whether an edit has replaced its file. A live copy may be the same picture in another size."""
        last, copy = held.last_file, held.note.parent / held.last_file.file
        edited = last.fields.get("edited", "")
        is_later = int(past.edited_at) > (int(edited) if edited.isdecimal() else 0)
        if not (is_later and last.fields.get("imported") == self.source.name) or self._problem_with(past):
            return False
        return copy.is_file() and copy.stat().st_size != self.source.bundle.size(past.file)

    def _is_earlier(self, arrival: Arrival, held: Held, *, is_newer: bool) -> bool:
        """Whether it has words that a message had before those that a later export brought."""
        past, message, words = arrival
        if not self.source.is_verbatim or held.source != self.source.name:
            return False
        if held.versions[-1].is_deleted:
            return True
        if not all(
            each.gist for each in (words, *held.versions)
        ):  # An export without media may lack captions.
            return False
        own = wording.of(plain(message.content).removesuffix(past.added), message.kind, self.source.name)
        if any(each.exact in (words.exact, own.exact) for each in held.versions):
            return False
        if past.edited_at or "edited" in held.entry.fields or held.changed_at > held.at + 1:
            return int(past.edited_at) < held.changed_at
        if words.is_edited != held.versions[-1].is_edited:
            return not words.is_edited
        return not is_newer and (words.is_edited or not ("@" in message.text and "@" in held.entry.text))

    def _add_earlier(self, arrival: Arrival, held: Held, original: Message) -> None:
        """The notes become what they would be had the older export come first."""
        (past, message, words), entry, first = arrival, held.entry, held.versions[0]
        edited = entry.fields.get("edited", "")
        edited_at = float(edited) if edited.isdecimal() else 0
        if not first.is_deleted and (past.edited_at > edited_at or words.is_edited > first.is_edited):
            following = held.edits[-1].block_id if held.edits and not past.edited_at else ""
            self.add_change(replace(original, change="edited"), max(held.at, past.edited_at), following)
            return
        later = replace(original, text=entry.text, formatting=lambda _: entry.content, change="edited")
        if first.is_deleted:
            later = replace(original, text="", formatting=None, change="deleted")
        self.add_change(later, max(held.at, edited_at), held.edits[0].block_id if held.edits else "")
        self._revise(held, partial(revision.with_words, entry=entry, content=message.content))
        fields = {"edited": f"{past.edited_at:.0f}" if past.edited_at else ""}
        self._revise(held, partial(revision.with_fields, fields=fields))

    def _is_edit(self, arrival: Arrival, held: Held, *, is_newer: bool) -> bool:
        past, message, words = arrival
        latest, is_same_source = held.versions[-1], held.source == self.source.name
        if not self.source.is_verbatim or (held.is_outbound and not is_same_source):
            return False
        if not words.gist and (
            words.media or not past.edited_at
        ):  # An export without media may lack captions.
            return False
        own = wording.of(plain(message.content).removesuffix(past.added), message.kind, self.source.name)
        if latest.exact in (words.exact, own.exact) or (
            not is_same_source and latest.gist in (words.gist, own.gist)
        ):
            return False
        if not latest.gist and is_same_source:
            return False
        if past.edited_at:
            return int(past.edited_at) > held.changed_at
        was_edited = bool(held.changed_at or latest.is_edited)
        if any(words.exact == version.exact for version in held.versions):
            return False
        if words.is_edited:
            return is_newer or not was_edited
        is_mention = "@" in message.text and "@" in held.entry.text
        return (
            is_same_source
            and is_newer
            and not (is_mention or latest.is_edited or "edited" in held.entry.fields)
        )

    def _has_better_words(self, arrival: Arrival, held: Held, *, is_newer: bool) -> bool:
        """Whether the same message now has its caption, its votes or its mentions' names."""
        (past, message, words), held_words = arrival, held.versions[0]
        if not self.source.is_verbatim or held.is_outbound:
            return False
        if words.votes > held_words.votes or (words.votes and is_newer and words.votes == held_words.votes):
            return words.gist == held_words.gist
        if held.source != self.source.name:
            return False
        if not held_words.gist:
            return bool(words.gist) or (bool(message.attachment) and not self._problem_with(past))
        if held_words.media and message.attachment and not held.entry.file_name:
            return words.gist == held_words.gist and not self._problem_with(past)
        has_new_names = (
            "@" in message.text and "@" in held.entry.text and is_newer and not held_words.is_edited
        )
        return has_new_names or (bool(past.added) and words.exact.startswith(held_words.exact))

    def _problem_with(self, past: Past) -> str:
        size = self.source.bundle.size(past.file) if past.file else None
        return (
            "not copied: the file is missing"
            if size is None
            else too_large(size, self.rules.attachment_limit)
        )

    def _copy(
        self, past: Past, attachment: Attachment, draft: Draft, day: str, block_id: str
    ) -> tuple[str, dict[str, str]]:
        """The link to the vault's copy, and the section's fields about it."""
        name = names.attachment_name(day, block_id.partition("-")[0], markup.name(attachment.name))
        fields = {**attachment.fields, "media_path": f"attachments/{name}"}
        self.summary.files += 1
        if draft.path:
            with self.source.bundle.open(past.file) as file:
                content = file.read()
            (draft.path.parent / "attachments").mkdir(0o700, exist_ok=True)
            write_atomically(draft.path.parent / fields["media_path"], content)
            if past.kind == "voice" and not past.duration:
                fields["duration_sec"] = str(seconds_in(content) or "")
        return sections.embed(fields["media_path"], attachment.name), fields


def attachment_of(past: Past) -> Attachment | None:
    if not past.file_name:
        return None
    mime = mimetypes.guess_type(past.file_name)[0] or ""
    return Attachment(past.file_name, fields={"mime": mime, "duration_sec": past.duration})
