"""The parts of an address around its street: flat, town, region, postcode and country."""

import re

from likeness.core.privacy.detection.folding import Text
from likeness.core.privacy.detection.lookalikes import UNIT as MEASURE
from likeness.core.privacy.detection.ordinary import ORDINARY
from likeness.core.privacy.detection.patterns import UNSPACED, Pattern, vocabulary
from likeness.core.privacy.detection.streets import NOT_NAMES, PARTICLES, POSTCODE, UNIT

GAP = r"(?: \.?~{0,2} [,\n] [\s,]{0,4} (?:[>*•-]~)? | ~-~ | \.?~ )"
PART = Pattern(rf"""(?i)
    (?P<gap>{GAP}) (?: (?P<unit>{UNIT}) | (?P<postcode>{POSTCODE})
    | (?P<word>\(?[^\W\d_{UNSPACED}][\w'-]{{0,29}}+\)?) (?![:@]|\.\w) )
""")
LEAD = Pattern(
    rf"(?: \b{UNIT}{GAP} (?:[a-z]{{2,20}}~(?:house|court|building|tower),?~)? | (?<![\w:.,/-])\d{{1,5}}~ ) $"
)
ZIP = Pattern(r"~\d{5}\b")
CORNER = Pattern(r"(?:the~)?corner~of~$")
ABBREVIATED = Pattern(r"(?:\b(?:st|str|ave|rd|dr|blvd|ln|ct)|\d)$")
NOT_TOWNS = (NOT_NAMES | ORDINARY | vocabulary("phone tel mobile fax call ring bring best regards love dear")) - {"new"}
WHEN_AND_HOW = vocabulary("""
    demain aujourd'hui hier soir matin midi vers après avant chez près côté face juste donc alors puis voilà stp svp
    bisous bises viens passe sonne code étage porte bâtiment mañana hoy luego vale domani stasera grazie morgen heute
    lundi mardi mercredi jeudi vendredi samedi dimanche quand comme est c'est j'y t'attends mate love babe till til
""")
LEADS_TO_TOWN = ("in", "a", "en", "and")
MOST_PARTS, MOST_WORDS = 14, 7


def may_be_place(lower: str) -> bool:
    return lower not in NOT_TOWNS and lower not in WHEN_AND_HOW


def extend_back(text: Text, start: int) -> int:
    for pattern in (LEAD, LEAD, CORNER):
        offset = max(0, start - 48)
        if match := pattern.search(text.lower[offset:start]):
            start = offset + match.start()
    return start


def extend_on(text: Text, end: int) -> tuple[int, bool]:
    """Where the address ends, and whether a flat, or a postcode with its town, was in it.

    Capitalised words are taken on trust. Others count only beside a postcode, or once a flat or a postcode follows.
    """
    backed, trusting, words, town_is_due = False, True, 0, False
    for part in _parts(text, end):
        if not part["word"]:
            backed = backed or bool(part["unit"]) or (words > 0 and len(part["postcode"]) > 4)
            end, trusting, town_is_due = part.end(), True, bool(part["postcode"]) and words == 0
            continue
        words += 1
        if part["word"] in PARTICLES or part["word"] in LEADS_TO_TOWN:
            continue
        capitalised = not part["word"].lstrip("(").removeprefix("d'")[0].islower()
        is_item = "," in part["gap"] and text.lower[part.end() : part.end() + 1] in ("", ",", ".", "\n")
        trusting = (
            trusting and (capitalised or town_is_due or (is_item and backed)) and (backed or _is_short_line(text, part))
        )
        backed = backed or (town_is_due and capitalised and "," in text.lower[max(0, part.start() - 12) : part.start()])
        end, town_is_due = part.end() if trusting else end, False
    return end, backed


def _parts(text: Text, place: int) -> list[re.Match[str]]:
    parts: list[re.Match[str]] = []
    words = 0
    while len(parts) < MOST_PARTS and (part := PART.match(text.cased, place)):
        words += bool(part["word"])
        if words > MOST_WORDS or not _belongs(text, part):
            break
        parts.append(part)
        place = part.end()
    return parts


def _belongs(text: Text, part: re.Match[str]) -> bool:
    before = text.lower[max(0, part.start() - 6) : part.start()]
    if part["gap"][0] == "." and "," not in part["gap"] and not ABBREVIATED.search(before):
        return False
    if part["postcode"]:
        is_year = before.endswith(" in") and part["postcode"].startswith(("19", "20")) and len(part["postcode"]) == 4
        return not is_year and not MEASURE.match(text.lower, part.end())
    name = part["word"]
    if not name:
        return True
    if part["gap"] == ". " and before[-1].isdigit():
        return False
    if name in LEADS_TO_TOWN:
        following = text.cased[part.end() + 1 : part.end() + 2]
        return part["gap"] == " " and (following.isupper() or (following.isdigit() and name == "in"))
    is_state = len(name) == 2 and ((name.isupper() and name != "OK") or bool(ZIP.match(text.lower, part.end())))
    is_article = name.lower() in PARTICLES and text.cased[part.end() + 1 : part.end() + 2].isupper()
    return is_state or is_article or name in PARTICLES or name.lower() not in NOT_TOWNS


def _is_short_line(text: Text, part: re.Match[str]) -> bool:
    """A town on a line of its own has few words after it."""
    return "\n" not in part["gap"] or len(text.lower[part.end() : part.end() + 40].partition("\n")[0].split()) <= 3
