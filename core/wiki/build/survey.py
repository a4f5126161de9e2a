"""What rules find in a dataset. A build with a model starts from the same findings."""

from dataclasses import dataclass

from likeness.core.base.progress import Progress, Work
from likeness.core.facts.passages import Passage, sample_passages
from likeness.core.language.words import words
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki.build.choosing import message_budget
from likeness.core.wiki.build.clashes import Clash, ClashFinder
from likeness.core.wiki.build.quoting import Quoter
from likeness.core.wiki.build.scoring import Scorer, Statement
from likeness.core.wiki.build.shortlist import shortlist

MOST_SPEAKERS = 200


@dataclass(frozen=True)
class Survey:
    """`messages` is how many chat messages the wiki may cite, and `document_quotes` how many quotes from documents."""

    statements: list[Statement]
    sample: list[Passage]
    clashes: list[Clash]
    messages: int
    document_quotes: int


def survey(catalog: Catalog) -> Work[Survey]:
    """One pass over the messages; the rest costs the same at any size."""
    finder = ClashFinder()
    short = yield from shortlist(catalog, finder.watch)
    sample = sample_passages(catalog)
    names = [catalog.persona_name, *(speaker.name for speaker in catalog.speakers()[:MOST_SPEAKERS])]
    scorer = Scorer((passage.text for passage in sample), Quoter(frozenset(words(" ".join(names)))))
    statements: list[Statement] = []
    for done, turn in enumerate(short.turns):
        if done % 500 == 0:
            yield Progress("Choosing quotes", done, len(short.turns), "passages")
        statements += scorer.statements(turn)
    budget = message_budget(short.chat_messages)
    return Survey(statements, sample, finder.clashes(), budget, round(short.document_allowance))
