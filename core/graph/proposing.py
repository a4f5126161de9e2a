"""A first wording and a kind for a fact that the user makes from a message."""

from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.base.text import one_line, shorten
from likeness.core.embedding.models import ModelUnavailable
from likeness.core.facts.check import LONGEST_CLAIM
from likeness.core.facts.fact import PERSONA_MARK
from likeness.core.facts.kinds import KINDS
from likeness.core.facts.passages import is_own
from likeness.core.facts.selector.judging import LEAST_KEPT
from likeness.core.facts.selector.lines import lines_of
from likeness.core.facts.selector.selecting import judged
from likeness.core.facts.selector.ties import REACH
from likeness.core.facts.store import Store
from likeness.core.graph.adding import NewFact
from likeness.core.graph.aliases import UsualNames
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.privacy.erasure import Erasure

ROOM_FOR_NAMES = 100


def proposed_fact(catalog: Catalog, settings: Settings, message: ClearedMessage, quote: str) -> Work[NewFact]:
    """A model's sentence if it wrote one from these words of the message, or else the words."""
    for fact in Store(catalog.dataset).kept.facts(Erasure(frozenset([message.id]))):
        is_from_here = all(
            c.message_id == message.id and (c.quote in quote or quote in c.quote) for c in fact.citations
        )
        if is_from_here and fact.text and fact.kind in KINDS and fact.subject == PERSONA_MARK:
            return NewFact(fact.text, fact.kind, message=message.id)
    if not is_own(message):
        who = "Someone" if message.is_persona or not message.speaker else UsualNames(catalog).of(message.speaker)
        said = shorten(one_line(quote), LONGEST_CLAIM - ROOM_FOR_NAMES)
        return NewFact(f"{who} told {catalog.persona_name}: “{said}”", "people", message=message.id)
    return NewFact(one_line(quote), (yield from _kind(catalog, settings, message, quote)), message=message.id)


def _kind(catalog: Catalog, settings: Settings, message: ClearedMessage, quote: str) -> Work[str]:
    """What the selector would take it for, even where it would not keep it."""
    earlier = [] if message.is_document else catalog.around(message, before=REACH, after=0)[:-1]
    said = list(lines_of((other for other in earlier if not other.is_document), [message]))
    rows = [row for row, line in enumerate(said) if line.fresh and (quote in line.line.text or line.line.text in quote)]
    if not rows:
        return "self"
    said = said[max(0, rows[0] - REACH) : rows[0] + 1]
    try:
        judgement = (yield from judged(said, settings, Progress("Reading the message")))[-1]
    except ModelUnavailable:
        return "self"
    # A private kind keeps a fact out of the profile, so it takes more than being the least unlikely.
    may_be_private = judgement.keep >= LEAST_KEPT or message.id in catalog.topics.withheld
    open_to_it = (name for name, kind in KINDS.items() if may_be_private or not kind.is_private)
    return max(open_to_it, key=lambda kind: judgement.kinds.get(kind, 0))
