"""The tools that show a wiki's pages. A tool's docstring is what the agent reads about it."""

import math
from dataclasses import asdict

from likeness.core.agents.view import (
    Archived,
    Candidates,
    Limit,
    Name,
    Offset,
    Part,
    Record,
    View,
    is_shown,
    parts_of,
    share,
    window,
)
from likeness.core.base.progress import finish
from likeness.core.usecases.wake_up import wake_up as summarise
from likeness.core.usecases.wiki_lint import SEVERITIES, lint_wiki
from likeness.core.usecases.wiki_reading import masked_page

CLAIMS_IN_A_PART = 40


def wake_up(view: View) -> Record:
    """Start here: who or what this wiki is about, in a few lines."""
    return {"kind": "persona" if view.is_persona else "research", "summary": summarise(view.wiki)}


def list_pages(
    view: View,
    include_candidates: Candidates = False,
    include_archived: Archived = False,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Record:
    """List the wiki's pages, each with its author, its state and a confidence from 0 to 1."""
    pages, rest = window(view.wiki.pages(candidates=include_candidates, archived=include_archived), offset, limit)
    return {"pages": [view.page_record(page) for page in pages]} | rest


def read_page(
    view: View, page: Name, include_candidates: Candidates = False, include_archived: Archived = False, part: Part = 1
) -> Record:
    """Read a page by its name or as a [[link]] names it: its Markdown, its links, and its claims with citations."""
    wiki, asked = view.wiki, {"candidates": include_candidates, "archived": include_archived}
    name = view.find(page, **asked)
    found = masked_page(wiki, name)
    text, claims = found.text, wiki.claims([name]) if name in view.page_statuses else []
    parts = max(parts_of(text), math.ceil(len(claims) / CLAIMS_IN_A_PART))
    neighbours = {"links": found.links, "backlinks": found.backlinks}
    return view.page_record(name) | {
        "text": text[share(len(text), part, parts)],
        "claims": [view.claim_record(claim) for claim in claims[share(len(claims), part, parts)]],
        **{kind: sorted(view.names[p] for p in pages if is_shown(p, **asked)) for kind, pages in neighbours.items()},
        "part": part,
        "parts": parts,
    }


def lint(view: View, include_candidates: Candidates = False, offset: Offset = 0, limit: Limit = 100) -> Record:
    """Check the wiki's links, citations and pages, gravest first. It asks no model and changes nothing."""
    findings = [f for f in finish(lint_wiki(view.wiki)).findings if is_shown(f.page, candidates=include_candidates)]
    counts = {severity: sum(finding.severity == severity for finding in findings) for severity in SEVERITIES}
    shown, rest = window(findings, offset, limit)
    return {"counts": counts, "findings": [asdict(finding) for finding in shown]} | rest
