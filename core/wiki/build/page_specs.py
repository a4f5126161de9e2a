"""The pages of a portrait beside those that every wiki has, and the links that lead to each."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from likeness.core.facts.kinds import OVERVIEW
from likeness.core.wiki.build.subjects import Subject
from likeness.core.wiki.layout import PERSONA
from likeness.core.wiki.persona_pages import KIND_PAGES, PAGES
from likeness.core.wiki.proposals import PageSpec

SUBJECTS = {
    "person": ("people", "Someone in the life of {name}."),
    "pet": ("pet", "An animal in the life of {name}."),
    "place": ("home", "A place in the life of {name}."),
    "interest": ("interest", "An interest of {name}."),
}
"""For each type, the kind of fact whose page lists its subjects, and what a subject's page says of itself."""


def page_specs(name: str, used: Collection[str], subjects: Sequence[Subject]) -> list[PageSpec]:
    """`used` are the pages that have lines."""
    about = {key: (page.title, page.scope) for key, page in PAGES.items() if key in used and not page.placeholder}
    listed = defaultdict(list, {OVERVIEW: [*PERSONA.core_pages, *about]})
    homes = [*PERSONA.core_pages, *about]
    for key in about:
        listed[key] += PAGES[key].see_also
    for subject in (subject for subject in subjects if subject.page in used):
        kind, scope = SUBJECTS[subject.type]
        home = KIND_PAGES[kind]
        listed[home if home in homes else OVERVIEW].append(subject.page)
        about.setdefault(subject.page, (subject.title, scope))
    return [
        PageSpec(
            name=page,
            title=title,
            scope=scope.replace("{name}", name),
            candidate=False,
            see_also=[OVERVIEW, *listed[page]],
        )
        for page, (title, scope) in (dict.fromkeys(PERSONA.core_pages, ("", "")) | about).items()
    ]
