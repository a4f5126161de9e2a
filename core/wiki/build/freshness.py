"""Whether the wiki is behind the dataset. It reads a few small files and no page."""

import hashlib
from pathlib import Path

from pydantic import BaseModel

from likeness.core.base.errors import Damaged
from likeness.core.base.files import file_digest, read_json, write_json
from likeness.core.facts.relations import TYPES
from likeness.core.facts.store import Store
from likeness.core.facts.upkeep import SELECTOR_VERSION
from likeness.core.graph.edits import corrections_path
from likeness.core.privacy.address_books import contacts_path
from likeness.core.privacy.catalog import Bookmark, Catalog
from likeness.core.wiki.history import stored_revisions
from likeness.core.wiki.layout import STATE_FOLDER
from likeness.core.wiki.persona_pages import PAGES
from likeness.core.wiki.wiki import Wiki, persona_wiki


class Basis(BaseModel, frozen=True):
    """What a build starts from: the messages, what models have read in them, the corrections to the graph, the
    entries for pages and relations, and which messages are withheld.
    """

    bookmark: Bookmark = Bookmark()
    corrections: str = ""
    facts: str = ""
    entries: str = ""
    withheld: str = ""


class LastBuild(BaseModel):
    """It is kept outside the history, so that a build which changes no page leaves nothing to undo."""

    basis: Basis = Basis()
    revision: int | None = None


def basis_of(catalog: Catalog) -> Basis:
    corrections = corrections_path(catalog.dataset), contacts_path(catalog.dataset)
    sizes = (str(part.stat().st_size) for part in Store(catalog.dataset).kept.parts())
    withheld = [(id_, own.spans) for id_, own in sorted(catalog.topics.withheld.items())]
    return Basis(
        bookmark=catalog.bookmark(),
        corrections="".join(file_digest(path) for path in corrections if path.exists()),
        facts=" ".join([str(SELECTOR_VERSION), *sizes]),
        withheld=hashlib.sha256(repr(withheld).encode()).hexdigest()[:16] if withheld else "",
        entries=hashlib.sha256(repr((PAGES, TYPES)).encode()).hexdigest()[:16],
    )


def is_behind(catalog: Catalog, *, apart_from_corrections: bool = False) -> bool:
    """Messages, privacy decisions or corrections have changed since the last build, or that build was undone.

    `apart_from_corrections` also passes over decisions on sensitive topics, which need no new reading.
    """
    basis, last = basis_of(catalog), _last_build(catalog)
    if apart_from_corrections:
        basis = basis.model_copy(update={"corrections": last.basis.corrections, "withheld": last.basis.withheld})
    return bool(basis.bookmark.seq) and (last.basis != basis or _is_undone(persona_wiki(catalog), last.revision))


def last_basis(catalog: Catalog) -> Basis:
    """The default, if there has been no build."""
    return _last_build(catalog).basis


def note_build(catalog: Catalog, basis: Basis, revision: int | None) -> None:
    """A build that changed nothing, and so has no `revision`, stands and falls with the one before it."""
    last = _last_build(catalog)
    if revision is None and not _is_undone(persona_wiki(catalog), last.revision):
        revision = last.revision
    if (built := LastBuild(basis=basis, revision=revision)) != last:
        write_json(_path(catalog), built)


def _path(catalog: Catalog) -> Path:
    return catalog.dataset.wiki / STATE_FOLDER / "last-build.json"


def _last_build(catalog: Catalog) -> LastBuild:
    """A damaged one counts as missing: the next build writes it again."""
    try:
        return read_json(_path(catalog), LastBuild)
    except Damaged:
        return LastBuild()


def _is_undone(wiki: Wiki, number: int | None) -> bool:
    return any(stored.revision().undone for stored in stored_revisions(wiki) if int(stored.folder.name) == number)
