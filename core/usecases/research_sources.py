"""Add a source to a research wiki: fetch it, plan the pages, let the user look, then write."""

from dataclasses import dataclass, replace
from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Progress, Work
from likeness.core.llm.model import Estimate, Model
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.research import adding
from likeness.core.research.adding import Added, Preview
from likeness.core.research.material import gather, pasted
from likeness.core.research.storing import Staged, stage
from likeness.core.usecases.wiki_citations import read_raw_file
from likeness.core.wiki.research_wiki import ResearchWiki, open_wiki

__all__ = [
    "Added",
    "Fetched",
    "Preview",
    "apply_addition",
    "cited_file",
    "estimate_addition",
    "fetch_source",
    "foresee_addition",
    "plan_addition",
]


@dataclass(frozen=True)
class Fetched:
    """Nothing is stored yet, but `wiki` counts the source in. So the later steps, one at a time, share that wiki."""

    wiki: ResearchWiki
    staged: Staged

    @property
    def home(self) -> Dataset:
        """Where a model's replies are kept."""
        return self.wiki.raw.dataset

    @property
    def has_text(self) -> bool:
        return bool(self.staged.paragraphs)


def fetch_source(
    into: Path | ResearchWiki, place: str = "", *, text: str | None = None, title: str = ""
) -> Work[Fetched]:
    """`place` is a file, a web address or an arXiv id, unless the `text` itself is given.

    After one source is added, give its `wiki` as `into` for the next, and the raw files are not read again.
    """
    wiki = into if isinstance(into, ResearchWiki) else open_wiki(into)
    if text is None:
        material = yield from gather(place)
        material = replace(material, title=title or material.title)
    else:
        material = pasted(text, title)
    return Fetched(wiki, stage(wiki, material))


def estimate_addition(source: Fetched, model: Model) -> Work[Estimate]:
    """What `plan_addition` would ask of the model. It sends nothing."""
    yield Progress("Estimating")
    return model.estimate(adding.planned_prompts(source.wiki, source.staged, model))


def plan_addition(source: Fetched, model: Model | None = None, *, promote: bool = False) -> Work[Preview]:
    """It stores nothing. If the preview has a `question`, ask it before applying the preview unseen."""
    return adding.read_source(source.wiki, source.staged, model, promote=promote)


def cited_file(source: Fetched, paragraph_id: str) -> list[ClearedMessage]:
    """All paragraphs of the file that a planned claim cites, which may be the one that is not stored yet."""
    return read_raw_file(source.wiki, source.wiki.raw.by_id([paragraph_id])[paragraph_id].source_file)


def foresee_addition(preview: Preview) -> Added:
    """What applying it would report."""
    return adding.outcome(preview, preview.new_pages, preview.updated_pages, len(preview.plan.changes))


def apply_addition(source: Fetched, preview: Preview) -> Added:
    return adding.commit(source.wiki, preview)
