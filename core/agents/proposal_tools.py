"""The one tool that writes. What it proposes waits on a candidate page, and no page of the wiki changes."""

from typing import Annotated

from pydantic import Field

from likeness.core.agents.view import Name, Record, View
from likeness.core.base.progress import finish
from likeness.core.usecases import wiki_proposals
from likeness.core.usecases.wiki_proposals import Heading, ProposedClaim


def propose_claims(
    view: View,
    page: Annotated[Name, Field(description="A page of the wiki, or a name for a new one, such as sea-swims.")],
    claims: Annotated[list[ProposedClaim], Field(min_length=1, max_length=30)],
    title: Annotated[Heading, Field(description="For a new page.")] = "",
) -> Record:
    """Propose cited claims for a page. Each is checked against its passages, and waits for the user's review.

    In a persona's wiki, cite only passages with by_persona true. Tell the user the result's `review`.
    """
    done = finish(wiki_proposals.propose_claims(view.wiki, page, claims, view.settings, view.model, title=title))
    waiting = done.candidate
    step = f"merge {waiting} --into {done.meant_for}" if done.meant_for else f"promote {waiting}"
    return {
        "candidate": waiting,
        "proposed": done.added,
        "already_proposed": done.kept,
        "already_decided": done.withheld,
        "refused": [{"index": position, "reason": reason} for position, reason in done.refused.items()],
        "review": waiting and f"Read it in the Wiki pane or with `likeness wiki show`, then `likeness wiki {step}`.",
    }
