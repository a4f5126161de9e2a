"""The texts by which a fact is found."""

from likeness.core.facts.fact import Fact
from likeness.core.facts.kinds import KINDS
from likeness.core.privacy.cleared import Cleared, compose, join
from likeness.core.search.query import Names, without_names


def own_texts(fact: Fact, names: Names) -> list[Cleared]:
    """Its wording and the questions that it answers. Speakers' names are left out, as they are from a query."""
    said = fact.text or join(" ", (cited.quote for cited in (*fact.context, *fact.citations[:1])))
    return list(dict.fromkeys(without_names(text, names) for text in (said, *fact.questions) if text))


def kind_questions(kind: str) -> list[Cleared]:
    """Those that any fact of the kind answers."""
    return [compose(question) for question in (KINDS[kind].questions if kind in KINDS else ()) if "{" not in question]
