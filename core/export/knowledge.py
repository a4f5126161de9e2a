"""The wiki's claims that an export may use, each as the persona would say it."""

import re
from collections import defaultdict
from dataclasses import dataclass

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.base.text import one_line
from likeness.core.export.options import LEVELS, ExportOptions
from likeness.core.export.wording import answers
from likeness.core.export.wording.questions import Setting
from likeness.core.facts.passages import is_own, sample_passages
from likeness.core.facts.voice import Trait, voice_of
from likeness.core.language.terms import MASK, terms
from likeness.core.language.words import words
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, ClearedMessage
from likeness.core.wiki.build.topics import topic_of
from likeness.core.wiki.claims import Claim, quote_span
from likeness.core.wiki.wiki import persona_wiki

VOICE = "voice"
FEWEST_TERMS = 2
REVIEWED = "accepted"


@dataclass(frozen=True)
class Fact:
    """`said` is the claim in the first person, or empty if it cannot be put so by rule.

    It `stands_alone` unless it leans on what was said before it. `quote` is the part that was really written,
    and `question` is set where the claim itself settles it.
    """

    claim: Claim
    messages: tuple[ClearedMessage, ...]
    quote: str
    said: Cleared
    stands_alone: bool
    setting: Setting
    topic: str
    question: str = ""

    @property
    def message_ids(self) -> tuple[str, ...]:
        return tuple(message.id for message in self.messages)

    @property
    def time(self) -> str:
        return max((message.timestamp or "" for message in self.messages), default="")


@dataclass(frozen=True)
class Knowledge:
    """`facts` come newest first. `listeners` are the lower-case names and short names of the other speakers."""

    facts: list[Fact]
    traits: list[Trait]
    listeners: frozenset[str]


def build_missing_wiki(dataset: Dataset) -> Work[bool]:
    """True if the wiki was empty and has now been built, with no model."""
    with Catalog(dataset) as catalog:
        wiki = persona_wiki(catalog)
        if not catalog.count("assistant") or wiki.ledger().lines or wiki.claims():
            return False
    from likeness.core.wiki.build.builder import build_wiki

    report = yield from build_wiki(dataset, Settings())
    return report.added > 0


def read_knowledge(catalog: Catalog, options: ExportOptions) -> Knowledge:
    claims = [claim for claim in persona_wiki(catalog).claims() if _is_chosen(claim, options)]
    cited = catalog.by_id({citation.id for claim in claims for citation in claim.citations})
    names = [word for speaker in catalog.speakers() if not speaker.is_persona for word in words(speaker.name)[:1]]
    listeners = frozenset(name[:length] for name in names for length in range(min(3, len(name)), len(name) + 1))
    facts, habits = [], set()
    for claim in claims:
        messages = tuple(cited[citation.id] for citation in claim.citations if citation.id in cited)
        is_gone = bool(claim.citations) and not messages
        if claim.page == VOICE and claim.author != "user":
            habits.add(_habit(claim.statement))
        elif not is_gone and all(map(options.admits, messages)) and (messages or not options.is_narrowed):
            facts.append(_fact(catalog, claim, messages, listeners))
    sample = [passage for passage in sample_passages(catalog) if options.admits(passage.message)] if habits else []
    traits = [trait for trait in voice_of(sample).traits if _habit(trait.text) in habits]
    return Knowledge(_distinct(facts), traits, listeners)


def _habit(description: str) -> tuple[str, ...]:
    """Its opening words, which stay the same when its figures change."""
    return tuple(words(description.split(",")[0].split("(")[0])[:5])


def _is_chosen(claim: Claim, options: ExportOptions) -> bool:
    has_level = claim.level in options.levels if claim.level else set(options.levels) == set(LEVELS)
    return has_level and (claim.status == REVIEWED or not options.reviewed_only)


def _fact(catalog: Catalog, claim: Claim, messages: tuple[ClearedMessage, ...], listeners: frozenset[str]) -> Fact:
    quote, source = _own_quote(claim, messages)
    question, text, setting = "", quote, Setting()
    if introduced := answers.introduction(claim.statement, catalog.persona_name, quote):
        (question, text), quote = introduced, ""
    elif not claim.quote and (restated := answers.in_first_person(claim.statement, catalog.persona_name)):
        text, quote = restated, ""
    elif source and source.is_document:
        text = answers.for_anyone(quote, ()) if _is_whole_sentences(quote, source) else ""
        setting = Setting(written=answers.month_of(source.timestamp))
    elif source:
        text, month = answers.with_dates(answers.for_anyone(quote, listeners), source.timestamp)
        is_dated = bool(answers.OF_THE_MOMENT.search(text))
        setting = Setting(answers.month_of(source.timestamp) if is_dated else month, is_dated)
    said = catalog.gate.clear(answers.as_sentence(text))
    leans = answers.leans_on_context(said) or bool(source and source.is_document and answers.starts_mid_scene(said))
    stands_alone = len(terms(said)) >= FEWEST_TERMS and not (leans or MASK.search(said))
    return Fact(claim, messages, quote, said, stands_alone, setting, topic_of(said or claim.text), question)


def _is_whole_sentences(quote: str, source: ClearedMessage) -> bool:
    start, end = quote_span(quote, source.content) or (0, 0)
    before, after = source.content[max(0, start - 8) : start], source.content[end : end + 2]
    starts = not start or bool(re.search(r"(?:[.!?][\"”’)]* +|\n[-*\s]*)$", before))
    return starts and (quote.rstrip('"”’)').endswith((".", "!")) or after[:1] in ("", "\n", ".", "!"))


def _distinct(facts: list[Fact]) -> list[Fact]:
    """The same words may stand on two pages, alone on one and within a longer quote on the other."""
    kept: list[Fact] = []
    # "Who is Robert Holmes?" settles "Who is Holmes?", where the two answers may disagree.
    surnames = {fact.question.split()[-1] for fact in facts if len(fact.question.split()) > 3}
    facts = [fact for fact in facts if " ".join(fact.question.split()[2:]) not in surnames]
    said: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for fact in sorted(facts, key=lambda fact: (not fact.stands_alone, -len(fact.said))):
        text, longer = fact.said.rstrip(".!") or fact.claim.text, said[fact.message_ids[:1]]
        if not any(text in other for other in longer):
            longer.append(text)
            kept.append(fact)
    return sorted(kept, key=lambda fact: (fact.time, fact.claim.page, -fact.claim.line), reverse=True)


def _own_quote(claim: Claim, messages: tuple[ClearedMessage, ...]) -> tuple[str, ClearedMessage | None]:
    """Only the persona's words. A quote that the user typed without a footnote is taken on trust."""
    if claim.quote and not messages:
        return claim.quote, None
    for quote in filter(None, [claim.quote, *(citation.quote for citation in claim.citations)]):
        for message in filter(is_own, messages):
            if quote_span(quote, message.content):
                return one_line(quote), message
    return "", None
