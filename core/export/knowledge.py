"""The facts that an export may use, each as the persona would say it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.base.text import one_line
from likeness.core.export.options import LEVELS, ExportOptions
from likeness.core.export.phrasebook import PHRASEBOOKS
from likeness.core.export.typing_style import TypingStyle, style_of
from likeness.core.facts.current import private_messages
from likeness.core.facts.fact import NOTHING, RULE, USER, Fact, Name
from likeness.core.facts.kinds import KINDS, OVERVIEW
from likeness.core.facts.passages import Passage, is_own, sample_passages
from likeness.core.facts.questions import GRAMMARS
from likeness.core.facts.relations import ROLES, TYPES
from likeness.core.facts.tie_questions import OwnTie, tie_exchanges
from likeness.core.facts.voice import Trait, voice_of
from likeness.core.graph.knowledge_graph import KnowledgeGraph, Relation
from likeness.core.language.anchoring import anchored
from likeness.core.language.de import first_person as de_first_person
from likeness.core.language.en.first_person import in_first_person, note_in_first_person
from likeness.core.language.en.pointing import DANGLING, PRONOUNS
from likeness.core.language.languages import Language, language_of
from likeness.core.language.lists import word_list
from likeness.core.language.terms import MASK, terms
from likeness.core.language.words import is_english, words
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose, iso_day, spoken_day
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
LINES_FOR_A_LANGUAGE = 1_000
TIME_WORDS, FIRST_PERSON = word_list("time-words"), word_list("first-person")


@dataclass(frozen=True)
class Answer:
    """A fact in the first person. `said` is empty if it cannot be put so, and `quote` is set if it is their own words.

    `messages` are those that it cites, and `names` are spelt as the graph has them. Where `said` is a model's
    reply to a question, `statement` tells the same with no question before it. `reply` is `said` as it was typed.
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
    reply: Cleared = NOTHING
    language: Language = "en"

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
    def is_plain_relation(self) -> bool:
        """As the graph words it, and not in a sentence of the user's."""
        return bool(self.relation and self.fact.text.rstrip(".") == self.relation.sentence)

    @property
    def is_lasting(self) -> bool:
        """It can be said as it is on any later day."""
        grammar = GRAMMARS.get(self.language)
        is_fleeting = self.quote and (self.fact.kind == "plan" or (grammar and grammar.fleeting.search(self.said)))
        return self.stands_alone and not is_fleeting and not (self.fact.is_over and self.is_of_its_time)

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
        dated = spoken_day if self.language == "en" else iso_day
        month = dated(self.fact.told[:7]) if self.is_of_its_time else NOTHING
        said = self.statement or self.said
        return compose("({month}) {said}", month=month, said=said) if month else said


@dataclass(frozen=True)
class Knowledge:
    """`answers` come weightiest first. None is private, but for those in `accepted_private`, which only give pairs.

    `language` and `style` are those of `own`, a sample of what the persona wrote. `names` are all that the graph knows,
    and `listeners` those of the other speakers. `last_endings` has the time at which they last said that a job, a
    home or a relationship had ended, whether or not a fact was made of it.
    """

    answers: list[Answer]
    accepted_private: list[Answer]
    withheld: int
    traits: list[Trait]
    language: Language = "en"
    style: TypingStyle = field(default_factory=TypingStyle)
    names: tuple[str, ...] = ()
    listeners: tuple[str, ...] = ()
    own: Sequence[Passage] = ()
    last_endings: Mapping[str, str] = field(default_factory=dict)

    @property
    def everything(self) -> list[Answer]:
        return [*self.answers, *self.accepted_private]

    def outdated_messages(self) -> set[str]:
        """Those in which they told of a home or a job while it lasted, if it is known to have ended since."""
        found = set()
        for answer in self.answers:
            fact, relation = answer.fact, answer.relation
            kind = TYPES[relation.type].kind if relation else fact.kind
            end = (relation.is_over and relation.end) if relation else (fact.is_over and fact.until)
            if end and kind in ("home", "work") and not (relation and relation.role):
                own = (message for message in answer.messages if is_own(message) and not message.is_document)
                found |= {message.id for message in own if message.timestamp and message.timestamp[: len(end)] < end}
        return found


def has_no_wiki(catalog: Catalog) -> bool:
    """Though there is something to build it from."""
    return bool(catalog.count("assistant")) and is_unbuilt(persona_wiki(catalog))


def build_missing_wiki(dataset: Dataset) -> Work[bool]:
    """True if the wiki was empty and has now been built, with no model."""
    with Catalog(dataset) as catalog:
        if not has_no_wiki(catalog):
            return False
    from likeness.core.wiki.build.builder import build_wiki

    report = yield from build_wiki(dataset, Settings())
    return report.added > 0


def read_knowledge(catalog: ScreenedCatalog, options: ExportOptions) -> Knowledge:
    everything, graph = told_facts(catalog)
    everything += list(_quotes_of_relations(everything))
    cited = catalog.by_id({c.id for told in everything for c in told.claim.citations})
    sample = [passage for passage in sample_passages(catalog) if options.admits(passage.message)]
    own = [passage for passage in sample if is_own(passage.message)]
    language = language_of(passage.text for passage in own[:: len(own) // LINES_FOR_A_LANGUAGE + 1])
    speaker = _Speaker(catalog, graph, language)
    answers = []
    for told in (told for told in everything if _is_chosen(told.claim, options)):
        messages = tuple(cited[c.id] for c in told.claim.citations if c.id in cited)
        if all(map(options.admits, messages)) and (messages or not (told.claim.citations or options.is_narrowed)):
            answers.append(speaker.answer(told, messages))
    answers.sort(key=lambda answer: (answer.claim.status != REVIEWED, answer.fact.is_over, -answer.fact.importance))
    private = [answer for answer in answers if answer.fact.is_private]
    accepted = [answer for answer in private if answer.claim.status == REVIEWED]
    public = [answer for answer in answers if not answer.fact.is_private]
    return Knowledge(
        public,
        accepted,
        len(private) - len(accepted),
        _traits(catalog, options, sample),
        language,
        style_of([passage.text for passage in own if not passage.message.is_document]),
        (*(name for entity in graph.entities() for name in (entity.name, *entity.aliases)), *speaker.listeners),
        tuple(speaker.listeners),
        own,
        _last_endings(catalog, own, language),
    )


def _last_endings(catalog: ScreenedCatalog, own: Sequence[Passage], language: Language) -> dict[str, str]:
    """A withheld message counts too: all that comes of it is that an outdated pair is not made."""
    with Catalog(catalog.dataset) as whole:
        hidden = [Passage(message, message.content) for message in whole.by_id(catalog.screen.hidden).values()]
    said = [*own, *(passage for passage in hidden if is_own(passage.message))]
    endings = grammar.endings if (grammar := GRAMMARS.get(language)) else {}
    return {
        what: max((passage.message.timestamp or "" for passage in said if ending.search(passage.text)), default="")
        for what, ending in endings.items()
    }


def as_sentence(text: str) -> str:
    return TypingStyle().typed(text)


def _says_i(text: str) -> bool:
    return not FIRST_PERSON.isdisjoint(word.partition("'")[0] for word in words(text))


class _Speaker:
    def __init__(self, catalog: ScreenedCatalog, graph: KnowledgeGraph, language: Language) -> None:
        self._catalog, self._name, self._language = catalog, catalog.persona_name, language
        self.listeners = [s.name for s in catalog.speakers() if s.name.strip() and not s.is_persona]
        others = (entity for entity in graph.entities() if entity.is_named and not entity.is_persona)
        self._known = [
            (entity, [f" {' '.join(words(n))} " for n in (entity.name, *entity.aliases)]) for entity in others
        ]
        listeners = "|".join(re.escape(name.split()[0]) for name in self.listeners)
        self._address = re.compile(
            rf"^(?:\w+,? )?(?:{listeners})[,!] +|, (?:{listeners})(?=[.!]|$)" if listeners else "$^"
        )

    def answer(self, told: Told, messages: tuple[ClearedMessage, ...]) -> Answer:
        text, quote = self._wording(told, messages)
        said = self._catalog.gate.clear(as_sentence(text))
        naming = told.relation.sentence if told.relation and not said else said
        spaced = f" {' '.join(words(naming))} ".replace("'s ", " ")
        names = [Name(text=e.name, type=e.type) for e, spellings in self._known if any(s in spaced for s in spellings)]
        names += [name for name in told.fact.names if name.type in ("interest", "job", "title")]
        return Answer(
            *(told.fact, told.claim, told.relation, told.in_overview, messages, tuple(names), said, quote),
            statement=self._catalog.gate.clear(self._statement(told.fact)),
            reply=self._catalog.gate.clear(one_line(text)),
            language=self._language,
        )

    def _restated(self, sentence: str) -> str | None:
        """Without a grammar for its language, only a sentence that does not name the persona can stay."""
        restate = de_first_person.in_first_person if self._language == "de" else in_first_person
        restated = restate(sentence, self._name)
        return restated if self._language != "other" or restated == sentence else None

    def _statement(self, fact: Fact) -> str:
        if not fact.answer:
            return ""
        if restated := self._restated(fact.text):
            return as_sentence(restated)
        return "" if _says_i(fact.answer) else " ".join([*fact.questions[:1], as_sentence(fact.answer)])

    def _wording(self, told: Told, messages: tuple[ClearedMessage, ...]) -> tuple[str, str]:
        fact, claim = told.fact, told.claim
        if fact.answer:
            return fact.answer, ""
        if told.relation and self._language != "en" and fact.text.rstrip(".") == told.relation.sentence:
            tie = own_tie(told.relation, self._name, is_named=self._is_named(told.relation.other(self._name)))
            return next((said for _, said in tie_exchanges(tie, self._language)), "") if tie else "", ""
        if claim.author == USER:
            return self._users_wording(claim, messages), ""
        if fact.text and (restated := self._restated(fact.text)):
            return restated, ""
        own = {message.id: message for message in messages if is_own(message)}
        for cited in fact.citations[: 0 if told.relation or fact.rests_on else 1]:
            if (message := own.get(cited.message_id)) and cited.quote:
                return anchored(self._address.sub("", cited.quote), message.timestamp), one_line(cited.quote)
        return "", ""

    def _is_named(self, name: str) -> bool:
        return any(entity.name == name for entity, _ in self._known)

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
        if self._language == "en":
            others = [entity.name for entity, _ in self._known if entity.type in ("person", "pet")]
            restated = note_in_first_person(statement, self._name, [*others, *ROLES])
        else:
            restated = self._restated(statement)
        restated = restated or PHRASEBOOKS[self._language].put_so.format(line=as_sentence(statement))
        return f"{as_sentence(restated)} {as_sentence(quote)}"


def own_tie(relation: Relation, persona: str, *, is_named: bool) -> OwnTie | None:
    """None unless it is the persona who has the sister, the home or the job."""
    is_owner = relation.role and not ROLES[relation.role].holder_is_object
    is_mutual = TYPES[relation.type].symmetric and not relation.role and relation.object == persona
    if not (is_mutual or persona == (relation.object if is_owner else relation.subject)):
        return None
    name = relation.other(persona) if is_named else ""
    return OwnTie(relation.type, relation.role, name, relation.is_over) if name or relation.role else None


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


def _traits(catalog: ScreenedCatalog, options: ExportOptions, sample: list[Passage]) -> list[Trait]:
    """Those that the voice page still has, measured on the chosen messages."""
    claims = (
        claim for claim in outgoing(persona_wiki(catalog)).claims() if claim.page == VOICE and claim.author != USER
    )
    habits = {_habit(claim.statement) for claim in claims if _is_chosen(claim, options)}
    voice = voice_of(sample if habits else [], avoid=private_messages(catalog.dataset))
    return [trait for trait in voice.traits if _habit(trait.text) in habits]


def _habit(description: str) -> tuple[str, ...]:
    """Its opening words, which stay the same when its figures change."""
    return tuple(words(description.split(",")[0].split("(")[0])[:5])
