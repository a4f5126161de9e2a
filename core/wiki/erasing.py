"""Take out of a persona's wiki what its messages no longer bear out, as they are masked, corrected and forgotten."""

from dataclasses import dataclass

from likeness.core.facts.fact import USER
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.losses import visible_nowhere
from likeness.core.privacy.past_erasures import remember
from likeness.core.wiki import markup, repeated_lines, system_pages
from likeness.core.wiki.claims import Claim, ClaimReader
from likeness.core.wiki.folder import WikiFolder, files_under, parsed
from likeness.core.wiki.history import editing
from likeness.core.wiki.mending import Mender, MendReport
from likeness.core.wiki.scrubbing import lost_subjects, scrub_names, scrub_stored, with_slugs
from likeness.core.wiki.wiki import persona_wiki


@dataclass(frozen=True)
class Affected:
    """`generated` claims would go or be quoted anew; `user_lines` hold erased text, or cite an erased message.

    `renamed` are the files with such text in their names, but for the pages that a build opened.
    """

    generated: list[Claim]
    user_lines: list[Claim]
    renamed: list[str]


def affected(catalog: Catalog, erasure: Erasure) -> Affected:
    """Ask before the catalog changes. Nothing is written."""
    wiki = persona_wiki(catalog)
    found = Affected([], [], _named_after(wiki, with_slugs(erasure)) if erasure.texts else [])
    reader = ClaimReader(wiki, wiki.authorship())
    prefixes = {message_id[:size] for message_id in erasure.message_ids for size in (8, 16, 32)}
    for name in wiki.pages(candidates=True, archived=True) + ["_contradictions"] * wiki.exists("_contradictions"):
        for line, entry in reader.lines(wiki.read(name)):
            holds = erasure.found_in(line.source) or erasure.found_in(markup.plain(line.source))
            if holds or not prefixes.isdisjoint(markup.footnote_labels(line.source)):
                (found.generated if entry else found.user_lines).append(reader.claim(name, line, entry))
    return found


def _named_after(wiki: WikiFolder, erasure: Erasure) -> list[str]:
    built = {name for name, record in wiki.authorship().pages.items() if record.created and record.author != USER}
    fixed = built | wiki.layout.core_pages.keys()
    names = {path: path.rpartition(".")[0] or path for path in sorted(files_under(wiki.root))}
    return [
        path
        for path, name in names.items()
        if erasure.found_in(name) and not (name in fixed or wiki.layout.is_system(name))
    ]


def scrub(catalog: Catalog, erasure: Erasure, *, keep_user_lines: bool) -> MendReport:
    """Call after the catalog has changed. Afterwards no byte of the erased texts is left under `wiki/`.

    A line of the user's that holds them goes, or with `keep_user_lines` stays with `[REMOVED]` in their place.
    """
    wiki = persona_wiki(catalog)
    with catalog.dataset.writing():
        report = _scrub(wiki, erasure, keep_user_lines=keep_user_lines)
        # A page's name stays in the log and the history, though only the erased messages gave it.
        if erasure.message_ids and (names := visible_nowhere(catalog.database, lost_subjects(wiki))):
            remember(catalog, Erasure(texts=names), is_new=False)
            _scrub(wiki, Erasure(texts=names), keep_user_lines=True)
    return report


def _scrub(wiki: WikiFolder, erasure: Erasure, *, keep_user_lines: bool) -> MendReport:
    mender = Mender(wiki, with_slugs(erasure), keep_user_lines=keep_user_lines)
    with editing(wiki, "forget") as edit:
        scrub_names(edit, mender.erasure)
        mender.mend_all(edit)
        if edit.changed():
            repeated_lines.remove_empty_pages(edit)
            system_pages.count_evidence(edit)
    scrub_stored(wiki, mender)
    parsed.cache_clear()
    return mender.report


def refresh(catalog: Catalog) -> MendReport:
    """Retire the generated claims whose message is gone, superseded or no longer the persona's."""
    wiki = persona_wiki(catalog)
    mender = Mender(wiki, Erasure(), keep_user_lines=True)
    if wiki.authorship_path.exists():
        with editing(wiki, "refresh") as edit:
            mender.mend_all(edit)
            if edit.changed():
                repeated_lines.remove_empty_pages(edit)
                system_pages.count_evidence(edit)
    return mender.report
