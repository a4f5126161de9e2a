"""The facts that go with a stretch, to tell the model who is who."""

from collections import defaultdict
from collections.abc import Iterable

from likeness.core.facts.fact import Fact
from likeness.core.facts.model.checking import fact_row
from likeness.core.facts.model.stretches import Stretch
from likeness.core.language.terms import terms
from likeness.core.llm.prompt import count_tokens

MOST_KNOWN = 60
KNOWN_TOKENS = 1_200


def room_for_known(context_tokens: int) -> int:
    return min(KNOWN_TOKENS, context_tokens // 12)


class Known:
    """Indexed by their names, so that choosing for a stretch takes no longer in a large archive."""

    def __init__(self, facts: Iterable[Fact], context_tokens: int) -> None:
        self.facts = sorted({fact.id: fact for fact in facts}.values(), key=lambda fact: (-fact.importance, fact.id))
        self._room = room_for_known(context_tokens)
        self._naming: dict[str, list[int]] = defaultdict(list)
        for place, fact in enumerate(self.facts):
            for term in {term for name in fact.names for term in terms(name.text)}:
                self._naming[term].append(place)

    def chosen_for(self, stretch: Stretch) -> list[Fact]:
        """Those that share a name with it, and then the most important. A passage that is read alone gets none."""
        if not (self.facts and stretch.passages[1:]):
            return []
        said = terms(" ".join(passage.text for passage in stretch.passages))
        named = sorted({place for term in said & self._naming.keys() for place in self._naming[term][:MOST_KNOWN]})
        own = {passage.message.id for passage in stretch.fresh}
        chosen, room = [], self._room
        for place in list(dict.fromkeys([*named, *range(min(MOST_KNOWN, len(self.facts)))]))[:MOST_KNOWN]:
            fact = self.facts[place]
            is_its_own = any(cited.message_id in own for cited in fact.citations)
            if not is_its_own and (room := room - count_tokens(fact_row(fact)) - 2) > 0:
                chosen.append(fact)
        return chosen
