"""The one tool that writes. What it proposes waits on a candidate page, and no page of the wiki changes."""

from typing import Annotated

from pydantic import BaseModel, Field

from likeness.core.agents.source_tools import opened_citation
from likeness.core.agents.view import Name, Record, View
from likeness.core.base.errors import BadInput
from likeness.core.base.library import slugify
from likeness.core.base.text import one_line
from likeness.core.facts.check import MARKUP, find_quote
from likeness.core.wiki import changes
from likeness.core.wiki.build.checks import check_claim
from likeness.core.wiki.changes import PageSpec, Proposal
from likeness.core.wiki.claims import APPARATUS, NOTHING, cite
from likeness.core.wiki.layout import HOUSE_FILES, is_candidate
from likeness.core.wiki.markup import LEVELS
from likeness.core.wiki.planning import Planner
from likeness.core.wiki.schema import usable_tags

AUTHOR = "mcp"
USUAL_SECTION = "Notes"
NO_PASSAGE = "it cites an id that no passage has"
UNFIT_SECTION = "its section is not a plain heading for claims"

Heading = Annotated[str, Field(max_length=80)]


class ProposedClaim(BaseModel, extra="forbid"):
    text: str = Field("", max_length=2000, description="One plain sentence. With a quote, the words that lead to it.")
    quote: str = Field("", max_length=2000, description="Words copied from one of the cited passages.")
    citations: list[Name] = Field(min_length=1, max_length=10, description="Ids of the passages that it rests on.")
    inferred: bool = Field(False, description="True if no passage says it outright. It then needs two citations.")
    section: Heading = Field(USUAL_SECTION, description="The heading to put it under.")


def propose_claims(
    view: View,
    page: Annotated[Name, Field(description="A page of the wiki, or a name for a new one, such as sea-swims.")],
    claims: Annotated[list[ProposedClaim], Field(min_length=1, max_length=30)],
    title: Annotated[Heading, Field(description="For a new page.")] = "",
) -> Record:
    """Propose cited claims for a page. Each is checked against its passages, and waits for the user's review.

    In a persona's wiki, cite only passages with by_persona true. Tell the user the result's `review`.
    """
    wiki = view.wiki
    with wiki.evidence.dataset.writing():
        spec, target = _waiting_room(view, page, one_line(title))
        checked = [_checked(view, spec.name, claim) for claim in claims]
        plan = changes.plan(wiki, [found for found in checked if isinstance(found, Proposal)], pages=[spec])
        if plan:
            changes.apply(wiki, plan, source="proposed by an agent")
    waiting = view.clear(plan.changes[0].page) if plan else None
    step = f"merge {waiting} --into {view.names[target]}" if target else f"promote {waiting}"
    return {
        "candidate": waiting,
        "proposed": sum(change.action == "add" for change in plan.changes),
        "already_proposed": plan.kept,
        "already_decided": plan.withheld,
        "refused": [{"index": n, "reason": found} for n, found in enumerate(checked) if isinstance(found, str)],
        "review": waiting and f"Read it in the Wiki pane or with `likeness wiki show`, then `likeness wiki {step}`.",
    }


def _waiting_room(view: View, asked: str, title: str) -> tuple[PageSpec, str]:
    """The candidate to write to, and the page that it is meant to join, if there is one."""
    wiki = view.wiki
    planner = Planner(wiki, wiki.ledger(), {})
    name = view.page_called(asked) or _new_name(view, asked)
    if not (home := planner.home_of(name)) or MARKUP.search(title):
        raise BadInput(
            "That page takes no proposals: it is one of the wiki's own, the user put it away, or it is badly named.",
            hint="Choose another page, and a title in plain words.",
        )
    tags = usable_tags(wiki, ["concept"])
    if is_candidate(home):
        kind = wiki.layout.type_of(name)
        return PageSpec(name=name, title=title, kind=kind, tags=() if wiki.exists(home) else tags), ""
    if home not in view.names:
        raise BadInput("That page has not been started.", hint="The user can run `likeness wiki build`.")
    stem = "proposed-for-" + (slugify(view.names[home].rpartition("/")[2]) or "page")
    names = (stem + f"-{n}" * (n > 1) for n in range(1, len(planner.ledger.pages) + len(view.names) + 2))
    if not (free := next((name for name in names if is_candidate(planner.home_of(name))), "")):
        raise BadInput("No candidate can be opened for that page.", hint="Choose another page.")
    return PageSpec(name=free, title=f"Proposed for {view.standings[home].title}"), home


def _new_name(view: View, asked: str) -> str:
    """Code chooses the file: a slug, in one of the layout's folders."""
    folders = view.wiki.layout.type_folders
    folder, slash, typed = asked.removesuffix(".md").removeprefix("candidates/").rpartition("/")
    stem = slugify(typed)
    is_private = view.clear(typed) != typed
    if not stem or stem in HOUSE_FILES or is_private or typed[0] in "._" or (slash and folder not in folders.values()):
        raise BadInput("That cannot be the name of a page.", hint="Use letters, digits and hyphens, such as sea-swims.")
    return "/".join(filter(None, [folder or folders.get("concept"), stem]))


def _checked(view: View, page: str, claim: ProposedClaim) -> Proposal | str:
    """The same checks as a model's claim gets. A string says why it failed them."""
    messages = [message for label in claim.citations if (message := opened_citation(view, label))]
    text, section = view.clear(one_line(claim.text)), one_line(claim.section) or USUAL_SECTION
    level = 3 if claim.inferred else 1 if claim.quote else 2
    if len(messages) < len(claim.citations):
        return NO_PASSAGE
    if not slugify(section) or slugify(section).replace("-", " ") in APPARATUS or MARKUP.search(section):
        return UNFIT_SECTION  # Lines under "Sources" and the like are not listed for review.
    persona = view.catalog.persona_name if view.catalog else ""
    if fault := check_claim(text, level, messages, persona=persona, quote=claim.quote):
        return fault.value
    citations = [cite(message, find_quote(claim.quote, message.content) or NOTHING) for message in messages]
    citations.sort(key=lambda citation: not citation.quote)
    return Proposal(page=page, section=section, text=text, level=LEVELS[level - 1], author=AUTHOR, citations=citations)
