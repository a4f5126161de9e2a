"""Dates of birth. A date is one only beside a cue."""

from collections.abc import Iterator

from likeness.core.privacy.detection.folding import Hints, Text
from likeness.core.privacy.detection.patterns import Pattern, either, word
from likeness.core.privacy.findings import Finding

MONTH = either(r"""
    jan(?:uary|uar|vier|v|eiro|uari)? jänner feb(?:ruary|ruar|rero|braio|ruari)? fév(?:rier|r|ereiro)?
    mar(?:ch|s|z|zo|ço)? maerz maart apr(?:il|ile)? avr(?:il)? abr(?:il)? ma[yi]o? maggio mei jun(?:e|i|io|ho)? juin
    giugno jul(?:y|i|io|ho)? juil(?:let)? luglio aug(?:ust|ustus)? août ago(?:sto)? sep(?:t|tember|tembre|tiembre)?
    set(?:embro|tembre) o[ck]t(?:ober|obre|ubre)? ottobre outubro nov(?:ember|embre|iembre|embro)?
    de[cz](?:ember|embre|embro)? dic(?:iembre|embre)? enero gennaio
    января февраля марта апреля мая июня июля августа сентября октября ноября декабря
""")
ORDINAL = either("""
    first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth
    sixteenth seventeenth eighteenth nineteenth twentieth thirtieth
""")
DAY = rf"(?:[0-3]?\d(?:st|nd|rd|th|er|\.)?|(?:twenty[~-]|thirty[~-])?{ORDINAL})"
YEAR = r"(?:(?:19|20)\d\d|'?\d\d(?![:\d]|~?[ap]m|~?h\b))"
DATE = Pattern(rf"""
    (?<![^\W_]) (?:
        (?P<named> (?:the~(?=\w{{3,14}}~of))? {DAY} (?:~of~|~de~|[~/-])? {MONTH}
        | {MONTH} \.?~(?:the~)? {DAY} ) (?![a-z])
            (?P<year> \.?,? (?:~del?~|~in~|~of~|[~/-])? {YEAR} | ,?~\d{{4}} )?
        | [0-3]?\d (?P<a>[./~-]|\.~|~/~) [0-3]?\d (?P=a) {YEAR}
        | [0-3]?\d [.~/-]{{1,2}} (?:i{{1,3}}|i[vx]|vi{{0,3}}|xi{{0,2}}) [.~/-]{{1,2}} (?:19|20)\d\d
        | (?:19|20)\d\d (?P<b>[./-]) [01]?\d (?P=b) [0-3]?\d
        | (?:19|20)?\d\d ~?[年년]~? [01]?\d ~?[月월]~? [0-3]?\d (?:~?[日号일])?
        | (?P<packed> (?:19|20)\d\d[01]\d[0-3]\d | [0-3]\d[0-3]\d(?:19|20)?\d\d )
    ) (?![a-z\d])
""")
OLD_YEAR = Pattern(r"\b1[0-8]\d\d$")
BIRTH = Pattern(
    word(r"""
        dob d\.o\.b\.? d/o/b date[~_]?of[~_]?birth birth[~_]?date born geboren geb geburtsdatum
        née?(?=~le~|~à~) naissance ddn nat[oa](?=~il~|~a~|~l')
        nací nació nacid[oa] nacimiento nascita nasci nasceu nascid[oa] nascimento geboortedatum född født
        brn bdate gebdat(?:um)? fnac fdn nasc nac(?=\.) naiss(?=\.) szül(?:etett)? synt(?:ynyt)? narozena?
        urodzenia urodzi\w{1,4} родил(?:ся|ась) рождения
    """)
    + "| 出生 | 生年月日 | 생년월일 | الميلاد"
)
BIRTHDAY_WORD = word(
    "birthday b-?day geburtstag anniversaire anniv cumpleaños cumple compleanno aniversário verjaardag"
)
BIRTHDAY = Pattern(rf"""
    (?: {BIRTHDAY_WORD} | 生日 | 誕生日 | 생일 ) (?:'s|是|は|은|이)?
    (?: [~:?,"\n-]{{1,4}} {either("is it's its on the ist am der c'est est le es el e il")} ){{0,4}} [~:?,"\n-]{{0,4}} $
""")
# These mean "born" only right before a date with its year.
SHORT_CUE = Pattern(r"(?<![\w.'/-]) (?: (?:bd|b/d|d/b|b\.d|née?|né\(e\)|ur|nar|род|д\.?~?р)\.?:?~? )$")
INITIAL = Pattern(r"(?: (?<![\w.'/-]) (?:[bfn]\.:?|b:|b(?=~)) | (?<![^~(,])[*°] ) ~?$")
INITIAL_AND_PLACE = Pattern(r"(?<![\w.'/-]) b\.~ (?:[^\W\d]{2,20}~){0,2} [^\W\d]{3,20} ,~ $")
BESIDE_A_NAME = Pattern(r"[^\W\d]{2}(?:,~|~\()\S{1,3}~?$")
ONE_OF_SEVERAL = Pattern(
    r"(?<![\w.'/-])(?:[ae][.):]~|(?:plan|option|block|group|type|class|part|room|gate|z\.)~?[bfn]\b)"
)
LONG_AGO = Pattern(r"(?:19\d\d|200\d|(?<!\d)[3-9]\d)$|^(?:19\d\d|200\d)")
CUE_AFTER = Pattern(r"""
    ~? (?: \(?dob | (?:is|for|as)~(?:my~)?(?:dob|date~of~birth) | is~my~birthday | (?:in~\w{2,20}~)?geboren
    | г\.~?р\b | года~рождения | 生まれ | 出生 | 생 )
""")
NOT_A_BIRTH = Pattern(word("idea company project band brand business startup movement born~(?:to|again|out|from|this)"))
HINTS = Hints("born birth dob")


def find_birth_dates(text: Text) -> Iterator[Finding]:
    if text.digit_count < 2 and not HINTS.occur(text.lower, text.words):
        return
    for date in DATE.all(text.lower):
        window = text.before(date.start())
        if OLD_YEAR.search(date[0]) or NOT_A_BIRTH.search(window[-40:]):
            continue
        has_year = bool(date["year"]) or not date["named"]
        reach = 8 if date["packed"] or not has_year else 32
        cued = BIRTH.distance(window) <= reach or CUE_AFTER.match(text.lower, date.end())
        if cued or (has_year and (BIRTHDAY.search(window) or _follows_short_cue(date[0], window))):
            yield Finding("birth_date", *date.span(), 0.9, "a date beside a birth word", has_year)


def _follows_short_cue(date: str, window: str) -> bool:
    """A "b." also opens the second of a list, and a star a correction. Those are about dates near the present."""
    if SHORT_CUE.search(window):
        return True
    is_initial = (INITIAL.search(window) or INITIAL_AND_PLACE.search(window)) and not ONE_OF_SEVERAL.search(window)
    return bool(is_initial and (LONG_AGO.search(date) or BESIDE_A_NAME.search(window)))
