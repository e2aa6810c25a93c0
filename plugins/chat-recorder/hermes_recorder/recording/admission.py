"""How much of a message the settings and the rules of privacy let into the vault."""

from dataclasses import replace
from functools import partial

from .._shared.privacy.markers import CONCEALED
from ..media import LARGEST_READ, too_large
from ..messages import Attachment, Chat, Message, privacy
from ..vault import Vault, entries, sections
from ..vault.markup import PLACEHOLDER
from ..vault.sections import Section
from .rules import Rules

_NAMES_A_FILE = ("file_key", "file_id", "mxc")


def admitted(message: Message, settings: Rules, vault: Vault) -> Message | None:
    """As much of a message as may be recorded."""
    if message.names_any_version:
        first = partial(_first_version, vault, message.chat)
        message = replace(
            message, id=first(message.id) if message.change else message.id, reply_to=first(message.reply_to)
        )
    if message.from_edit and message.attachment:
        held = vault.sections_under(message.chat, message.album)
        if not _is_new_file(message, message.attachment, held):
            return None
        message = replace(message, is_disappearing="disappears" in held[-1].fields)
    if message.needs_original:
        original = vault.find(message.chat, message.id)
        return replace(message, sender=original.sender) if original else None
    if message.kind == "notice" and not message.is_authorized():
        # What Hermes tells a stranger holds a pairing code.
        return privacy.withheld(message) if settings.record_unauthorized else None
    if not (message.is_outbound or settings.record_unauthorized or message.is_authorized()):
        return None
    if message.change == "edited" and message.change_id and message.sender_id:
        original = vault.find(message.chat, message.id)
        author = original and ("" if original.stage == "sent" else original.fields.get("sender_id"))
        if author not in (None, message.sender_id):  # Only its author can edit a message.
            message = replace(message, id=message.change_id, change="", change_id="", reply_to=message.id)
    if message.change == "edited" and message.files_left is not None:
        held = vault.sections_under(message.chat, message.id)
        had = {each.fields.get("file_id", "") for each in held} - {""}
        gone = {file for each in held for file in each.fields.get("removes", "").split()}
        message = replace(message, removes=" ".join(sorted(had - gone - set(message.files_left.split()))))
    may_answer_forgotten = message.reply_to and vault.forgotten().concerns(message.chat)
    if may_answer_forgotten and not vault.find(message.chat, message.reply_to):
        return replace(privacy.answering(message, None), quote="", reply_sender="")
    if privacy.quotes_another(message):
        original = vault.find(message.chat, message.reply_to)
        return privacy.answering(message, original.text if original else None)
    return message


def _first_version(vault: Vault, chat: Chat, message_id: str) -> str:
    found = vault.sections_under(chat, message_id) if message_id else []
    return found[-1].fields.get("edits", message_id) if found else message_id


def _is_new_file(message: Message, file: Attachment, held: list[Section]) -> bool:
    """Only the author of a message that is in the vault, and is not private, can change its files."""
    if not held or held[-1].fields.get("sender_id") != message.sender_id:
        return False
    if CONCEALED in entries.entry_of(held[-1], "").text:
        return False
    name = next((name for name in _NAMES_A_FILE if file.fields.get(name)), "")
    files = [each.fields for each in held if each.fields.keys() & _NAMES_A_FILE]
    # A section from before its platform's files had that field may hold the very same one.
    known = [fields.get(name, file.fields.get(name)) for fields in files]
    return file.fields.get(name) not in (known[:1] if message.from_edit == "replaces" else known)


def sender(message: Message, settings: Rules) -> str:
    if message.kind == "gap":
        return "chat-recorder"
    if message.is_outbound:
        return settings.bot_name or message.find_sender() or "bot"
    name = settings.override("users", message.sender_id) or message.sender or message.find_sender()
    return name or message.sender_id.removeprefix("@").partition(":")[0]


def first_state(message: Message, settings: Rules) -> tuple[str, str]:
    """A new section's stage, and what follows its text."""
    if message.kind == "gap":
        return "gap", ""
    stage = "sent" if message.is_outbound else "received" if message.kind == "text" else "recorded"
    attachment = message.attachment
    if attachment is None:
        return stage, "" if message.text or message.kind == "text" else f"({message.kind} message)"
    if not (message.is_outbound or settings.process_unauthorized_media or message.is_authorized()):
        return stage, sections.remark("not copied or read: the sender is not known to be authorised")
    if message.kind in ("voice", "image") and attachment.has_words and attachment.size <= LARGEST_READ:
        return "received", PLACEHOLDER
    problem = too_large(attachment.size, settings.attachment_limit)
    return stage, sections.remark(problem) if problem else PLACEHOLDER
