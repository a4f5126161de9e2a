"""Give a source to the reading that a persona's messages get, and sort what comes back into takeaways and subjects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel

from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.base.text import one_line
from likeness.core.facts.check import Fault, find_quote, pointed_at
from likeness.core.facts.fact import NOTHING, Fact, cited
from likeness.core.facts.kinds import POINT
from likeness.core.facts.model.checking import CHECK, checked
from likeness.core.facts.model.drafting import LONGEST_NAME, Reading, WrittenFact
from likeness.core.facts.model.restating import Restating
from likeness.core.facts.model.session import Session
from likeness.core.facts.model.stretches import Stretch, cut, room_in
from likeness.core.llm.model import Model
from likeness.core.llm.prompt import Prompt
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
Write at most 25 claims."""
LONGEST_SCHEMA = 3_000
REPLY_TOKENS = 2_400
MOST_CLAIMS_A_REPLY = 30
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


@dataclass(frozen=True)
class SourceReading(Reading):
    """`held` are the wiki's claims that the stretch may contradict. They are no evidence, so the check gets none."""

    held: Sequence[Claim] = ()

    @property
    def prompt(self) -> Prompt:
        plain, ids = super().prompt, [c.id for claim in self.held for c in claim.citations]
        return Prompt(
            self.instructions,
            join("\n", [plain.material, *listed(self.held)]),
            tuple(dict.fromkeys([*(passage.message.id for passage in self.stretch.passages), *ids])),
            min(REPLY_TOKENS, plain.max_tokens),
            question=self.request,
        )

    def notes(self, session: Session) -> Iterator[tuple[SourceClaim, Note, Claim | None]]:
        """Each claim that passed, with the held one that it contradicts. A repaired claim may no longer do so."""
        reply = session.ask(self.prompt, SourceClaims)
        claims = reply.claims[:MOST_CLAIMS_A_REPLY] if reply else []
        written = [(WrittenFact(text=c.text, lines=[c.paragraph], quote=c.quote), True) for c in claims]
        drafted = [(claim, draft) for claim, draft in zip(claims, self.drafted(session, written), strict=True) if draft]
        drafts = list({draft.fact.id: draft for _, draft in drafted}.values())
        passed = {fact.id: fact for fact in checked(session, self.gate, drafts, self.request) or ()}
        for claim, draft in drafted:
            if fact := passed.get(draft.fact.id):
                disputed = pointed_at(self.held, [claim.contradicts] if fact.text == draft.fact.text else [])
                note = Note(draft.sources[0].message, fact.citations[0].quote, fact.text, fact.level, fact.author)
                yield claim, note, next(iter(disputed), None)


def prompts(wiki: ResearchWiki, staged: Staged, model: Model, settings: Settings) -> Work[list[Prompt]]:
    """A check depends on a reply, so it has a stand-in of about its size."""
    subjects = SubjectPages(wiki)
    if model.is_small:
        return [_restating(note).prompt for note in (yield from extract(wiki, staged, subjects, settings)).takeaways]
    asked = [reading.prompt for reading in _readings(wiki, staged, subjects, model)]
    unanswered = [prompt for prompt in asked if model.estimate([prompt]).calls]
    return [*asked, *(replace(prompt, instructions=CHECK, max_tokens=prompt.max_tokens // 3) for prompt in unanswered)]


def read_with_model(
    wiki: ResearchWiki, staged: Staged, subjects: SubjectPages, model: Model, settings: Settings
) -> Work[Digest]:
    """A small model restates the selector's takeaways. A strong one's claims stand alone, unless it gave none."""
    session = Session(model)
    if model.is_small:
        found = yield from extract(wiki, staged, subjects, settings)
        yield from _restate(found.takeaways, session, wiki, settings)
    elif not (found := (yield from _read(_readings(wiki, staged, subjects, model), subjects, session))).takeaways:
        found = yield from extract(wiki, staged, subjects, settings)
        if model.usage.awaiting:
            found.subjects = []  # New pages would change the prompts that the agent is answering.
    stopped = str(session.stopped) if session.stopped else AWAITED * session.is_waiting
    return replace(found, rejected=session.rejected, stopped=stopped)


def _restate(notes: list[Note], session: Session, wiki: ResearchWiki, settings: Settings) -> Work[None]:
    for done, note in enumerate(notes):
        yield Progress("Reading", done, len(notes), "calls")
        outcome = yield from _restating(note).restated(session, wiki.gate, settings)
        if isinstance(outcome, Fault):
            session.rejected[outcome.value] += 1
        elif outcome:
            notes[done] = replace(note, text=outcome.text, level=outcome.level, author=outcome.author)


def _restating(note: Note) -> Restating:
    return Restating(Fact(id="", kind=POINT, citations=(cited(note.paragraph, note.quote),)), NOTHING, NOTHING)


def _read(readings: list[SourceReading], subjects: SubjectPages, session: Session) -> Work[Digest]:
    found, everything = Digest(), []
    by_page: dict[str, tuple[Home, list[Note]]] = {}
    for done, reading in enumerate(readings):
        yield Progress("Reading", done, len(readings), "stretches")
        for claim, note, disputed in reading.notes(session):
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


def _home(claim: SourceClaim, note: Note, subjects: SubjectPages) -> Home | None:
    """The subject has to stand in the claim, which has been checked, or in its paragraph."""
    subject = claim.subject.strip()
    name = find_quote(subject, note.paragraph.content) or (subject if subject in note.text else "")
    if not (name := one_line(name).rstrip(".!?")) or len(name) > LONGEST_NAME:
        return None
    tag = claim.kind if claim.kind in (CONCEPT, *NAME_TAGS) else NAME
    return subjects.home_of(Subject(name[0].upper() + name[1:], tag, frozenset([name])))


def _readings(wiki: ResearchWiki, staged: Staged, subjects: SubjectPages, model: Model) -> list[SourceReading]:
    placed = (((passage.message.seq, n), passage) for n, passage in enumerate(prose(staged.paragraphs)))
    readings, request = [], _request(wiki)
    for lead_in, run in cut(placed, room_in(model)):
        stretch = Stretch(tuple(passage for _, passage in (*lead_in[-1:], *run)), len(lead_in[-1:]))
        held = known_claims(wiki, staged, subjects, "\n".join(passage.text for passage in stretch.passages))
        readings.append(SourceReading(wiki.raw.dataset, wiki.gate, stretch, (), request, READ, held))
    return readings


def _request(wiki: ResearchWiki) -> Cleared:
    schema = wiki.layout.schema_page
    rules = excerpt(wiki.cleared(schema), 0, LONGEST_SCHEMA) if wiki.exists(schema) else NOTHING
    template = "There is no persona: the starred lines are a source's paragraphs, and a claim may be about anything."
    return compose(template + " The owner's rules for this wiki:\n\n{rules}" * bool(rules), rules=rules)
