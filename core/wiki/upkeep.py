"""Keep a persona's wiki true to its catalog. Every command imports this, so the wiki's engine loads late."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Problem
from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import counted
from likeness.core.facts import verdicts
from likeness.core.facts.store import Store
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.derived_store import ANY_COMMAND, DerivedStore, Loss
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.palace import read_state, write_state
from likeness.core.wiki.layout import STATE_FOLDER, is_archived, is_candidate

WATCHED = (".md", ".json", ".txt", ".canvas", ".before", ".after")


class WikiStore(DerivedStore):
    """Building is a step of its own. The user's lines are among the generated ones, so nothing is ever reset."""

    name = "wiki"

    def files(self, dataset: Dataset) -> Iterator[Path]:
        yield _verdicts_path(dataset)
        for place, folders, files in os.walk(dataset.wiki):
            folders[:] = [name for name in folders if name == STATE_FOLDER or name[0] != "."]
            yield from (Path(place, name) for name in files if name.endswith(WATCHED))

    def update(self, catalog: Catalog, changed: Sequence[Path]) -> Work[None]:
        dataset, latest = catalog.dataset, catalog.bookmark()
        stamp = f"{latest.epoch} {latest.revision}"  # Only a message that changed or went can unsettle a claim.
        is_unsettled = read_state(catalog.database, "wiki") != stamp
        yield Progress("Checking the wiki")
        from likeness.core.wiki import erasing, restoring
        from likeness.core.wiki.verdicts import note_verdicts
        from likeness.core.wiki.wiki import persona_wiki

        wiki = persona_wiki(catalog)
        caught_up = restoring.catch_up(wiki)
        restoring.mask_again(catalog, changed)
        if is_unsettled:
            erasing.refresh(catalog)
            write_state(catalog.database, "wiki", stamp)
        path = _verdicts_path(dataset)
        is_doubtful = caught_up or path in changed or (wiki.authorship_path.exists() and not path.exists())
        if is_doubtful or not verdicts.are_current(dataset):
            note_verdicts(wiki)

    def affected(self, catalog: Catalog, erasure: Erasure) -> Iterable[Loss]:
        from likeness.core.wiki.erasing import affected

        found = affected(catalog, erasure)
        yield from (Loss("claims", f"{claim.page}: {claim.text}") for claim in found.generated)
        yield from (Loss("user_lines", f"{own.page}, line {own.line}: {own.text}") for own in found.user_lines)
        yield from (Loss("renamed", path) for path in found.renamed)

    def forget(self, catalog: Catalog, erasure: Erasure, *, keep_user_lines: bool) -> Work[None]:
        yield Progress("Scrubbing the wiki")
        from likeness.core.wiki import erasing, restoring
        from likeness.core.wiki.wiki import persona_wiki

        restoring.require_readable_history(wiki := persona_wiki(catalog))
        restoring.catch_up(wiki)
        erasing.scrub(catalog, erasure, keep_user_lines=keep_user_lines)

    def forget_again(self, catalog: Catalog, erasure: Erasure) -> Work[None]:
        """A generated line that has come back passes for the user's, and may retell its message in other words."""
        from likeness.core.wiki import restoring

        restoring.drop_retired_lines(catalog)
        if erasure.message_ids:
            yield from self.forget(catalog, Erasure(erasure.message_ids), keep_user_lines=False)
        if erasure.texts:
            yield from self.forget(catalog, Erasure(texts=erasure.texts), keep_user_lines=True)

    def check(self, catalog: Catalog) -> list[Problem]:
        from likeness.core.wiki import restoring
        from likeness.core.wiki.wiki import persona_wiki

        wiki, problems = persona_wiki(catalog), []
        restoring.require_readable_history(wiki)
        if restoring.missed_revisions(wiki):
            return [Problem("The record of who wrote each wiki line is missing, damaged or out of date.", ANY_COMMAND)]
        claims = wiki.claims(candidates=True)
        if dead := [claim for claim in claims if any(not citation.found for citation in claim.citations)]:
            what = f"The wiki has {counted(len(dead), 'claim')} citing a message that is gone."
            problems.append(Problem(what, "Run `likeness lint` to see which.", harmless=True))
        if leaking := [name for name in wiki.all_pages() if wiki.gate.leaks(wiki.read(name).text)]:
            what = f"Flagged text stands on {counted(len(leaking), 'wiki page')}; it is masked wherever they are used."
            problems.append(Problem(what, "Run `likeness lint` to see where.", harmless=True))
        return problems


def page_count(dataset: Dataset) -> int:
    """Pages and system pages, as persona-knowledge counts them; candidates and archived pages are left out."""
    from likeness.core.wiki.folder import files_under

    names = [path[:-3] for path in files_under(dataset.wiki) if path.endswith(".md")]
    return sum(not (is_candidate(name) or is_archived(name)) for name in names)


def _verdicts_path(dataset: Dataset) -> Path:
    return Store(dataset).folder / "verdicts.json"
