"""The ways in which people say plain things about themselves in German, each with what a friend would have asked."""

import re

from likeness.core.language.en.habits import EMOJI
from likeness.core.language.frames import Frame, Grammar

LAUGH = r"lo+l|ha(?:ha)+|hihi+"
LINKS = r"und|aber|weil|denn|obwohl|also|sondern|deshalb"
STOPS = (
    rf"{LINKS}|{LAUGH}|oder|wenn|als|seit|mit|für|bei|in|im|am|an|auf|vor|nach|jeden?|jedes|so|sehr|total|echt"
    r"|über|ich|ist|sind|nicht"
)
WORD = rf"(?!(?:{STOPS})(?![\w-]))\w[\w&-]*"
END = rf"(?= (?:{STOPS})(?![\w-])|\s*(?:[^\w\s&/-]|$)| - )"
THING = rf"{WORD}(?: {WORD}){{0,2}}{END}"
FILLERS = (
    r"(?:(?:ja|jetzt|doch|halt|eh|echt|wirklich|total|eigentlich|übrigens|inzwischen|mittlerweile|immer noch"
    r"|noch|schon|seit \w+(?: \d{4}| jahren)?) )*"
)
I_AM = rf"ich bin {FILLERS}"
HAVE = rf"(?:ich habe?|wir haben) {FILLERS}(?:eine?n?|ne|nen|keine?n?|zwei|drei|vier|\d) (?:\w+ )?"
SOMEONE = (
    r"m(?P<who>ein (?:mann|freund|bruder|vater|papa|sohn|opa|hund|kater)"
    r"|eine (?:frau|freundin|schwester|mutter|mama|tochter|oma|katze))(?: \w+)?? "
)

JOB = ("Was machst du beruflich?", "Was arbeitest du?")
PAST_JOB = ("Was hast du früher beruflich gemacht?",)
HOME, PAST_HOME = ("Wo wohnst du?", "Wo wohnst du inzwischen?"), ("Wo hast du früher gewohnt?",)

FRAMES = (
    Frame(rf"ich arbeite {FILLERS}als {WORD}", JOB, PAST_JOB, of="work"),
    Frame(
        rf"ich arbeite {FILLERS}(?:bei|beim|in|im|für|an) {WORD}",
        ("Wo arbeitest du?",),
        ("Wo hast du früher gearbeitet?",),
        of="work",
    ),
    Frame(rf"{I_AM}(?P<name>{THING})", JOB, of="work", names="job"),
    Frame(rf"ich unterrichte {FILLERS}\w+", JOB, of="work"),
    Frame(
        rf"(?:ich (?:wohne?|lebe)|wir (?:wohnen|leben)) {FILLERS}in (?P<name>{THING})",
        HOME,
        PAST_HOME,
        of="home",
        names="place",
    ),
    Frame(
        rf"ich (?:wohne?|lebe) {FILLERS}(?:alleine?|mit \w+|in (?:einer|ner) wg)",
        ("Wohnst du allein?", "Mit wem wohnst du?"),
        of="home",
    ),
    Frame(
        rf"ich komme? {FILLERS}(?:ursprünglich )?aus (?P<name>{THING})",
        ("Woher kommst du?", "Wo kommst du her?"),
        names="place",
    ),
    Frame(rf"{I_AM}(?:in|auf) (?:\w+ ){{1,3}}aufgewachsen", ("Wo bist du aufgewachsen?",)),
    Frame(
        rf"{I_AM}(?:(?:baujahr|jahrgang) \d+|\d{{4}} geboren)", ("Welcher Jahrgang bist du?", "Wann bist du geboren?")
    ),
    Frame(rf"{I_AM}in (?:\w+ ){{1,2}}geboren", ("Wo bist du geboren?",)),
    Frame(rf"{I_AM}[1-9]\d(?: jahre alt|(?=\s*(?:[.,!]|$)))", ("Wie alt bist du?",), ages=True),
    Frame(rf"ich studiere? {FILLERS}(?P<x>{THING})", ("Was studierst du?",), ages=True),
    Frame(rf"ich habe? {FILLERS}in \w+ studiert", ("Wo hast du studiert?",)),
    Frame(rf"ich habe? {FILLERS}(?P<x>{WORD}) (?:in \w+ )?studiert", ("Was hast du studiert?",)),
    Frame(rf"ich spreche {FILLERS}(?P<x>{THING})", ("Welche Sprachen sprichst du?",)),
    Frame(rf"{HAVE}(?:bruder|brüder|schwestern?|geschwister)\b", ("Hast du Geschwister?",)),
    Frame(rf"{HAVE}(?:sohn|söhne|tochter|töchter|kind|kinder)\b", ("Hast du Kinder?",)),
    Frame(rf"{HAVE}(?:hunde?|katzen?|kater|kaninchen|hamster|pferde?|haustiere?)\b", ("Hast du Haustiere?",)),
    Frame(
        rf"{I_AM}(?:single|verlobt|(?:mit \w+ )?verheiratet)\b",
        ("Bist du vergeben?", "Bist du verheiratet?"),
        of="partner",
    ),
    Frame(rf"{SOMEONE}(?:wohnt|lebt) {FILLERS}in {WORD}", ("Wo wohnt d{who}?",)),
    Frame(rf"{SOMEONE}arbeitet {FILLERS}(?:als|bei|im|in) {WORD}", ("Was macht d{who} beruflich?",)),
    Frame(rf"{SOMEONE}heißt {WORD}", ("Wie heißt d{who}?",)),
    Frame(rf"m(?P<x>eine? lieblings\w+) ist {FILLERS}(?P<y>{WORD})", ("Was ist d{x}?",)),
    Frame(rf"ich (?:liebe|mag|hasse) {FILLERS}(?:keine?n? )?(?P<x>{THING})", ("Magst du {x}?", "Wie findest du {x}?")),
    Frame(
        rf"ich (?:esse?|trinke?) {FILLERS}kein(?:en?)? (?P<x>{THING})",
        ("Gibt es was, das du nicht isst oder trinkst?",),
    ),
    Frame(rf"{I_AM}(?:vegetarier(?:in)?|veganer(?:in)?|vegan)\b", ("Isst du Fleisch?",)),
    Frame(
        rf"ich spiele? {FILLERS}(?:gerne? )?(?P<x>{THING})", ("Spielst du {x}?", "Was machst du in deiner Freizeit?")
    ),
    Frame(rf"ich singe? {FILLERS}(?:im|in) {WORD}", ("Machst du Musik?", "Singst du?")),
    Frame(
        rf"ich (?:gehe?|fahre?|lese|koche?|backe|male|laufe|schwimme|wandere) {FILLERS}gerne?\b",
        ("Was machst du gern?", "Was machst du in deiner Freizeit?"),
    ),
    Frame(rf"ich habe? {FILLERS}angst vor (?P<x>{THING})", ("Wovor hast du Angst?",)),
    Frame(rf"ich glaube? {FILLERS}(?:nicht )?an (?P<x>{THING})", ("Glaubst du an {x}?",)),
)


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


GRAMMAR = Grammar(
    FRAMES,
    opening=re.compile(r"(?i)(?:[,;:]| -|\b(?:und|aber|denn|also|ja|nee|nein|nö|ach|oh|hm+|naja|doch|klar)) +"),
    joint=re.compile(rf"(?i)[,;]| - | (?:{LINKS}) "),
    pause=re.compile(rf"(?i)\b(?:{LAUGH})\b[.!]*|(?:{EMOJI.pattern})+"),
    unreal=_any(r"wenn|falls|wünschte|stell dir vor|sagte?|gesagt|meinte?|dachte|denkt|vielleicht|wäre|hätte"),
    fleeting=_any(
        r"heute|morgen|übermorgen|gestern|vorgestern|gerade|grad|gleich|nachher|vorhin|bald|neulich"
        r"|(?:diese|nächste|letzte)[nsr]? (?:woche|wochenende|monat|jahr|sommer|winter|\w+tag)"
    ),
    leans=_any(r"du|dich|dir|deine?[mnrs]?|euch|er|ihn|ihm|sie|hier|dort|da|dafür|davon|damit|dran|diese[mnrs]?"),
    vague=re.compile(r"(?i)\b(?:es|das|die|den|der|was|wie|sowas|alles|nichts|beides?|etwas|mal|mehr|lieber)\b"),
    echo=re.compile(r"(?i) auch\b"),
    asks_of_the_past=_any(r"früher|vorher|damals|war|warst|waren|hattest|ge\w+(?:t|en)(?=\?)"),
    to_you={f"mein{ending}": f"dein{ending}" for ending in ("", "e", "en", "em", "er")},
    as_past=(
        (rf"^(ich) (?:wohne?|lebe) {FILLERS}(.+?)[.!]*$", r"\1 hab früher \2 gewohnt"),
        (rf"^(wir) (?:wohnen|leben) {FILLERS}(.+?)[.!]*$", r"\1 haben früher \2 gewohnt"),
        (rf"^(ich) arbeite {FILLERS}(.+?)[.!]*$", r"\1 hab früher \2 gearbeitet"),
    ),
    endings={
        "work": _any(r"hab\w* (?:\w+ )?gekündigt|wurde (?:\w+ )?entlassen"),
        "home": _any(r"(?:bin|sind) (?:\w+ ){0,3}(?:um|aus)gezogen"),
        "partner": _any(r"(?:uns|mich) (?:\w+ )?getrennt|hab\w* (?:\w+ )?schluss gemacht"),
    },
)
