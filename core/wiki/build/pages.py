"""The pages of a portrait beside those that every wiki has, and the links that lead to each."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from likeness.core.facts.kinds import OVERVIEW, PRIVATE_PAGE
from likeness.core.wiki.build.subjects import Subject
from likeness.core.wiki.layout import PERSONA
from likeness.core.wiki.proposals import PageSpec

OTHER_PAGES = {
    "interests": ("Interests", "What {name} does, makes and follows."),
    PRIVATE_PAGE: ("Private matters", "Health, money and the like. They stay out of the overview and the profile."),
}
SUBJECTS = {
    "person": ("relationships", "Someone in the life of {name}."),
    "pet": ("relationships", "An animal in the life of {name}."),
    "place": ("identity", "A place in the life of {name}."),
    "interest": ("interests", "An interest of {name}."),
}
"""For each type, the page that lists its subjects, and what a subject's page says of itself."""


def page_specs(name: str, used: Collection[str], subjects: Sequence[Subject]) -> list[PageSpec]:
    """`used` are the pages that have lines."""
    about = {page: described for page, described in OTHER_PAGES.items() if page in used}
    listed = defaultdict(list, {OVERVIEW: [*PERSONA.core_pages, *about]})
    homes = [*PERSONA.core_pages, *about]
    for subject in (subject for subject in subjects if subject.page in used):
        home, scope = SUBJECTS[subject.type]
        listed[home if home in homes else OVERVIEW].append(subject.page)
        about.setdefault(subject.page, (subject.title, scope))
    return [
        PageSpec(
            name=page, title=title, scope=scope.format(name=name), candidate=False, see_also=[OVERVIEW, *listed[page]]
        )
        for page, (title, scope) in (dict.fromkeys(PERSONA.core_pages, ("", "")) | about).items()
    ]
