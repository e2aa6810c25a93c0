"""How much of a message the settings and the rules of privacy let into the vault."""

from dataclasses import replace

from ..media import LARGEST_READ, too_large
from ..messages import Message, privacy
from ..vault import Vault, sections
from ..vault.markup import PLACEHOLDER
from .rules import Rules


def admitted(message: Message, settings: Rules, vault: Vault) -> Message | None:
    """As much of a message as may be recorded."""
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
    may_answer_forgotten = message.reply_to and vault.forgotten().concerns(message.chat)
    if may_answer_forgotten and not vault.find(message.chat, message.reply_to):
        return replace(privacy.answering(message, None), quote="", reply_sender="")
    if privacy.quotes_another(message):
        original = vault.find(message.chat, message.reply_to)
        return privacy.answering(message, original.text if original else None)
    return message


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
