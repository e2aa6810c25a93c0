"""What English words are worth to a search, and what the answer to a question tends to look like."""

import re
from typing import NamedTuple

from .._shared.words import word_set

FILLER = word_set("""
    a an the this that these those there here it its i im ive id me my mine we us our you u your he him his
    she her they them their hed theyd hes shes theyre someone somebody something anyone anybody anything
    everyone some any all each every both other another one ones thing things thingy stuff bit lot kind sort
    what whats wat wht waht whatd which whcih who whos whose whom where wheres when whens why how hows is
    are am was wsa ws were be been being do does did done doing have has had having will would can could
    should shall may might must not no dont didnt cant cannot wasnt isnt wont couldnt and or but so if then
    than as because cos since while though although whether of in on at to for from with without about abt
    re by into onto over under up down out off around round through during between after before back ago per
    via like too also just only even still already ever never now again earlier recently lately previously
    last time exactly actually really roughly approx quickly quick very quite much many more most please pls
    plz thanks hey hi hello ok okay oh um uh er erm hmm ugh ah argh sorry yeah well wait right btw lol hang
    anyway maybe probably basically totally completely honestly apparently definitely sure think thought
    swear know idea guess wonder wondering remember recall remind forget forgot forgotten see saw seen
    seeing look looked looking read reading hear heard overheard listen listened listening watch watched
    watching notice noticed spotted view viewed viewing browsing browsed skimmed skimming eyeing checked
    checking open opened closed find found dig pull pulled bring brought show shows showed shown showing
    displayed popped flashed screen say says said saying tell told telling mention mentions mentioned
    mentioning talk talked talking discussed reckon reckons reckoned wrote written write typed noted jot
    jotted sent send posted shared give gave given get gets got gotten getting go goes going went gone come
    comes coming came need needs needed want wants wanted supposed meant use used using put make made take
    took ask asked called named happen happened recommend recommended suggest suggested emailed texted
    messaged pasted linked forwarded pinged guy guys woman man lady bloke person people fella chap dude
    hermes teh somewhere anywhere somehow sometime working worked summarise summarize recap catch across
    according either whatever gonna let lets making makes taking giving rang phoned
""")

HEARD = word_set("""
    call phone meeting standup podcast radio voicemail webinar lecture huddle interview conversation episode
""")
SOURCES = HEARD | word_set("""
    email emails mail inbox message messages msg text thread chat group channel dm article page site website
    tab doc docs document pdf letter slide slides deck spreadsheet sheet dashboard terminal console browser
    listing notification popup post newsletter note notes portal app video file window online blog forum
    report form screenshot paper story stream board tracker sign notice recipe playlist voice banner
""")
"""Where something was seen, which it rarely says of itself."""

VAGUE = word_set("""
    machine device gadget piece option choice service feature
    name number mind life head minute sec search history num date day hour reason cause caused causing place
    spot price cost amount total figure value size length rate percent percentage title headline link url
    detail details info information type version address location status result problem issue word wording
    line part point code reference ref limit count level big small large long short far high low bad good
    best new old next first second latest final main exact full whole same different little extra late early
    soon often fast slow cheap expensive wrong weird odd strange funny nice great annoying stupid damn
    actual specific particular current previous own able due work works try trying tried start starts
    started starting end ends ended finish keep kept leave left move moved moving set run running ran turn
    turned pick picked choose chose decide decided agree agreed offer offered pay paid buy bought charge
    charged charging quoted owe bring meet arrive arriving change changed help hit threw throw thrown broke
    broken land landed ready available listed appear appeared happening hold held stay staying play playing
    played add added expect expected plan planned planning prefer like liked worried flagged reported
    announced warned promised received saved entered visited searched check company firm tool product item
    brand model way week month year today tomorrow tonight morning afternoon evening night weekend two three
    four five list gram kilo kg metre meter mile km litre liter inch degree pound dollar euro
""")
"""Words that the capture may well put another way, or leave out."""

ACTIONS = word_set("""
    accept allow apply approve argue ban begin block borrow break build call cancel carry claim close
    collect complain confirm cook cover crash cut deliver die drive drop earn eat enter explain fail fall
    feel fill finish fix fly follow grow handle hate include increase install invite join jump kill last
    learn lend live lose love mark mean miss moan order owe park pass push raise rave reach reduce refuse
    remove rent repeat replace reply require reserve return rise save score sell settle share sign sit speak
    spend stand stick stop submit suit supply swap switch teach throw touch travel treat update visit vote
    walk warn wear weigh win wish worry
""")
"""Common verbs. The capture tells of the same event, though often with another."""

SYNONYMS = tuple(
    word_set(group)
    for group in (
        "error exception traceback failed failure fatal panic",
        "fail failed failure error broke broken crash",
        "die died killed kill crash",
        "price cost fee charge fare quote estimate total",
        "pay paid payment",
        "buy bought purchase order",
        "sell sold sale",
        "booking reservation booked reserved",
        "reference ref confirmation",
        "deadline due cutoff",
        "expire expiry expiration",
        "appointment appt",
        "delivery deliver arrive arrival",
        "depart departure leave leaves",
        "flight fly flying flew",
        "cancel cancelled canceled",
        "postpone reschedule moved pushed",
        "delay late",
        "start begin began",
        "reject decline refuse denied",
        "discount promo coupon voucher",
        "invoice bill",
        "salary wage pay",
        "phone mobile tel cell",
        "photo picture pic image",
        "song track",
        "film movie",
        "kid kids child children",
        "mum mom mother mam",
        "dad father",
        "doctor dr gp",
        "lawyer solicitor attorney",
        "flat apartment",
        "sofa couch",
        "car vehicle",
        "hire rental rent",
        "dose dosage mg",
        "medicine medication tablet meds",
        "width wide",
        "height tall",
        "depth deep",
        "weight weigh heavy",
        "colour color",
        "warning alert warn",
        "database db",
        "repository repo",
        "pr pull",
        "password passcode",
        "wifi wi wireless",
        "exam test",
        "grade mark score",
        "teach taught teacher",
        "speak spoke speaker",
        "freeze froze frozen",
        "win won winner",
        "lose lost loss",
        "maximum max",
        "minimum min",
    )
)

_SPELLED = (
    r"\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|forty|fifty|"
    r"sixty|seventy|eighty|ninety|hundred|thousand|million|half|quarter|dozen)\b"
)
_NUMBER = rf"\d|{_SPELLED}"
_MONEY = (
    rf"(?:{_SPELLED}) (?:{_SPELLED}|a|an|per|each)\b|"
    r"[$£€¥₹]\s?\d|\d\s?(?:[$€]|usd|eur|gbp|kr)|\b(?:quid|pounds|dollars|euros|bucks|grand)\b|\d[.,]\d\d"
)
_MOMENT = (
    r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|ember|ober)?\b|"
    r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b|"
    r"\d:\d\d|\d ?[ap]m\b|\d[/-]\d\d?[/-]\d|\d(?:st|nd|rd|th)\b|"
    r"\b(?:tomorrow|tonight|noon|o'clock|half past|quarter (?:to|past)|(?:next|this|a) (?:week|month))\b|"
    r"\b(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie)th)\b|"
    rf"\b(?:at|by|until|till|from|around|half) (?:{_NUMBER})"
)
_IDENTIFIER = r"\b(?=[\w-]*\d)[\w-]{4,}|\w[_/]\w|(?-i:[a-z][A-Z])"
CONTROL = (
    r"\b(?:File|Edit|View|Window|Help|Tools|Format|Insert|History|Bookmarks|Settings|Preferences|Options|"
    r"Menu|Home|Back|Forward|Search|Recent|Pinned|Saved|Shared?|New|Open|Close|Save|Print|Export|Download|"
    r"Inbox|Sent|Drafts|Reply|Delete|Archive|Move|Flag|Chat|Comments|Notifications|Profile|Account|"
    r"Sign|Register|Subscribe|Contact|Terms|Privacy|Cookies|Allow|Accept|Cancel|Dismiss|Skip|More|All)\b"
)
"""The label of a menu, button or link. It has a capital, but names nothing."""
_LATIN = "".join(map(chr, [*range(0x250), *range(0x1E00, 0x1F00)]))
_CAPITAL, _SMALL = ("".join(filter(case, _LATIN)) for case in (str.isupper, str.islower))
_PROPER_NAME = rf"(?-i:(?<=[{_SMALL},:] )(?!{CONTROL})[{_CAPITAL}][{_SMALL}]+)"
CONCRETE = re.compile(f"{_NUMBER}|{_IDENTIFIER}|{_PROPER_NAME}", re.IGNORECASE)
"""A particular fact, as opposed to prose about the subject."""

FIGURE = re.compile(r"(?<![a-z\d])(?!(?:1\d|20)\d\ds?\b)\d|\w_\w|[a-z][A-Z]")
"""A figure or an identifier. A year is neither: articles are full of them."""

ADDRESS = re.compile(r"\w\.[a-z]{2,}/")
"""A web address, which a browser often shows without its scheme."""


class Shape(NamedTuple):
    pattern: re.Pattern[str]
    is_required: bool = False
    """Whether a capture without it can hardly be the answer."""


ANY_SHAPE = Shape(CONCRETE)
ANSWER_SHAPES = tuple(
    (
        re.compile(rf"\b(?:{asking})\b"),
        Shape(re.compile(shape, re.IGNORECASE), shape in (_MONEY, _MOMENT, _NUMBER)),
    )
    for asking, shape in (
        ("(?:^|(?<=, ))when(?! i )|what (?:time|day|date)", _MOMENT),
        ("^(?:who|whose|where)", _PROPER_NAME),
        ("(?:what|the) (?:price|cost|fee|quote|rent|deposit|salary)|how much (?:was|were|is)", _MONEY),
        ("date|deadline|expiry", _MOMENT),
        ("link|url", f"https?://|{ADDRESS.pattern}"),
        ("email address", r"\w@\w|\[EMAIL"),
        (
            "how (?:much|many|big|long|far|high|bad|old|wide|heavy|often)|rate|size|total|percent|temp|dose",
            _NUMBER,
        ),
        ("number|reference|ref|code|id|ticket|version|branch|flag", _IDENTIFIER),
        ("why|reason|cause", r"\b(?:because|cause|reason|due to|owing to|since)\b|(?:failed|error):"),
        ("error|exception|warning", r"(?:error|exception|fatal|failed|panic|warning)\w*(?::|\[| \w*\d)"),
        ("who|whose|name|called|where|address", _PROPER_NAME),
    )
)
"""How a question asks, and what its answer then contains. The first that fits counts."""
