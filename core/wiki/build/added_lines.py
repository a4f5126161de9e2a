"""The lines of what the user added, put on the pages and taken off them outside a build."""

from likeness.core.graph.corrected import corrected
from likeness.core.graph.edits import load_corrections
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki import changes, repeated_lines, system_pages
from likeness.core.wiki.authorship import ADDED, Entry
from likeness.core.wiki.build.page_specs import page_specs
from likeness.core.wiki.build.portrait import Portrait
from likeness.core.wiki.history import editing
from likeness.core.wiki.index_page import update_index
from likeness.core.wiki.verdicts import note_verdicts
from likeness.core.wiki.wiki import Wiki, persona_wiki


def write_added(catalog: Catalog, batch: str) -> None:
    """No other line changes."""
    if not any(correction.added for correction in load_corrections(catalog.dataset)):
        return
    note_verdicts(wiki := persona_wiki(catalog))
    portrait = Portrait(wiki, corrected(catalog))
    lines = [line for line in portrait.lines() if ADDED in line.extras]
    pages = page_specs(catalog.persona_name, {line.page for line in lines}, portrait.subjects)
    plan = changes.plan(wiki, lines, retire=lambda claim: ADDED in claim.extras, pages=pages)
    changes.apply(wiki, plan, batch=batch)


def take_off(catalog: Catalog, fact_id: str, batch: str) -> None:
    """Also where the user has moved its line, which a build would leave."""
    wiki = persona_wiki(catalog)
    key = wiki.hashed("key", f"fact {fact_id}")
    with editing(wiki, "build", batch) as edit:
        repeated_lines.withdraw(edit, [Entry(page="", fingerprint="", key=key)])
        if edit.changed():
            repeated_lines.remove_empty_pages(edit)
            system_pages.count_evidence(edit)
            update_index(edit)


def is_unbuilt(wiki: Wiki) -> bool:
    """It has no claim but for what the user added."""
    entries = wiki.authorship().lines.values()
    return all(ADDED in entry.extras for entry in entries) and all(ADDED in claim.extras for claim in wiki.claims())
