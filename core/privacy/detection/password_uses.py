"""Passwords that no word for "password" points at: what they are said to do gives them away, or how they are built."""

from collections.abc import Iterator

from likeness.core.privacy.detection import password_cues as cues
from likeness.core.privacy.detection import password_values as values
from likeness.core.privacy.detection.folding import Text
from likeness.core.privacy.detection.lookalikes import labelled_otherwise
from likeness.core.privacy.detection.patterns import Pattern, either, word
from likeness.core.privacy.detection.tokens import Token, trimmed
from likeness.core.privacy.findings import Finding

MIXED = Pattern(r"[a-z](?:[\d!@\#$%&*_]|[-.]\d) | \d[a-z] | \d{4}")
CANDIDATE = Pattern(r"(?<![^\s:=]) (?=[^\s\d]{0,32}\d|\S{1,32}[!@\#$%&*]\w) [^\s\x00:=]{4,40}+ (?![^\s\x00:])")
WHOM = either("you u ya me us him her them yourself")
ACCESS = Pattern(
    word(rf"""
        log(?:s|ged|ging)?(?:~{WHOM})?(?:~back)?[~-]?(?:in|on)(?:to)?
        sign(?:s|ed|ing)?(?:~{WHOM})?[~-]?in(?:to)?(?!~the)
        (?:gets?|lets?)(?:~{WHOM})?(?:~back)?~in(?:to)?(?!~(?:to~town|touch|line|at|by|the~top)) unlock\w{{0,3}} locked
        opens?(?=~with) (?:get|hop|jump)~on(?:to)?~(?:the|my|our)~(?:wi-?fi|network|laptop|computer) lock~?screen
        decrypt\w{{0,3}} encrypted unzip authenticate access connect disarms? if~it~asks when~(?:it~asks|prompted)
        opens?~(?:it|(?:the|my|that|this)~(?:zip|pdf|file|archive|vault|doc\w{{0,5}}|spreadsheet|safe|laptop|tablet
        |attachment|folder|link|backup|drive|app|account|statement|payslip))
        ein(?:zu)?logg\w{{1,3}} an(?:zu)?meld\w{{1,3}} entsperr\w{{1,3}} kommst~du~rein
        connect(?:er|e|es) connexion déverrouill\w{{1,3}} entrar entras acceder iniciar~sesión desbloque\w{{1,3}}
        accedere entrare sblocc\w{{1,3}} acessar logar inloggen in~te~loggen logga~in zalog\w{{1,5}} войти
    """)
)
OFFER = either(r"""
    try tried use used using type typed enter put~in key~in accepts? wants (?:re)?set~it~to changed~it~to
    nimm probier\w? versuch\w? gib tape essaie essaye utilise
    entre usa prueba pon escribe prova digita tenta probeer gebruik
""")
OFFERED = Pattern(rf"\b{OFFER}(?:~(?:this|just|mal|es~mit|avec|con))?:?~[\"'`]?$")
LED_TO = Pattern(r"\b(?:with|it's|its|is|was|mit|ist|avec|c'est|con|es|com|met|med)(?:~just|~now|~still)?:?~[\"'`]?$")
WILL = r"(?:~(?:should|will|would|might|still|now|also|usually|ought~to|to)|'ll){0,2}"
DOES = Pattern(rf"""
    ["'`]? {WILL} ~ (?: unlocks? | opens? | decrypts? | disarms? |
    (?:gets?|got|lets?|logs?|logged|signs?)~{WHOM}~(?:in|on|past|through)
    | entsperrt | öffnet | déverrouille | ouvre | desbloquea | abre | sblocca | apre )
""")
WORKS = Pattern(rf"[\"'`]? {WILL} ~ (?:works?|worked|did(?:n't|~not)~work|funktioniert|marche|funciona) \b")
OPENS_A_LOCK = Pattern(rf"""
    {WILL} ~ (?:
        (?:unlocks?|opens?|disarms?) ~ (?:the|my|our|her|his) ~ (?:\w{{3,8}}~)?
        (?:door|gate|lock|padlock|lockbox|safe|alarm|locker|garage|phone|tablet|ipad|laptop) \b (?!~(?:to|for)~)
        | (?:gets?|lets?)~{WHOM}~in (?:$|[.,!\n]) )
""")
ENTRY_BY_DIGITS = Pattern(rf"\b(?:gets?|lets?|log|sign)(?:~{WHOM})?~in~with~$ | \bunlocks?~(?:it~)?with~$")
NAMES_SOMEONE = Pattern(
    word(r"""
        user(?:name)? handle tag gamertag nick(?:name)? ign alias as account~name add~me follow psn xbox discord
        network ssid called named benutzer(?:name)? als pseudo usuario
    """)
    + r"(?:~is|'s|~ist|~est|~es)?[:,?]?\s[\"'`]?$"
)
PARTS = tuple(map(Pattern, (r"[a-z]", r"[A-Z]", r"\d", r"[A-Za-z\d][!@\#$%&*]{1,2}[A-Za-z\d]")))
ONLY_KEYS = Pattern(r"[A-Za-z\d][A-Za-z\d!@\#$%&*_.+-]{6,31}")
CLOSING_SYMBOL = Pattern(r"[A-Za-z][a-z]{2,20}\d{1,6}[!@\#$%&]{1,3} | [A-Z][a-z]{2,20}\d{1,6}\*")
NO_SECRET = Pattern(r"""
    \w{1,30}![A-Z$]{1,3}\$?\d{1,5} | [\w.-]{2,30}@v?\d\d?(?:\.[\dx]{1,3}){0,2} | [A-Z]&[A-Z]\w{1,12}
    | [A-Za-z]{2,20}!{1,3}\d{1,4}(?:[ap]m|st|nd|rd|th|k|h|mins?) | .{0,30}(?:%[2-7][\dA-F]|&\w{2,6};|@\dx).{0,30}
""")
NUMBERED_THING = Pattern(r"""
    (?: issue|bug|ticket|order|invoice|case|room|flat|apt|unit|gate|level|day|week|part|item|number|episode|chapter
    | track|rule|step|table|seat|build|page|season|round|top|route ) \#?\d | [a-z]{2,30}\#\d\d?$
""")
BEFORE_AN_EVENT = Pattern(r"\b(?:at|on|for|to|in|of|from|happy|hello|go|viva|vive|zur|zum|pour|para)~$")
CHEER = Pattern(r"[A-Za-z]{2,21}(?:\d|20\d\d)!{1,3}")
"""As for a festival or a sequel."""
ACCESS_REACH = 48


def find_passwords_by_use(text: Text) -> Iterator[Finding]:
    if not text.digit_count or not MIXED.search(text.lower):
        return
    for match in CANDIDATE.all(text.lower):
        token = trimmed(text.cased, *match.span())
        if found := _digits(text, token) if token.value.isdigit() else _made_up(text, token):
            yield Finding("password", token.start, token.end, *found, values.is_distinctive(token.value))


def _digits(text: Text, token: Token) -> tuple[float, str] | None:
    if 4 <= len(token.value) <= 8 and (
        OPENS_A_LOCK.match(text.lower, token.end) or (token.closes and ENTRY_BY_DIGITS.search(text.before(token.start)))
    ):
        return 0.7, "digits that let someone in"
    return None


def _made_up(text: Text, token: Token) -> tuple[float, str] | None:
    value = token.value
    if not (ONLY_KEYS.fullmatch(value) and values.is_unmistakable(value)) or NO_SECRET.fullmatch(value):
        return None
    before, after = text.before(token.start), text.after(token.end)
    if NAMES_SOMEONE.search(before) or labelled_otherwise(before[-12:]) or cues.SHOPPING.search(f"{before} {after}"):
        return None
    has_every_part = all(part.search(value) for part in PARTS)
    has_symbol = has_every_part or CLOSING_SYMBOL.fullmatch(value) or values.INNER_SYMBOL.search(value)
    is_model = not has_symbol and value.isupper()
    offered = OFFERED.search(before)
    near_access = ACCESS.distance(before) <= ACCESS_REACH or ACCESS.search(after[:ACCESS_REACH])
    if not is_model and (
        DOES.match(text.lower, token.end) or (near_access and (offered or has_symbol or LED_TO.search(before)))
    ):
        return 0.75, "a made-up word that lets someone in"
    if has_symbol and (offered or WORKS.match(text.lower, token.end)):
        return 0.6, "built like a password, and offered as one"
    is_cheer = BEFORE_AN_EVENT.search(before) if token.start else CHEER.fullmatch(value)
    if CLOSING_SYMBOL.fullmatch(value) and not is_cheer and not NUMBERED_THING.match(token.lower):
        return 0.5, "built like a password"
    if has_every_part and not NUMBERED_THING.match(token.lower):
        return 0.55, "built like a password"
    return None
