"""What the pane calls things. The files and the JSON keep their own short words, such as L1 and draft."""

from likeness.core.facts.fact import RULE, USER, Level
from likeness.core.usecases.wiki_pages import PageState
from likeness.core.wiki.claims import Claim

UNREVIEWED = "┊"
WITHHELD = "■\N{NO-BREAK SPACE}withheld"
LEVELS: dict[Level, tuple[str, str, str]] = {
    "L1": ("●", "quote", "Their own words"),
    "L2": ("◐", "retold", "Their words, retold"),
    "L3": ("○", "inferred", "Inferred from several messages"),
    "L4": ("◌", "impression", "Only an impression"),
}
"""Each one's mark, its name in the legend, and what it means."""
STATES: dict[PageState, tuple[str, str]] = {
    "draft": ("·", ""),
    "reviewed": ("✓", "all reviewed"),
    "verified": ("★", "you vouch for it"),
    "stale": ("!", "may be out of date"),
    "archived": ("×", "archived"),
}
"""A draft needs no word: the number of claims to review says it."""


def standing(level: Level | None, author: str, *, unreviewed: bool | None) -> str:
    """As in "Their own words · not reviewed · found by Likeness"."""
    by = {USER: "written by you", RULE: "found by Likeness"}.get(author, f"by the model {author}")
    status = "" if author == USER or unreviewed is None else "not reviewed" if unreviewed else "accepted"
    return " · ".join(filter(None, [LEVELS[level][2] if level else "", status, by]))


def about_claim(claim: Claim) -> str:
    return standing(claim.level, claim.author, unreviewed=claim.waits)
