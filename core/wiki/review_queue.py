"""The claims that wait for the user, each fact once: first what matters most and is least certain."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from likeness.core.base.errors import Damaged
from likeness.core.base.files import read_json, write_json
from likeness.core.facts.fact import RULE
from likeness.core.facts.kinds import OVERVIEW
from likeness.core.graph.corrected import corrected
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki.authorship import COPY, WRITTEN, Authorship, Entry
from likeness.core.wiki.claims import Claim, ClaimReader
from likeness.core.wiki.contradictions import contradictions, restated
from likeness.core.wiki.folder import WikiFolder
from likeness.core.wiki.repeated_lines import echoes
from likeness.core.wiki.withheld_lines import marked

USUAL_IMPORTANCE, USUAL_CONFIDENCE = 0.5, 0.9
ON_THE_OVERVIEW = 2.0
"""Such a claim opens the profile, the wake-up and the site, so it counts double."""
DOUBT = {"L1": 0.05, "L2": 0.15, "L3": 0.4, "L4": 0.6, None: 0.15}
CONTRADICTED, ONE_MESSAGE, NO_MESSAGE = 0.7, 0.1, 0.5
LEVEL_REASONS = {"L3": "it is inferred, and was never said outright", "L4": "it is only an impression"}


@dataclass(frozen=True)
class Waiting:
    """`reasons` say why it stands where it does. `takes` are the other waiting claims that go if it is rejected."""

    claim: Claim
    source: str
    priority: float
    reasons: tuple[str, ...]
    takes: frozenset[str]
    is_put_off: bool


class PutOff(BaseModel):
    """The ids of the claims that were skipped, the longest ago first. They are keyed hashes."""

    claims: list[str] = []


def review_queue(wiki: WikiFolder) -> list[Waiting]:
    """Those that were put off come last, so that the queue goes on where it was left."""
    reader = ClaimReader(wiki, authorship := wiki.authorship())
    lines = [
        (reader.claim(name, line, entry), line.source, entry)
        for name in wiki.pages(candidates=True)
        for line, entry in reader.lines(wiki.read(name))
        if entry
    ]
    claims = marked(wiki, [claim for claim, _, _ in lines])
    entries = {claim.id: entry for claim, _, entry in lines}
    sources = {claim.id: source for claim, source, _ in lines}
    waiting, weigher = _each_fact_once(claims, entries, authorship), _Weigher(wiki, claims, list(entries.values()))
    resting_on = defaultdict(set)
    for claim in waiting:
        for fact in entries[claim.id].rests_on:
            resting_on[fact].add(claim.id)
    later = {claim_id: place for place, claim_id in enumerate(_put_off(wiki), 1)}
    queue = []
    for claim in waiting:
        takes = frozenset(other for trace in claim.traces for other in resting_on[trace.id]) - {claim.id}
        weighed = weigher.weigh(claim, entries[claim.id])
        queue.append(Waiting(claim, sources[claim.id], *weighed, takes, claim.id in later))
    return sorted(queue, key=lambda item: (later.get(item.claim.id, 0), -item.priority))


def put_off(wiki: WikiFolder, claim_id: str, *, is_later: bool = True) -> None:
    write_json(_path(wiki), PutOff(claims=[*(c for c in _put_off(wiki) if c != claim_id), *[claim_id] * is_later]))


def _each_fact_once(claims: Sequence[Claim], entries: dict[str, Entry], authorship: Authorship) -> list[Claim]:
    """A decision on one of a fact's lines reaches the others."""
    repeated = {entry.key for entry in echoes(authorship, list(entries.values()))}
    found: dict[str, Claim] = {}
    for claim in sorted(claims, key=lambda claim: COPY in claim.extras):
        entry = entries[claim.id]
        if claim.waits and entry.key not in repeated:
            found.setdefault(entry.key if entry.key and entry.rests_on else claim.id, claim)
    return list(found.values())


class _Weigher:
    """A claim's priority is what it would cost if it were wrong, times the chance that it is."""

    def __init__(self, wiki: WikiFolder, claims: Sequence[Claim], entries: Sequence[Entry]) -> None:
        self._overview = {fact for entry in entries if entry.page == OVERVIEW for fact in entry.rests_on}
        self._pages = Counter(entry.key for entry in entries if entry.key)
        sides = (side for found in contradictions(wiki) if not found.resolved for side in found.sides)
        self._contradicted = {claim.id for side in sides for claim in restated(side, claims)}
        self._known: dict[str, tuple[float, float]] = {}
        if isinstance(wiki.evidence, Catalog):
            known = corrected(wiki.evidence)
            self._known = {fact.id: (fact.importance, fact.confidence) for fact in known.current.facts}
            self._known |= {t.id: (r.confidence, r.confidence) for r in known.relations for t in r.traces}

    def weigh(self, claim: Claim, entry: Entry) -> tuple[float, tuple[str, ...]]:
        known = (self._known[trace.id] for trace in entry.traces if trace.id in self._known)
        importance, confidence = next(known, (USUAL_IMPORTANCE, USUAL_CONFIDENCE))
        weight, sureness, reasons = importance or USUAL_IMPORTANCE, 1.0, []
        if claim.page == OVERVIEW or any(trace.id in self._overview for trace in entry.traces):
            weight *= ON_THE_OVERVIEW
            reasons.append("the overview tells it")
        elif (pages := self._pages[entry.key]) > 1:
            weight *= 1 + 0.1 * min(pages, 5)
            reasons.append(f"it stands on {pages} pages")
        if claim.withheld or (WRITTEN in entry.extras and entry.rests_on):
            weight /= 2 * ON_THE_OVERVIEW  # It does not leave, or it only retells facts that are asked about too.
        for doubt, reason in self._doubts(claim, confidence):
            sureness *= 1 - doubt
            reasons += [reason] if reason else []
        return round(weight * (1 - sureness), 4), tuple(reasons)

    def _doubts(self, claim: Claim, confidence: float) -> Iterator[tuple[float, str]]:
        cited = sum(citation.found for citation in claim.citations)
        if claim.id in self._contradicted:
            yield CONTRADICTED, "another message contradicts it"
        yield DOUBT[claim.level], LEVEL_REASONS.get(claim.level or "", "")
        reader = "Likeness" if claim.author == RULE else "the model"
        yield 1 - min(1.0, confidence), f"{reader} was unsure of it" * (confidence < 0.7)
        if cited < 2:
            yield (ONE_MESSAGE, "it has only one source") if cited else (NO_MESSAGE, "it has no source")


def _put_off(wiki: WikiFolder) -> list[str]:
    with suppress(Damaged):  # Only their order is lost.
        return read_json(_path(wiki), PutOff).claims
    return []


def _path(wiki: WikiFolder) -> Path:
    return wiki.state / "put-off.json"
