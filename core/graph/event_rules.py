"""Sentences that tell of something that happened, and how much each matters in a life."""

import re
from dataclasses import dataclass
from itertools import islice

from likeness.core.facts.relations import KINSHIP, ROLES
from likeness.core.graph.clauses import ADVERB, MOST_MATCHES, MY_ROLE, OPENING, Sentence, relative
from likeness.core.graph.names import INNER_NAME, name_at, word_set
from likeness.core.graph.statements import Happening, Party
from likeness.core.language import dates
from likeness.core.language.dates import When
from likeness.core.language.words import STOP_WORDS

TURNING_POINTS = word_set(
    """
    born married engaged divorced moved relocated emigrated graduated retired resigned quit fired hired promoted
    adopted died diagnosed founded launched opened published elected appointed enlisted enrolled accepted joined
    started began begun won passed failed lost signed proposed finished completed injured broke broken sold chosen
    applied submitted rejected
    """
)
DEEDS = word_set(
    """
    went took taken got gotten had made met ran bought gave given wrote written found saw did visited attended
    travelled traveled flew drove sailed arrived returned left came spent sent received decided chose retook
    volunteered organized organised hosted performed competed tried built created painted booked held taught spoke
    set put read hurt fell sang swam rode caught led paid shot threw beat became become been hit shut landed
    participated watched discovered invited offered
    """
)
NO_DEEDS = word_set(
    """
    wanted needed liked loved hated enjoyed wondered hoped wished seemed looked sounded used supposed guessed figured
    mentioned asked noticed remembered agreed appreciated meant believed imagined expected missed chatted overwhelmed
    excited tired stoked thrilled pumped interested amazed impressed inspired motivated determined blessed scared
    worried stressed surprised pleased bored hooked obsessed relaxed need feed indeed speed exceed proceed succeed
    called replied answered happened stayed kept focused touched attached included added forgot checked bed red
    """
)
BEGINNINGS = word_set("starting moving opening launching joining expecting leaving")
UNDERTAKINGS = BEGINNINGS | word_set(
    """
    getting planning preparing training learning writing working taking running organizing organising hosting applying
    studying volunteering practicing practising rehearsing building reading doing going heading flying start move
    leave off expanding considering gonna
    """
)
MILESTONES = word_set(
    """
    job promotion career business company interview internship degree exam exams test school university college
    wedding baby pregnant funeral hospital surgery operation accident injury diagnosis house flat apartment trip
    vacation holiday award prize medal trophy competition tournament championship marathon race contract deal book
    novel exhibition concert festival conference class classes course workshop club group team event show project
    dog puppy cat kitten car office campaign program programme party game performance presentation speech meeting
    flood fire storm audition charity lessons
    """
)
RECENT = word_set("just recently finally lately officially first new")
PLAIN_DATES = word_set("last ago today tonight yesterday yday tomorrow tmrw weekend week") | {*dates.WEEKDAYS}
PLAIN_DATES |= {*dates.MONTHS, *map(str, range(1500, 2100))} - {"may"}
SMALL_TALK = word_set("you your u ur yours pic photo picture thanks thank glad always never usually often sometimes")
ERRANDS = word_set("bed home sleep shower lunch breakfast nap bus email text message idea feeling point question")
VAGUE = word_set("great good awesome amazing fun time blast really much lot lots something things stuff busy hey")
BEFALLS = word_set("born died passed broke opened won launched flooded stolen published accepted married graduated")
VERBS = TURNING_POINTS | DEEDS | UNDERTAKINGS
FIRST_PERSON = word_set("i we im ive my our me")
STRONG_CUES = TURNING_POINTS | BEFALLS | PLAIN_DATES
OWN_CUES = STRONG_CUES | RECENT | BEGINNINGS | DEEDS - {"been"}
ALL_CUES = OWN_CUES | UNDERTAKINGS

HELPER = rf"{ADVERB}|am|are|was|were|have|had(?= \w+ed\b)|(?:had|got|managed) to|been(?= \w+(?:ing|ed)\b)"
VERB = r"(?P<verb>[a-z]+)(?![\w'’])"
BY_ME = re.compile(
    rf"\b(?:[Ii](?:m|ve)?|[Ww]e|[Mm]e and (?:my )?\w+)(?P<helpers>(?:['’](?:m|re|ve))?(?:,? (?:{HELPER})\b,?)*+) {VERB}"
)
IMPLIED = re.compile(rf"{OPENING.pattern}(?P<helpers>been )?{VERB}", re.I)
TO_ME = re.compile(r"\b(?:invited|offered|hired|promoted|fired|awarded|asked|chose|picked|surprised) (?:me|us)\b")
AROUND_ME = re.compile(r"\b(?:[Tt]here (?:was|were)|(?:[Mm]y|[Oo]ur) (?:[\w-]+ ){1,3}(?:was|were|got|had|\w+ed))\b")
OWNED = re.compile(MY_ROLE + ",? ?", re.I)
BACKGROUND = re.compile(r"\b(?:since|when|after|before|while|that|what|which|how|why|where|time|as|like|until) $", re.I)
NO_DEED_AFTER = re.compile(
    r" (?:to (?:say|admit|go\b|ask|tell)|(?:it|this)\b ?[.!,]|you\b|your\b|no\b|not\b|nothing|a (?:feeling|question)|"
    r"forward|for (?:it|you)|my best|sure|how\b|me\b|well\b|good\b|ok\b|great\b|keep\b|be\b)",
    re.I,
)
A_STEP_AFTER = re.compile(r" (?:up|down|\w+ed|(?:a|an|the) (?:new )?(?:job|offer))\b")
LEAST_WEIGHT = 0.33
LEAST_WEIGHT_OF_OTHERS = 0.6


@dataclass(frozen=True, slots=True)
class Deed:
    start: int
    end: int
    weight: float
    is_ahead: bool = False
    about: Party | None = None


def event_cues(words: set[str], *, is_persona: bool) -> set[str]:
    """The words that may tell of an event. Of other people's lives, only turning points and dated doings are kept."""
    if not is_persona:
        has_verb = not VERBS.isdisjoint(words) or not BEFALLS.isdisjoint(words)
        return words & STRONG_CUES if has_verb else set()
    return words & (ALL_CUES if not MILESTONES.isdisjoint(words) else OWN_CUES)


def find_event(sentence: Sentence) -> Happening | None:
    if sentence.is_question:
        return None
    deed = max(_deeds(sentence), key=lambda deed: deed.weight, default=None)
    if not deed:
        return None
    message = sentence.message
    stated = None
    if not dates.CUES.isdisjoint(sentence.words) or re.search(r"\d", sentence.text):
        stated = sentence.date_near(deed.start, deed.end, future=deed.is_ahead)
    if not (when := stated or when_told(sentence)):
        return None
    weight = weigh(sentence, deed.weight, is_dated=bool(stated))
    if weight < (LEAST_WEIGHT if message.is_persona else LEAST_WEIGHT_OF_OTHERS) or not sentence.asserts(deed.end):
        return None
    return Happening(
        message_id=message.id,
        speaker=sentence.me.name,
        quote=sentence.quote(deed.start, deed.end),
        timestamp=message.timestamp,
        day=when.day,
        precision=when.precision,
        weight=weight,
        planned=bool(stated and sentence.said and when.day > sentence.said),
        about=deed.about,
    )


def when_told(sentence: Sentence) -> When | None:
    """A document's own date says little about when its stories happened."""
    return When(sentence.said, "told") if sentence.said and not sentence.message.is_document else None


def weigh(sentence: Sentence, of_verb: float, *, is_dated: bool) -> float:
    words = sentence.words
    substance = sum(len(word) > 2 for word in words - STOP_WORDS - VAGUE - dates.CUES)
    weight = (
        of_verb
        + 0.22 * is_dated
        + 0.12 * (not RECENT.isdisjoint(words))
        + 0.08 * min(2, len(words & MILESTONES))
        + 0.05 * bool(INNER_NAME.search(sentence.text))
        + 0.02 * min(substance, 7)
        - 0.15 * (substance < 2)
        - 0.12 * (not SMALL_TALK.isdisjoint(words))
        - 0.15 * (not ERRANDS.isdisjoint(words) and MILESTONES.isdisjoint(words))
    )
    return round(min(1.0, max(0.0, weight)), 2)


def _deeds(sentence: Sentence) -> list[Deed]:
    text, words = sentence.text, sentence.words
    found = list(islice(BY_ME.finditer(text), MOST_MATCHES)) if not FIRST_PERSON.isdisjoint(words) else []
    if not sentence.message.is_document and (implied := IMPLIED.match(text)):
        verb = implied["verb"].lower()
        is_verb = verb in VERBS and not re.match(r" (?:is|was|are|can|has|by)\b", text[implied.end() :])
        if is_verb and (implied["helpers"] or verb not in UNDERTAKINGS) and verb not in ("read", "set", "put", "did"):
            found.append(implied)
    deeds = [deed for match in found if (deed := _own_deed(sentence, match))]
    if not BEFALLS.isdisjoint(words):
        deeds += _befallen(sentence)
    if ("me" in words or "us" in words) and (done := TO_ME.search(text)) and not _is_denied(text[: done.start()][-12:]):
        deeds.append(Deed(*done.span(), 0.22))
    if not deeds and not PLAIN_DATES.isdisjoint(words) and (done := AROUND_ME.search(text)):
        deeds += [] if _is_denied(text[done.end() :][:12]) else _of_mine(sentence, *done.span(), 0.1)
    return deeds


def _is_denied(text: str) -> bool:
    return re.search(r"\b(?:not|never|no|nobody|nothing)\b|n['’]t", text, re.I) is not None


def _own_deed(sentence: Sentence, match: re.Match[str]) -> Deed | None:
    text = sentence.text
    verb, helpers = match["verb"].lower(), (match["helpers"] or "").lower()
    if verb in NO_DEEDS or not (verb in VERBS or verb.endswith("ed") or helpers.endswith(" to")):
        return None
    if NO_DEED_AFTER.match(text, match.end()) or not (weight := _verb_weight(verb, helpers, text, match)):
        return None
    if BACKGROUND.search(text, max(0, match.start() - 8), match.start()):
        if sentence.message.is_document:
            return None  # In "he died in 1702, before I was born", the date is not the birth's.
        weight -= 0.25
    is_ahead = verb in UNDERTAKINGS and not re.search("been| to$", helpers)
    return Deed(match.start(), match.end(), weight, is_ahead)


def _verb_weight(verb: str, helpers: str, text: str, match: re.Match[str]) -> float:
    if helpers.endswith(" to"):
        is_duty = re.search(r"['’]ve|have", helpers) or verb in ("say", "admit", "go", "ask", "tell", "keep", "be")
        return 0 if is_duty else 0.2
    if verb in UNDERTAKINGS:
        is_habit = verb in ("start", "move", "leave") and not re.search(r" (?:in|on|next|at) ", text[match.end() :])
        return 0 if is_habit or re.search(r"\b(?:was|were)\b", helpers) else 0.22 if verb in BEGINNINGS else 0.12
    is_state = re.search(r"['’](?:m|re)|\b(?:am|are)\b", helpers) or match[0][:3].lower() == "im "
    if (is_state and verb != "engaged") or (verb == "been" and not text.startswith(" to ", match.end())):
        return 0
    if verb in TURNING_POINTS:
        return 0.35
    return (0.2 if verb in DEEDS else 0.17) + 0.15 * bool(A_STEP_AFTER.match(text, match.end()))


def _befallen(sentence: Sentence) -> list[Deed]:
    """In "my car broke down" the event is the speaker's, and in "my brother Otto married Rafael", Otto's."""
    text, deeds = sentence.text, []
    for mine in islice(re.finditer(r"\b(?:my|our) ", text, re.I), MOST_MATCHES):
        following = re.finditer(r"[\w'’-]+", text[mine.end() : mine.end() + 45])
        verb = next((word for word in following if word[0] in BEFALLS), None)
        between = text[mine.end() : mine.end() + verb.start()] if verb else ""
        if not verb or not 0 < len(between.split()) <= 4 or _is_denied(between):
            continue
        if re.search(r"\b(?:i|we|and|be|to)\b", between, re.I):
            continue
        deeds += _of_mine(sentence, mine.start(), mine.end() + verb.end(), 0.3)
    return deeds


def _of_mine(sentence: Sentence, start: int, end: int, weight: float) -> list[Deed]:
    """If the subject is a person, the event is theirs, and counts only if they are close to the speaker."""
    if not (owned := OWNED.match(sentence.text, start)):
        return [Deed(start, end, weight)]
    name, role = name_at(sentence.text, owned.end()), ROLES[owned["role"].lower()]
    about = sentence.party(name, role.holder_type) if name else relative(sentence, owned["role"])
    is_close = role.type in KINSHIP | {"pet_of", "partner_of", "friend_of"}
    return [Deed(start, end, weight, about=about)] if is_close else []
