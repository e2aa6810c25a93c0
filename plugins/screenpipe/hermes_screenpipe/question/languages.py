"""The words with which people ask about the past in languages other than English.

Patterns are matched against folded text, so Latin letters carry no accents.
"""

import re
from dataclasses import dataclass

from .._shared.words import word_set
from .text import WORD


@dataclass(frozen=True)
class Language:
    stemmer: str | None
    """Snowball's name for it."""
    asks: re.Pattern[str]
    recalls: re.Pattern[str]
    filler: frozenset[str]


def _spaced(stemmer: str | None, asks: str, recalls: str, filler: str) -> Language:
    return Language(
        stemmer, re.compile(rf"\b(?:{asks})\b"), re.compile(rf"\b(?:{recalls})\b"), word_set(filler)
    )


def _unspaced(asks: str, recalls: str, filler: str) -> Language:
    return Language(None, re.compile(asks), re.compile(recalls), word_set(filler))


LANGUAGES = (
    _spaced(
        "german",
        "was|wie|wo|wann|wer|wen|welche[mnrs]?|warum|wieviel|wohin|woher",
        "nochmal|noch mal|vorhin|gestern|gesehen|gelesen|gehort|gesagt|geschrieben|erwahnt|geschickt|"
        "hie(?:ss|ß)|lautete|stand (?:in|im|da|auf)|sagte|schrieb|meinte|kostete|laut (?:der|dem|mail)|"
        r"war(?:en)? (?:der|die|das|noch|mein\w*|unser\w*)",
        """der die das den dem des ein eine einen einem einer und oder in im an am auf aus bei mit von vom zu
        zum zur für über um nach ist sind war waren hat hatte habe hab haben wird wurde soll ich mir mich mein
        meine meiner meinem wir uns unser er sie es da dort noch mal doch denn eben gerade gleich bitte viel
        hoch dass diese dieser dieses stand mail email seite nachricht heute morgen früh genau""",
    ),
    _spaced(
        "spanish",
        "que|cual(?:es)?|cuando|donde|quien|cuant[oa]s?|como|recuerdame",
        "vi|lei|escuche|dijo|dijeron|decia|ponia|escribio|menciono|envio|mando|ayer|hace un rato|llamaba|"
        "costaba|(?:cual(?:es)?|cuanto|cuando|donde|hora) (?:eran?|fue)|estaba (?:mirando|viendo|leyendo)",
        """el la los las un una unos de del al a en por para con sobre y o es son era eran fue se me mi mis
        nos lo le su sus ese esa eso este esta aquel antes hoy hace rato otra vez correo mensaje página hora
        estaba tenía había mañana tarde""",
    ),
    _spaced(
        "french",
        "quel(?:le)?s?|quoi|quand|ou|qui|combien|comment|qu'|rappelle",
        "ai (?:vue?|lue?|entendue?)|a (?:dit|ecrit|envoye|mentionne)|disait|etai(?:en)?t|s'appelait|"
        "tout a l'heure|hier (?:soir|matin)|regardais|coutait",
        """le la les l un une des de du d à au aux en dans sur pour par avec et est sont ce c cet cette ces
        que qu je j ai a il elle on me m moi mon ma mes nous notre se s t y déjà hier heure mail message page
        plus tôt matin""",
    ),
    _spaced(
        "portuguese",
        "qual|quais|quando|onde|quem|quant[oa]s?|como|o que|que horas",
        "vi|li|ouvi|disse|dizia|falou|escreveu|mandou|enviou|ontem|mais cedo|ha pouco|custava|"
        "(?:qual|quais|quanto|quando|onde|quem) (?:eram?|foi|ficou)|estava (?:vendo|lendo|a ver|a ler)",
        """o a os as um uma de do da dos das no na em por para com sobre e é era foi que eu me meu minha se
        esse essa aquele aquela daquele daquela mesmo antes hoje email mensagem página vi li pra nome""",
    ),
    _spaced(
        "italian",
        "qual[ei]?|quando|dove|chi|quant[oaie]|come|cosa|che|ricordami",
        "ho (?:visto|letto|sentito)|ha (?:detto|scritto|mandato)|diceva|chiamava|costava|ieri|poco fa|"
        "(?:qual[ei]?|quando|quanto|dov|chi|ora)[ ']era(?:no)?|stavo (?:guardando|leggendo)",
        """il lo la i gli le l un una di del dell della dei a al alla in nel nella su sul per con e è era
        erano si mi mio mia quel quella quello prima oggi ora mail messaggio pagina""",
    ),
    _spaced(
        "dutch",
        "wat|welke?|wanneer|waar|wie|hoe|hoeveel",
        "ook alweer|gisteren|daarnet|zojuist|eerder|zei|schreef|gezien|gelezen|heette|stond er",
        """de het een van in op aan voor met over en is was waren ik mijn we ons die dat er te ook laat zag
        las heb had mail bericht pagina""",
    ),
    _spaced(
        "russian",
        "что|чем|как(?:ой|ая|ое|ие|ую|ом)?|где|когда|кто|куда|сколько|почему|напомни(?:те)?",
        "(?:(?:на)?писал|говорил|сказал|видел|читал|слышал|смотрел|прислал|упоминал|стоил|был)[аио]?|"
        "называл(?:ся|ась|ось)|вчера|недавно|раньше",
        """в во на с со о об про по за из у к от до для и а но или не ли же я мне мой моя мы нам он она они
        это тот та то том там который которую которое письме сообщении сайте пожалуйста сегодня утром""",
    ),
    _spaced(
        "russian",  # Snowball has no Ukrainian, whose endings are close.
        "що|як(?:ий|а|е|і|у)?|де|коли|хто|скільки|котрій|нагадай",
        "(?:(?:на)?писа|каза|сказа|бачи|чита|чу|надісла)(?:в|ла|ли)|бу(?:в|ла|ло)|вчора|раніше",
        "в у на з із о про по за до для і й та а не я мені мій моя ми він вона це той там листі",
    ),
    _spaced(
        "swedish",
        "vad|vilke[nt]|vilka|nar|vem|hur|varfor",
        "nu igen|igar|i gar|tidigare|nyss|hette|stod det|jag (?:sag|laste|horde)|sa|skrev",
        "den det de en ett i på av för med om och är var att som till jag min mitt vi mycket mejlet",
    ),
    _spaced(
        None,
        "jak(?:[aią]|ie|iej)?|kiedy|gdzie|kto|ile|ktor(?:[aey]|ej)|co|przypomnij",
        "był[aoy]?|(?:widzia|czyta|słysza|pisa|napisa|mowi|powiedzia|kosztowa)ł\\w*|wczoraj|wczesniej",
        "w z o na do od po za i a to ten ta tej tym tego się że mi mój moja ja jest mailu",
    ),
    _spaced(
        "turkish",
        "ne|neydi|nerede|nereye|kimdi|hangi|hangisiydi|kac|kacta|kactı|kadardı",
        "neydi|kimdi|kactı|kadardı|hangisiydi|demisti|dedi|yazmıstı|gordugum|okudugum|az once|demin",
        "o bu şu bir ve ile için ben benim zaman saat kadar mi mı acaba",
    ),
    _unspaced(
        "何|いつ|どこ|誰|いくら|どれ|どの|っけ|でしたか",
        "さっき|先ほど|昨日|今朝|見た|見て(?:い)?た|読んだ|聞いた|言って|書いて|っけ",
        "何時 何 私 僕 教 今日",
    ),
    _unspaced(
        "什么|什麼|多少|哪|几|幾|谁|誰|啥|来着|怎么",
        "刚才|剛才|刚刚|之前|昨天|早些|上次|看到|看过|看的|听到|聽到|提到|说的|说过|說的|写的|发的|来着",
        """什么时候 什么 时候 几点 多少钱 那个 这个 那封 那家 那篇 那条 我们 我 的 是 了 吗 呢 吧 在 里 上面
        叫 说 请问 告诉 一下 今天 邮件 个 有 和 给""",
    ),
    _unspaced(
        "뭐|무엇|무슨|언제|어디|누구|누가|얼마|몇",
        "아까|어제|방금|였지|었지|였더라|했지|봤던|읽은|들은|말한",
        "그 내가 제가 나 우리 본 시 좀 거 게 오늘",
    ),
)


def language_recalling(text: str) -> Language | None:
    """The language in which folded text asks about the past. Kindred ones share cues, so filler decides."""
    fitting = [known for known in LANGUAGES if known.asks.search(text) and known.recalls.search(text)]
    return max(fitting, key=lambda known: len(known.filler.intersection(WORD.findall(text))), default=None)


DAYS_AGO = {
    0: "today|heute|hoy|aujourd'hui|hoje|oggi|vandaag|сегодня|今天|今日|오늘",
    1: "yesterday|yday|gestern|ayer|ontem|ieri|gisteren|igar|wczoraj|вчора|вчера|昨天|昨日|어제",
    2: "day before yesterday|vorgestern|anteayer|avant-hier|anteontem|eergisteren|позавчера|前天|一昨日",
}
