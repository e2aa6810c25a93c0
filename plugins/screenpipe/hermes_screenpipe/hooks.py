"""Adding what the owner saw or heard to a turn that asks about it."""

from typing import TYPE_CHECKING, Any

from ._shared.hermes.caller import current_caller
from ._shared.hermes.host import words_of
from ._shared.hermes.owners import refusal
from ._shared.settings.parsers import SettingsError
from .host import Profile

if TYPE_CHECKING:
    from .question.intent import Intent


def before_turn(
    profile: Profile, user_message: object = "", session_id: str = "", platform: str = "", **_: Any
) -> dict[str, str] | None:
    from .question.intent import own_words, recall_intent

    message = own_words(words_of(user_message))
    if not (intent := recall_intent(message)):
        return None
    try:
        context = _context_for(profile, message, intent, session_id, platform)
    except SettingsError as error:
        profile.outage.began(str(error))
        return None
    if not context:
        return None
    profile.sessions.note_injection(session_id)
    return {"context": context}


def _context_for(
    profile: Profile, message: str, intent: "Intent", session_id: str, platform: str
) -> str | None:
    from .question.intent import word_count
    from .recall.turn import for_turn

    settings = profile.source.current()
    if refusal(current_caller(platform), settings.owners, profile.source.where):
        return None
    profile.questions.append(message)
    is_cooling = profile.sessions.seconds_since_injection(session_id) < settings.cooldown_seconds
    if not settings.enabled or is_cooling or word_count(message) < settings.min_query_words:
        return None
    if not (addition := for_turn(profile.recall(settings), message, intent)):
        return None
    if addition.fault:
        profile.outage.began(str(addition.fault))
    else:
        profile.outage.ended()
    return addition.context
