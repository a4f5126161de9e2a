"""Add one source to a research wiki, in two steps, so that the user can see its takeaways in between.

staged = stage(wiki, finish(gather("notes.pdf")))
preview = finish(read_source(wiki, staged, model))
report = commit(wiki, preview)
"""

from collections import Counter
from dataclasses import dataclass, field, replace

from likeness.core.base.errors import LikenessError
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import load_settings
from likeness.core.base.text import counted
from likeness.core.facts.fact import RULE
from likeness.core.facts.model.coverage import Coverage
from likeness.core.language.terms import overlap, terms
from likeness.core.llm.model import Model
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.cleared import Cleared
from likeness.core.research import modelling
from likeness.core.research.disputes import conflicts
from likeness.core.research.extracting import Digest, Note, extract
from likeness.core.research.known import remember_wiki
from likeness.core.research.mentions import CONCEPT
from likeness.core.research.storing import Staged, store
from likeness.core.research.subject_pages import Home, SubjectPages
from likeness.core.wiki import fields, system_pages
from likeness.core.wiki.changes import MANY_PAGES, PageSpec, Plan, Proposal, plan, write_plan
from likeness.core.wiki.claims import Claim, cite
from likeness.core.wiki.contradictions import add_conflict
from likeness.core.wiki.history import editing
from likeness.core.wiki.index_page import update_index
from likeness.core.wiki.layout import is_candidate
from likeness.core.wiki.research_wiki import ResearchWiki
from likeness.core.wiki.schema import usable_tags

TAKEAWAYS = "Takeaways"
FEWEST_LINKS = 2
MOST_NEIGHBOURS = 3


@dataclass
class Preview:
    """What adding the source would do. Each change of `plan` can be accepted, edited or rejected before `commit`."""

    staged: Staged
    plan: Plan = field(default_factory=Plan)
    takeaways: list[Cleared] = field(default_factory=list)
    new_pages: list[str] = field(default_factory=list)
    updated_pages: list[str] = field(default_factory=list)
    rejected: Counter[str] = field(default_factory=Counter)
    stopped: str = ""
    disputed: list[tuple[Claim, Proposal]] = field(default_factory=list)
    reading: Coverage | None = None
    failure: LikenessError | None = None

    @property
    def question(self) -> str:
        """What to ask before committing, if anything."""
        pages = len(self.plan.rewritten_pages)
        return f"Let the model change {pages} pages that have content?" if pages >= MANY_PAGES else ""


@dataclass(frozen=True)
class Added:
    """`raw` is the file that pages cite, and `stored` says whether it is new. `unread` says what was not read."""

    title: Cleared
    raw: str
    stored: bool
    takeaways: list[Cleared]
    created: list[str]
    updated: list[str]
    claims: int
    rejected: dict[str, int]
    unread: str
    stopped: str
    contradictions: int = 0
    reading: Coverage | None = None


def planned_prompts(wiki: ResearchWiki, staged: Staged, model: Model) -> list[Prompt]:
    """What `read_source` would send, for an estimate."""
    return modelling.prompts(wiki, staged, model)


def read_source(
    wiki: ResearchWiki, staged: Staged, model: Model | None = None, *, promote: bool = False
) -> Work[Preview]:
    """Nothing is stored. The pages that a model opens for subjects are candidates, unless `promote` is given."""
    yield Progress("Reading", unit="calls")
    known = SubjectPages(wiki)
    summarised = (p.name for p in known.summaries if staged.path in fields.as_list(p.frontmatter.get("sources")))
    summary = next(summarised, "")
    if not staged.paragraphs or (summary and not model):
        return Preview(staged)
    if model:
        digest = yield from modelling.read_with_model(wiki, staged, known, model, load_settings())
    else:
        digest = yield from extract(wiki, staged, known, load_settings())
    summary = summary or f"{wiki.layout.type_folders['summary']}/{staged.stem}-summary"
    proposed = _plan(wiki, staged, digest, known, summary, promote)
    adding = [change for change in proposed.changes if change.action == "add"]
    pages = list(dict.fromkeys(change.page for change in adding))
    return Preview(
        staged,
        proposed,
        [change.claim.quote or change.claim.text for change in adding if change.entry.section == TAKEAWAYS],
        [page for page in pages if not wiki.exists(page)],
        [page for page in pages if wiki.exists(page)],
        digest.rejected + proposed.refused,
        digest.stopped,
        [(old, _dated(_proposal(wiki, summary, "", note, []))) for old, note in digest.disputed],
        digest.reading,
        digest.failure,
    )


def commit(wiki: ResearchWiki, preview: Preview) -> Added:
    """Store the source, write the pages, and update the index and the log. Undoing it leaves the raw file."""
    staged = preview.staged
    with editing(wiki, "add") as edit:
        store(wiki, staged)
        report = write_plan(edit, preview.plan)
        noted = sum(add_conflict(edit, conflict) for conflict in conflicts(wiki, preview.disputed, preview.plan))
        if staged.files or report.created or report.updated or noted:
            update_index(edit)
            details = {"Raw": staged.files or [staged.path], "Created": report.created, "Updated": report.updated}
            lines = [f"{what}: {', '.join(names)}" for what, names in details.items() if names]
            lines += [f"Contradictions: {noted}"] if noted else []
            system_pages.log(edit, "ingest", staged.title, details=[*lines, *filter(None, [staged.unread])])
    remember_wiki(wiki.base)
    return replace(outcome(preview, report.created, report.updated, report.added), contradictions=noted)


def outcome(preview: Preview, created: list[str], updated: list[str], claims: int) -> Added:
    staged = preview.staged
    about = (staged.title, staged.path, bool(staged.files), preview.takeaways, created, updated, claims)
    return Added(*about, dict(preview.rejected), staged.unread, preview.stopped, len(preview.disputed), preview.reading)


def _plan(wiki: ResearchWiki, staged: Staged, digest: Digest, known: SubjectPages, summary: str, promote: bool) -> Plan:
    homes = [home for home, _ in digest.subjects]
    proposals = [_proposal(wiki, summary, TAKEAWAYS, note, homes) for note in digest.takeaways]
    summaries = {path: page for page in known.summaries for path in fields.as_list(page.frontmatter.get("sources"))}
    titles = {path: page.title for path, page in summaries.items()} | {staged.path: staged.title}
    related = _related(staged, digest, known, summary)
    back = [name for name in related if not homes or any(page.name == name for page in known.summaries)]
    specs = [_summary_spec(wiki, staged, summary, homes, related)]
    specs += [PageSpec(name=name, see_also=[summary]) for name in back]  # So that no summary is an orphan.
    for home, notes in digest.subjects:
        others = [other for other in homes if other is not home]
        for note in notes:
            source = titles.get(note.paragraph.source_file) or note.paragraph.title
            proposals.append(_proposal(wiki, home.page, f"In “{source}”", note, others))
        earlier = [summaries[path].name for note in notes if (path := note.paragraph.source_file) in summaries]
        linked = [*earlier, summary, *_neighbours(notes, [*others, *known.homes], home)]
        spare = [name for name in (*(other.page for other in others), *related) if name not in linked]
        waits = not promote and any(note.author != RULE for note in notes)
        specs.append(_subject_spec(wiki, home, [*linked, *spare[: max(0, FEWEST_LINKS - len(set(linked)))]], waits))
    specs += [PageSpec(name=name, see_also=[summary]) for name in _lonely(wiki) if name not in {s.name for s in specs}]
    by_model = any(note.author != RULE for note in digest.takeaways)
    return plan(wiki, proposals, pages=specs, retire=lambda c: by_model and c.page == summary and c.author == RULE)


def _lonely(wiki: ResearchWiki) -> list[str]:
    """Pages that were opened when the wiki had too little else to link to."""
    opened = {name for name, record in wiki.authorship().pages.items() if record.created}
    return [name for name, linked in wiki.link_graph().items() if name in opened and len(linked) < FEWEST_LINKS]


def _dated(proposal: Proposal) -> Proposal:
    return replace(proposal, note=proposal.citations[0].timestamp[:10])


def _proposal(wiki: ResearchWiki, page: str, section: str, note: Note, others: list[Home]) -> Proposal:
    """A quote stays verbatim, so only a model's prose gets links, and only to pages that are sure to be there."""
    named = ((home, home.subject.pattern.search(note.text)) for home in others if home.words is not None)
    return Proposal(
        page=page,
        section=section,
        text=note.text,
        level=note.level,
        author=note.author,
        citations=[cite(note.paragraph, note.quote)],
        links={found[0]: home.page for home, found in named if found},
    )


def _summary_spec(wiki: ResearchWiki, staged: Staged, name: str, homes: list[Home], related: list[str]) -> PageSpec:
    length = counted(sum(len(paragraph.content.split()) for paragraph in staged.paragraphs), "word")
    about = ", ".join(home.subject.title for home in homes[:4])
    return PageSpec(
        name=name,
        title=staged.title,
        scope=f"A source of {length}" + (f". Subjects: {about}." if about else "."),
        candidate=False,
        see_also=[*(home.page for home in homes), *related],
        kind="summary",
        tags=() if wiki.exists(name) else usable_tags(wiki, ["source"]),
    )


def _subject_spec(wiki: ResearchWiki, home: Home, see_also: list[str], candidate: bool) -> PageSpec:
    return PageSpec(
        name=home.page,
        title=home.subject.title,
        candidate=candidate,
        see_also=see_also,
        kind="concept" if home.subject.tag == CONCEPT else "entity",
        tags=usable_tags(wiki, [home.subject.tag]) if home.words is None else (),
    )


def _neighbours(notes: list[Note], homes: list[Home], own: Home) -> list[str]:
    """The subjects that these claims name most."""
    others = {home.page: home.subject for home in homes if home.page != own.page}
    named = Counter(
        page for page, subject in others.items() for n in notes if subject.pattern.search(n.text or n.quote)
    )
    return [page for page, _ in named.most_common(MOST_NEIGHBOURS)]


def _related(staged: Staged, digest: Digest, known: SubjectPages, own: str) -> list[str]:
    """The closest other summaries, or where there are too few, the closest other pages."""
    said = terms(" ".join([staged.title, *(note.quote for note in digest.takeaways)]))
    others = [page for page in known.pages if page.name != own and not is_candidate(page.name)]
    summaries = [page for page in known.summaries if page.name != own]
    pool = summaries if len(summaries) >= FEWEST_LINKS else others
    return [page.name for page in sorted(pool, key=lambda page: -overlap(said, terms(page.body)))[:FEWEST_LINKS]]
