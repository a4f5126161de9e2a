"""Build a persona's wiki: `propose` a draft, let the user look at it, then `commit`. `build_wiki` does both."""

from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import LikenessError, NeedsConsent
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.base.text import counted
from likeness.core.facts.current import private_messages
from likeness.core.facts.fact import RULE, USER
from likeness.core.facts.kinds import KINDS
from likeness.core.facts.model.ability import is_too_small, too_small_note
from likeness.core.facts.model.coverage import AFTER_REFUSAL, SELECTOR, Coverage
from likeness.core.facts.model.model_reader import ModelReader
from likeness.core.facts.model.session import Session, failure_in
from likeness.core.facts.passages import sample_passages
from likeness.core.facts.selector.reading import EncoderUnavailable, select
from likeness.core.facts.store import Store
from likeness.core.facts.upkeep import unread
from likeness.core.facts.voice import voice_of
from likeness.core.graph import upkeep as graph
from likeness.core.graph.corrected import corrected
from likeness.core.llm.model import Estimate, Model, Usage
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki import changes
from likeness.core.wiki.authorship import COPY
from likeness.core.wiki.build.added_lines import write_added
from likeness.core.wiki.build.claim_wording import is_built, voice_lines
from likeness.core.wiki.build.conflicts import conflicts_in
from likeness.core.wiki.build.freshness import Basis, basis_of, is_behind, last_basis, note_build
from likeness.core.wiki.build.page_specs import page_specs
from likeness.core.wiki.build.portrait import Portrait
from likeness.core.wiki.changes import MANY_PAGES, Change, Plan, Proposal
from likeness.core.wiki.contradictions import Conflict, add_contradictions
from likeness.core.wiki.counts import update_stats
from likeness.core.wiki.outgoing import outgoing
from likeness.core.wiki.schema import own_rules
from likeness.core.wiki.verdicts import note_verdicts, review_of
from likeness.core.wiki.wiki import persona_wiki


@dataclass
class Draft:
    """What a build would do. Set each change's `decision` in `plan` before `commit`.

    `rejected` counts by reason, `unread` is the calls still to make, and `stopped` says why they were not made.
    `warning` says why the selector could not read. If no model read in its place, the draft `is_void`.
    """

    plan: Plan
    conflicts: list[Conflict] = field(default_factory=list)
    rejected: Counter[str] = field(default_factory=Counter)
    usage: Usage = field(default_factory=Usage)
    unread: int = 0
    stopped: LikenessError | None = None
    sources: str = ""
    basis: Basis = field(default_factory=Basis)
    reading: Coverage = field(default_factory=lambda: Coverage(SELECTOR))
    warning: str = ""
    is_void: bool = False

    @property
    def by_model(self) -> list[Change]:
        """What is worth a look before it is written. A fact's other lines follow the decision on this one."""
        own = (change for change in self.plan.changes if change.entry.author not in (RULE, USER))
        return [change for change in own if COPY not in change.entry.extras]

    @property
    def question(self) -> str:
        """What to ask before committing it unseen; empty if it needs no consent."""
        pages = len(self.plan.rewritten_pages)
        return f"Let the model change {pages} pages that already have content?" if pages >= MANY_PAGES else ""


@dataclass(frozen=True)
class BuildReport:
    """`withheld` claims had been turned down by the user. `revision` is None if nothing changed."""

    added: int
    retired: int
    kept: int
    withheld: int
    created: list[str]
    updated: list[str]
    contradictions: int
    rejected: Counter[str]
    usage: Usage
    unread: int
    stopped: LikenessError | None
    revision: int | None
    reading: Coverage
    warning: str = ""

    @property
    def failure(self) -> LikenessError | None:
        """The model gave out, or gave nothing usable."""
        return failure_in(self.stopped)

    @property
    def is_finished(self) -> bool:
        return not (self.stopped or self.unread or self.reading.skipped or (self.warning and self.reading.left))

    @property
    def next_step(self) -> str:
        """How to go on; empty if nothing is left."""
        if self.is_finished:
            return ""
        if self.usage.awaiting:
            return "Build again once your agent has answered."
        calls = f"About {counted(self.unread, 'call')} still to make: build" if self.unread else "Build"
        other = ", perhaps with another model" * bool(self.failure or self.reading.skipped)
        meanwhile = " Until then the selector's quotes stand for what is left." * self._has_quotes_left
        if self.reading.is_rest_refused and not self.stopped:
            return f"{AFTER_REFUSAL}{meanwhile}"
        if self.reading.is_rest_refused and self.failure and self.failure.hint == AFTER_REFUSAL:
            return meanwhile.strip()
        return f"{calls} again to go on{other}.{meanwhile}"

    @property
    def _has_quotes_left(self) -> bool:
        return bool(self.reading.left) and not self.warning

    def as_record(self) -> dict[str, Any]:
        told = {"rejected": dict(self.rejected), "stopped": self.stopped and self.stopped.message}
        return vars(self) | told | {"reading": asdict(self.reading), "next_step": self.next_step}

    def as_text(self) -> str:
        """The summary, what was read, each reason of rejection, and how to go on."""
        rejected = (f"Rejected {n:,}: {reason}." for reason, n in self.rejected.most_common())
        return "\n".join(filter(None, [str(self), *self.reading.lines(), *rejected, self.warning, self.next_step]))

    def __str__(self) -> str:
        if not (self.added or self.retired or self.contradictions):
            if not self.is_finished or self.reading.left or self.reading.held_back:
                return "No page changed."
            return "The wiki is up to date." if self.kept else "There is nothing to put in the wiki yet."
        parts = [f"Added {counted(self.added, 'claim')}", f"retired {self.retired:,}" if self.retired else ""]
        pages = counted(len(self.created) + len(self.updated), "page")
        noted = f" Noted {counted(self.contradictions, 'contradiction')}." if self.contradictions else ""
        return f"{' and '.join(filter(None, parts))} on {pages}.{noted}"


def build_wiki(
    dataset: Dataset, settings: Settings, model: Model | None = None, *, reread: bool = False, yes: bool = False
) -> Work[BuildReport]:
    """A model's claims are written as unreviewed. `yes` agrees to its changing ten or more pages."""
    draft = yield from propose(dataset, settings, model, reread=reread)
    if draft.question and not yes:
        raise NeedsConsent(draft.question, hint="Run it again with --yes to agree; the replies are kept.")
    yield Progress("Writing pages")
    return commit(dataset, draft)


def estimate(
    dataset: Dataset, settings: Settings, model: Model, *, reread: bool = False, edits: bool = True
) -> Work[Estimate]:
    """What `read_with` would ask of the model, within its limits. It sends nothing."""
    if is_too_small(model):
        return model.estimate([])
    with Catalog(dataset) as catalog:
        yield from _select(catalog, settings)
        facts = corrected(catalog).current.facts if Store(dataset).kept.parts() else []
        return (yield from _strong_reader(catalog, Session(model), reread).estimate(facts, edits=edits))


def read_with(catalog: Catalog, model: Model, *, reread: bool = False, edits: bool = True) -> Work[Session]:
    """Have the selector read first, if it can. Without `edits`, facts are neither compared nor written up."""
    session = Session(model)
    if is_too_small(model):
        session.coverage = _selectors_coverage(catalog, 0, model)
        return session
    reader = _strong_reader(catalog, session, reread)
    yield from reader.read(edits=edits)
    if edits:
        yield from reader.edit(corrected(catalog).current.facts)
    reader.close()
    return session


def _select(catalog: Catalog, settings: Settings) -> Work[str]:
    """Returns why it could not, if so. A model does without it."""
    try:
        yield from select(catalog, settings)
    except EncoderUnavailable as error:
        return str(error)
    return ""


def _selectors_coverage(catalog: Catalog, waiting: int, model: Model | None) -> Coverage:
    """`waiting` is how many it had yet to read before this build."""
    total = catalog.count()
    left = min(total, unread(catalog))
    now, note = max(0, min(total, waiting) - left), too_small_note(model) if model else ""
    return Coverage(SELECTOR, total=total, read=total - left, read_now=now, left=left, too_small=note)


def _strong_reader(catalog: Catalog, session: Session, reread: bool) -> ModelReader:
    wiki = persona_wiki(catalog)
    accepted = (entry for entry in wiki.authorship().lines.values() if entry.status == "accepted")
    reviewed = [trace for entry in (*accepted, *(e for e, _ in review_of(wiki).reworded)) for trace in entry.traces]
    return ModelReader(catalog, session, own_rules(outgoing(wiki)), reread, reviewed)


def propose(dataset: Dataset, settings: Settings, model: Model | None = None, *, reread: bool = False) -> Work[Draft]:
    """It writes no page, but the facts that it reads are stored at once.

    With `reread`, the model reads old messages again and replaces its unreviewed claims.
    """
    with Catalog(dataset) as catalog:
        bookmark, waiting = catalog.bookmark(), unread(catalog)
        warning = yield from _select(catalog, settings)
        reader = None if model is None or is_too_small(model) else model
        if warning and not reader:
            return Draft(Plan(), reading=_selectors_coverage(catalog, waiting, model), warning=warning, is_void=True)
        session = (yield from read_with(catalog, reader, reread=reread)) if reader else None
        yield Progress("Measuring the voice")
        voice = list(voice_lines(voice_of(sample_passages(catalog), avoid=private_messages(dataset))))
        yield Progress("Arranging pages")
        draft = _drafted(catalog, voice)
        draft.basis = draft.basis.model_copy(update={"bookmark": bookmark})
        draft.reading = session.coverage if session else _selectors_coverage(catalog, waiting, model)
        draft.warning = warning
        if session:
            draft.rejected += session.rejected
            draft.usage, draft.unread, draft.stopped = replace(session.model.usage), session.unread, session.stopped
        return draft


def commit(dataset: Dataset, draft: Draft, correction: str = "") -> BuildReport:
    """Write a draft as one build, which can be undone: by itself, or with the `correction` whose batch is given."""
    told = (draft.rejected, draft.usage, draft.unread, draft.stopped)
    if draft.is_void:
        return BuildReport(0, 0, 0, 0, [], [], 0, *told, None, draft.reading, draft.warning)
    batch = correction or changes.new_batch()
    with dataset.writing(), Catalog(dataset) as catalog:
        wiki = persona_wiki(catalog)
        done = changes.apply(wiki, draft.plan, source=draft.sources, batch=batch)
        noted = add_contradictions(wiki, draft.conflicts, batch=batch)
        note_build(catalog, draft.basis, None if correction else done.revision)
        graph.update(catalog)
        update_stats(catalog)
    counts = (done.added, done.retired, done.kept, done.withheld, done.created, done.updated, noted)
    return BuildReport(*counts, *told, done.revision, draft.reading, draft.warning)


def follow_corrections(catalog: Catalog, batch: str) -> None:
    """Carry a correction to the pages at once. A wiki that is behind anyway takes only what the user added."""
    with catalog.dataset.writing():
        if not is_behind(catalog, apart_from_corrections=True):
            note_verdicts(persona_wiki(catalog))
            draft = _drafted(catalog, None)
            # The voice is not measured again, so it is as far behind what is withheld as it was.
            draft.basis = draft.basis.model_copy(update={"withheld": last_basis(catalog).withheld})
            commit(catalog.dataset, draft, batch)
        else:
            write_added(catalog, batch)


def _drafted(catalog: Catalog, voice: list[Proposal] | None) -> Draft:
    """Without `voice`, that page stays as it is."""
    wiki, basis, known = persona_wiki(catalog), basis_of(catalog), corrected(catalog)
    portrait = Portrait(wiki, known)
    plan = changes.plan(
        wiki,
        [*(lines := portrait.lines()), *(voice or ())],
        retire=lambda claim: is_built(claim) and (voice is not None or claim.extras["home"] != "voice"),
        pages=page_specs(catalog.persona_name, {line.page for line in lines}, portrait.subjects),
    )
    plan.withheld += sum(fact.kind in KINDS for fact in known.current.rejected)  # These were not even proposed.
    labels = (citation.source for change in plan.changes for citation in change.claim.citations)
    sources = ", ".join(filter(None, dict.fromkeys(labels)))
    return Draft(plan, conflicts_in(catalog, known), Counter(plan.refused), sources=sources, basis=basis)
