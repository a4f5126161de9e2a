"""Just enough grammar: who a verb is about, and whether its sentence asserts anything."""

import re
from dataclasses import dataclass
from datetime import date

from likeness.core.facts.relations import ROLES, EntityType
from likeness.core.graph.names import Name, name_at, name_before
from likeness.core.graph.statements import Party, voice_of
from likeness.core.language.dates import When, find_dates
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose, excerpt

ROLE = "|".join(sorted(ROLES, key=len, reverse=True))
QUALITY = (
    r"(?:little|lil|big|baby|kid|older|younger|elder|eldest|oldest|youngest|middle|twin|only|own|first|second|new|old|"
    r"good|close|closest|dear|dearest|late|lovely|beloved|amazing|wonderful|sweet|great|intimate|worthy|honou?red|"
    r"chief|childhood|school|college|uni|work|line|next-door|former|ex|then|other|rescue|pet|\w+-year-old),?[ -]"
)
MY_ROLE = rf"\b(?P<mine>my|our) (?P<quality>(?:{QUALITY}){{0,3}})(?P<role>{ROLE})(?![\w-])"
FORMER = re.compile(
    r"\b(?:ex|former|late|then)\b|\bold (?=boss|manager|\w+mate|colleague|teacher|neighbo|dog|cat)", re.I
)
ADVERB = (
    r"just|finally|recently|actually|also|still|now|currently|already|even|then|first|once|only|officially|both|all|"
    r"really|literally|totally|soon|afterwards|accordingly|therefore|immediately|eventually|originally|lately|again|"
    r"unfortunately|sadly|luckily|successfully|accidentally|kinda|basically|later|jus|at length|at last|however"
)
HELPER = r"am|are|is|was|were|have|has|had|been|do|did|used to|ended up|got to|managed to|went on|continued"
LEAD = re.compile(rf"(?:['’](?:m|re|ve|s))?(?:,? (?:{ADVERB}|{HELPER})\b,?)* $", re.I)
FIRST_PERSON = re.compile(
    r"(?:\b(?:i|we|im|ive|weve)|\bme and (?:my )?\w+(?: \w+)?|\b(?:i|we) and (?:my )?\w+)$",
    re.I,
)
OPENING = re.compile(
    rf"\W*(?:(?:so|well|oh|yeah|yep|yes|ok|okay|btw|anyway|and|but|plus|guess what|update|news|{ADVERB})\b\W+)*", re.I
)
ROLE_BEFORE = re.compile(MY_ROLE + r",? ?$", re.I)
CLAUSE_START = re.compile(r"(?:^|[^\w\s] ?|\b(?:and|but|so|when|because|that|now|then|since|btw|lol) )$", re.I)
JOINED = re.compile(r",? (?:and|but|&)$|, then$", re.I)
PRONOUN = re.compile(r"\b(?:(?P<first>i|we|im|ive)|he|she|they|you|u|it|who|which|that|there)\b", re.I)
NOT_SHARED = re.compile(r"\b(?:not|never|would|could|should|might|will)\b|n['’]t|['’](?:d|ll)\b|\bto [a-z]")
UNREAL = re.compile(
    r"\b(?:if|unless|whether|wish|imagine|suppose|pretend\w*|dream(?:t|ed)|hope|hoping|maybe|perhaps|as though|"
    r"lie[ds]?|rumou?r|not true|(?:not|n['’]?t) (?:think|sure|say|like|mean)|thinks|thought|says|claims?|claimed)\b"
    r"[^;:.!]*$",
    re.I,
)
ASKING = re.compile(
    r"\W*(?:(?:did|do|does|have|has|are|is|were|can|could|should|would|will) (?:you|u|i|we|my)\b)", re.I
)
JOKING = re.compile(r"\b(?:jk|just kidding|only joking)\b|\s/s\b", re.I)
CLAUSE_BREAK = re.compile(r"[;:]|, (?:and|but|who|which|where|when|so)\b| but | because ")
LONGEST_QUOTE = 320
DATE_REACH = 70
MOST_MATCHES = 12
"""Of one rule in one sentence."""


@dataclass(frozen=True, slots=True)
class Sentence:
    """`text` is `original` with known names capitalised, so that positions agree."""

    message: ClearedMessage
    original: Cleared
    text: str
    words: set[str]
    said: date | None
    following: "Sentence | None" = None

    @property
    def me(self) -> Party:
        return Party(name=voice_of(self.message))

    @property
    def is_question(self) -> bool:
        return "?" in self.text[-4:] or ASKING.match(self.text) is not None

    def party(self, name: Name, kind: EntityType = "person") -> Party:
        return Party(name=excerpt(self.original, name.start, name.end), type=kind)

    def asserts(self, position: int, *, supposing: bool = False) -> bool:
        """Whether what stands here is the speaker's own word, and no supposition, joke or quotation.

        `supposing` lets a supposition pass: "if my brother Tom comes" still says that he is the brother.
        """
        before = self.text[:position]
        quoted = before.count('"') % 2 or before.rfind("“") > before.rfind("”")
        return not (quoted or (not supposing and UNREAL.search(before[-80:])) or JOKING.search(self.text))

    def quote(self, start: int, end: int) -> Cleared:
        """The sentence, or of a long one, the clauses around this stretch."""
        text = self.original
        if len(text) <= LONGEST_QUOTE:
            return text
        room = max(0, LONGEST_QUOTE - (end - start))
        low, high = max(0, start - room // 3), min(len(text), end + 2 * room // 3)
        if low:
            cuts = [text.rfind("; ", low, start), text.find(", ", low, start), text.find(" ", low, start)]
            low = next((text.index(" ", cut) + 1 for cut in cuts if cut >= 0), start)
        if high < len(text):
            cuts = [text.find(";", end, high), text.rfind(",", end, high), text.rfind(" ", end, high)]
            high = next((cut for cut in cuts if cut >= 0), end)
        return excerpt(text, low, high)

    def date_near(self, start: int, end: int, *, future: bool = False) -> When | None:
        """A date in the same clause."""
        low = max([0, *(found.end() for found in CLAUSE_BREAK.finditer(self.text, 0, start))])
        high = found.start() if (found := CLAUSE_BREAK.search(self.text, end)) else len(self.text)
        low, high = max(low, start - 2 * DATE_REACH), min(high, end + 2 * DATE_REACH)
        dates = find_dates(self.text[low:high], self.said, future=future)
        gaps = [(max(low + dated.start - end, start - low - dated.end), dated.when) for dated in dates]
        return min(gaps)[1] if gaps and min(gaps)[0] <= DATE_REACH else None


@dataclass(frozen=True, slots=True)
class Subject:
    """`helpers` are the words between it and the verb, such as "'ve just". `role` is what it is to the speaker."""

    party: Party
    start: int
    helpers: str
    role: str = ""
    is_implied: bool = False


def subject_of(sentence: Sentence, verb: int) -> Subject | None:
    """None unless the verb is plainly asserted: "not", "might" and "want to" are no helpers, so they hide it."""
    text = sentence.text
    lead = LEAD.search(text, max(0, verb - 50), verb)
    end = lead.start() if lead else verb
    helpers = text[end:verb].lower()
    if lead and (first := FIRST_PERSON.search(text, max(0, end - 40), end)):
        run_on = {"im": "'m", "ive": "'ve", "weve": "'ve"}.get(first[0].lower(), "")
        return Subject(sentence.me, first.start(), run_on + helpers)
    if OPENING.fullmatch(text, 0, verb) or (lead and re.fullmatch(r"\W*(?:been|have|am|used)", text[:end], re.I)):
        is_chat = not sentence.message.is_document
        return Subject(sentence.me, 0, text[:verb].lower(), is_implied=True) if is_chat else None
    if not lead:
        return None
    if joined := JOINED.search(text, max(0, end - 8), end):
        return _shared_subject(sentence, joined.start(), helpers)
    return _third_person(sentence, end, helpers)


def relative(sentence: Sentence, word: str) -> Party:
    """Someone known only as "my sister"."""
    role = ROLES[word.lower()]
    return Party(name=compose(role.name), type=role.holder_type, whose=voice_of(sentence.message))


def _third_person(sentence: Sentence, end: int, helpers: str) -> Subject | None:
    text = sentence.text
    end -= len(", who") if text.endswith(", who", 0, end) else 0
    name = name_before(text, end)
    start = name.start if name else end
    if owned := ROLE_BEFORE.search(text, max(0, start - 60), start):
        if _follows_preposition(text, owned.start()) and text[end : end + 5] != ", who":
            return None
        word = owned["role"].lower()
        party = sentence.party(name, ROLES[word].holder_type) if name else relative(sentence, word)
        return Subject(party, owned.start(), helpers, word)
    if name and name.evident_type == "person" and CLAUSE_START.search(text, max(0, start - 12), start):
        return Subject(sentence.party(name), start, helpers)
    return None


def _follows_preposition(text: str, position: int) -> bool:
    return text.endswith((" of ", " with ", " to ", " for ", " from ", " at ", " by ", " in ", " the "), 0, position)


def _shared_subject(sentence: Sentence, end: int, helpers: str) -> Subject | None:
    """In "I was born in Ludlow and grew up in Leeds", that of the clause before."""
    text = sentence.text
    start = text.rfind(";", 0, end) + 1
    pronouns = list(PRONOUN.finditer(text, start, end))
    if NOT_SHARED.search(text, max(start, end - 60), end):
        return None
    if pronouns:
        last = pronouns[-1]
        is_near = end - last.end() < 70 and not re.search(r", [A-Z]|\bmy \w+,? [A-Z]", text[last.end() : end])
        return Subject(sentence.me, last.start(), helpers) if last["first"] and is_near else None
    owned = re.compile(rf"\W*{MY_ROLE},? ", re.I).match(text, start)
    if owned and (name := name_at(text, owned.end())) and not text.startswith(("'", "’"), name.end):
        return Subject(sentence.party(name), start, helpers, owned["role"].lower())
    return None
