"""Have a small model restate the quotes that the selector chose. Where it fails the check, the quote stays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.base.text import shorten
from likeness.core.facts.check import Fault
from likeness.core.facts.fact import Fact
from likeness.core.facts.model.keeping import Keeper
from likeness.core.facts.model.model_reader import STAGE
from likeness.core.facts.model.restating import Restating
from likeness.core.facts.model.session import ALL_REJECTED, Session
from likeness.core.facts.withholding import shown_facts
from likeness.core.llm.audience import catalog_for
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, excerpt

LONGEST_RULES = 300


@dataclass
class SmallReader:
    """A quote that one model failed on is still put to another, and to the same one if it has never had a success."""

    catalog: Catalog
    settings: Settings
    session: Session
    rules: Cleared
    reread: bool = False

    def __post_init__(self) -> None:
        self._keeper = Keeper(self.catalog, self.session.model.name, ())

    def read(self, quotes: Sequence[Fact]) -> Work[None]:
        session, coverage, store = self.session, self.session.coverage, self._keeper.store
        wanted, shown = self._wanted(quotes)
        tasks, failed = self._restatings(shown), []
        for done, task in enumerate(tasks):
            yield Progress(STAGE, done, len(tasks), "calls")
            outcome = yield from task.restated(session, self.catalog.gate, self.settings)
            if isinstance(outcome, Fault):
                session.rejected[outcome.value] += 1
                session.useless.append(ALL_REJECTED)
                failed.append(task)
            elif outcome:
                session.usable += 1
                with self._keeper.storing():
                    store.kept.add([outcome])
        if failed and any(fact.author == session.model.name for fact in store.kept):
            with self._keeper.storing() as progress:
                progress.declined |= {self._mark(task.fact) for task in failed}
        else:
            session.all_rejected(*(task.prompt for task in failed))
        coverage.unit, coverage.total, coverage.read_now = "quote", len(wanted), session.usable
        coverage.held_back, coverage.left = len(wanted) - len(shown), len(tasks) - session.usable
        coverage.read = coverage.total - coverage.held_back - coverage.left
        session.close()

    def prompts(self, quotes: Sequence[Fact]) -> Iterator[Prompt]:
        return (task.prompt for task in self._restatings(self._wanted(quotes)[1]))

    def _wanted(self, quotes: Sequence[Fact]) -> tuple[list[Fact], list[Fact]]:
        """And those of them that the model may see. A reply that leans on the line before it cannot be restated."""
        wanted = [fact for fact in quotes if fact.spots and not fact.context]
        with catalog_for(self.catalog.dataset, self.session.model) as shown:
            return wanted, list(shown_facts(shown, wanted))

    def _restatings(self, quotes: Sequence[Fact]) -> list[Restating]:
        name, declined = self.catalog.persona_name, self._keeper.store.model_progress().declined
        first = excerpt(name, 0, len(name.partition(" ")[0]))
        rules = self.catalog.gate.clear(shorten(self.rules, LONGEST_RULES))
        fresh = (fact for fact in quotes if self.reread or not (fact.text or self._mark(fact) in declined))
        return [Restating(fact, first, rules) for fact in sorted(fresh, key=lambda fact: -fact.importance)]

    def _mark(self, quote: Fact) -> str:
        return self.catalog.dataset.keyed_hash("declined", self.session.model.name, quote.id)[:12]
