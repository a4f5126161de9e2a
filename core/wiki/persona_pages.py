"""The pages of a persona's wiki, and the facts that each holds.

A page is one entry of `PAGES`; `docs/extending.md` has an example.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from likeness.core.facts.fact import Fact
from likeness.core.facts.kinds import KINDS, OVERVIEW, PRIVATE_PAGE
from likeness.core.language.terms import terms

AWAITING_MESSAGES = "(awaiting data ingestion)"
AWAITING_GRAPH = "(awaiting KG data)"
IDENTITY, VOICE, RELATIONSHIPS, TIMELINE = "identity", "voice", "relationships", "timeline"
ProfileSection = Literal["Identity", "Voice", "Values", "Thinking", "Life"]


@dataclass(frozen=True)
class PersonaPage:
    """`{name}` in its scope stands for the persona. Where two pages claim a fact, the later one has it."""

    title: str
    scope: str
    kinds: tuple[str, ...] = ()
    """It holds the facts of these kinds, and the relations that are listed under their headings."""
    words: tuple[str, ...] = ()
    """It holds any fact that has one of these words, in any of its forms. A word comes before a kind."""
    profile_section: ProfileSection = "Life"
    see_also: tuple[str, ...] = ()
    placeholder: str = AWAITING_MESSAGES
    """What it says while it is empty. With none, it is only there while it has lines."""

    def __post_init__(self) -> None:
        if any(isinstance(listed, str) for listed in (self.kinds, self.words, self.see_also)):
            raise TypeError(f"The kinds, words and see_also of “{self.title}” must be tuples.")
        if unknown := [kind for kind in self.kinds if kind not in KINDS]:
            raise ValueError(f"“{self.title}” claims the kind {unknown[0]}. The kinds are {', '.join(KINDS)}.")
        if self.profile_section not in (sections := get_args(ProfileSection)):
            raise ValueError(f"The profile_section of “{self.title}” must be one of {', '.join(sections)}.")

    @cached_property
    def _terms(self) -> list[frozenset[str]]:
        return list(filter(None, map(terms, self.words)))

    def is_named_in(self, text: str) -> bool:
        said = terms(text)
        return any(own <= said for own in self._terms)


PAGES = {
    OVERVIEW: PersonaPage(
        "Overview", "Who {name} is now.", profile_section="Identity", see_also=(IDENTITY, RELATIONSHIPS)
    ),
    IDENTITY: PersonaPage(
        "Identity",
        "Core identity facts about {name}.",
        kinds=("self", "work", "home", "origin", "education", "habit"),
        profile_section="Identity",
        see_also=(VOICE, "values"),
    ),
    VOICE: PersonaPage(
        "Voice",
        "How {name} communicates: vocabulary, rhythm, tone.",
        profile_section="Voice",
        see_also=(IDENTITY, "thinking"),
    ),
    "interests": PersonaPage("Interests", "What {name} does, makes and follows.", kinds=("interest",), placeholder=""),
    "values": PersonaPage(
        "Values",
        "What {name} cares about, prefers and will not do.",
        kinds=("belief", "taste", "plan"),
        profile_section="Values",
        see_also=(IDENTITY, "thinking"),
    ),
    "thinking": PersonaPage(
        "Thinking",
        "How {name} reasons and decides.",
        kinds=("thinking",),
        profile_section="Thinking",
        see_also=("values", VOICE),
    ),
    RELATIONSHIPS: PersonaPage(
        "Relationships",
        "The people in the life of {name}.",
        kinds=("people", "pet"),
        see_also=(TIMELINE, IDENTITY),
        placeholder=AWAITING_GRAPH,
    ),
    TIMELINE: PersonaPage(
        "Timeline",
        "What happened to {name}, in order.",
        kinds=("event",),
        see_also=(RELATIONSHIPS, IDENTITY),
        placeholder=AWAITING_GRAPH,
    ),
    PRIVATE_PAGE: PersonaPage(
        "Private matters",
        "Health, money and the like. They stay out of the overview and the profile.",
        kinds=("health", "money"),
        placeholder="",
    ),
}
KIND_PAGES = dict.fromkeys(KINDS, IDENTITY) | {kind: name for name, page in PAGES.items() for kind in page.kinds}
WORD_PAGES = [name for name in reversed(PAGES) if PAGES[name].words]
TOPIC_PAGES = [name for name in PAGES if name not in (OVERVIEW, IDENTITY, VOICE, RELATIONSHIPS, TIMELINE, PRIVATE_PAGE)]
"""Those that are a plain list of facts, and that no code knows by name."""
PAGE_KINDS = {name: page.kinds[0] for name, page in PAGES.items() if page.kinds}
"""The kind of a line that has no fact behind it, such as one that the user wrote."""

if misnamed := [name for name in PAGES if not re.fullmatch(r"[a-z0-9][a-z0-9-]*", name)]:
    raise ValueError(f"The name of the page “{misnamed[0]}” must be lower-case letters, digits and hyphens.")
if exposed := [kind for kind, page in KIND_PAGES.items() if KINDS[kind].is_private != (page == PRIVATE_PAGE)]:
    raise ValueError(f"The page {PRIVATE_PAGE} must hold the private kinds and no others, so {exposed[0]} cannot move.")


def page_of(fact: Fact) -> str:
    """Of a fact that has one of the `KINDS`."""
    if fact.is_private:
        return PRIVATE_PAGE
    return next((name for name in WORD_PAGES if PAGES[name].is_named_in(fact.said)), KIND_PAGES[fact.kind])


def page_with_heading(heading: str) -> str:
    """Where the relations that are listed under it stand."""
    return next((KIND_PAGES[name] for name, kind in KINDS.items() if kind.heading == heading), RELATIONSHIPS)


def profile_section(fact: Fact) -> ProfileSection:
    page = PAGES.get(page_of(fact) if fact.kind in KINDS else fact.kind)
    return page.profile_section if page else "Life"
