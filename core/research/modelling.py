"""Give a source to the reading that a persona's messages get, and sort what comes back into takeaways and subjects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

from pydantic import BaseModel

from likeness.core.base.batches import batched
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.base.text import one_line
from likeness.core.facts.check import find_quote, pointed_at
from likeness.core.facts.fact import NOTHING
from likeness.core.facts.model.ability import is_too_small, too_small_note
from likeness.core.facts.model.allowance import Allowance
from likeness.core.facts.model.coverage import SELECTOR, Coverage, Skipped
from likeness.core.facts.model.drafting import LONGEST_NAME, Reading, WrittenFact
from likeness.core.facts.model.findings import Findings, findings_of
from likeness.core.facts.model.forecast import reading_calls
from likeness.core.facts.model.session import Session, failure_in, is_final
from likeness.core.facts.model.stretches import Stretch, cut, numbered, room_in
from likeness.core.llm.model import Model
from likeness.core.llm.prompt import Prompt, count_tokens
from likeness.core.privacy.cleared import Cleared, compose, excerpt, join
from likeness.core.research.disputes import known_claims, listed
from likeness.core.research.extracting import Digest, Note, extract
from likeness.core.research.mentions import CONCEPT, NAME, NAME_TAGS, Subject
from likeness.core.research.selected import prose
from likeness.core.research.storing import Staged
from likeness.core.research.subject_pages import Home, SubjectPages
from likeness.core.wiki.claims import Claim
from likeness.core.wiki.research_wiki import ResearchWiki

READ = """\
You keep a research wiki. Read the numbered paragraphs of a source, and write down what is worth keeping.
Each claim has:
- text: one plain sentence in the source's language that is understood alone, and claims no more than its paragraph.
- paragraph: the number of the paragraph that it rests on.
- quote: the words of that paragraph that bear it out, copied exactly.
- takeaway: true for the three to six claims that sum the source up.
- subject: the person, place, organisation, work or idea that the claim is mainly about, spelled as in the source.
  Leave it empty if the source mentions it only in passing, or if it lies outside the wiki's domain.
- kind: "person", "place" or "organisation"; "name" for anything else with a proper name; or else "concept".
- contradicts: the number of a "Known" line that cannot be true if this claim is, or else 0.
  A change over time is no contradiction. Make no claim from the "Known" lines: the wiki has them already.
Write at most 25 claims, in the order of their paragraphs."""
LONGEST_SCHEMA = 3_000
TOKENS_FOR_A_CLAIM, LIKELY_CLAIMS = 120, 22
"""For estimates: how much of a source gives one claim, and how many a full stretch gives."""
MOST_NEW_PAGES = 12
UNCHOSEN_TAKEAWAYS = 6
AWAITED = "The agent has prompts to answer."


class SourceClaim(BaseModel):
    """Loose types, so that one bad claim does not cost the whole reply."""

    text: str = ""
    paragraph: int = 0
    quote: str = ""
    takeaway: bool = False
    subject: str = ""
    kind: str = CONCEPT
    contradicts: int = 0


class SourceClaims(BaseModel):
    claims: list[SourceClaim]


class WrittenClaim(WrittenFact):
    claim: SourceClaim


@dataclass(frozen=True)
class SourceReading(Reading):
    """`held` are the wiki's claims that the stretch may contradict. They are no evidence, so the check gets none."""

    schema = SourceClaims

    held: Sequence[Claim] = ()

    @cached_property
    def prompt(self) -> Prompt:
        ids = [*(p.message.id for p in self.stretch.passages), *(c.id for claim in self.held for c in claim.citations)]
        noted = (compose("Noted already: {text}", text=text) for text in self.noted)
        return self._prompt(join("\n", [*noted, *numbered(self.stretch.passages), *listed(self.held)]), ids)

    def written(self, reply: Any) -> list[tuple[WrittenFact, bool]]:
        return [(WrittenClaim(text=c.text, lines=[c.paragraph], quote=c.quote, claim=c), True) for c in reply.claims]

    def is_cut_in_its_facts(self, reply: Any) -> bool:
        return True

    def notes(self, found: Findings) -> Iterator[tuple[SourceClaim, Note, Claim | None]]:
        """Each claim that passed, with the held one that it contradicts. A repaired claim may no longer do so."""
        paragraphs = {passage.message.id: passage.message for passage in self.stretch.passages}
        for fact, written in found.facts:
            claim, source = cast(WrittenClaim, written).claim, fact.citations[0]
            is_as_written = fact.text == self.gate.clear(one_line(claim.text))
            disputed = pointed_at(self.held, [claim.contradicts] if is_as_written else [])
            note = Note(paragraphs[source.message_id], source.quote, fact.text, fact.level, fact.author)
            yield claim, note, next(iter(disputed), None)


def prompts(wiki: ResearchWiki, staged: Staged, model: Model) -> list[Prompt]:
    if is_too_small(model):
        return []
    subjects = SubjectPages(wiki)
    asked: list[Prompt] = []
    for reading in _readings(wiki, staged, subjects, Session(model)):
        size = sum(count_tokens(passage.text) for passage in reading.stretch.fresh)
        calls = reading_calls(reading, min(LIKELY_CLAIMS, 1 + size / TOKENS_FOR_A_CLAIM))
        asked += calls if model.estimate([reading.prompt]).calls else [reading.prompt]
    return asked


def read_with_model(
    wiki: ResearchWiki, staged: Staged, subjects: SubjectPages, model: Model, settings: Settings
) -> Work[Digest]:
    """Its claims stand alone. The selector's take their place if it gave none, or is too small to be asked."""
    if note := too_small_note(model):
        found, total = (yield from extract(wiki, staged, subjects, settings)), len(staged.paragraphs)
        return replace(found, reading=Coverage(SELECTOR, "paragraph", total, total, total, too_small=note))
    session = Session(model)
    if not (found := (yield from _read(_readings(wiki, staged, subjects, session), subjects, session))).takeaways:
        found = yield from extract(wiki, staged, subjects, settings)
        if model.usage.awaiting:
            found.subjects = []  # New pages would change the prompts that the agent is answering.
    session.close()
    coverage, failure = session.coverage, failure_in(session.stopped)
    coverage.read, coverage.left = coverage.read_now, coverage.total - coverage.read_now
    stopped = str(session.stopped) if session.stopped else AWAITED * session.is_waiting
    return replace(found, rejected=session.rejected, stopped=stopped, reading=coverage, failure=failure)


def _read(readings: list[SourceReading], subjects: SubjectPages, session: Session) -> Work[Digest]:
    found, everything = Digest(), []
    by_page: dict[str, tuple[Home, list[Note]]] = {}
    for reading, findings in zip(readings, (yield from _findings(readings, session)), strict=False):
        for claim, note, disputed in reading.notes(findings):
            everything.append(note)
            home, new_pages = (
                _home(claim, note, subjects),
                sum(known.words is None for known, _ in by_page.values()),
            )
            if home and (home.page in by_page or home.words is not None or new_pages < MOST_NEW_PAGES):
                by_page.setdefault(home.page, (home, []))[1].append(note)
            if disputed:
                found.disputed.append((disputed, note))
            if claim.takeaway or (disputed and not home):
                found.takeaways.append(note)
    return replace(found, takeaways=found.takeaways or everything[:UNCHOSEN_TAKEAWAYS], subjects=[*by_page.values()])


def _findings(readings: list[SourceReading], session: Session) -> Work[list[Findings]]:
    """Under a limit the stretches go one by one, so that each is checked before the next takes of it."""
    findings: list[Findings] = []
    for batch in batched(readings, 1) if Allowance(session.model).is_limited else [readings]:
        progress = Progress("Reading", len(findings), len(readings), "stretches")
        yield from session.run(map(findings_of, batch), progress, findings.append)
    everything = {passage.message.id for reading in readings for passage in reading.stretch.fresh}
    unread = [*(found.unread for found in findings), *(later.stretch.fresh for later in readings[len(findings) :])]
    read = len(everything - {passage.message.id for passages in unread for passage in passages})
    skipped = [Skipped.of(f.unread, f.fault.message) for f in findings if f.fault and is_final(f.fault)]
    session.coverage = replace(
        session.coverage, unit="paragraph", total=len(everything), read_now=read, skipped=skipped
    )
    return findings


def _home(claim: SourceClaim, note: Note, subjects: SubjectPages) -> Home | None:
    """The subject has to stand in the claim, which has been checked, or in its paragraph."""
    subject = claim.subject.strip()
    name = find_quote(subject, note.paragraph.content) or (subject if subject in note.text else "")
    if not (name := one_line(name).rstrip(".!?")) or len(name) > LONGEST_NAME:
        return None
    tag = claim.kind if claim.kind in (CONCEPT, *NAME_TAGS) else NAME
    return subjects.home_of(Subject(name[0].upper() + name[1:], tag, frozenset([name])))


def _readings(wiki: ResearchWiki, staged: Staged, subjects: SubjectPages, session: Session) -> list[SourceReading]:
    placed = (((passage.message.seq, n), passage) for n, passage in enumerate(prose(staged.paragraphs)))
    readings, request = [], _request(wiki)
    for lead_in, run in cut(placed, room_in(session.model, session.context_tokens)):
        stretch = Stretch(tuple(passage for _, passage in (*lead_in[-1:], *run)), len(lead_in[-1:]))
        held = known_claims(wiki, staged, subjects, "\n".join(passage.text for passage in stretch.passages))
        readings.append(SourceReading(session, wiki.raw.dataset, wiki.gate, stretch, (), request, READ, held=held))
    return readings


def _request(wiki: ResearchWiki) -> Cleared:
    schema = wiki.layout.schema_page
    rules = excerpt(wiki.cleared(schema), 0, LONGEST_SCHEMA) if wiki.exists(schema) else NOTHING
    template = "There is no persona: the starred lines are a source's paragraphs, and a claim may be about anything."
    return compose(template + " The owner's rules for this wiki:\n\n{rules}" * bool(rules), rules=rules)
