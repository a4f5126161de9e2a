"""Say a thing once: claims that repeat each other become one, with all their citations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel

from likeness.core.language.terms import overlap, terms
from likeness.core.llm.model import Model
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose, join
from likeness.core.wiki.build.checks import NEGATION, find_quote, unsupported
from likeness.core.wiki.build.choosing import Repeats
from likeness.core.wiki.build.clashes import CHANGE, FOR_EVER, Clash, Side, in_time_order
from likeness.core.wiki.build.stretches import ADDRESSES_A_MODEL
from likeness.core.wiki.build.tasks import MOST_LINES_A_CLAIM, Findings, flat
from likeness.core.wiki.proposals import Proposal

COMPARE = """\
These numbered, dated statements were made by one person.
- repeats: groups of numbers that say the same thing.
- contradictions: pairs that cannot both be true, each with a topic of a word or two taken from them. A change \
over time, such as a new home, job or taste, is history and not a contradiction.
Most statements belong in neither list."""

LINES_A_COMPARISON = 120
LEAST_OVERLAP_OF_REPEATS = 0.25
MOST_CONTRADICTIONS = 10


def gives_orders(line: Proposal, messages: Mapping[str, ClearedMessage]) -> bool:
    """Such a claim stands alone: it joins no other, and goes in no later prompt."""
    cited = ((messages[citation.id], citation.quote) for citation in line.citations)
    return any(ADDRESSES_A_MODEL.search(quote if m.is_document else m.content) for m, quote in cited)


def merge_repeats(
    lines: Sequence[Proposal], messages: Mapping[str, ClearedMessage], persona: str, groups: Sequence[list[int]] = ()
) -> list[Proposal]:
    """The earliest wording stays. `groups` are positions of lines that a model took for the same."""
    leader = {position: min(group) for group in groups for position in group}
    kept: dict[int, Proposal] = {}
    repeats, positions = Repeats(), list[int]()
    for position, line in enumerate(lines):
        said = terms(line.shown_quote or line.text) - terms(persona)
        if not gives_orders(line, messages):
            twin = repeats.find(line.text, said)
            first = leader.get(position, position) if twin is None else positions[twin]
            if first in kept and _may_merge(kept[first], line):
                kept[first] = _merged(kept[first], line)
                continue
            repeats.add(line.text, said)
            positions.append(position)
        kept[position] = line
    return list(kept.values())


def _may_merge(first: Proposal, second: Proposal) -> bool:
    """The same thing on another day is another event, and another name or number is another fact."""
    if "timeline" in (first.page, second.page) and first.extras["date"] != second.extras["date"]:
        return False
    return not unsupported(second.text, [first.text, first.shown_quote])


def _merged(first: Proposal, second: Proposal) -> Proposal:
    known = {citation.id for citation in first.citations}
    more = [citation for citation in second.citations if citation.id not in known]
    return replace(first, citations=[*first.citations, *more][:MOST_LINES_A_CLAIM])


class Pair(BaseModel):
    topic: str = ""
    first: int
    second: int


class Comparison(BaseModel):
    repeats: list[list[int]]
    contradictions: list[Pair]


@dataclass(frozen=True)
class Comparing:
    """For a strong model: claims from different stretches side by side, by their position among all claims."""

    lines: Mapping[int, Proposal]
    messages: Mapping[str, ClearedMessage]

    @property
    def units(self) -> list[tuple[str, str]]:
        return []

    @property
    def prompt(self) -> Prompt:
        sides = [self._side(line) for line in self.lines.values()]
        rows = (
            compose("{n} [{at}] {quote}", n=n, at=s.message.when, quote=flat(s.quote)) for n, s in enumerate(sides, 1)
        )
        return Prompt(COMPARE, join("\n", rows), tuple(dict.fromkeys(side.message.id for side in sides)))

    def run(self, model: Model) -> Findings:
        reply, findings = model.ask(self.prompt, Comparison), Findings()
        positions = dict(enumerate(self.lines, 1))
        for group in reply.repeats:
            first, *others = sorted({positions[n] for n in group if n in positions}) or [-1]
            findings.repeats += [[first, other] for other in others if self._are_alike(first, other)]
        for pair in reply.contradictions[:MOST_CONTRADICTIONS]:
            if pair.first in positions and pair.second in positions and pair.first != pair.second:
                sides = (self._side(self.lines[positions[n]]) for n in (pair.first, pair.second))
                findings.clashes += self._clash(pair.topic, *in_time_order(*sides))
        return findings

    def _side(self, line: Proposal) -> Side:
        return Side(self.messages[line.citations[0].id], line.citations[0].quote)

    def _are_alike(self, first: int, second: int) -> bool:
        one, other = (self._side(self.lines[position]).quote for position in (first, second))
        same_way = bool(NEGATION.search(one)) == bool(NEGATION.search(other))
        return same_way and overlap(terms(one), terms(other)) >= LEAST_OVERLAP_OF_REPEATS

    def _clash(self, topic: str, earlier: Side, later: Side) -> list[Clash]:
        """The two must share a subject, and the later one must not tell of a change."""
        heading: Cleared | None = find_quote(topic[:60], later.quote) or find_quote(topic[:60], earlier.quote)
        tells_of_change = CHANGE.search(later.quote) and not FOR_EVER.search(later.quote)
        if tells_of_change or not (heading or terms(earlier.quote) & terms(later.quote)):
            return []
        return [Clash(heading or compose("Two accounts"), earlier, later)]


def comparisons(
    lines: Sequence[Proposal], new_from: int, messages: Mapping[str, ClearedMessage], model: Model
) -> list[Comparing]:
    """Topic by topic, and only where a line is new."""
    usable = [n for n, line in enumerate(lines) if line.level in ("L1", "L2") and not gives_orders(line, messages)]
    usable.sort(key=lambda position: lines[position].extras["topic"])
    size = min(LINES_A_COMPARISON, model.context_tokens // 120)
    groups = (usable[start : start + size] for start in range(0, len(usable), max(size, 2)))
    return [
        Comparing({position: lines[position] for position in group}, messages)
        for group in groups
        if len(group) > 1 and max(group) >= new_from
    ]
