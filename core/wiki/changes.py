"""How anything generated reaches a page: `plan` the proposals, let the user look, then `apply`.

outcome = apply(wiki, plan(wiki, proposals, retire=lambda claim: claim.author == RULE), source="whatsapp-2024")
"""

import secrets
from collections import Counter
from dataclasses import dataclass, field
from datetime import date

from likeness.core.facts.fact import RULE, USER
from likeness.core.wiki import arranging, fields, markup, repeated_lines, system_pages
from likeness.core.wiki.authorship import Entry, PageRecord
from likeness.core.wiki.claims import ClaimReader, cited_message, claim_lines
from likeness.core.wiki.folder import WikiFolder
from likeness.core.wiki.history import Edit, editing
from likeness.core.wiki.index_page import update_index
from likeness.core.wiki.layout import is_candidate
from likeness.core.wiki.links import Resolver
from likeness.core.wiki.page import Page
from likeness.core.wiki.planning import Change, Plan, plan
from likeness.core.wiki.proposals import PageSpec, Proposal
from likeness.core.wiki.templates import new_page

__all__ = ["RULE", "USER", "Change", "PageSpec", "Plan", "Proposal", "Report", "apply", "new_batch", "plan"]

MANY_PAGES = 10
"""A model asks before it changes so many pages that have content."""


@dataclass
class Report:
    """`revision` is None if nothing changed."""

    added: int = 0
    retired: int = 0
    kept: int = 0
    withheld: int = 0
    refused: Counter[str] = field(default_factory=Counter)
    created: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    revision: int | None = None


def new_batch() -> str:
    """Give it to every `apply` of one build, so that they are undone together."""
    return secrets.token_hex(4)


def apply(wiki: WikiFolder, plan: Plan, *, source: str = "", batch: str = "") -> Report:
    """Write a plan, around whatever the user has changed since it was made. The log names the `source`."""
    with editing(wiki, "build", batch) as edit:
        system_pages.add_missing_pages(edit)
        report = write_plan(edit, plan)
        if wiki.layout.is_persona:
            repeated_lines.follow(edit, plan.changes)
            emptied = repeated_lines.remove_empty_pages(edit)
            report.created = [name for name in report.created if name not in emptied]
        if report.created or report.updated:
            system_pages.count_evidence(edit)
            update_index(edit)
            action = "update" if wiki.layout.log != "changelog" else "updated" if report.retired else "added"
            system_pages.log(edit, action, source or "build", [*report.created, *report.updated])
    report.revision = edit.revision
    return report


def write_plan(edit: Edit, plan: Plan) -> Report:
    """The pages' part of `apply`, for a caller that changes more in the same revision."""
    report = Report(kept=plan.kept, withheld=plan.withheld, refused=plan.refused)
    by_page: dict[str, list[Change]] = {name: [] for name in plan.pages}
    for change in plan.changes:
        by_page.setdefault(change.page, []).append(change)
    for name, changes in by_page.items():
        adding = [change for change in changes if change.action == "add" and change.decision != "reject"]
        if adding and not edit.exists(name):
            _open_page(edit, name, plan.pages.get(name) or PageSpec(name=name), adding[0].entry.author)
            report.created.append(name)
    resolver = Resolver(edit.wiki, edit.all_pages())
    for name, changes in by_page.items():
        additions = _decided(edit, [change for change in changes if change.action == "add"])
        if not edit.exists(name):
            continue
        before = edit.read(name)
        page = _retire(edit, before, [change for change in changes if change.action == "retire"], report)
        page = _add(edit, page, additions, plan.order.get(name, []), report)
        page = arranging.without_empty(page, {change.entry.section for change in changes})
        if spec := plan.pages.get(name):
            page = _with_see_also(edit, page, spec, resolver)
        if page.text != before.text:
            edit.write(name, _with_fields(edit.wiki, arranging.tidied(edit.wiki, page), plan.pages.get(name)))
            report.updated += [] if name in report.created else [name]
    return report


def _open_page(edit: Edit, name: str, spec: PageSpec, author: str) -> None:
    clear = edit.wiki.gate.clear
    title = spec.title or name.rpartition("/")[2].replace("-", " ").capitalize()
    text = new_page(edit.wiki.layout, clear(title), clear(spec.scope), kind=spec.kind, tags=spec.tags)
    edit.write(name, text if edit.wiki.layout.is_persona else fields.with_fields(text, author=author))
    home = spec.name if is_candidate(name) else ""
    edit.authorship.pages[name] = PageRecord(author=author, created=date.today().isoformat(), home=home)


def _decided(edit: Edit, changes: list[Change]) -> dict[str, tuple[str, Entry | None]]:
    """The lines to write, by their proposal's fingerprint. One that the user reworded is theirs, and has no entry."""
    lines: dict[str, tuple[str, Entry | None]] = {}
    present = edit.wiki.evidence.by_id({cited.id for change in changes for cited in change.entry.citations})
    for change in changes:
        entry, reworded = change.entry, change.edited not in (None, change.line)
        if change.decision == "reject" or reworded:
            edit.authorship.put(entry.tombstone(reworded=change.decision != "reject"))
        if change.decision == "reject" or any(cited.id not in present for cited in entry.citations):
            continue
        if reworded:
            lines[entry.fingerprint] = (markup.reworded(change.line, change.edited or ""), None)
        else:
            status = "accepted" if change.decision == "accept" else "unreviewed"
            lines[entry.fingerprint] = (change.line, entry.model_copy(update={"status": status}))
    return lines


def _retire(edit: Edit, page: Page, changes: list[Change], report: Report) -> Page:
    waiting = {change.entry.place: change for change in changes}
    numbers = set()
    for line, entry in ClaimReader(edit.wiki, edit.authorship).lines(page) if changes else ():
        if entry and entry.status == "unreviewed" and (change := waiting.pop(entry.place, None)):
            if change.decision == "reject":
                edit.authorship.put(entry.model_copy(update={"status": "accepted"}))
            else:
                numbers.add(line.first)
                del edit.authorship.lines[entry.place]
    report.retired += len(numbers)
    return arranging.without_lines(page, numbers)


def _add(
    edit: Edit, page: Page, additions: dict[str, tuple[str, Entry | None]], order: list[Entry], report: Report
) -> Page:
    sections: dict[str, list[str]] = {}
    for entry in order:
        sections.setdefault(entry.section, []).append(entry.fingerprint)
    for position, (section, wanted) in enumerate(sections.items()):
        if additions.keys().isdisjoint(wanted):
            continue
        lines = claim_lines(page, edit.wiki.layout.content_heading)
        present = {edit.wiki.fingerprint(line.source): line for line in lines}
        anchors = {key: line.last for key, line in present.items() if line.section.casefold() == section.casefold()}
        first = next((anchors[key] for key in wanted if key in anchors), 0)
        runs: dict[int | None, list[str]] = {}
        place = first - 1 if first else arranging.section_end(page, section, edit.wiki.layout.content_heading)
        for key in wanted:
            if key in anchors:
                place = arranging.item_end(page, anchors[key])
            elif key in additions and key not in present:
                line, written = additions[key]
                runs.setdefault(place, []).append(line)
                report.added += 1
                if written:
                    edit.authorship.put(written)
        page = _with_runs(edit.wiki, page, section, runs, list(sections)[position + 1 :])
    return page


def _with_runs(wiki: WikiFolder, page: Page, section: str, runs: dict[int | None, list[str]], later: list[str]) -> Page:
    if None in runs:
        return arranging.with_section(page, section, runs[None], later, wiki.layout.content_heading)
    for place in sorted((place for place in runs if place is not None), reverse=True):
        page = arranging.insert_after(page, place, runs[place])
    return page


def _with_see_also(edit: Edit, page: Page, spec: PageSpec, resolver: Resolver) -> Page:
    """Each link is offered once: the page's record remembers it, so one that the user removes stays away."""
    record = edit.authorship.pages.get(page.name, PageRecord())
    linked = {resolver.follow(link).page for link in page.links} | {page.name, *record.linked}
    targets = dict.fromkeys(resolver.resolve(name).page for name in spec.see_also)
    new = [name for name in targets if name and name not in linked]
    if new:
        edit.authorship.pages[page.name] = record.model_copy(update={"linked": (*record.linked, *new)})
    titles = {name: "" if edit.wiki.layout.is_persona else edit.read(name).title for name in new}
    items = [f"- {markup.link_to(resolver.shortest(name), title)}" for name, title in titles.items()]
    return arranging.with_list_items(page, "See also", items)


def _with_fields(wiki: WikiFolder, page: Page, spec: PageSpec | None) -> str:
    """A research page's frontmatter follows its claims. A page without any gets none."""
    if wiki.layout.is_persona or not page.frontmatter:
        return page.text
    labels = [label for _, line in page.numbered("text") for label in markup.footnote_labels(line)]
    cited = [message.source_file for label in labels if (message := cited_message(wiki, label))]
    changed: dict[str, fields.Value] = {
        "last_updated" if "last_updated" in page.frontmatter else "updated": date.today()
    }
    for name, wanted in (("sources", cited), ("tags", spec.tags if spec else ())):
        listed = fields.as_list(page.frontmatter.get(name))
        if not set(wanted) <= set(listed):
            changed[name] = list(dict.fromkeys([*listed, *wanted]))
    return fields.with_fields(page.text, **changed)
