"""Who or what a wiki is about, in a few lines: for the start of an agent's context."""

from collections import Counter

from likeness.core.base.progress import finish
from likeness.core.base.text import counted, shorten
from likeness.core.usecases.wikis import Shareable, Subject, Wiki, prepare_to_share, shared_wiki
from likeness.core.wiki.answers.wake_up import wake_up as persona_summary
from likeness.core.wiki.outgoing import SharedWiki

CENTRAL_PAGES = 12


def wake_up(subject: Subject | Shareable) -> str:
    finish(prepare_to_share(subject))
    with shared_wiki(subject) as wiki:
        return persona_summary(wiki.catalog) if isinstance(wiki, SharedWiki) else _research_summary(wiki)


def _research_summary(wiki: Wiki) -> str:
    links = wiki.link_graph()
    inbound = Counter(target for targets in links.values() for target in targets)
    central = sorted(links, key=lambda page: -inbound[page])[:CENTRAL_PAGES]
    titles = [shorten(wiki.gate.clear(wiki.read(page).title), 60) for page in central]
    size = f"{counted(len(links), 'page')} from {counted(len(wiki.evidence.sources()), 'source')}"
    lines = [f"{wiki.evidence.persona_name}: a research wiki of {size}."]
    lines += [f"Most linked: {'; '.join(titles)}."] if titles else []
    guides = [page for page in (wiki.layout.schema_page, wiki.layout.index_page) if page in wiki.all_pages()]
    lines += [f"For its scope and contents, read: {', '.join(guides)}."] if guides else []
    return "\n".join(lines)
