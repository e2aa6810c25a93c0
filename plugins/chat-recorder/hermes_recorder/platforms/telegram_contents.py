"""What a Telegram message says, whichever kind it is."""

from collections.abc import Iterator, Mapping
from functools import partial

from .._shared.hermes.protocols import Client
from ..text import ranges, telegram_blocks
from ..text.model import Reader, only_for, plain

_NAMED_ONLY = ("story", "game", "invoice", "paid_media", "giveaway")
# What any message may carry around its contents.
_ENVELOPE = (
    "message_", "date", "chat", "from", "sender_", "forward_", "reply_", "external_reply", "quote", "is_",
    "has_", "edit_date", "via_bot", "author_signature", "media_group_id", "business_", "effect_id", "direct_",
)  # fmt: skip
_WORDS = ("title", "name", "text", "caption", "description", "question")


def of(raw: Client) -> tuple[str, Reader | None]:
    """A message's text, and how to read its formatting."""
    if rich := raw.api_kwargs.get("rich_message") or _as_dict(getattr(raw, "rich_message", None)):
        text = plain(telegram_blocks.read(rich))
        return text, only_for(text, partial(telegram_blocks.read, rich))
    text = "\n".join(filter(None, _lines(raw)))
    entities = raw.entities or raw.caption_entities
    return text, ranges.telegram(text, map(_as_dict, entities)) if entities else None


def is_service(update: Client) -> bool:
    """Someone joined, a message was pinned, and the like."""
    from telegram.ext import filters

    return bool(filters.StatusUpdate.ALL.check_update(update))


def of_unknown_kind(raw: Client) -> str:
    """The kind's name, and whatever words it holds."""
    parts = {key: value for key, value in raw.to_dict().items() if value and not key.startswith(_ENVELOPE)}
    return "\n".join([f"({', '.join(parts).replace('_', ' ') or 'no contents'})", *_words_in(parts)])


def author_of(origin: Client) -> str:
    """Whose a forwarded or quoted message is."""
    if user := getattr(origin, "sender_user", None):
        return str(user.full_name)
    if chat := getattr(origin, "chat", None) or getattr(origin, "sender_chat", None):
        signature = getattr(origin, "author_signature", None)
        return f"{chat.effective_name} ({signature})" if signature else str(chat.effective_name)
    return getattr(origin, "sender_user_name", None) or "someone unknown"


def _as_dict(part: Client) -> Client:
    return part and part.to_dict()


def _lines(raw: Client) -> Iterator[str | None]:
    yield raw.text or raw.caption
    if raw.sticker:
        yield raw.sticker.emoji
    if raw.venue:
        yield from (raw.venue.title, raw.venue.address)
    if raw.location:
        yield from (f"latitude: {raw.location.latitude}", f"longitude: {raw.location.longitude}")
    if contact := raw.contact:
        yield " ".join(
            filter(None, ("Contact:", contact.first_name, contact.last_name, contact.phone_number))
        )
    if raw.poll:
        yield from (f"Poll: {raw.poll.question}", *(f"- {option.text}" for option in raw.poll.options))
    if checklist := getattr(raw, "checklist", None):
        yield f"Checklist: {checklist.title}"
        yield from (f"{'☑' if task.completed_by_user else '☐'} {task.text}" for task in checklist.tasks)
    if raw.dice:
        yield f"{raw.dice.emoji} {raw.dice.value}"
    yield from (f"({name.replace('_', ' ')})" for name in _NAMED_ONLY if getattr(raw, name, None))


def _words_in(value: object) -> Iterator[str]:
    if isinstance(value, Mapping):
        for key, part in value.items():
            yield from [part] if key in _WORDS and isinstance(part, str) else _words_in(part)
    elif isinstance(value, list | tuple):
        for part in value:
            yield from _words_in(part)
