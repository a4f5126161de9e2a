"""The messages or paragraphs of one of a wiki's sources."""

from collections.abc import Iterable

from likeness.core.base.errors import NotFound
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.wiki.research_wiki import ResearchWiki
from likeness.core.wiki.wiki import Wiki


def passages_of(wiki: Wiki, source: str) -> Iterable[ClearedMessage]:
    """By a source's label or its file, as they read once masked."""
    labels = [found.label for found in wiki.evidence.sources() if source in (found.label, found.file_name)]
    if not labels:
        raise NotFound("There is no such source.", hint="list_sources gives their names.")
    if isinstance(wiki.evidence, Catalog):
        return wiki.evidence.messages(source=labels[0])
    assert isinstance(wiki, ResearchWiki)
    clear = wiki.gate.clear
    paths = [path for path, raw in wiki.raw.texts.items() if source in (clear(path), clear(raw.label))]
    return (paragraph for path in paths for paragraph in wiki.raw.paragraphs(path))
