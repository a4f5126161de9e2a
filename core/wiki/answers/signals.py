"""What speaks for and against a candidate as the answer. `weights.py` says how much each counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from likeness.core.facts.fact import PERSONA_MARK, RULE
from likeness.core.facts.relations import TYPES
from likeness.core.facts.selector.judging import LONG_MESSAGE, Judgement
from likeness.core.language.dates import day_of, days_between, find_dates
from likeness.core.language.numbers import numbers_in
from likeness.core.language.question_words import FOR_A_NAME, IN_JEST, THIRD_PERSON
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose, join
from likeness.core.wiki.answers.candidates import REACH, Candidate
from likeness.core.wiki.answers.covering import Cover, Words
from likeness.core.wiki.answers.evidence import Evidence
from likeness.core.wiki.answers.question import Need, holder_and_owner, names_of

Signals = dict[str, float]
NEARBY, FURTHER = (0.8, 0.6), 0.5
"""What words count for that are one and two turns away, and a name that is further back."""
MAY_BE_OF_ONESELF = 0.5
"""In a chat, people leave out the "I"."""
OF_SOMEONE = 0.4
"""The weight of whom a question is about. No answer lacks them, so they do not tell one from another."""
BY_A_NAME = 0.7
SURELY_UNREAL = 0.7
BARELY = 0.15
FEW_NEEDS, IN_PART = 2, 0.45
"""A short question has no word to spare."""
DAYS_ASTRAY = 20
WANTED_NAMES = {"where": ("place", "org"), "who": ("person", "animal", "title")}
PROPER_NAMES = ("person", "animal", "title", "org")
FACT_NAMES = {"organisation": "org", "pet": "animal"}


@dataclass(frozen=True)
class Weighed:
    """One candidate, set against one question."""

    candidate: Candidate
    cover: Cover
    german: bool

    @cached_property
    def words(self) -> Words:
        item = self.candidate.evidence
        if item.kind == "message":
            return Words(item.text, item.speaker, self.german)
        return Words(join(": ", filter(None, [item.text, item.quote])), compose(""), self.german)

    @cached_property
    def nearby(self) -> list[tuple[float, Words]]:
        """What someone else says of themselves is no part of it."""
        item, found = self.candidate.evidence, []
        for side in (reversed(item.before), item.after):
            for share, turn in zip(NEARBY, side, strict=False):
                words = Words(turn.content, turn.speaker, self.german)
                if turn.speaker in (item.speaker, *self.cover.voices) or words.is_to_you or words.is_asking:
                    found.append((share, words))
                elif not words.is_of_oneself:
                    found.append((share * MAY_BE_OF_ONESELF, words))
        return found

    @cached_property
    def further(self) -> list[Words]:
        """The earlier turns, if it speaks of a "he" or "she" who may be named there."""
        earlier = self.candidate.evidence.before[:-REACH]
        is_pointing = any(
            not THIRD_PERSON.isdisjoint(words.plain) for words in (self.words, *(w for _, w in self.nearby[:1]))
        )
        return (
            [Words(turn.content, turn.speaker, self.german) for turn in earlier]
            if is_pointing or self.cover.question.asks == "who"
            else []
        )

    @property
    def evidence(self) -> Evidence:
        """With the earlier turns only if it needs them."""
        item = self.candidate.evidence
        is_needed = any(cover == FURTHER for _, cover in self.covers)
        return item if is_needed else replace(item, turns=item.turns[max(0, len(item.before) - REACH) :])

    @property
    def in_context(self) -> Cleared:
        before: Sequence[ClearedMessage] = self.candidate.evidence.before[-1:]
        return join("\n", [*(turn.content for turn in before), self.words.text])

    def texts(self) -> Iterator[Cleared]:
        """Those that must be embedded first."""
        yield from (self.candidate.evidence.text, self.in_context, *self.words.telling)
        yield from (word for _, words in self.nearby for word in words.telling)

    @cached_property
    def covers(self) -> list[tuple[float, float]]:
        """For each need of the question: by its own words or its kind, and with the turns round it."""
        own = [self._own_cover(need) for need in self.cover.question.needs]
        pairs = zip(self.cover.question.needs, own, strict=True)
        return [(alone, alone if alone >= NEARBY[0] else max(alone, self._near_cover(need))) for need, alone in pairs]

    def _near_cover(self, need: Need) -> float:
        turns = [*self.nearby, *((FURTHER, words) for words in self.further if need.is_someone)]
        if self.cover.question.is_about_another and need.is_a_side:
            turns = [(share, words) for share, words in turns if not words.is_of_oneself]
        return max((share * self.cover.of(need, words) for share, words in turns), default=0)

    @cached_property
    def is_pertinent(self) -> bool:
        """It tells of everyone whom the question names and of the subject's life, in earnest, and still stands."""
        item, needs = self.candidate.evidence, zip(self.cover.question.needs, self.covers, strict=True)
        has_all = all(cover > 0 for need, (_, cover) in needs if need.is_someone or need.is_name)
        is_apt = not item.relation or self._is_the_relation or self._defines or self._is_between_the_named
        is_earnest = self._unreal < SURELY_UNREAL and not (item.kind == "message" and self.words.is_asking)
        is_theirs = self._standing > 0 and not self._comes_too_soon
        return has_all and is_apt and is_earnest and is_theirs and not item.is_rejected

    @property
    def is_whole(self) -> bool:
        """It is pertinent, and holds what is asked for."""
        question = self.cover.question
        main = [(need, cover) for need, (_, cover) in zip(question.needs, self.covers, strict=True) if need.weight == 1]
        is_short = len(main) <= FEW_NEEDS and not question.is_about_another
        is_covered = not is_short or all(need.sense or cover >= IN_PART for need, cover in main)
        is_nameless = question.asks_a_name and not self._gives_a_name
        return self.is_pertinent and is_covered and not is_nameless

    @property
    def _comes_too_soon(self) -> bool:
        """A home or a job is not that of someone who comes up only afterwards."""
        question, item = self.cover.question, self.candidate.evidence
        if question.asks_who or not any(need.is_a_side for need in question.needs):
            return False
        earlier = [Words(turn.content, turn.speaker, self.german) for turn in item.before]
        unmet = (
            need for need, (own, _) in zip(question.needs, self.covers, strict=True) if need.is_someone and not own
        )
        return any(not any(self.cover.of(need, words) for words in earlier) for need in unmet)

    def signals(self) -> Signals:
        question, item, entry = self.cover.question, self.candidate.evidence, self.candidate.entry
        weights = [OF_SOMEONE if need.is_someone and not question.asks_who else need.weight for need in question.needs]
        total = sum(weights) if question.is_about_another else max(sum(weights), 1)
        covered = sum(weight * cover for weight, (_, cover) in zip(weights, self.covers, strict=True))
        main = [cover for weight, (_, cover) in zip(weights, self.covers, strict=True) if weight == 1] or [
            covered / total
        ]
        meanings, kinds = self.cover.meanings, self._kinds
        changes = any(kind in ("home", "work") for sense in question.senses for kind in sense.kinds)
        place, is_own = self.candidate.place, not question.is_about_another
        sure = item.relation.confidence if item.relation else 0
        is_unknown = question.asks_who and not question.senses
        return {
            "cover": covered / total,
            "own_cover": sum(weight * own for weight, (own, _) in zip(weights, self.covers, strict=True)) / total,
            "least": min(main),
            "missing": min(1, 2 * sum(cover < BARELY for cover in main) / len(main)),
            "echo": float(len(set(self.words.telling)) <= sum(own >= NEARBY[0] for own, _ in self.covers)),
            "covered": min(covered, 4) / 4,
            "cosine": max(
                self.candidate.closeness * (item.kind == "claim" and not item.relation),
                meanings.nearest(question.topic, [item.text]),
            ),
            "context": meanings.nearest(question.topic, [self.in_context]),
            "found": 0 if place is None else 1 / (1 + place / 2),
            "fact": entry.fact.importance if entry and not item.relation else 0,
            "worded": float(bool(entry and entry.fact.text and not entry.relation and entry.fact.author != RULE)),
            "users": float(bool(entry and entry.is_users)),
            "lasting": self._judgement.keep if self._judgement else 1,
            "unreal": self._unreal,
            "of_others": is_own * (kinds.get("others", 0) + kinds.get("people", 0)),
            "standing": self._standing,
            "kind": max((kinds.get(kind, 0) for sense in question.senses for kind in sense.kinds), default=0) * is_own,
            "relation": self._is_the_relation * sure,
            "to_you": float(
                item.speaker in self.cover.voices and self.words.is_to_you and not self.words.is_of_oneself
            ),
            "defines": self._defines * sure,
            "role": float(is_unknown and item.kind == "message" and self.cover.has_a_role(self.words, self._judgement)),
            "shape": self._shape,
            "outdated": float(
                item.is_over and question.tense == "now" and (is_own or self._is_the_relation or self._defines)
            ),
            "former": float(changes and question.tense == "past") * (1 if item.is_over else -1),
            "date": self._date_fit,
        }

    @cached_property
    def _judgement(self) -> Judgement | None:
        return self.cover.meanings.judgement(self.candidate.evidence)

    @cached_property
    def _kinds(self) -> dict[str, float]:
        """What the user has accepted is no joke, whatever the selector takes it for."""
        entry = self.candidate.entry
        if entry and (entry.is_users or not self._judgement):
            return {entry.fact.kind: 1.0}
        return self._judgement.kinds if self._judgement else {}

    @property
    def _unreal(self) -> float:
        item, entry = self.candidate.evidence, self.candidate.entry
        is_checked = entry and (entry.is_users or entry.fact.author != RULE)
        if not is_checked and len(item.quote) <= LONG_MESSAGE and IN_JEST.search(item.quote):
            return 1
        return self._kinds.get("joke", 0) + self._kinds.get("wish", 0)

    @cached_property
    def _names(self) -> set[str]:
        """The sorts of name that it holds."""
        entry, marked = self.candidate.entry, self._judgement.marked if self._judgement else ()
        named = (FACT_NAMES.get(name.type, name.type) for name in (entry.fact.names if entry else ()))
        return {*named, *(mark.kind for mark in marked)}

    @property
    def _gives_a_name(self) -> bool:
        """In itself, or in a turn beside it that names whom it is about or speaks of their name."""
        item, named = self.candidate.evidence, [e for need in self.cover.question.needs for e in need.people]
        if item.relation:
            return any(e.is_named for e in named) or not named
        turns = [self.words, *(words for _, words in self.nearby), *self.further]
        return (
            not self._names.isdisjoint(PROPER_NAMES)
            or self.words.has_a_capital
            or any(FOR_A_NAME.search(words.text) or any(words.names(names_of(e)) for e in named) for words in turns)
        )

    def _own_cover(self, need: Need) -> float:
        item, sense = self.candidate.evidence, need.sense
        if need.is_someone and any(e.is_speaker and item.speaker in (e.name, *e.aliases) for e in need.people):
            return 1.0 if item.kind == "message" and not self.words.is_to_you else self.cover.of(need, self.words)
        cover = self.cover.of(need, self.words, self._judgement)
        if sense is None:
            return cover
        by_name = BY_A_NAME * bool(self._names.intersection(sense.names))
        by_relation = float(bool(item.relation and item.relation.type in sense.relations))
        return max(cover, by_name, by_relation, sum(self._kinds.get(kind, 0) for kind in sense.kinds))

    @cached_property
    def _standing(self) -> float:
        """1 for the word of whom the question is about, 0 for someone else's life, and between for word of them."""
        question, item, entry = self.cover.question, self.candidate.evidence, self.candidate.entry
        if question.subject is None:
            return 1
        people = [entity for need in question.needs if need.is_someone for entity in need.people]
        names = {name for entity in (question.subject, *people) for name in (entity.name, *entity.aliases)}
        if item.relation:
            return float(not names.isdisjoint([item.relation.subject, item.relation.object]))
        teller = entry.fact.subject if entry and item.kind == "claim" else item.speaker or PERSONA_MARK
        if teller in self.cover.voices or teller in names:
            return 1
        is_named = any(self.words.names(names_of(entity)) for entity in (question.subject, *people))
        is_shared = teller in self.cover.kin and any(need.is_role for need in question.needs)
        is_told_them = item.kind == "message" and self.words.is_to_you and not self.words.is_of_oneself
        return 0.5 * (is_named or is_shared or is_told_them)

    @cached_property
    def _is_the_relation(self) -> bool:
        """Such as the subject's `lives_in`, for "Where does she live?"."""
        question, relation = self.cover.question, self.candidate.evidence.relation
        whose = [e for need in question.needs if need.is_someone for e in need.people]
        if relation is None or not any(relation.type in sense.relations for sense in question.senses):
            return False
        is_theirs = any(e and e.name in (relation.subject, relation.object) for e in whose or (question.subject,))
        ends = (relation.subject, relation.object)
        is_theirs &= all(need.people[0].name in ends for need in question.needs if need.is_name and need.people)
        if question.asks == "when":
            return is_theirs and relation.periods[-1].start_is_stated
        return is_theirs and question.asks not in ("why", "number") and (question.asks != "who" or bool(relation.role))

    @cached_property
    def _defines(self) -> bool:
        """Whether it says who someone is, for a question that asks no more."""
        question, relation = self.cover.question, self.candidate.evidence.relation
        if not (relation and relation.role and question.asks_who):
            return False
        asked = [entity for need in question.needs for entity in need.people]
        return any(e.name == holder_and_owner(relation)[0] and (e.is_named or question.asks != "who") for e in asked)

    @property
    def _is_between_the_named(self) -> bool:
        """As for "How does she know Ben?", or "What is Harbour Maps to her?"."""
        question, relation = self.cover.question, self.candidate.evidence.relation
        if not (relation and question.subject) or TYPES[relation.type].is_passing:
            return False
        named = {entity.name for need in question.needs if need.is_name for entity in need.people}
        is_all = all(need.is_name for need in question.needs if need.weight == 1)
        return is_all and {relation.subject, relation.object} <= {question.subject.name, *named}

    @property
    def _shape(self) -> float:
        """Whether it holds the sort of thing that is asked for: a date, a place, a name or a number."""
        asks, item = self.cover.question.asks, self.candidate.evidence
        if asks == "when":
            return float(bool(find_dates(self.words.text, day_of(item.timestamp))))
        if asks == "number":
            return float(bool(numbers_in(self.words.text)))
        wanted = (*WANTED_NAMES.get(asks, ()), *(name for sense in self.cover.question.senses for name in sense.names))
        return float(not self._names.isdisjoint(wanted))

    @property
    def _date_fit(self) -> float:
        dates, told = self.cover.question.dates, self.candidate.evidence.timestamp
        if not (dates and told):
            return 0
        is_then = (told.startswith(w.iso) or abs(days_between(w.iso, told) or 0) <= DAYS_ASTRAY for w in dates)
        return 1 if any(is_then) or any(str(when.day.year) in self.words.text for when in dates) else -1
