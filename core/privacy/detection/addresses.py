"""Street addresses: find the street, then take in the flat before it and the town after it."""

import re
from collections.abc import Iterator

from likeness.core.base.text import Span
from likeness.core.privacy.detection import streets
from likeness.core.privacy.detection.folding import Hints, Text
from likeness.core.privacy.detection.localities import extend_back, extend_on, may_be_place
from likeness.core.privacy.detection.lookalikes import UNIT as MEASURE
from likeness.core.privacy.detection.lookalikes import labelled_otherwise
from likeness.core.privacy.detection.ordinary import ORDINARY
from likeness.core.privacy.detection.patterns import Pattern, vocabulary, word
from likeness.core.privacy.detection.streets import NOT_NAMES, NOT_STREETS, PARTICLES
from likeness.core.privacy.findings import Finding

HOME = word(r"""
    (?<!ip~)(?<!mac~)(?<!mail~)(?<!to~)address(?:es)? addy adresse anschrift dirección indirizzo endereço morada adres
    адрес (?:lives?|lived|living|staying)~at wohnen? wohnt habite vivo vivimos abito moro woon
""")
HOME_CUE = Pattern(HOME)
CUE = Pattern(
    HOME
    + "|"
    + word(r"""
        (?:lives?|living)~on (?:located|based)~at (?:mov(?:ed|ing)|taxi|uber|cab)~to
        (?:pick~\w{2,4}~up|drops?~\w{2,4}~off)~(?:at|from)
        (?:send|sent|mail|post|ship(?:ped)?|deliver(?:ed)?|return)(?:~\w{1,8}){0,3}~to
    """)
)
POINTER = Pattern(r"(?: \b(?:at|to|in|on|is|it's|its|au|en)~ | ^\s{0,3} | [:\n]~? )$")
BEFORE_A_COUNT = Pattern(
    r"\b(?:in|the|since|top|about|over|only|watched|saw|read|have|has|had|got|bought|paid|took|with|by)~$"
)
YEAR = Pattern(r"(?:1[789]|20)\d\d\b")
POSTCODE_ALONE = Pattern(rf"(?<![\w\#/-])(?:{streets.BRITISH_POSTCODE}|{streets.CANADIAN_POSTCODE})(?![\w-])")
NAMED_HOUSE = Pattern(r"\b(?:[A-Z][a-z']{2,20}+(?:,~|,?\n|~)){3,8}$")
POSTCODE_CUE = Pattern(word("post~?code postal~code"))
TOWN_STATE_ZIP = Pattern(
    rf"\b(?:[A-Z][a-z]{{2,20}}~){{0,2}}[A-Z][a-z]{{2,20}},~{streets.STATES}~\d{{5}}(?:-\d{{4}})?\b"
)
HOME_HINTS = Hints("live lives")
HOME_STREET = Pattern(r"""
    \b(?:[Ii]|[Ww]e|[Ss]?[Hh]e|[Tt]hey)~lives?~(?:on|in|at)~
    ((?:[A-Z][a-z]{1,20}~){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Crescent|Close|Terrace|Boulevard))\b
""")
TOWN_ENDS_IT = Pattern(r",~[^\W\d]{3,20}+(?!~\d)")
LAST_ITEM = Pattern(r",~(?P<word>[^\W\d_][\w-]{2,29}+)(?=$|[\n.,!?)])")
ALSO_INITIALS = vocabulary("r al os pl")
AFTER_A_NAME = Pattern(r"(?:[A-Z][a-z]{1,20},?|[A-Z]\.|\bet)~$")
SELDOM_ENGLISH = vocabulary("via place plaza corso largo camino ronda estrada cours route passage")
ROMANCE_LEAD = Pattern(r"\b(?:in|en|au|na|no|è|é|es|a|à)~$")
ROMAN_NUMERAL = Pattern(r"(?:x{1,3}[iv]{0,4}|iv)~")
COUNTED = Pattern("~" + word("volte giorni anni ore minuti persone veces días años horas minutos personas fois jours"))
NEXT_WORD = Pattern(r"(?:~(?:de~la|des?|du|la|le))? ~(?P<word>(?:[ld]')?[^\W\d_][\w-]{2,29}+) (?![:@']|\.\w)")
MORE_WORDS_OF_A_NAME = 3
FREE_NUMBER = Pattern(r"(?<![\w:])\d{1,5}[a-z]{0,3}\b(?!:)")


def find_addresses(text: Text) -> Iterator[Finding]:
    if HOME_HINTS.occur(text.lower, text.words):
        for match in HOME_STREET.all(text.cased):
            yield Finding("address", *match.span(1), 0.55, "the street where someone lives")
    if not text.digit_count:
        return
    if text.digit_count > 1:
        yield from _postcodes(text)
    if not FREE_NUMBER.search(text.lower):
        return
    done, taken = 0, set[int]()
    for start, end in sorted([*_number_first(text), *_number_last(text), *_fixed_forms(text)]):
        if end > done:
            done, _ = extend_on(text, end)
            if done == end and text.cased[start:end].islower() and (town := LAST_ITEM.match(text.lower, end)):
                done = town.end() if may_be_place(town["word"]) else end
            taken.update((start, end))
            yield Finding("address", extend_back(text, start), done, 0.8, "a street with a house number")
    yield from _without_type(text, taken)


def _number_first(text: Text) -> Iterator[Span]:
    for match in streets.NUMBER_NAME_TYPE.all(text.lower):
        if _is_name(match["name"]) and _is_english_street(text, match):
            yield match.span("all")
    for match in streets.NUMBER_TYPE_NAME.all(text.lower):
        if _is_name_after_type(text, match) and _is_prefixed_street(text, match):
            yield match.start(), _end_of_name(text, match)


def _number_last(text: Text) -> Iterator[Span]:
    for match in streets.NAME_TYPE_NUMBER.all(text.lower):
        first = match["name"].split()[0]
        if first in NOT_STREETS or not _is_name(first) or MEASURE.match(text.lower, match.end()):
            continue
        doubtful = match["doubtful"] or match["name"].endswith((" gate", " tee")) or len(match["name"]) < 7
        if not doubtful or _has_support(text, *match.span()):
            yield match.span()
    for match in streets.TYPE_NAME_NUMBER.all(text.lower):
        if (
            _is_name_after_type(text, match)
            and not MEASURE.match(text.lower, match.end("all"))
            and _is_prefixed_street(text, match)
        ):
            yield match.span("all")


def _fixed_forms(text: Text) -> Iterator[Span]:
    for pattern in (streets.FIXED_FORMS,) if text.lower.isascii() else (streets.FIXED_FORMS, streets.EAST_ASIAN):
        for match in pattern.all(text.lower):
            yield match.span()


def _is_name(name: str) -> bool:
    words = name.replace(",", "").split()
    crosses_sentences = any(len(each) > 5 and each.endswith(".") for each in words[:-1])
    return NOT_NAMES.isdisjoint(words) and not crosses_sentences


def _is_name_after_type(text: Text, match: re.Match[str]) -> bool:
    name = match["name"]
    if match["particle"] and match["clear"] and text.cased[slice(*match.span("name"))].istitle() and "." not in name:
        return True
    if match["particle"] or match["clear"]:
        name = " ".join(each for each in name.split() if each.strip(".,") not in streets.NAMES_ABROAD)
    return _is_name(name)


def _end_of_name(text: Text, match: re.Match[str]) -> int:
    """With no capitals to mark it, a name runs on to the first small word."""
    end = match.end() - match[0].endswith(".")
    if text.cased[match.start("name") : end].islower():
        for _ in range(MORE_WORDS_OF_A_NAME):
            more = NEXT_WORD.match(text.lower, end)
            if not more or not may_be_place(more["word"]):
                break
            end = more.end()
    return end


def _is_capitalised(text: Text, start: int, end: int) -> bool:
    words = [each for each in text.cased[start:end].split() if each not in PARTICLES]
    return bool(words) and not any(each.removeprefix("l'").removeprefix("d'")[:1].islower() for each in words)


def _has_support(text: Text, start: int, end: int) -> bool:
    """A cue before, or a flat or a postcode after."""
    return extend_on(text, end)[1] or CUE.distance(text.before(start)) <= 20


def _is_english_street(text: Text, match: re.Match[str]) -> bool:
    start, end = match.span("all")
    window, clear = text.before(start), match["type"] in streets.CLEAR_TYPES
    if extend_on(text, end)[1]:
        return True
    if match["name"].startswith("via "):
        return False
    if BEFORE_A_COUNT.search(window) and (YEAR.match(match["all"]) or not window.endswith(" in ")):
        return False
    if _is_capitalised(text, match.start("name"), end):
        return clear or not YEAR.match(match["all"]) or bool(POINTER.search(window))
    if CUE.distance(window) <= 12:
        return True
    ends_phrase = not text.lower[end : end + 2].strip().isalpha()
    pointed_at = bool(POINTER.search(window))
    return (clear and (pointed_at or ends_phrase)) or (window.endswith((" at ", "it's ")) and ends_phrase)


def _is_prefixed_street(text: Text, match: re.Match[str]) -> bool:
    """A "rue" or a "calle" is a street and little else. "Via", "place" and "am" need more to go on."""
    start, end = match.span("all")
    prefix, capitalised = match["prefix"], _is_capitalised(text, *match.span("name"))
    if prefix in ALSO_INITIALS:
        return not AFTER_A_NAME.search(text.cased[max(0, start - 24) : start]) and _reads_as_romance(text, match)
    if match["clear"] and (capitalised or prefix not in streets.ALSO_PLAIN_WORDS or match["particle"]):
        return True
    is_set_out = start < match.start("prefix") or text.lower.startswith(".", match.end("prefix"))
    if match["clear"] and is_set_out and all(map(may_be_place, match["name"].split())):
        return True
    if prefix in streets.GERMAN_PREPOSITIONS:
        return capitalised and (extend_on(text, end)[1] or HOME_CUE.distance(text.before(start)) <= 12)
    if prefix in SELDOM_ENGLISH and _reads_as_romance(text, match):
        return True
    if prefix == "via" and not text.cased.startswith("V", match.start("prefix")):
        return extend_on(text, end)[1] or HOME_CUE.distance(text.before(start)) <= 12
    titled = text.cased[match.start("prefix")].isupper() or start < match.start("prefix")
    return (capitalised and titled) or extend_on(text, end)[1]


def _reads_as_romance(text: Text, match: re.Match[str]) -> bool:
    """As "in via roma 12", "9 place de la république" and "corso italia 22, milano" do, whatever their case."""
    start, end = match.span("all")
    if COUNTED.match(text.lower, end) or (match["particle"] or "").startswith("di "):
        return False
    is_led = ROMANCE_LEAD.search(text.before(start)) and match["prefix"] != "place"
    has_town = TOWN_ENDS_IT.match(text.lower, end) and (start == 0 or match["prefix"] not in ("via", "place"))
    return bool(match["particle"] or is_led or has_town or ROMAN_NUMERAL.match(match["name"]))


def _without_type(text: Text, taken: set[int]) -> Iterator[Finding]:
    """Many streets have no word for "street". A cue or the rest of the address has to vouch for them."""
    done = 0
    for match in streets.WITHOUT_TYPE.all(text.lower):
        if match.start() < done or not taken.isdisjoint(match.span("last")):
            continue
        if _may_be_street(text, match) and (end := _vouched_end(text, match)):
            done = end
            start = extend_back(text, match.start())
            yield Finding("address", start, end, 0.65, "a name and a number, set out like an address", True)


def _may_be_street(text: Text, match: re.Match[str]) -> bool:
    name = match["name"].removeprefix("the ") if match["first"] else match["name"]
    words = name.split()
    if len(name) < 4 or words[0] in ORDINARY or not _is_name(name) or not NOT_STREETS.isdisjoint(words):
        return False
    if "_" in name or YEAR.match(match["last"] or "") or MEASURE.match(text.lower, match.end("all")):
        return False
    return not CUE.search(name) and not labelled_otherwise(name)


def _vouched_end(text: Text, match: re.Match[str]) -> int:
    start, end = match.span("all")
    window, capitalised = text.before(start), _is_capitalised(text, *match.span("name"))
    stop, backed = extend_on(text, end)
    vouched: object
    if backed:
        vouched = capitalised or POINTER.search(window)
    elif "," in (match["first"] or ""):
        vouched = HOME_CUE.distance(window) <= 8
    elif capitalised and match["first"]:
        is_no_hour = match["last"] or (len(match["first"]) > 3 and "," in text.lower[end:stop])
        vouched = (is_no_hour and window.endswith(" at ")) or CUE.distance(window) <= 8
    elif capitalised:
        vouched = HOME_CUE.distance(window) <= 10 or (TOWN_ENDS_IT.match(text.lower, end) and CUE.distance(window) <= 8)
    else:
        vouched = HOME_CUE.distance(window) <= 5 and (match["first"] or stop > end) and not window.endswith("address ")
    return stop if vouched and not labelled_otherwise(window[-10:]) else 0


def _postcodes(text: Text) -> Iterator[Finding]:
    """Codes that narrow a place down to a few houses."""
    for match in POSTCODE_ALONE.all(text.lower):
        window = text.before(match.start())
        as_printed = " " in match[0] and text.cased[slice(*match.span())].isupper() and not labelled_otherwise(window)
        if as_printed or min(POSTCODE_CUE.distance(window), CUE.distance(window)) <= 16:
            offset = max(0, match.start() - 100)
            lead = NAMED_HOUSE.search(text.cased[offset : match.start()])
            yield Finding(
                "address", offset + lead.start() if lead else match.start(), match.end(), 0.6, "a full postcode"
            )
    if text.digit_count >= 5:
        for match in TOWN_STATE_ZIP.all(text.cased):
            yield Finding("address", *match.span(), 0.6, "a town with its state and ZIP code")
