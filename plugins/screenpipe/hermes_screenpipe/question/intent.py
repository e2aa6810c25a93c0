"""Whether a message asks about something seen or heard. Every turn pays for this, so it is only patterns."""

import re
from dataclasses import dataclass

from .._shared.words import fold
from .languages import Language, language_recalling
from .text import UNSPACED

_LONGEST = 500
_NOT_THE_PERSONS_WORDS = re.compile(r'\[Replying to[^"]{0,40}".*?"\]\n|```.*?(?:```|\Z)', re.DOTALL)


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


WH = r"(?:what|wat|wht|waht|which|whcih|who|whose|whom|where|when|why|how)(?:'?s|'?d|'re)?"
REPORTS = (
    "say|says|said|saying|tell|told|telling|mention(?:ed|ing|s)?|wrote|sent|posted|emailed|texted|messaged|"
    "shared|recommend(?:ed)?|suggest(?:ed)?|quoted|asked|gave|linked|pasted|forwarded|announced|flagged|"
    "reported|talk(?:ed|ing)|discussed|brought up|read out|reckoned|pinged|dm'?d|warned|promised|agreed|"
    "rang|phoned"
)
_PERCEIVED = (
    "saw|seen|read|heard|overheard|noticed|spotted|watched|looked|checked|viewed|opened|found|got|had|hit|"
    "wrote|typed|noted|jotted|copied|closed|visited|browsed|skimmed|came across|ran|booked|ordered|picked|"
    "received|listened|searched|pulled up|saved|entered|used"
)
_PERCEIVING = "looking|reading|watching|listening|viewing|browsing|checking|working|editing|writing|eyeing|on"
_WHEN = (
    r"earlier|yesterday|yday|ago|just now|last (?:time|night|week|\w+day)|"
    r"this (?:morning|afternoon|evening)|the other day|from before|"
    r"(?:while|bit|moment|minutes|hours?|days) back"
)
_SOURCE = (
    "e-?mail|mail|message|msg|text|thread|chat|call|meeting|standup|podcast|video|webinar|voicemail|article|"
    "page|site|website|tab|doc|document|pdf|letter|slide|spreadsheet|sheet|dashboard|terminal|listing|"
    "invite|notification|popup|pop-up|receipt|invoice|post|newsletter|notes?|portal|form|report|radio|"
    "seminar|lecture|talk|presentation|interview|session|class|episode|recording|voice note|app|group|"
    "notice|story|alert|banner|docs|forum|blog|review|statement|bill|ticket|calendar|order|ad|advert"
)
_PARTICULAR = (
    "name|number|code|reference|ref|id|address|link|url|date|time|deadline|price|cost|fee|rate|total|amount|"
    "quote|balance|size|length|width|height|weight|dose|limit|version|title|reason|cause|score"
)
_DEFINITE = r"(?:the|that|those|my|our|his|her|their|\w+'s)"
WITNESSED = _any(
    rf"(?:i|we)(?:'ve|'d|ve| have| had)?(?: just| last| already)? (?:{_PERCEIVED})",
    rf"(?:(?:i|we) (?:was|were)|was i|were we|i'?ve been)(?: just)? (?:{_PERCEIVING})",
    r"(?:did|have) (?:i|we)|(?:saw|read|heard|had) (?:it|that|them)|according to(?! you)",
    rf"(?<!you )(?:{REPORTS})(?<!^tell)(?!(?<=tell) me (?:a|about|how|what|if|why)\b)"
    r"(?<!\brecommend)(?<!\bsuggest)",
    r"did (?:\S+ ){1,4}(?:tell|recommend|suggest|send|show|give|quote|post|write|share|ask|want|text|"
    r"reckon|flag|offer|email|message|put)",
    r"showed|showing|shown|displayed|popped up|came up|flashed|playing|on (?:my|the) screen|there was",
    r"(?:in|on|from|at|during|per) (?:that|the|an?|my|his|her|their|our|\w+'s) "
    rf"(?:\S+ ){{0,2}}(?:{_SOURCE})(?! of\b)",
    r"(?:e-?mail|voice note|voicemail|article|newsletter)(?=[,:]| - )",
    _WHEN,
)
_UNTENSED = r"(?!(?:is|are|do|does|should|can|could|would|will|(?<!much )an?|if) )\S+"
_PAST_QUESTION = _any(
    rf"{WH} (?:{_UNTENSED} ){{0,7}}?(?:was|were|wasn'?t|did|didn'?t|had|wsa|ws)",
    r"(?:what|who|where|when|why|how)'d",
    r"(?:was|were) (?:how \w+|what|when|where|who)(?=\W*$)",
    rf"(?:who|(?:what|which|how (?:many|much))(?: {_UNTENSED}){{0,4}}?) "
    rf"(?:\w{{2,}}[^e\W]ed|got|went|came|broke|threw|took|left|{REPORTS})",
)
_QUESTION = re.compile(rf"\b{WH}\b|\?|^(?:did|was|were)\b")
_FETCH = "find|pull up|bring up|dig (?:up|out)|look up|get me|give me|show me|need|lost"
REMEMBERING = _any(
    r"remind me(?!(?: \S+){0,3} to\b(?<!how to)| (?:at|in|on|about|tomorrow|every|later|next|that|when i)\b)",
    r"remind me(?= (?:what|which|where|who|how)\b)",
    r"(?:can'?t(?: \w+){0,5}|cannot|don'?t|you|trying to) (?:remember|recall)",
    r"forg[eo]t(?:ten)?(?! to| it| about)",
    rf"(?:{_FETCH}) (?:me )?(?:that|those)",
    r"(?:search|check|look (?:in|through)) my (?:screen|history|recordings|captures)",
)
_FETCHING = _any(rf"(?:{_FETCH}|tell me|summari[sz]e|recap) (?:me )?(?:the|what|my|it)")
_TERSE = re.compile(
    rf"^(?:that|the|those) .*\b(?:i (?:{_PERCEIVED}|was)|{REPORTS})\b"
    rf"|\b(?:from|(?:saw|read|heard|had) (?:it|them)(?: up| open)?|i (?:saw|had open)) (?:{_WHEN})\W*$"
)
# A fact of the asker's own life, asked in the present tense or with no verb.
_OWN_FACT = _any(
    r"(?:when|where|who)(?:'?s| is| are| do| does| would)\b.*\b(?:my|our|those|due)",
    r"(?:which|what) \w+ (?:are|is) (?:they|s?he) \w+ing",
    r"(?:my|our)\b.*, (?:which|what) \w+(?=\W*$)",
    rf"(?:what(?:'?s| is) (?:my|our|that)|(?:find|look up|pull up|dig (?:up|out)) {_DEFINITE}) "
    rf"(?:\S+ ){{0,3}}(?:{_PARTICULAR})(?! of\b)",
    rf"^(?:\w+ ){{0,2}}(?:{_PARTICULAR}) (?:(?:of|on|for|in) {_DEFINITE}|(?:s?he|they) (?:{REPORTS}))",
    r"^(?:\w+ ){1,3}(?:of|on|for|in) (?:that|those|(?:the )?\w+'s) \w+(?=.*\?)",
    rf"^(?:\w+ ){{1,3}}(?:of|on|for|in) {_DEFINITE} (?:\w+ ){{1,3}}"
    rf"(?:i (?:{_PERCEIVED})|i was (?:{_PERCEIVING}))(?=(?: at| up| open)?\W*$)",
)
_QUOTING = re.compile(r"what did (?!the|that|my|our|s?he\b)\w+(?: \w+)? (?:say|write|think) about [\w ]+\W*")
_AGAIN = re.compile(r"\bagain\b\W*$|\bagain\?")
_PERSONAL = _any(
    "(?<!it )that(?! (?:got|was|had|is))|those|my|our|again|he|she|they",
    r"(?:i|we) (?:\w+ed|(?:was|were) \w+ing)(?<!wondered)(?<!wondering)|(?<!tell )(?<!show )me",
)
_ABOUT_THIS_CHAT = _any(
    rf"(?:you|u)(?: just| were| had|'d|'ve)? (?!tell|recommend\b|suggest\b|say\b)"
    rf"(?:{REPORTS}|made|listed|meant|came up)|you had\W*$",
    r"(?:did|were) (?:you|u)(?! (?:see|catch|hear|get|happen|notice))",
    r"(?:this|our) (?:chat|conversation|session)|your (?:last|previous|first|earlier|answer|reply|\w+ion)",
    r"my (?:first|last|previous|original) (?:question|message|prompt|request)",
    r"(?:i|we) (?:just |already )?(?:ask|asked|tell|told|say to|said to) you",
    r"(?:i (?:just )?ask(?:ed)?|what i (?:said|meant)(?: earlier| before)?|above)\W*$",
    r"were we (?:talking|discussing|doing)|where were we|(?:say|repeat|explain) (?:that|it) again",
    r"how (?:was|is|'s) your|(?:how|what) about you|never ?mind",
)
ADVICE = _any(
    r"how (?:do|can|should|would|could|might) (?:i|we|you|one)|how to|(?<!said )should (?:i|we)",
    r"what(?:'?s| is| are) (?:a|an|some|the best|the difference)|what (?:can|could|would|do) (?:i|you|we)",
    r"is (?:it|that|this) (?:\w+ )?(?:true|normal|safe|ok|okay|worth|bad|good|possible|right|legal)",
    r"any (?:tips|ideas|advice|suggestions|thoughts)|what if|what does (?:\S+ ){1,4}mean|how does",
    r"why (?:is|are|does|do)|what (?:is|are) (?:its|their)",
)
_TASK = re.compile(
    r"(?:^|[,.;:!?] |\b(?:so|please|pls|(?:can|could|would|will) (?:you|u)|help me) )"
    r"(?:write|draft|make|create|generate|build|design|explain|translate|convert|fix|rewrite|reword|compose|"
    r"plan|set|schedule|add|suggest|recommend|teach|calculate|compare|proofread|refactor|implement|imagine|"
    r"pretend|describe|turn|help|send|reply|book|give me (?:a|an|some)|tell me (?:a|about)|remind me to)\b"
)
_COMMON_KNOWLEDGE = _any(
    r"(?:in|of|the|during) (?:1\d{3}|20[01]\d|\d0s)s?|century|ancient|medieval|empire",
    r"histor(?:y of|ically)|world (?:war|cup)|civil war",
    r"invent(?:ed)?|discovered|founded|originally|originate|introduced|extinct|born",
    r"did (?:people|humans)|the (?:first|last) (?:person|man|woman|president|king)|"
    r"who (?:won|painted|composed|directed)",
    r"come from|who came up with|first (?:\w+ed|made|built|open)|get (?:its|their) name",
)
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")


@dataclass(frozen=True)
class Intent:
    witnessed: bool
    """The message says that it was seen or heard. Without that, it may be a question about the world."""
    language: Language | None = None
    """None is English."""


def own_words(message: str) -> str:
    """The message without what it quotes. Of a long one, the two ends: that is where people ask."""
    if len(message) > 40 * _LONGEST:
        message = message[-_LONGEST:]
    words = _NOT_THE_PERSONS_WORDS.sub(" ", message).strip().removeprefix('"')
    return words if len(words) <= _LONGEST else f"{words[: _LONGEST // 2]}\n{words[-_LONGEST // 2 :]}"


def word_count(message: str) -> int:
    spaced, unspaced = _UNSPACED_CHARACTER.subn(" ", message)
    return len(spaced.split()) + unspaced // 2


def recall_intent(message: str) -> Intent | None:
    text = " ".join(fold(message).split())
    if language := language_recalling(text):
        return Intent(witnessed=True, language=language)
    past, remembering = _PAST_QUESTION.search(text), REMEMBERING.search(text)
    own_fact = _OWN_FACT.search(text)
    is_asking = own_fact or _QUESTION.search(text) or _FETCHING.search(text) or _TERSE.search(text)
    if not (past or remembering or is_asking):
        return None
    witnessed = bool(WITNESSED.search(text))
    looks_back = past or remembering or witnessed or _AGAIN.search(text)
    if not (looks_back or own_fact) or _ABOUT_THIS_CHAT.search(text):
        return None
    other_request = ADVICE.search(text) or _TASK.search(text)
    if other_request and not _opens_its_own_question(past or remembering):
        return None
    witnessed = witnessed and not _QUOTING.fullmatch(text)  # It may be Einstein who is asked about.
    if not witnessed and _COMMON_KNOWLEDGE.search(text):
        return None
    return Intent(witnessed or bool(remembering or (looks_back and _PERSONAL.search(text))))


def _opens_its_own_question(asking: re.Match[str] | None) -> bool:
    """True of "what was the total? add it to my list", and not of "explain what the total was"."""
    if asking is None or ADVICE.match(asking.string, asking.start()):
        return False
    sentence = re.split(r"[.;!?] ", asking.string[: asking.start()])[-1]
    clause = sentence.rpartition(", ")[2]
    is_conjunction = re.match(r"(?:when|where|which|who) (?:i|we|he|she|they|it)\b", asking[0])
    return not (is_conjunction or _TASK.search(sentence) or ADVICE.search(clause))
