"""The second step of set-up: have a model read an invented chat, and work out what a dataset would take.

Nothing of the dataset is sent. Its prompts are only counted.
"""

import csv
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import LikenessError
from likeness.core.base.library import create_at
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.base.text import counted
from likeness.core.facts.current import load_facts
from likeness.core.facts.fact import PERSONA_MARK
from likeness.core.facts.model import sample_chat
from likeness.core.facts.model.ability import is_too_small, too_small_note
from likeness.core.llm.errors import UnusableReply
from likeness.core.llm.estimate import Pace, duration, likely_cost
from likeness.core.llm.model import Model
from likeness.core.llm.spending import dollars
from likeness.core.privacy.catalog import Catalog
from likeness.core.readers.options import ReadOptions
from likeness.core.usecases.importing import apply_import, plan_import
from likeness.core.usecases.model_setup import TRIAL
from likeness.core.usecases.wiki_build import estimate_build
from likeness.core.wiki.build.builder import read_with

MOST_MISSED = 1


@dataclass(frozen=True, slots=True)
class FoundFact:
    """`mistake` says why it is wrong. A fact may be neither wrong nor one of those expected."""

    text: str
    is_expected: bool
    mistake: str = ""

    @property
    def row(self) -> tuple[str, str]:
        if self.mistake:
            return "wrong", f"{self.text} ({self.mistake})"
        return "found" if self.is_expected else "also", self.text


@dataclass(frozen=True, slots=True)
class TrialReading:
    """`rejected` counts the facts that failed the checks. `failure` says why there was no reading to judge."""

    model: str
    host: str
    facts: list[FoundFact] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)
    rejected: int = 0
    seconds: float = 0
    cost: float | None = 0
    pace: Pace | None = None
    too_small: str = ""
    failure: str = ""

    @property
    def is_good(self) -> bool:
        is_wrong = any(fact.mistake for fact in self.facts)
        return not (self.too_small or self.failure or is_wrong) and len(self.missed) <= MOST_MISSED

    @property
    def rows(self) -> list[tuple[str, str]]:
        """Each fact after a word that judges it."""
        return [*(fact.row for fact in self.facts), *(("missed", f"Wren {fact}.") for fact in self.missed)]

    @property
    def verdict(self) -> str:
        if self.too_small:
            return f"{self.too_small} It can still answer questions and chat."
        if self.failure:
            return self.failure
        expected, wrong = len(sample_chat.EXPECTED), sum(bool(fact.mistake) for fact in self.facts)
        parts = [
            f"It found {expected - len(self.missed)} of the {expected} expected facts",
            f" and made {counted(wrong, 'mistake')}" * bool(wrong),
            f", in {self.seconds:.0f} s" if self.seconds >= 1 else "",
            f", for {dollars(self.cost)}." if self.cost else ".",
            f" The checks dropped {counted(self.rejected, 'other')}." * bool(self.rejected),
            " That is a good reading." if self.is_good else " A stronger model would read better.",
        ]
        return "".join(parts)

    def as_record(self) -> dict[str, Any]:
        return asdict(self) | {"is_good": self.is_good}


@dataclass(frozen=True, slots=True)
class Forecast:
    """What the next build of a dataset would take, at the speed of the trial. `problem` says why that is unknown."""

    dataset: str
    calls: int = 0
    parallel_calls: int = 1
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float | None = None
    cost: float | None = None
    most_cost: float | None = None
    problem: str = ""

    def __str__(self) -> str:
        if self.problem:
            return f"The time and cost for {self.dataset} are unknown. {self.problem}"
        if not self.calls:
            return f"The dataset {self.dataset} has nothing for this model to read yet."
        at_once = f", {self.parallel_calls} at once" * (self.parallel_calls > 1)
        cost = likely_cost(self.cost, self.most_cost)
        bill = f"{counted(self.calls, 'call')}{at_once}, {cost}"
        return f"Reading the dataset {self.dataset} would take {duration(self.seconds or 0)}: {bill}."


def sample_lines() -> list[str]:
    return [f"{speaker.split()[0]}: {text}" for speaker, text in sample_chat.LINES]


def trial_question(model: Model) -> str:
    """What to ask before the trial; empty if nothing would leave this machine."""
    if is_too_small(model) or not model.needs_consent:
        return ""
    return f"Send a short invented chat to {model.host}, in a few calls that may be billed?"


def read_sample(model: Model) -> Work[TrialReading]:
    """By the reading that a build uses. Like any call, it raises `NeedsConsent` or `ModelUnavailable`."""
    if note := too_small_note(model):
        return TrialReading(model.name, model.host, too_small=note)
    yield from _wake(model)
    with _sample_dataset() as (dataset, chat):
        with (yield from plan_import(dataset, chat, ReadOptions(), [sample_chat.PERSONA])) as plan:
            yield from apply_import(dataset, plan, model.settings, read=False)
        began = time.monotonic()
        with Catalog(dataset) as catalog:
            session = yield from read_with(catalog, model, edits=False)
        seconds = round(time.monotonic() - began, 2)
        written = load_facts(dataset).facts
    if session.stopped and not session.useless:  # The server failed, which says nothing of the model.
        raise session.stopped
    texts = list(dict.fromkeys(str(fact.text) for fact in written if fact.text and fact.subject == PERSONA_MARK))
    facts = [_judged(text) for text in texts]
    true = "\n".join(fact.text for fact in facts if not fact.mistake)
    missed = [fact for fact, words in sample_chat.EXPECTED.items() if not re.search(words, true, re.IGNORECASE)]
    failure = session.stopped.message if session.stopped else ""
    trial = TrialReading(model.name, model.host, facts, missed, session.rejected.total(), failure=failure)
    return replace(trial, seconds=seconds, cost=model.usage.cost, pace=model.pace)


def forecast(dataset: Dataset, settings: Settings, trial: TrialReading) -> Work[Forecast | None]:
    """None after a trial that measured nothing. A dataset that will not open does not spoil the trial."""
    if trial.pace is None or trial.failure:
        return None
    model = Model(settings, dataset)
    try:
        expected = yield from estimate_build(dataset, settings, model)
    except LikenessError as error:
        return Forecast(dataset.slug, problem=str(error))
    tokens, at_once = (expected.input_tokens, expected.output_tokens), max(1, min(expected.calls, model.parallel_calls))
    seconds = round(trial.pace.seconds(*tokens, expected.calls) / at_once, 1)
    return Forecast(dataset.slug, expected.calls, at_once, *tokens, seconds, expected.cost, expected.most_cost)


def _wake(model: Model) -> Work[None]:
    """Through another connection, so that the time to load the weights is not taken for the model's speed."""
    yield (step := Progress("Waiting for the model to load"))
    first = Model(model.settings, None)
    if not model.needs_consent:
        first.allow()
    with first.calls() as calls, suppress(UnusableReply):
        yield from calls.say(TRIAL, partial=True).wait(step)


@contextmanager
def _sample_dataset() -> Iterator[tuple[Dataset, Path]]:
    """An empty dataset, and the chat as a file to import."""
    with TemporaryDirectory(prefix="likeness-trial-", ignore_cleanup_errors=True) as folder:
        chat = Path(folder) / "invented chat.csv"
        with chat.open("w", encoding="utf-8", newline="") as file:
            rows = ((f"2024-03-14T18:{minute:02}", *line) for minute, line in enumerate(sample_chat.LINES))
            csv.writer(file).writerows([("timestamp", "speaker", "text"), *rows])
        yield create_at(Path(folder) / "sample", sample_chat.PERSONA), chat


def _judged(text: str) -> FoundFact:
    mistake = next((why for why, words in sample_chat.TRAPS.items() if re.search(words, text, re.IGNORECASE)), "")
    is_expected = any(re.search(words, text, re.IGNORECASE) for words in sample_chat.EXPECTED.values())
    return FoundFact(text, is_expected and not mistake, mistake)
