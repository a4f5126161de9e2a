"""The one way to a language model: consent, the budget, the cache and validation stand before every call."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import LikenessError
from likeness.core.base.progress import Progress, Result, Work
from likeness.core.base.settings import Settings
from likeness.core.llm.calls import Call, Calls
from likeness.core.llm.delegation import agent_folder
from likeness.core.llm.errors import (
    AwaitingAnswer,
    BudgetSpent,
    CutOff,
    ModelUnavailable,
    Refused,
    TooLong,
    UnusableReply,
)
from likeness.core.llm.estimate import Estimate, Pace
from likeness.core.llm.exchange import Exchange
from likeness.core.llm.prompt import Prompt
from likeness.core.llm.replies import Shape
from likeness.core.llm.spending import Budget, Price, Usage

__all__ = [
    "AwaitingAnswer",
    "Budget",
    "BudgetSpent",
    "Call",
    "Calls",
    "CutOff",
    "Estimate",
    "Model",
    "ModelUnavailable",
    "Refused",
    "TooLong",
    "UnusableReply",
    "Usage",
    "open_model",
]

UNLIMITED = Budget()


def open_model(settings: Settings, dataset: Dataset | None, budget: Budget = UNLIMITED) -> "Model | None":
    """None if no model is set. This is quick: litellm is loaded when the model is first asked about."""
    return Model(settings, dataset, budget) if settings.has_model else None


class Model:
    """Any thread may use it. Without a dataset, no reply is cached."""

    def __init__(self, settings: Settings, dataset: Dataset | None, budget: Budget = UNLIMITED) -> None:
        self.settings = settings
        self._dataset = dataset
        self.holds_back = False
        """Whether the user wants the messages with a pending topic flag kept from it."""
        self._exchange = Exchange(settings, dataset, budget)
        self.name = self._exchange.name
        self.is_delegated = self._exchange.is_delegated

    @property
    def budget(self) -> Budget:
        return self._exchange.budget

    @budget.setter
    def budget(self, budget: Budget) -> None:
        self._exchange.budget = budget

    @property
    def usage(self) -> Usage:
        return self._exchange.ledger.usage

    @property
    def calls_left(self) -> int | None:
        """None if there is no limit on calls. Those that are submitted and not yet started are not taken off."""
        most = self.budget.max_calls
        return None if most is None else max(0, most - self._exchange.ledger.calls)

    @property
    def prompt_folder(self) -> Path | None:
        """Where the prompts for the user's agent are written."""
        return agent_folder(self._dataset) if self.is_delegated and self._dataset else None

    @property
    def is_small(self) -> bool:
        """A small model is to be given one chosen message at a time."""
        return self._exchange.profile.is_small

    @property
    def billions(self) -> float | None:
        """Of parameters. None if that is unknown, or if the user overrules it by calling the model large."""
        return self._exchange.profile.billions if self.settings.model_size != "large" else None

    @property
    def is_local(self) -> bool:
        return self._exchange.profile.is_local

    @property
    def host(self) -> str:
        return self._exchange.profile.host

    @property
    def context_tokens(self) -> int:
        """The room for a prompt and its reply together. It shrinks if the server turns out to have less."""
        return self._exchange.profile.context_tokens

    @property
    def output_tokens(self) -> int:
        """The longest reply that is worth asking for."""
        return self._exchange.profile.output_tokens

    @property
    def parallel_calls(self) -> int:
        return self._exchange.parallel_calls

    @property
    def price(self) -> Price | None:
        return self._exchange.profile.price

    @property
    def pace(self) -> Pace:
        """As timed on this object's calls, or before any, a guess."""
        return self._exchange.connection.pace

    @property
    def needs_consent(self) -> bool:
        return not (self._exchange.is_allowed or self.is_local)

    def allow(self) -> None:
        """The user has agreed to calls that leave this machine."""
        self._exchange.is_allowed = True

    def forbid(self, reason: BudgetSpent) -> None:
        """The user was told that no call would be made, and so was not asked. The cache still answers."""
        self._exchange.forbidden = reason

    def fits(self, prompt: Prompt) -> bool:
        return self._exchange.profile.fits(prompt)

    def estimate(self, prompts: Iterable[Prompt], pace: Pace | None = None) -> Estimate:
        """Sends none of the prompts. The budget is not applied."""
        exchange, profile = self._exchange, self._exchange.profile
        known = exchange.cache.keys()
        calls = cached = read = written = longest = 0
        sample, first_cost = "", 0.0
        for prompt in prompts:
            if (key := exchange.cache.key(prompt)) in known:
                cached += 1
            elif self.fits(prompt):
                if self._dataset:
                    known.add(key)
                if not calls and profile.price:
                    first_cost = profile.price.of(prompt.tokens, profile.longest_reply(prompt))
                calls += 1
                read += prompt.tokens if self.is_delegated else exchange.connection.measure(prompt)
                written += prompt.likely_reply_tokens + profile.likely_thinking_tokens
                longest += profile.longest_reply(prompt)
                sample = sample or prompt.as_chat()[-1]["content"]
        price = profile.price or (None if calls else Price())
        cost, most = (price.of(read, written), price.of(read, max(written, longest))) if price else (None, None)
        seconds = None
        if calls and not self.is_delegated:
            seconds = (pace or self.pace).seconds(read, written, calls) / min(calls, self.parallel_calls)
        whole = Estimate(
            self.name, profile.host, profile.is_local, calls, cached, read, written, cost, sample, most, seconds
        )
        return replace(whole, first_cost=first_cost, least_calls=min(calls, 1), least_cost=first_cost)

    def calls(self) -> Calls:
        """For many calls at once, in a `with` block."""
        return Calls(self._exchange)

    def ask(self, prompt: Prompt, schema: type[Shape]) -> Shape:
        """The reply as an object that has passed the schema. What it says is still for the caller to check."""
        with self.calls() as calls:
            return calls.ask(prompt, schema).result()

    def say(self, prompt: Prompt) -> str:
        with self.calls() as calls:
            return calls.say(prompt).result()

    def ask_all(self, prompts: Sequence[Prompt], schema: type[Shape], stage: str) -> Work[list[Shape | LikenessError]]:
        """For each prompt its reply, or an `UnusableReply`, `BudgetSpent` or `ModelUnavailable`."""
        return self._all(prompts, lambda calls, prompt: calls.ask(prompt, schema), stage)

    def say_all(self, prompts: Sequence[Prompt], stage: str) -> Work[list[str | LikenessError]]:
        return self._all(prompts, Calls.say, stage)

    def stream(self, prompt: Prompt) -> Generator[str, None, None]:
        """The reply in pieces, empty ones while it waits. If it is cut off, `CutOff` follows the last piece."""
        return self._exchange.stream(replace(prompt, schema=None))

    def discard(self, prompt: Prompt) -> None:
        """Its reply was well formed but of no use, so the next run is to ask again."""
        self._exchange.cache.drop(self._exchange.cache.key(prompt))
        self._exchange.ledger.count(unusable=1)

    def _all(
        self, prompts: Sequence[Prompt], submit: Callable[[Calls, Prompt], Call[Result]], stage: str
    ) -> Work[list[Result | LikenessError]]:
        outcomes: list[Result | LikenessError] = []
        with self.calls() as calls:
            for call in calls.ahead(submit(calls, prompt) for prompt in prompts):
                try:
                    outcomes.append((yield from call.wait(Progress(stage, len(outcomes), len(prompts), "calls"))))
                except (UnusableReply, BudgetSpent, ModelUnavailable) as error:
                    outcomes.append(error)
        return outcomes
