"""Compare what a build proposes with what the pages hold. Nothing is written here."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

from likeness.core.base.errors import BadInput
from likeness.core.facts.fact import RULE, USER
from likeness.core.facts.kinds import PRIVATE_PAGE
from likeness.core.wiki.authorship import ADDED, COPY, Authorship, Entry
from likeness.core.wiki.claims import Claim, ClaimLine, ClaimReader
from likeness.core.wiki.folder import WikiFolder, check_new_name
from likeness.core.wiki.layout import CANDIDATES, is_archived
from likeness.core.wiki.proposals import PageSpec, Proposal, fault_of, worded
from likeness.core.wiki.verdicts import is_turned_down

SAME_CLAIM = ("marks", "level", "section", "traces", "rests_on")
Decision = Literal["undecided", "accept", "reject"]


@dataclass
class Change:
    """One line to add or to retire. Before `apply`, the app may set `decision`, or `edited` to the user's wording.

    `line` is Markdown, and `claim` the same as plain text. Rejecting a retirement keeps the line for good.
    """

    action: Literal["add", "retire"]
    line: str
    claim: Claim
    entry: Entry
    decision: Decision = "undecided"
    edited: str | None = None

    @property
    def page(self) -> str:
        return self.entry.page


@dataclass
class Plan:
    """`refused` counts the proposals that failed a check, by reason; `withheld` those that the user had turned down."""

    changes: list[Change] = field(default_factory=list)
    pages: dict[str, PageSpec] = field(default_factory=dict)
    order: dict[str, list[Entry]] = field(default_factory=dict)
    kept: int = 0
    withheld: int = 0
    refused: Counter[str] = field(default_factory=Counter)
    filled_pages: set[str] = field(default_factory=set)

    def __bool__(self) -> bool:
        return bool(self.changes)

    @property
    def rewritten_pages(self) -> list[str]:
        """Pages that have content already and that a model would change. From ten on, ask first."""
        own = (change for change in self.changes if COPY not in change.entry.extras)
        by_model = (change.page for change in own if change.entry.author not in (RULE, USER))
        return sorted(self.filled_pages.intersection(by_model))


def plan(
    wiki: WikiFolder,
    proposals: Iterable[Proposal],
    *,
    retire: Callable[[Claim], bool] | None = None,
    pages: Iterable[PageSpec] = (),
) -> Plan:
    """Proposals come in the order in which they should stand, sections too; a line that is there stays where it is.

    `retire` is asked about each generated line that was not proposed again and that the user has not touched:
    `lambda claim: claim.author == RULE` replaces the last build's work. Without it, lines are only added.
    """
    planner = Planner(wiki, wiki.authorship(), {spec.name: spec for spec in pages})
    proposals = list(proposals)
    messages = wiki.evidence.by_id({citation.id for proposal in proposals for citation in proposal.citations})
    for proposal in proposals:
        if fault := fault_of(proposal, messages):
            planner.result.refused[fault] += 1
        elif page := planner.home_of(proposal.page):
            planner.consider(*worded(wiki, proposal, page, messages))
        else:
            planner.result.withheld += 1
    for name in planner.specs:
        planner.home_of(name)
    planner.retire(retire)
    return planner.result


def current_name(wiki: WikiFolder, authorship: Authorship, name: str) -> str:
    """What the page is called now, after whatever renames, merges and promotions."""
    seen = {name}
    while not wiki.exists(name) and (record := authorship.pages.get(name)) and record.moved_to not in ("", *seen):
        seen.add(name := record.moved_to)
    return name


class Planner:
    def __init__(self, wiki: WikiFolder, authorship: Authorship, specs: dict[str, PageSpec]) -> None:
        self.wiki, self.authorship, self.specs = wiki, authorship, specs
        self.result = Plan()
        self._reader = ClaimReader(wiki, authorship)
        self._homes: dict[str, str] = {}
        self._seen: set[str] = set()
        self._stay: set[str] = set()
        self._replaced: set[str] = set()
        self._present: dict[str, tuple[ClaimLine, Entry]] = {}
        self._on_page: set[tuple[str, str]] = set()
        for name in wiki.pages(candidates=True):
            for line, entry in self._reader.lines(wiki.read(name)):
                self.result.filled_pages.add(name)
                self._on_page.add((name, wiki.fingerprint(line.source)))
                if entry and entry.page == name:
                    self._present[entry.place] = (line, entry)
        gone = [
            entry
            for place, entry in authorship.lines.items()
            if place not in self._present and is_turned_down(wiki, entry)
        ]
        self._turned_down = {mark for entry in gone for mark in (*entry.marks, entry.key) if mark}
        self._twins = {(e.page, mark): e for _, e in self._present.values() for mark in (e.marks[0], e.key) if mark}
        self._reviewed = {m for line, e in self._present.values() if _is_reviewed(line, e) for m in (*e.marks, e.key)}
        moved = [entry for _, entry in self._present.values() if entry.moved_from]
        left = [(current_name(wiki, authorship, name), entry) for entry in moved for name in entry.moved_from]
        self._moved_off = {(name, mark) for name, e in left for mark in (e.marks[0], e.key) if mark}
        private = (entry for entry in moved if entry.page == PRIVATE_PAGE and wiki.layout.is_persona)
        self._made_private = {trace.id for entry in private for trace in entry.traces}

    def home_of(self, name: str) -> str:
        """The page that gets the proposals made for this name; nothing if the user has done away with it."""
        if name not in self._homes:
            self._homes[name] = home = self._find_home(name)
            if home and (name in self.specs or not self.wiki.exists(home)):
                self.result.pages.setdefault(home, self.specs.get(name) or PageSpec(name=name))
        return self._homes[name]

    def consider(self, line: str, entry: Entry) -> None:
        identities = {f"{entry.page}#{mark}" for mark in (entry.marks[0], entry.key) if mark}
        if identities & self._seen:
            return
        self._seen |= identities
        twin = self._twins.get((entry.page, entry.marks[0])) or self._twins.get((entry.page, entry.key))
        if twin and (self._is_same(twin, entry) or _is_reviewed(*self._present[twin.place])):
            self._stay.add(twin.place)
            self._keep(twin)
        elif not twin and (entry.page, entry.fingerprint) in self._on_page:
            self._keep(entry)
        elif not twin and self._stands_elsewhere(entry):
            self.result.kept += 1
        elif not twin and self._is_decided(entry):
            self.result.withheld += 1
        else:
            self._replaced |= {twin.place} if twin else set()
            claim = self._reader.claim(entry.page, ClaimLine(0, 0, entry.section, line), entry)
            self.result.changes.append(Change("add", line, claim, entry))
            self.result.order.setdefault(entry.page, []).append(entry)

    def retire(self, wanted: Callable[[Claim], bool] | None) -> None:
        for place, (line, entry) in self._present.items():
            if place not in self._stay and not _is_reviewed(line, entry) and (wanted or place in self._replaced):
                claim = self._reader.claim(entry.page, line, entry)
                if place in self._replaced or (wanted and wanted(claim)):
                    self.result.changes.append(Change("retire", line.source, claim, entry))

    def _keep(self, entry: Entry) -> None:
        self.result.kept += 1
        self.result.order.setdefault(entry.page, []).append(entry)

    def _is_same(self, old: Entry, new: Entry) -> bool:
        """A line whose link followed a renamed page has another fingerprint than its proposal, and stays too."""
        same_claim = all(getattr(old, name) == getattr(new, name) for name in SAME_CLAIM)
        renamed = any(record.moved_to for record in self.authorship.pages.values())
        return same_claim and (old.fingerprint == new.fingerprint or (renamed and old.citations == new.citations))

    def _stands_elsewhere(self, entry: Entry) -> bool:
        """The user moved it off this page, or moved what it tells to the private page."""
        is_moved = any((entry.page, mark) in self._moved_off for mark in (entry.marks[0], entry.key))
        return is_moved or not self._made_private.isdisjoint(entry.rests_on)

    def _is_decided(self, entry: Entry) -> bool:
        """The user took this claim out, or has the same words on a line of their choosing."""
        if ADDED in entry.extras:
            return entry.key in self._turned_down
        turned_down = any(mark in self._turned_down for mark in (*entry.marks, entry.key))
        return turned_down or (entry.marks[0] in self._reviewed and COPY not in entry.extras)

    def _find_home(self, name: str) -> str:
        wiki, spec = self.wiki, self.specs.get(name)
        candidate = f"{CANDIDATES}/{name.rpartition('/')[2]}"
        for start in (name, candidate):
            found = current_name(wiki, self.authorship, start)
            if wiki.exists(found) or found in wiki.layout.core_pages:
                return "" if is_archived(found) or wiki.layout.is_system(found) else found
            if found in self.authorship.pages:
                return ""
        try:
            check_new_name(name)
            wiki.path(name)
        except BadInput:
            return ""
        if wiki.layout.is_system(name) or wiki.gate.clear(name) != name:
            return ""
        return name if spec and not spec.candidate else candidate


def _is_reviewed(line: ClaimLine, entry: Entry) -> bool:
    """The user accepted it, or moved it under another heading."""
    return entry.status == "accepted" or line.section.casefold() != entry.section.casefold()
