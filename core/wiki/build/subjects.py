"""A subject that keeps coming up in a model's claims earns a page, which gathers them in order of time."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from likeness.core.language.terms import MASK, length_in_words, terms
from likeness.core.language.words import words
from likeness.core.wiki.build.lines import GATHERED
from likeness.core.wiki.build.pages import LONGEST_PAGE
from likeness.core.wiki.build.topics import OTHER_TOPIC
from likeness.core.wiki.layout import CANDIDATES, is_archived
from likeness.core.wiki.ledger import RULE
from likeness.core.wiki.planning import current_name
from likeness.core.wiki.proposals import PageSpec, Proposal
from likeness.core.wiki.wiki import Wiki

FEWEST_CLAIMS = 5
FEWEST_OCCASIONS = 3
MOST_SUBJECTS = 12


@dataclass(frozen=True)
class Subject:
    name: str
    title: str
    lines: list[Proposal]


def with_subjects(wiki: Wiki, lines: Sequence[Proposal], persona: str) -> tuple[list[Proposal], list[PageSpec]]:
    """The lines with links to the subjects' pages, followed by the lines of those pages."""
    subjects = _subjects(wiki, [line for line in lines if line.author != RULE], persona)
    specs = [
        PageSpec(
            name=subject.name,
            title=subject.title,
            scope=f"{subject.title} in the life of {persona}.",
            see_also=list(dict.fromkeys(line.extras["home"] for line in subject.lines)),
        )
        for subject in subjects
    ]
    gathered = [
        replace(line, page=subject.name, section=line.extras["date"][:4], extras={**line.extras, GATHERED: "yes"})
        for subject in subjects
        for line in subject.lines
    ]
    return [*(_linked(line, subjects) for line in lines), *gathered], specs


def _subjects(wiki: Wiki, lines: list[Proposal], persona: str) -> list[Subject]:
    """A small model names no subject, so its claims gather by topic. Code makes the page's name."""
    titles = Counter(line.extras.get("subject") or line.extras["topic"] for line in lines)
    own_name, found = terms(persona), dict[frozenset[str], Subject]()
    for title, _ in titles.most_common(10 * MOST_SUBJECTS):
        wanted, name = terms(title), "-".join(word.replace("'", "") for word in words(title))
        if title == OTHER_TOPIC or not wanted - own_name or wanted in found or MASK.search(title):
            continue
        about = [
            line
            for line in lines
            if wanted <= terms(line.text) or title == (line.extras.get("subject") or line.extras["topic"])
        ]
        occasions = {line.extras["date"] or line.citations[0].id for line in about}
        if len(about) >= FEWEST_CLAIMS and len(occasions) >= FEWEST_OCCASIONS and _is_free(wiki, name):
            about.sort(key=lambda line: line.extras["date"])
            found[wanted] = Subject(name, title[:1].upper() + title[1:], _within_a_page(about))
    return list(found.values())[:MOST_SUBJECTS]


def _is_free(wiki: Wiki, name: str) -> bool:
    """Not one of the six pages, not a page that the user made, and not one that they discarded."""
    if re.sub(r"-\d+$", "", name) in wiki.layout.core_pages:
        return False
    ledger = wiki.ledger()
    if f"{CANDIDATES}/{name}" not in ledger.pages:
        return not wiki.exists(name) and name not in ledger.pages
    now = current_name(wiki, ledger, f"{CANDIDATES}/{name}")
    return wiki.exists(now) and not is_archived(now) and now.rpartition("/")[2] == name


def _within_a_page(lines: list[Proposal]) -> list[Proposal]:
    length = sum(length_in_words(f"{line.text} {line.shown_quote}") + 6 for line in lines)
    return lines[:: length // LONGEST_PAGE + 1]


def _linked(line: Proposal, subjects: Sequence[Subject]) -> Proposal:
    """After "to" or "and", a word such as "work" is likely a verb."""
    if line.author == RULE:
        return line
    mentions = (
        (re.search(rf"(?:(?<!\bto )(?<!\band )|(?=[A-Z]))\b(?i:{re.escape(s.title)})\b", line.text), s.name)
        for s in subjects
    )
    return replace(line, links={found[0]: name for found, name in mentions if found})
