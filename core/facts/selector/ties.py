"""Relations from marked words: a name takes the role that the words round it give, or a nearby "my sister"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from likeness.core.facts.check import QUOTED
from likeness.core.facts.fact import (
    ALIAS,
    PERSONA_MARK,
    Party,
    Phase,
    Statement,
    Tie,
    cited,
    role_tie,
    voice_of,
)
from likeness.core.facts.passages import is_first_hand
from likeness.core.facts.relations import KINSHIP, ROLES, TYPES
from likeness.core.facts.selector import labels
from likeness.core.facts.selector.judging import Judgement, Marked, role_words
from likeness.core.facts.selector.lines import Said
from likeness.core.language.dates import day_of, find_dates
from likeness.core.language.en.questions import UNMARKED_QUESTION
from likeness.core.language.names import NOT_NAMES, TITLES, name_key, nicknames
from likeness.core.language.negation import is_negative
from likeness.core.language.sentences import is_question, sentence_spans
from likeness.core.language.terms import word_set
from likeness.core.privacy.cleared import Cleared, compose, excerpt

REACH = 6
"""Lines between a role and its name: three of the writer's, with the replies."""
LEAST_LINK = 0.25
LEAST_TAG = 0.45
LEAST_FOR_A_PLACE_IN_PROSE = 0.65
"""Long prose names many places, and other people's homes in the same breath as the writer's."""
LONGEST_NAME = 40
POSSESSIVE = re.compile(r"\w['’]s $")
A_MERE_FRIEND = re.compile(r"(?i)\b(?:(?:aller)?beste[nrm]?|gute[nrm]?|alte[nrm]?|einer|einem) freund(?:in)?$")
"""Only "meine Freundin" is a partner."""
ASKS_A_NAME = re.compile(r"(?i)\bname[.?!]|\bname$|\bwhat.{0,20}\b(?:name|called|calling)\b|\bwie hei(?:ß|ss)t\b")
BARE_NAME = re.compile(r"(?i)(?:(?:s?he|it)['’]?s (?:called )?|(?:his|her) name is )?([^\W\d_]{3,})\W*")
NO_ANSWERS = word_set("dunno idk guess secret undecided tbc tbd nope none nothing unsure later soon wait")
CHILDREN = ("baby", "newborn", "son", "daughter")
SETTINGS: dict[str, tuple[str, Phase]] = {
    "home": ("lives_in", "holds"),
    "oldhome": ("lives_in", "held"),
    "origin": ("comes_from", "holds"),
    "visited": ("visited", "holds"),
    "employer": ("works_at", "holds"),
    "oldemployer": ("works_at", "held"),
    "school": ("studied_at", "holds"),
    "club": ("member_of", "holds"),
}
ALSO_TOLD_IN = {"comes_from": ("self", "home"), "lives_in": ("origin", "work"), "visited": ("interest",)}
BEINGS = (*labels.ROLES["person"], *labels.ROLES["animal"])


@dataclass(frozen=True, eq=False)
class Mention:
    """`row` is the place of its line, and `sentence` holds it."""

    row: int
    said: Said
    judgement: Judgement
    marked: Marked
    sentence: Cleared

    @property
    def text(self) -> Cleared:
        return excerpt(self.said.line.text, self.marked.start, self.marked.end)

    @property
    def is_stated(self) -> bool:
        """A question, a joke, a wish or someone else's quoted words give no relation."""
        is_quoted = any(q.start() < self.marked.start < q.end() for q in QUOTED.finditer(self.said.line.text))
        is_asked = is_question(self.sentence) or UNMARKED_QUESTION.match(self.sentence.lower())
        return not (is_quoted or is_asked) and self.judgement.unreal < 0.5

    @property
    def words_before(self) -> str:
        return self.said.line.text[max(0, self.marked.start - 30) : self.marked.start]

    @property
    def is_anothers(self) -> bool:
        """Of a word for a role, as in "your brother" or "Tom's sister"."""
        is_owned = self.marked.kind in ("role", "none") and POSSESSIVE.search(self.words_before) is not None
        return is_owned or (self.marked.kind == "none" and self.marked.classes["none"] > 0.6)

    @property
    def is_denied(self) -> bool:
        """As in "never tried surfing"."""
        clause = re.split(r"[.,;:!?\n]", self.words_before)[-1]
        return is_negative(" ".join(clause.split()[-3:]))


def mentions_in(row: int, said: Said, judgement: Judgement) -> Iterator[Mention]:
    text = said.line.text
    spans = list(sentence_spans(text)) if judgement.marked else []
    for marked in judgement.marked if is_first_hand(said.message) else ():
        words, is_masked = text[marked.start : marked.end], "[" in text[max(0, marked.start - 1) : marked.start]
        # In edited prose a name has its capital.
        is_small = words.islower() and (
            name_key(words) in NOT_NAMES or (said.message.is_document and not text.islower())
        )
        is_word = marked.kind in labels.NAMES and (is_small or name_key(words) in TITLES)
        is_tail = re.search(r"\w['’]s\b", text[max(0, marked.start - 2) : marked.start + 2]) and words[0] == "s"
        is_whole = (len(words) > 1 or not words.isascii()) and not is_tail
        if len(words) <= LONGEST_NAME and is_whole and not (is_masked or is_word or words[0].isdigit()):
            span = next((span for span in spans if marked.start < span[1]), (0, len(text)))
            yield Mention(row, said, judgement, marked, excerpt(text, *span))


def statements_of(said: Sequence[Said], mentions: Sequence[Mention]) -> Iterator[tuple[int, Statement]]:
    """Each with the row of the line that completes it. `said` is one conversation."""
    speakers = {line.message.speaker: voice_of(line.message) for line in said if line.message.speaker}
    theirs = {(m.row, m.marked.end + 1) for m in mentions if m.is_anothers}
    # The name in "your brother Tom" is nothing to the writer.
    beings = (m for m in mentions if m.marked.kind in ("person", "animal", "listener"))
    names = [m for m in beings if (m.row, m.marked.start) not in theirs]
    # Whoever is saved as "Mum" means herself by the word.
    roles = (m for m in mentions if m.marked.kind == "role" and m.is_stated and not m.is_anothers)
    words = [m for m in roles if name_key(m.text) != name_key(m.said.message.speaker)]
    links = _links(names, words)
    text = "\n".join(line.line.text for line in said).lower() if names else ""
    marked = Counter(mention.text.lower() for mention in mentions)
    for name in names:
        # A word that is mostly not a name here is seldom one this time.
        written = name.text.lower()
        uses = len(re.findall(rf"\b{re.escape(written)}\b", text)) if name.text.islower() else 0
        share = min(1, marked[written] / max(uses, 1)) ** 0.5
        for row, statement in _about_someone(name, links.get(name), speakers):
            yield row, statement.model_copy(update={"confidence": round(share * statement.confidence, 2)})
    taken = {word for word, _ in links.values()}
    for word in (word for word in words if word not in taken):
        role, share = _role_of(word)
        yield from _named_on_request(said, word, role)
        holder = Party(name=compose(ROLES[role].name), whose=voice_of(word.said.message)) if role != "ex" else None
        if holder and word.said.message.is_persona and share > LEAST_TAG:
            yield word.row, _with_role(word, holder, role, share * word.marked.classes["role"])
    for place in (m for m in mentions if m.marked.kind in ("place", "org") and m.is_stated):
        yield from _about_somewhere(place)


def chat_ties(said: Sequence[Said]) -> Iterator[tuple[int, Statement]]:
    """What the chat itself shows: who talks with the persona, and that a contact saved as "Mum" is the mother."""
    seen: set[str] = set()
    me = Party(name=PERSONA_MARK)
    for row in range(1, len(said)):
        before, message = said[row - 1].message, said[row].message
        is_reply = message.is_persona and not (before.is_persona or message.is_document) and is_first_hand(before)
        if is_reply and said[row].fresh and before.speaker not in seen and is_first_hand(message):
            seen.add(before.speaker)
            them, word = Party(name=before.speaker), name_key(before.speaker)
            ties = [Tie(subject=me, type="talks_with", object=them)]
            if word in ROLES and ROLES[word].type in KINSHIP - {"sibling_of"} and word not in ("baby", "kid"):
                ties.append(role_tie(them, word, me))
            yield from ((row, _stated(said[row], excerpt(said[row].line.text, 0, 200), tie, 0.6)) for tie in ties)


def _named_on_request(said: Sequence[Said], word: Mention, role: str) -> Iterator[tuple[int, Statement]]:
    """A new pet or baby is announced, someone asks its name, and the answer is one word that may be any noun."""
    if role not in ROLES or not (ROLES[role].type == "pet_of" or role in CHILDREN):
        return
    writer, is_asked = word.said.message.speaker, False
    for row, line in enumerate(said[word.row + 1 : word.row + 1 + REACH], word.row + 1):
        if line.message.speaker != writer:
            is_asked |= bool(ASKS_A_NAME.search(line.line.text))
        elif is_asked:
            answer = BARE_NAME.fullmatch(line.line.text)
            if (
                answer
                and name_key(answer[1]) not in NOT_NAMES | NO_ANSWERS
                and line.message.when[:10] == word.said.message.when[:10]
            ):
                tie = role_tie(
                    Party(name=excerpt(line.line.text, *answer.span(1))), role, Party(name=voice_of(line.message))
                )
                beside = cited(line.message, line.line.text)
                yield row, _stated(word.said, word.sentence, tie, 0.7).model_copy(update={"beside": beside})
            return


def _links(names: Sequence[Mention], words: Sequence[Mention]) -> dict[Mention, tuple[Mention, float]]:
    """The surest pairs first. Each word names one person."""
    by_row: dict[int, list[Mention]] = {}
    for name in names:
        by_row.setdefault(name.row, []).append(name)
    pairs = [
        (_affinity(name, word), name, word)
        for word in words
        for row in range(word.row - REACH, word.row + REACH + 1)
        for name in by_row.get(row, ())
    ]
    links: dict[Mention, tuple[Mention, float]] = {}
    taken: set[Mention] = set()
    for affinity, name, word in sorted(pairs, key=lambda pair: -pair[0]):
        if affinity >= LEAST_LINK and name not in links and word not in taken:
            links[name] = word, affinity
            taken.add(word)
    return links


def _affinity(name: Mention, word: Mention) -> float:
    if name.said.line.speaker != word.said.line.speaker or name.judgement.unreal >= 0.5:
        return 0
    role, _ = _role_of(word)
    classes, kind = name.marked.classes, "animal" if ROLES.get(role) and ROLES[role].type == "pet_of" else "person"
    fits = (classes[kind] + classes["listener"] / 2) ** 0.5 * word.marked.classes["role"] ** 0.5
    introduced = 1 - name.marked.tags[""]
    if name.row != word.row:
        is_same_sitting = name.said.message.when[:10] == word.said.message.when[:10]
        is_near = is_same_sitting and not name.said.message.is_document
        return float(is_near * fits * introduced * (0.7 - 0.04 * abs(name.row - word.row)))
    gap = max(name.marked.start - word.marked.end, word.marked.start - name.marked.end)
    if gap <= 2:
        return float(fits**0.5)
    return float(fits * (0.3 + 0.6 * introduced) / (1 + gap / (20 if name.said.message.is_document else 150)))


def _role_of(word: Mention) -> tuple[str, float]:
    """A known word says more exactly than the tag: "aunt", and not "relative"."""
    written = name_key(word.text)
    if A_MERE_FRIEND.search(f"{word.words_before}{word.text}"):
        return "friend", 1
    forms = (written, last := written.split()[-1], last.removesuffix("s"))
    if known := next(filter(None, (form if form in ROLES else role_words().get(form) for form in forms)), None):
        return known, 1
    role = max(BEINGS, key=word.marked.tags.__getitem__)
    return role, word.marked.tags[role]


def _about_someone(
    name: Mention, link: tuple[Mention, float] | None, speakers: dict[Cleared, Cleared]
) -> Iterator[tuple[int, Statement]]:
    key, marked, writer = name_key(name.text), name.marked, name.said.message.speaker
    meant = [who for who in speakers if key in nicknames(who) or key in name_key(who).split()]
    if meant and writer not in meant and key not in name_key(meant[0]).split() and not meant[1:]:
        alias = Tie(subject=Party(name=speakers[meant[0]]), type=ALIAS, object=Party(name=name.text))
        yield name.row, _stated(name.said, name.sentence, alias, 0.8)
    if writer in meant or key in ROLES or key in role_words():
        return
    kind = "animal" if marked.kind == "animal" else "person"
    role = max(labels.ROLES[kind], key=marked.tags.__getitem__)
    if link:
        word, affinity = link
        shown, other = (name, word) if name.is_stated else (word, name)
        statement = _with_role(shown, Party(name=name.text), _role_of(word)[0], affinity)
        beside = cited(other.said.message, other.sentence) if name.row != word.row else None
        yield max(name.row, word.row), statement.model_copy(update={"beside": beside})
    elif name.is_stated and not meant and marked.kind != "listener":
        share = marked.tags[role] if kind == "person" else 1 - marked.tags[""]
        if share >= LEAST_TAG:
            role = role if marked.tags[role] >= LEAST_TAG else "pet"
            yield name.row, _with_role(name, Party(name=name.text), role, 0.7 * share * marked.classes[kind])
        else:
            me, them = Party(name=voice_of(name.said.message)), Party(name=name.text)
            tie = role_tie(them, "pet", me) if kind == "animal" else Tie(subject=me, type="knows", object=them)
            belief = marked.classes[kind] * (0.35 + 0.4 * name.judgement.keep) * (1 - name.judgement.kinds["others"])
            yield name.row, _stated(name.said, name.sentence, tie, belief)


def _with_role(mention: Mention, holder: Party, role: str, confidence: float) -> Statement:
    tie = role_tie(holder, "partner" if role == "ex" else role, Party(name=voice_of(mention.said.message)))
    is_over = role == "ex" or (mention.judgement.is_over and TYPES[tie.type].span == "period")
    return _stated(mention.said, mention.sentence, tie, confidence, "ends" if is_over else "holds")


def _about_somewhere(place: Mention) -> Iterator[tuple[int, Statement]]:
    marked, judgement, message = place.marked, place.judgement, place.said.message
    tag = max(labels.ROLES[marked.kind], key=marked.tags.__getitem__)
    relation, phase = SETTINGS[tag]
    # People name many places. One is theirs only in a line about that side of their life.
    kinds = {TYPES[relation].kind, *ALSO_TOLD_IN.get(relation, ())}
    confidence = (marked.tags[tag] * marked.classes[marked.kind] * sum(judgement.kinds[kind] for kind in kinds)) ** 0.5
    least = LEAST_FOR_A_PLACE_IN_PROSE if message.is_document else LEAST_TAG
    if marked.tags[tag] < LEAST_TAG or judgement.keep < 0.5 or confidence < least:
        return
    if relation in ("lives_in", "works_at") and judgement.is_change:
        phase = "ends" if phase == "held" else "begins"
    elif judgement.is_over:
        phase = "held"
    there = Party(name=place.text, type=TYPES[relation].object_type)
    tie = Tie(subject=Party(name=voice_of(message)), type=relation, object=there)
    statement = _stated(place.said, place.sentence, tie, confidence, phase)
    is_dated = phase != "holds" or relation == "visited" or "since" in place.sentence.lower()
    dates = find_dates(place.sentence, day_of(message.timestamp)) if is_dated else []
    yield place.row, statement.model_copy(update={"date": dates[0].when.iso if dates else None})


def _stated(said: Said, quote: Cleared, tie: Tie, confidence: float, phase: Phase = "holds") -> Statement:
    message = said.message
    return Statement(
        message_id=message.id,
        speaker=voice_of(message),
        quote=quote,
        timestamp=message.timestamp,
        tie=tie,
        phase=phase,
        confidence=round(min(confidence, 0.9), 2),
    )
