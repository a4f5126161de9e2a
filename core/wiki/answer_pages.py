"""File an answer in the wiki: as a page, a comparison table or Marp slides."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from likeness.core.base.errors import BadInput
from likeness.core.base.library import slugify
from likeness.core.base.text import shorten
from likeness.core.facts.fact import RULE, Level
from likeness.core.language.words import words
from likeness.core.wiki import arranging, fields, markup, system_pages
from likeness.core.wiki.authorship import Entry, place_of
from likeness.core.wiki.changes import write_plan
from likeness.core.wiki.claims import NOTHING, Citation, ClaimReader
from likeness.core.wiki.history import Edit, editing
from likeness.core.wiki.index_page import update_index
from likeness.core.wiki.planning import Change, plan
from likeness.core.wiki.proposals import PageSpec, Proposal
from likeness.core.wiki.schema import usable_tags
from likeness.core.wiki.wiki import Wiki

Form = Literal["page", "table", "slides"]
CHARACTERS_ON_A_SLIDE = 600
MOST_RELATED = 5


@dataclass(frozen=True, kw_only=True)
class Point:
    """One cited statement of an answer. At L1 it shows its first citation's quote.

    `subject` is its heading, slide or table row, and `aspect` its column. In a table, they default to its source.
    """

    text: str = ""
    citations: Sequence[Citation]
    level: Level = "L2"
    subject: str = ""
    aspect: str = ""


def file_answer(
    wiki: Wiki,
    question: str,
    points: Sequence[Point],
    *,
    form: Form = "page",
    author: str = RULE,
    related: Sequence[str] = (),
    candidate: bool = False,
) -> str:
    """Returns the new page's name. The points pass the same checks as any claim, and arrive unreviewed."""
    title, kind = shorten(wiki.gate.clear(question), 120), "comparison" if form == "table" else "query"
    with editing(wiki, "add") as edit:
        name = _unused_name(edit, title, kind)
        sections = _slides(points) if form == "slides" else (p.subject * (form == "page") for p in points)
        proposals = [_proposal(name, question, author, *pair) for pair in zip(points, sections, strict=True)]
        nearest = [*_named_in(wiki, question), *related, *_citing_the_same(wiki, points)]
        linked = list(dict.fromkeys(nearest))[:MOST_RELATED]
        tags = usable_tags(wiki, ["answer"])
        spec = PageSpec(name=name, title=title, candidate=candidate, see_also=linked, kind=kind, tags=tags)
        back = [PageSpec(name=page, see_also=[name]) for page in linked[:1] if not candidate and wiki.exists(page)]
        proposed = plan(wiki, [p for p in proposals if p.citations], pages=[spec, *back])
        if not proposed:
            raise BadInput("The answer has no cited statement to file.", hint="Add a source on the subject first.")
        [name] = write_plan(edit, proposed).created
        if form == "table":
            _as_table(edit, name, proposed.changes)
        elif form == "slides":
            edit.write(name, fields.with_fields(edit.read(name).text, marp=True, headingDivider=3))
        system_pages.count_evidence(edit)
        update_index(edit)
        system_pages.log(edit, "added" if wiki.layout.is_persona else "query", title, [name])
    return name


def _unused_name(edit: Edit, title: str, kind: str) -> str:
    """Not that of a deleted page either, which would stay deleted."""
    folder = edit.wiki.layout.type_folders.get(kind, "")
    stem = slugify(title) or "answer"
    stem = stem if edit.wiki.gate.clear(stem) == stem and not edit.wiki.layout.is_system(stem) else "answer"
    taken = {name.rpartition("/")[2].casefold() for name in (*edit.all_pages(), *edit.authorship.pages)}
    stems = (stem if n == 1 else f"{stem}-{n}" for n in range(1, len(taken) + 2))
    return f"{folder}/{next(found for found in stems if found not in taken)}".lstrip("/")


def _slides(points: Sequence[Point]) -> Iterator[str]:
    """Each point's heading. A subject goes on to another slide when one is full."""
    slides, filled = Counter[str](), Counter[str]()
    for point in points:
        subject = point.subject or "Findings"
        size = 80 + len(point.text or "".join(citation.quote for citation in point.citations[:1]))
        if not slides[subject] or filled[subject] + size > CHARACTERS_ON_A_SLIDE:
            slides[subject], filled[subject] = slides[subject] + 1, 0
        filled[subject] += size
        yield subject + f" ({slides[subject]})" * (slides[subject] > 1)


def _proposal(page: str, question: str, author: str, point: Point, section: str) -> Proposal:
    source = point.citations[0].source if point.citations else NOTHING
    return Proposal(
        page=page,
        section=section,
        text=point.text,
        level=point.level,
        author=author,
        citations=point.citations,
        extras={"question": question, "row": point.subject or source, "column": point.aspect or "What the sources say"},
    )


def _named_in(wiki: Wiki, question: str) -> list[str]:
    asked = f" {' '.join(words(question))} "
    return [name for name in wiki.pages() if f" {' '.join(words(wiki.read(name).title))} " in asked]


def _citing_the_same(wiki: Wiki, points: Sequence[Point]) -> list[str]:
    """Pages that cite the same messages first, then those that cite the same sources."""
    cited = [citation for point in points for citation in point.citations]
    ids, sources = {citation.id for citation in cited}, {citation.source for citation in cited}
    pages = [(claim.page, citation) for claim in wiki.claims() for citation in claim.citations]
    return [page for page, c in pages if c.id in ids] + [page for page, c in pages if c.source in sources]


def _as_table(edit: Edit, name: str, changes: list[Change]) -> None:
    """The page's bullets become the cells of one table, and each row a claim."""
    page = edit.read(name)
    numbers = [line.first for line, entry in ClaimReader(edit.wiki, edit.authorship).lines(page) if entry]
    columns = list(dict.fromkeys(change.entry.extras["column"] for change in changes))
    table = [_row(["Subject", *map(markup.escape, columns)]), "|---" * (len(columns) + 1) + "|"]
    for subject in dict.fromkeys(change.entry.extras["row"] for change in changes):
        row = [change for change in changes if change.entry.extras["row"] == subject]
        cells = [" ".join(c.line[2:] for c in row if c.entry.extras["column"] == column) for column in columns]
        table.append(_row([markup.escape(subject), *cells]))
        for change in row:
            edit.authorship.lines.pop(place_of(name, change.entry.fingerprint), None)
        edit.authorship.put(_row_entry(edit, table[-1], subject, row))
    page = page.with_lines([*page.lines[: numbers[0] - 1], *table, *page.lines[numbers[-1] :]])
    edit.write(name, arranging.tidied(edit.wiki, page).text)


def _row(cells: list[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def _row_entry(edit: Edit, line: str, subject: str, row: list[Change]) -> Entry:
    first = row[0].entry
    statement = f"{subject}: " + " ".join(change.claim.text for change in row)
    return Entry(
        page=first.page,
        fingerprint=edit.wiki.fingerprint(line),
        marks=(edit.wiki.words_mark(statement, ""),),
        statement=statement,
        level=max("L2", *(change.entry.level for change in row)),
        author=first.author,
        extras={"question": first.extras["question"]},
        citations=tuple(cited for change in row for cited in change.entry.citations),
    )
