"""The facts that an export may use, each as the persona would say it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.base.text import one_line
from likeness.core.export.options import LEVELS, ExportOptions
from likeness.core.facts.current import private_messages
from likeness.core.facts.fact import NOTHING, RULE, USER, Fact, Name
from likeness.core.facts.kinds import KINDS, OVERVIEW
from likeness.core.facts.passages import is_own, sample_passages
from likeness.core.facts.voice import Trait, voice_of
from likeness.core.graph.knowledge_graph import KnowledgeGraph, Relation
from likeness.core.language.anchoring import anchored
from likeness.core.language.en.first_person import in_first_person
from likeness.core.language.en.pointing import DANGLING, PRONOUNS
from likeness.core.language.lists import word_list
from likeness.core.language.terms import MASK, terms
from likeness.core.language.words import is_english, words
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose, spoken_day
from likeness.core.privacy.outgoing import ScreenedCatalog
from likeness.core.wiki.build.added_lines import is_unbuilt
from likeness.core.wiki.claims import Claim, quote_span
from likeness.core.wiki.outgoing import outgoing
from likeness.core.wiki.told import Told, told_facts
from likeness.core.wiki.wiki import persona_wiki

VOICE = "voice"
REVIEWED = "accepted"
FEWEST_TERMS = 2
SURE = 0.75
"""The importance from which the selector's choice of a quote, and of its kind, is trusted."""
DATE_NOTE = re.compile(r'(?<=[.!?"”]) \([^()]*\d{4}\)$')
"""What a build puts at the end of a line, and the user leaves there when they reword it."""
OPENING_WORDS = 6
TIME_WORDS, FIRST_PERSON = word_list("time-words"), word_list("first-person")


@dataclass(frozen=True)
class Answer:
    """A fact in the first person. `said` is empty if it cannot be put so, and `quote` is set if it is their own words.

    `messages` are those that it cites, and `names` are spelt as the graph has them. Where `said` is a model's
    reply to a question, `statement` tells the same with no question before it.
    """

    fact: Fact
    claim: Claim
    relation: Relation | None
    in_overview: bool
    messages: tuple[ClearedMessage, ...]
    names: tuple[Name, ...]
    said: Cleared
    quote: str
    statement: Cleared = NOTHING

    @property
    def key(self) -> str:
        """A relation and its quote share a claim."""
        return f"{self.claim.id} {bool(self.relation)}"

    @property
    def message_ids(self) -> tuple[str, ...]:
        return tuple(message.id for message in self.messages)

    @property
    def time(self) -> str:
        return max((message.timestamp or "" for message in self.messages), default="")

    @property
    def topic(self) -> str:
        kind = KINDS.get(self.fact.kind, KINDS["self" if self.fact.kind == OVERVIEW else "people"])
        return kind.heading or "Timeline"

    @property
    def is_sure(self) -> bool:
        return self.fact.author != RULE or self.claim.status == REVIEWED or self.fact.importance >= SURE

    @property
    def stands_alone(self) -> bool:
        if not self.said or MASK.search(self.said):
            return False
        return not self.quote or (len(terms(self.said)) >= FEWEST_TERMS and not self._leans)

    @property
    def _leans(self) -> bool:
        """A short reply needs what it answers, and an early "it" what came before. A doubtful quote must say "I"."""
        if DANGLING.match(self.said) or (self.fact.context and not self.is_sure):
            return True
        said = words(self.said)
        if self.is_sure and self.names:
            return False
        if self.is_sure:
            return not PRONOUNS.isdisjoint(said[:OPENING_WORDS])
        is_about_self = _says_i(self.said) or not is_english([self.said])
        return not (is_about_self and PRONOUNS.isdisjoint(said[: 2 * OPENING_WORDS]))

    @property
    def is_of_its_time(self) -> bool:
        """Its wording was true on the day that it was said, and may not be now."""
        fact = self.fact
        if self.relation or not self.quote:
            ended_later = fact.is_over and (fact.until or "") >= fact.told[: len(fact.until or fact.told)]
            tells_its_end = bool(fact.until) and (fact.until or "")[:4] in fact.text
            return ended_later and not (self.relation or fact.made_from or tells_its_end)
        if fact.is_over or not self.messages or self.messages[0].is_document:
            return fact.is_over
        return fact.is_change or fact.kind in ("event", "plan") or not TIME_WORDS.isdisjoint(words(self.said))

    @property
    def timeless(self) -> Cleared:
        """As it can be read on any day, with no question before it."""
        month = spoken_day(self.fact.told[:7]) if self.is_of_its_time else NOTHING
        said = self.statement or self.said
        return compose("({month}) {said}", month=month, said=said) if month else said


@dataclass(frozen=True)
class Knowledge:
    """`answers` come weightiest first. None is private, but for those in `accepted_private`, which only give pairs."""

    answers: list[Answer]
    accepted_private: list[Answer]
    withheld: int
    traits: list[Trait]


def build_missing_wiki(dataset: Dataset) -> Work[bool]:
    """True if the wiki was empty and has now been built, with no model."""
    with Catalog(dataset) as catalog:
        wiki = persona_wiki(catalog)
        if not catalog.count("assistant") or not is_unbuilt(wiki):
            return False
    from likeness.core.wiki.build.builder import build_wiki

    report = yield from build_wiki(dataset, Settings())
    return report.added > 0


def read_knowledge(catalog: ScreenedCatalog, options: ExportOptions) -> Knowledge:
    everything, graph = told_facts(catalog)
    everything += list(_quotes_of_relations(everything))
    cited = catalog.by_id({c.id for told in everything for c in told.claim.citations})
    speaker = _Speaker(catalog, graph)
    answers = []
    for told in (told for told in everything if _is_chosen(told.claim, options)):
        messages = tuple(cited[c.id] for c in told.claim.citations if c.id in cited)
        if all(map(options.admits, messages)) and (messages or not (told.claim.citations or options.is_narrowed)):
            answers.append(speaker.answer(told, messages))
    answers.sort(key=lambda answer: (answer.claim.status != REVIEWED, answer.fact.is_over, -answer.fact.importance))
    private = [answer for answer in answers if answer.fact.is_private]
    accepted = [answer for answer in private if answer.claim.status == REVIEWED]
    public = [answer for answer in answers if not answer.fact.is_private]
    return Knowledge(public, accepted, len(private) - len(accepted), _traits(catalog, options))


def as_sentence(text: str) -> str:
    text = one_line(text).rstrip(",;:–—- ")
    return text[:1].upper() + text[1:] + "." * (text[-1:].isalnum() and text[-1] < "\u2e80")


def _says_i(text: str) -> bool:
    return not FIRST_PERSON.isdisjoint(word.partition("'")[0] for word in words(text))


class _Speaker:
    def __init__(self, catalog: ScreenedCatalog, graph: KnowledgeGraph) -> None:
        self._catalog, self._name = catalog, catalog.persona_name
        others = (entity for entity in graph.entities() if entity.is_named and not entity.is_persona)
        self._known = [
            (entity, [f" {' '.join(words(n))} " for n in (entity.name, *entity.aliases)]) for entity in others
        ]
        listeners = "|".join(
            re.escape(s.name.split()[0]) for s in catalog.speakers() if s.name.strip() and not s.is_persona
        )
        self._address = re.compile(
            rf"^(?:\w+,? )?(?:{listeners})[,!] +|, (?:{listeners})(?=[.!]|$)" if listeners else "$^"
        )

    def answer(self, told: Told, messages: tuple[ClearedMessage, ...]) -> Answer:
        text, quote = self._wording(told, messages)
        said = self._catalog.gate.clear(as_sentence(text))
        spaced = f" {' '.join(words(said))} ".replace("'s ", " ")
        names = [Name(text=e.name, type=e.type) for e, spellings in self._known if any(s in spaced for s in spellings)]
        names += [name for name in told.fact.names if name.type in ("interest", "job", "title")]
        alone = self._catalog.gate.clear(self._statement(told.fact))
        return Answer(told.fact, told.claim, told.relation, told.in_overview, messages, (*names,), said, quote, alone)

    def _statement(self, fact: Fact) -> str:
        if not fact.answer:
            return ""
        if restated := in_first_person(fact.text, self._name):
            return as_sentence(restated)
        return "" if _says_i(fact.answer) else " ".join([*fact.questions[:1], as_sentence(fact.answer)])

    def _wording(self, told: Told, messages: tuple[ClearedMessage, ...]) -> tuple[str, str]:
        fact, claim = told.fact, told.claim
        if fact.answer:
            return fact.answer, ""
        if claim.author == USER:
            return self._users_wording(claim, messages), ""
        if fact.text and (restated := in_first_person(fact.text, self._name)):
            return restated, ""
        own = {message.id: message for message in messages if is_own(message)}
        for cited in fact.citations[: 0 if told.relation or fact.rests_on else 1]:
            if (message := own.get(cited.message_id)) and cited.quote:
                return anchored(self._address.sub("", cited.quote), message.timestamp), one_line(cited.quote)
        return "", ""

    def _users_wording(self, claim: Claim, messages: tuple[ClearedMessage, ...]) -> str:
        """A quote that they typed is taken on trust, unless its footnote shows it to be someone else's."""
        holding = [message for message in messages if claim.quote and quote_span(claim.quote, message.content)]
        if holding and not any(map(is_own, holding)):
            return ""
        lead, _, rest = DATE_NOTE.sub("", claim.text).rpartition(f'"{claim.quote}"')
        statement, quote = (
            (lead.rstrip(":, "), claim.quote) if not rest.strip(". ") else (DATE_NOTE.sub("", claim.text), "")
        )
        if not statement or (quote and statement.endswith("’")):  # The lead only shows what the quote answers.
            return quote
        restated = in_first_person(statement, self._name) or f"You could put it like this: “{as_sentence(statement)}”"
        return f"{as_sentence(restated)} {as_sentence(quote)}"


def _quotes_of_relations(everything: list[Told]) -> Iterator[Told]:
    """The line of a relation shows the quote that it was read from, which may say more and have no line of its own."""
    shown = {cited.quote for told in everything if not told.relation for cited in told.fact.citations}
    for told in everything:
        quote = told.claim.quote
        if told.relation and told.claim.author == RULE and quote and not any(quote in other for other in shown):
            shown.add(quote)
            yield replace(told, fact=told.fact.model_copy(update={"text": NOTHING}), relation=None, in_overview=False)


def _is_chosen(claim: Claim, options: ExportOptions) -> bool:
    has_level = claim.level in options.levels if claim.level else set(options.levels) == set(LEVELS)
    return has_level and (claim.status == REVIEWED or not options.reviewed_only)


def _traits(catalog: ScreenedCatalog, options: ExportOptions) -> list[Trait]:
    """Those that the voice page still has, measured on the chosen messages."""
    claims = (
        claim for claim in outgoing(persona_wiki(catalog)).claims() if claim.page == VOICE and claim.author != USER
    )
    habits = {_habit(claim.statement) for claim in claims if _is_chosen(claim, options)}
    sample = [passage for passage in sample_passages(catalog) if options.admits(passage.message)] if habits else []
    voice = voice_of(sample, avoid=private_messages(catalog.dataset))
    return [trait for trait in voice.traits if _habit(trait.text) in habits]


def _habit(description: str) -> tuple[str, ...]:
    """Its opening words, which stay the same when its figures change."""
    return tuple(words(description.split(",")[0].split("(")[0])[:5])
