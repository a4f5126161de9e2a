"""A short chat in two sources, what a strong model finds in it, and ways to look at the result."""

from likeness.core.graph.knowledge_graph import load_graph
from likeness.core.privacy.catalog import Catalog
from support.datasets import add_source, chat
from support.model_server import OPENAI
from support.strong_model import StrongModel, fact, named, written
from support.wikis import wiki_of

SPRING = (
    "Ben: what do you do these days",
    "Ada: I work as a bookbinder at Marlow Press",
    "Ada: my boss Gwen is a saint",
    "Ada: I live in Leeds, above a bakery",
    "Ben: I keep bees on a roof and sell the honey",
    "Ada: my sister Ines teaches the cello",
    "Ada: I love swimming in cold lakes",
    "Ada: I collect pencils from closed factories",
)
AUTUMN = (
    "Ada: keys in hand, I now live in Hexham",
    "Ada: first day at Ferrow, I restore maps now",
    "Ada: cold lakes are still where I swim",
    "Ada: Ines has moved her cello into my hall",
)
LAKES, PENCILS = "Ada swims in cold lakes.", "Ada collects old pencils."
INTRODUCTION = "Ada is a bookbinder who lives in Leeds."


def reader(**changes):
    facts = [
        fact(
            "bookbinder",
            "Ada is a bookbinder at Marlow Press.",
            "work",
            named("Marlow Press", "organisation", "works_at"),
        ),
        fact("boss Gwen", "Ada's boss is Gwen.", "work", named("Gwen", relation="boss")),
        fact("live in Leeds", "Ada lives in Leeds.", "home", named("Leeds", "place", "lives_in"), importance=3),
        fact("sister Ines", "Ada's sister Ines teaches the cello.", "people", named("Ines", relation="sister")),
        fact("swimming in cold lakes", LAKES, "interest"),
        fact("collect pencils", PENCILS, "interest"),
        fact(
            "live in Hexham",
            "Ada lives in Hexham.",
            "home",
            named("Hexham", "place", "lives_in", time="started"),
            change=True,
            since="2024-10",
        ),
        fact(
            "first day",
            "Ada restores maps at Ferrow.",
            "work",
            named("Ferrow", "organisation", "works_at", time="started"),
            change=True,
            since="2024-10",
        ),
        fact("still where I swim", "Ada goes swimming in lakes.", "interest"),
        fact("into my hall", "Ada keeps a cello for Ines.", "people", named("Ines")),
    ]
    tables = {
        "facts": facts,
        "merges": [
            written("Ada is a lake swimmer.", LAKES, "goes swimming"),
            written("Ada lived in Leeds.", "lives in Leeds", ended_by="lives in Hexham", until="2024-10", importance=3),
        ],
        "overview": [
            written(INTRODUCTION, "is a bookbinder", "lives in Leeds"),
            written("Ada now lives in Hexham.", "lives in Hexham"),
            written("Her sister is Ines.", "sister Ines"),
        ],
        "pages": [written("Ines is Ada's sister, a cello teacher.", "sister Ines", name="Ines")],
    }
    return StrongModel(**tables | changes)


def add_autumn(dataset):
    add_source(dataset, chat(*AUTUMN, start="2024-10-05T08:00:00"), "autumn")


def claims_of(dataset, page=None, author=None):
    with wiki_of(dataset) as wiki:
        return [claim for claim in wiki.claims(page) if author in (None, claim.author)]


def texts(dataset, page=None, author=OPENAI):
    return [claim.text for claim in claims_of(dataset, page, author)]


def claim_with(dataset, words, page):
    [claim] = [claim for claim in claims_of(dataset, page) if words in claim.text]
    return claim


def pages_with(dataset, words):
    """The voice page is left out, since it may take any message as an example."""
    return {claim.page for claim in claims_of(dataset) if words in claim.text} - {"voice"}


def relations_of(dataset):
    with Catalog(dataset) as catalog:
        return {relation.sentence: relation for relation in load_graph(catalog).relations()}
