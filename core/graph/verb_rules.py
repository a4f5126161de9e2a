"""Relations that a verb states: "I moved to Bristol", "my sister works at Harbour Maps", "Keimer hired me"."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from likeness.core.facts.relations import TYPES, EntityType
from likeness.core.graph.clauses import MOST_MATCHES, Sentence, Subject, subject_of
from likeness.core.graph.names import CAPITAL, Name, is_shouted, name_at, name_before, word_set
from likeness.core.graph.role_rules import Finding
from likeness.core.graph.statements import Fact, Party, Phase, role_fact

JOB = r"(?: as (?:an? |the )?(?:[\w-]+ ){0,2}[\w-]+)?"
A_JOB = r"(?:a|an|the|my) (?:[\w-]+ ){0,2}(?:job|role|position|post|internship|contract)"
BACK = r"(?: back| out| over| up| down| abroad| home| away| here| only| twice)?"
FROM = r"(?: from (?-i:[A-Z])\w+(?: (?-i:[A-Z])\w+)?)?"
TRIP = r"(?:trip|vacation|holiday|honeymoon|voyage|journey|visit)"
SOME_TIME = r"(?: (?:last|this) \w+| yesterday| recently| once)?"
DEGREE = r"(?:degree|phd|masters?|master['’]s|mba|doctorate|bachelor['’]?s)"
OFFICE = r"(?:member|fellow|president|chair(?:man|woman)?|secretary|treasurer|clerk|trustee|captain)"
TRADES = (
    r"(?:\w{3,}(?:er|or|ist|ian|ant|ent)|nurse|chef|intern|head|lead|ceo|cto|paramedic|mechanic|architect|analyst|"
    r"engineer|associate|executive|clerk|cook|midwife|vet|dev|pm)(?<!member)(?<!customer)(?<!student)(?<!patient)"
    r"(?<!visitor)(?<!client)(?<!resident)(?<!winner)(?<!user)(?<!speaker)(?<!sucker)(?<!volunteer)(?<!regular)"
)
AFTER_A_NAME = word_set(
    """
    a about after again ago all alone already an and as at back because before btw but by during early earlier for
    from haha here i if in it just last late later lol many most near next now on once only or over recently right
    several since so some soon still than the then there this though three till to today together tomorrow tonight
    too twice two until was we when where which while who with within without yesterday years yet am is four five
    six full part anymore instead first via through
    """
)
NEXT_WORD = re.compile(r" ([a-z]+)")
BEING = re.compile(r"['’](?:m|re|s)|\b(?:am|is|are|been|was|were|went on|continued|ended up)\b")
BYGONE = re.compile(r"\b(?:was|were|had|used to|did|went on|continued)\b")
STILL = re.compile(r"['’](?:ve|s)|\b(?:have|has)\b")
MY_TRIP = re.compile(rf"\b(?:my|our) (?:(?!next|upcoming|future|dream|planned)[\w-]+ ){{0,2}}{TRIP}s? to ", re.I)
MY_ORIGIN = re.compile(r"\b[Mm]y (?:home ?town|home country|native (?:town|city|country))(?:,| is| of)? ")
LOOKS_AHEAD = re.compile(
    r"\b(?:plan\w*|next|soon|will|wait|excited|book\w*|cancel\w*|forward|upcoming|tomorrow)\b", re.I
)
EMPLOYS_ME = re.compile(
    r" (?:has |had |just |then )?(?:(?:hired|employed|employs|manages|promoted|fired|sacked) me\b|took me on\b|"
    r"(?:paid|pays) (?:me )?my (?:[\w'’]+ ){0,3}(?:wages|salary)\b)"
)


@dataclass(frozen=True, slots=True)
class Rule:
    """`needs` names the types that the object must evidently have; without it, any name not evidently other."""

    cues: frozenset[str]
    phrase: re.Pattern[str]
    type: str
    phase: Phase
    confidence: float
    needs: tuple[EntityType, ...]


def rule(
    cues: str, phrase: str, relation: str, phase: Phase, confidence: float = 0.85, *, needs: tuple[EntityType, ...] = ()
) -> Rule:
    """The phrase follows one of the cues, and the object's name follows the phrase."""
    pattern = re.compile(rf"\b(?:{'|'.join(cues.split())}){phrase} (?P<the>the )?(?=(?-i:[^\Wa-z\d]))", re.I)
    return Rule(word_set(cues), pattern, relation, phase, confidence, needs)


PLACE: tuple[EntityType, ...] = ("place",)
PERSON: tuple[EntityType, ...] = ("person",)
INSTITUTION: tuple[EntityType, ...] = ("organisation",)
RULES = [
    rule(
        "live lives living reside resides based", r"(?: here| now| out| up| down| alone)? in", "lives_in", "holds", 0.9
    ),
    rule("lived resided lodged", r"(?: \w+ (?:years?|months?))? (?:in|at)", "lives_in", "held"),
    rule("moved relocated emigrated removed moving relocating", rf"{BACK}{FROM} to", "lives_in", "begins"),
    rule("settled", r"(?: down)? (?:in|at)", "lives_in", "begins", 0.8),
    rule("moved emigrated", rf"{BACK} (?:from|out of)", "lives_in", "ends", 0.8),
    rule("born", r"(?: and (?:raised|bred))?(?: in \d{4})? (?:in|at)", "born_in", "holds", 0.95),
    rule("grew raised", r"(?: up)? (?:in|near)", "comes_from", "holds", 0.9),
    rule("come comes", r"(?: originally)? from", "comes_from", "holds", 0.75),
    rule("from", "", "comes_from", "holds", 0.8),
    rule(
        "went flew drove travelled traveled sailed been returned journeyed",
        rf"{BACK}{FROM} to",
        "visited",
        "held",
        0.75,
    ),
    rule("came proceeded rode walked", rf"{BACK}{FROM} to", "visited", "held", 0.7, needs=PLACE),
    rule("sailed embarked flew", r" (?:for|from)", "visited", "held", 0.65, needs=PLACE),
    rule("reached", "", "visited", "held", 0.7, needs=PLACE),
    rule("visited toured explored", "", "visited", "held", 0.8),
    rule("arrived landed stayed", r"(?: safe| safely| back)? (?:in|at)", "visited", "held", 0.75),
    rule("was were", r"(?: just| back| over)? in", "visited", "held", 0.7, needs=PLACE),
    rule("got came returned", r"(?: back| home) from", "visited", "held", 0.75),
    rule("took had went did made", rf"(?: on)? an? (?:[\w-]+ ){{0,2}}{TRIP}{SOME_TIME} (?:to|in)", "visited", "held"),
    rule("spent", r" (?:[\w-]+ ){1,3}(?:days?|weeks?|weekend|months?|years?|summer) in", "visited", "held", 0.8),
    rule(
        "went took had met",
        r" (?!been|to be|an? (?:friend|idea|dream))(?:[\w-]+ ){1,6}in",
        "visited",
        "held",
        0.6,
        needs=PLACE,
    ),
    rule("work works working intern interning", rf"{JOB} (?:at|for)", "works_at", "holds", 0.9),
    rule("worked interned", rf"{JOB} (?:at|for)", "works_at", "held"),
    rule("teach teaches teaching", r"(?: \w+)? at", "works_at", "holds", 0.8),
    rule("start started starting began", rf"(?: work| working| {A_JOB})?{JOB} at", "works_at", "begins", 0.8),
    rule("got took landed accepted have", rf" {A_JOB}{JOB} (?:at|with)", "works_at", "begins"),
    rule("hired employed", r" (?:by|at)", "works_at", "begins"),
    rule("a an the", rf" (?:[\w-]+ ){{0,2}}{TRADES} at", "works_at", "holds", 0.75),
    rule("quit left lost", rf" {A_JOB}{JOB} (?:at|with)", "works_at", "ends", 0.9),
    rule("resigned retired fired sacked", r" from", "works_at", "ends"),
    rule("laid", r" off (?:from|by|at)", "works_at", "ends"),
    rule("quit left leaving", "", "left", "ends", 0.7),
    rule("study studies studying", r"(?: [\w-]+){0,3}? at", "studied_at", "holds"),
    rule("studied", r"(?: [\w-]+){0,3}? at", "studied_at", "held", 0.9),
    rule("a", r" (?:\w+ )?student at", "studied_at", "holds"),
    rule("did got finished", rf" (?:a|my) {DEGREE}(?: in \w+(?: \w+)?)? (?:at|from)", "studied_at", "held"),
    rule("graduated", r" from", "studied_at", "ends", 0.9),
    rule("enrolled", r" (?:at|in)", "studied_at", "begins", 0.8),
    rule("signed", r" (?:with|for)", "member_of", "begins", 0.7),
    rule("joined", "", "member_of", "begins", 0.75),
    rule("chosen elected appointed made", rf" (?:an? )?{OFFICE} (?:of|to)", "member_of", "begins", 0.8),
    rule("a", r" member of", "member_of", "holds"),
    rule("volunteer volunteers volunteering", r" (?:at|for|with)", "member_of", "holds", 0.8, needs=INSTITUTION),
    rule("play plays playing sing sings", r" (?:for|in)", "member_of", "holds", 0.75, needs=INSTITUTION),
    rule("founded cofounded established", "", "founded", "begins"),
    rule("founded formed started", r" [^.;]{1,90}, which (?:we|I) (?:called|named)", "founded", "begins", 0.7),
    rule("started formed opened launched", r" (?:a|an|my|our) (?:\w+ ){1,3}called", "founded", "begins", 0.7, needs=()),
    rule("attended ran finished entered won", "", "attended", "held", 0.8, needs=("event",)),
    rule("spoke competed performed was were", r" (?:at|in)", "attended", "held", 0.8, needs=("event",)),
    rule("married", "", "spouse_of", "begins", 0.9),
    rule("married", " to", "spouse_of", "holds", 0.9),
    rule("got", " married to", "spouse_of", "begins", 0.9),
    rule("divorced", "(?: from)?", "spouse_of", "ends"),
    rule("dating engaged", "(?: to)?", "partner_of", "holds", 0.8),
    rule("got started", " (?:engaged to|dating)", "partner_of", "begins"),
    rule("broke split", " up with", "partner_of", "ends"),
    rule("work works working", " with", "colleague_of", "holds", 0.7, needs=PERSON),
    rule("worked", " with", "colleague_of", "held", 0.7, needs=PERSON),
    rule("report reports", " to", "reports_to", "holds"),
    rule("live lives living", " with", "lives_with", "holds", 0.8),
    rule("lived lodged boarded", " with", "lives_with", "held", 0.75),
    rule("moved", " in with", "lives_with", "begins"),
    rule("friends", " with", "friend_of", "holds", 0.8),
    rule("met", "(?: with| up with)?", "met", "held", 0.75),
    rule("met", r" (?:a|an|this|someone)(?: [\w-]+){0,3}?(?:,| named| called)", "met", "held", 0.75),
    rule("had talked spoke chatted", r"(?: a \w+)? (?:with|to)(?: [\w-]+){1,3}? (?:named|called)", "met", "held", 0.7),
    rule("ran bumped", " into", "met", "held", 0.7, needs=PERSON),
    rule("became acquainted", "(?: acquainted)? with", "knows", "holds", 0.75),
]
RULES_BY_CUE: dict[str, list[int]] = defaultdict(list)
for _number, _rule in enumerate(RULES):
    for _cue in _rule.cues:
        RULES_BY_CUE[_cue].append(_number)
CUES = frozenset(RULES_BY_CUE)
OTHER_CUES = word_set(
    "hired employed employs manages promoted fired sacked wages salary met hometown town country city"
)
BEFORE_A_NAME = """
    in at to from with for the by of near into called named visited toured explored quit left leaving joined founded
    cofounded established attended ran finished entered won married divorced dating engaged met reached
"""
OBJECT = re.compile(
    rf"[{CAPITAL}](?<=[a-z] .)(?:{'|'.join(rf'(?<=(?i:{word}) .)' for word in BEFORE_A_NAME.split())})\w"
)
SCHOOLS = word_set("university uni college school academy")


def verb_cues(text: str, words: set[str]) -> set[str]:
    """Pieces, in lower case, of the sentences that may hold a verb's object. `text` has its known names capitalised."""
    found = {text[max(0, name.start() - 3) : name.end()].lower() for name in OBJECT.finditer(text)}
    return found | (words & OTHER_CUES)


def find_verbs(sentence: Sentence) -> Iterator[Finding]:
    for number in sorted({number for cue in sentence.words & CUES for number in RULES_BY_CUE[cue]}):
        for found in islice(RULES[number].phrase.finditer(sentence.text), MOST_MATCHES):
            yield from _apply(RULES[number], sentence, found)
    yield from _trips(sentence)
    yield from _origins(sentence)
    yield from _employers(sentence)


def _apply(rule: Rule, sentence: Sentence, found: re.Match[str]) -> Iterator[Finding]:
    name = whole_name(sentence.text, found.end())
    if not name or not (subject := subject_of(sentence, found.start())):
        return
    verb = found[0].split()[0].lower()
    phase = _phase(rule.phase, verb, subject)
    fact = phase and _fact(rule, subject.party, name, sentence, has_article=bool(found["the"]))
    if not phase or not fact:
        return
    is_planned = phase == "begins" and (verb.endswith("ing") or verb == "start")
    confidence = rule.confidence - 0.1 * (subject.is_implied + is_planned)
    yield Finding(fact, subject.start, name.end, confidence, phase, is_planned)
    if subject.party.whose:
        yield Finding(role_fact(subject.party, subject.role, sentence.me), subject.start, name.end, 0.8)


def whole_name(text: str, start: int) -> Name | None:
    """A name that is the object itself, not "Tom's party" or "Pride events"."""
    name = name_at(text, start)
    if not name or text.startswith(("'s", "’s"), name.end):
        return None
    following = NEXT_WORD.match(text, name.end)
    return name if not following or following[1] in AFTER_A_NAME else None


def _phase(phase: Phase, verb: str, subject: Subject) -> Phase | None:
    """The rule's phase as the helpers change it, or None if the verb needs a helper that is not there."""
    helpers = subject.helpers
    is_being = bool(BEING.search(helpers)) or subject.is_implied
    if verb in (
        "a",
        "an",
        "the",
        "from",
        "friends",
        "based",
        "engaged",
        "raised",
        "hired",
        "employed",
        "fired",
        "sacked",
    ):
        if not BEING.search(helpers):
            return None
    elif verb.endswith("ing") and verb != "sing" and not is_being:
        return None
    elif subject.is_implied and not re.search(r"(?:ed|ing|went|took|got|met|born|grew|been|flew|quit|left)$", verb):
        return None  # An order: "Work with Tom".
    elif verb in ("removed", "visited", "left", "joined") and re.search(r"\b(?:was|were|been)\b", helpers):
        return None
    if phase == "holds" and BYGONE.search(helpers):
        return "held"
    return "holds" if phase == "held" and verb in ("lived", "worked") and STILL.search(helpers) else phase


def _fact(rule: Rule, subject: Party, name: Name, sentence: Sentence, *, has_article: bool) -> Fact | None:
    relation, evident = rule.type, name.evident_type
    if rule.needs and evident not in rule.needs:
        return None
    relation = _fitting_type(relation, name)
    if relation not in TYPES:
        return None
    wanted = TYPES[relation].object_type
    if wanted == "person" and is_shouted(sentence.text, name):
        return None
    if relation == "studied_at" and evident == "place":
        wanted = "place"  # "I studied at Leeds".
    if evident not in (None, wanted) or (
        has_article and not evident and relation not in ("works_at", "founded", "member_of")
    ):
        return None
    return Fact(subject=subject, type=relation, object=sentence.party(name, wanted))


def _fitting_type(relation: str, name: Name) -> str:
    """The object tells what some verbs mean: one goes to a town, a festival or a university."""
    evident = name.evident_type
    if relation == "visited" and evident == "event":
        return "attended"
    if relation == "visited" and not SCHOOLS.isdisjoint(name.key.split()):
        return ""  # As a student or for the day?
    if relation == "works_at" and evident == "person":
        return "reports_to"
    if relation == "left":
        return "works_at" if evident == "organisation" and SCHOOLS.isdisjoint(name.key.split()) else ""
    return relation


def _trips(sentence: Sentence) -> Iterator[Finding]:
    for found in MY_TRIP.finditer(sentence.text):
        start = found.end() + 4 * sentence.text.startswith("the ", found.end())
        name = whole_name(sentence.text, start)
        if name and name.evident_type in (None, "place") and not LOOKS_AHEAD.search(sentence.text):
            fact = Fact(subject=sentence.me, type="visited", object=sentence.party(name, "place"))
            yield Finding(fact, found.start(), name.end, 0.7, "held")


def _origins(sentence: Sentence) -> Iterator[Finding]:
    for found in MY_ORIGIN.finditer(sentence.text):
        name = whole_name(sentence.text, found.end())
        if name and (name.evident_type == "place" or (not name.evident_type and "," not in found[0])):
            fact = Fact(subject=sentence.me, type="comes_from", object=sentence.party(name, "place"))
            yield Finding(fact, found.start(), name.end, 0.8)


def _employers(sentence: Sentence) -> Iterator[Finding]:
    for found in EMPLOYS_ME.finditer(sentence.text) if "me" in sentence.words or "my" in sentence.words else ():
        if (name := name_before(sentence.text, found.start())) and name.evident_type != "place":
            phase: Phase = "ends" if re.search("fired|sacked", found[0]) else "holds"
            phase = "held" if re.search("paid|employed", found[0]) else phase
            if name.evident_type == "organisation":
                fact = Fact(subject=sentence.me, type="works_at", object=sentence.party(name, "organisation"))
            else:
                fact = role_fact(sentence.party(name), "employer", sentence.me)
            yield Finding(fact, name.start, found.end(), 0.7, phase)
