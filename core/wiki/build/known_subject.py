"""What is known of someone, for a page that the user makes about them."""

from dataclasses import replace

from likeness.core.base.library import slugify
from likeness.core.graph.corrected import corrected
from likeness.core.graph.knowledge_graph import load_graph
from likeness.core.language.terms import MASK
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki import changes, system_pages
from likeness.core.wiki.build.claim_wording import GATHERED
from likeness.core.wiki.build.portrait import Portrait
from likeness.core.wiki.build.subjects import entity_meant
from likeness.core.wiki.history import Edit
from likeness.core.wiki.layout import SUBJECT_FOLDERS, is_archived
from likeness.core.wiki.planning import Planner, current_name
from likeness.core.wiki.proposals import fault_of, worded
from likeness.core.wiki.wiki import Wiki, persona_wiki


def own_page(wiki: Wiki, name: str) -> tuple[str, str] | None:
    """The name and title that a build gives the page of this person, pet or place, so that they never get two."""
    if "/" in name or wiki.exists(name) or not slugify(name) or not isinstance(catalog := wiki.evidence, Catalog):
        return None
    entity = entity_meant(load_graph(catalog), {slugify(name)})
    if not entity or entity.type not in SUBJECT_FOLDERS or MASK.search(entity.name) or not slugify(entity.name):
        return None
    page = current_name(wiki, wiki.authorship(), f"{SUBJECT_FOLDERS[entity.type]}/{slugify(entity.name)}")
    return None if is_archived(page) else (page, entity.name)


def start_with_what_is_known(edit: Edit, page: str, title: str = "") -> int:
    """Call it once the empty page is written. Its `title` or its name may be any name of a person, pet or place.

    The lines are copies: each goes when its claim is rejected or withheld, and no build takes them off.
    Returns how many there are.
    """
    if not isinstance(catalog := edit.wiki.evidence, Catalog):
        return 0
    wiki, slugs = persona_wiki(catalog), {slugify(title), slugify(page.rpartition("/")[2])} - {""}
    lines = Portrait(wiki, corrected(catalog)).all_about(slugs, page)
    messages = catalog.by_id({citation.id for line in lines for citation in line.citations})
    planner = Planner(wiki, edit.authorship, {})
    for line in (line for line in lines if not fault_of(line, messages)):
        planner.consider(*worded(wiki, replace(line, extras={**line.extras, GATHERED: "yes"}), page, messages))
    if added := changes.write_plan(edit, planner.result).added:
        system_pages.count_evidence(edit)
    return added
