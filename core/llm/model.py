"""The one way to a language model: consent, the budget, the cache and validation stand before every call."""

import hashlib
import json
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput, NeedsConsent
from likeness.core.base.settings import Settings
from likeness.core.llm.cache import ReplyCache
from likeness.core.llm.connection import Connection
from likeness.core.llm.delegation import AGENT, Errand, agent_folder, agent_profile
from likeness.core.llm.errors import AwaitingAnswer, BudgetSpent, ModelUnavailable, UnusableReply
from likeness.core.llm.failures import overlong
from likeness.core.llm.profile import Profile
from likeness.core.llm.prompt import JsonSchema, Prompt, count_tokens
from likeness.core.llm.replies import Reply, Shape, read_object, read_text, visible_so_far
from likeness.core.llm.spending import Budget, Estimate, Price, Usage

__all__ = [
    "AwaitingAnswer",
    "Budget",
    "BudgetSpent",
    "Estimate",
    "Model",
    "ModelUnavailable",
    "UnusableReply",
    "Usage",
    "open_model",
]

Result = TypeVar("Result")

UNLIMITED = Budget()
TEXT = "text"
MOST_UNUSABLE_IN_A_ROW = 12
"""After so many, a model that may cost money is given up on."""


def open_model(settings: Settings, dataset: Dataset | None, budget: Budget = UNLIMITED) -> "Model | None":
    """None if no model is set. This is quick: litellm is loaded when the model is first asked about."""
    return Model(settings, dataset, budget) if settings.has_model else None


class Model:
    """Use it from one thread at a time. Without a dataset, no reply is cached."""

    def __init__(self, settings: Settings, dataset: Dataset | None, budget: Budget = UNLIMITED) -> None:
        self.name = settings.model.strip()
        self.budget = budget
        self.usage = Usage()
        self._settings = settings
        self._dataset = dataset
        self._cache = ReplyCache(dataset, self.name)
        self._connection = Connection(settings)
        self._allowed = False
        self._unusable_in_a_row = 0
        self.holds_back = False
        """Whether the user wants the messages with a pending topic flag kept from it."""

    @property
    def settings(self) -> Settings:
        return self._settings

    @property
    def is_delegated(self) -> bool:
        return self.name.lower() == AGENT

    @property
    def prompt_folder(self) -> Path | None:
        """Where the prompts for the user's agent are written."""
        return agent_folder(self._dataset) if self.is_delegated and self._dataset else None

    @property
    def is_small(self) -> bool:
        """A small model is to be given one chosen message at a time."""
        return self._profile.is_small

    @property
    def is_local(self) -> bool:
        return self._profile.is_local

    @property
    def host(self) -> str:
        return self._profile.host

    @property
    def context_tokens(self) -> int:
        """The room for a prompt and its reply together."""
        return self._profile.context_tokens

    @property
    def price(self) -> Price | None:
        return self._profile.price

    @property
    def needs_consent(self) -> bool:
        return not (self._allowed or self.is_local)

    def allow(self) -> None:
        """The user has agreed to calls that leave this machine."""
        self._allowed = True

    def fits(self, prompt: Prompt) -> bool:
        return prompt.tokens + prompt.max_tokens <= self.context_tokens

    def estimate(self, prompts: Iterable[Prompt]) -> Estimate:
        """Sends none of the prompts. The budget is not applied."""
        profile, known = self._profile, self._cache.keys()
        calls = cached = read = written = 0
        sample = ""
        for prompt in prompts:
            if (key := self._cache.key(prompt)) in known:
                cached += 1
            elif self.fits(prompt):
                if self._dataset:
                    known.add(key)
                calls += 1
                read += prompt.tokens
                written += prompt.max_tokens + profile.thinking_tokens
                sample = sample or prompt.as_chat()[-1]["content"]
        cost = profile.price.of(read, written) if profile.price else None if calls else 0.0
        return Estimate(self.name, profile.host, profile.is_local, calls, cached, read, written, cost, sample)

    def ask(self, prompt: Prompt, schema: type[Shape]) -> Shape:
        """The reply as an object that has passed the schema. What it says is still for the caller to check."""
        return self._answer(prompt, schema.model_json_schema(), lambda text: read_object(text, schema))

    def say(self, prompt: Prompt) -> str:
        return self._answer(prompt, None, read_text)

    def stream(self, prompt: Prompt) -> Generator[str, None, None]:
        """The reply in pieces. One that is cut off raises `UnusableReply` after its last piece."""
        key = self._cache.key(prompt)
        if self.is_delegated or self._cache.get(key, TEXT) is not None:
            yield self.say(prompt)
            return
        scrubs, written, shown = self._cache.scrubs(), "", 0
        try:
            with closing(self._connection.stream(prompt, lambda: self._admit(prompt))) as pieces:
                while True:
                    try:
                        written += next(pieces)
                    except StopIteration as end:
                        reply: Reply = end.value
                        break
                    if piece := visible_so_far(written)[shown:]:
                        shown += len(piece)
                        yield piece
            self._accept(reply, read_text)
        except GeneratorExit:
            self._charge(Reply(written, prompt.tokens, count_tokens(written)))
            raise
        except UnusableReply:
            self.usage.unusable += 1
            raise
        self._cache.put(key, TEXT, prompt, reply.text, scrubs)

    @property
    def _profile(self) -> Profile:
        return agent_profile(self._settings) if self.is_delegated else self._connection.profile()

    def _answer(self, prompt: Prompt, schema: JsonSchema | None, read: Callable[[str], Result]) -> Result:
        key = self._cache.key(prompt)
        shape = hashlib.sha256(json.dumps(schema, sort_keys=True).encode()).hexdigest()[:8] if schema else TEXT
        if (kept := self._cache.get(key, shape)) is not None:
            try:
                result = read(kept)
            except UnusableReply:
                pass  # The schema's validators have changed since.
            else:
                self.usage.cached += 1
                return result
        if self.is_delegated:
            if self._dataset is None:
                raise BadInput("The model `agent` works through a dataset's folder.", hint="Choose another for this.")
            with self._dataset.writing():
                return self._delegate(Errand(self._dataset, f"{key[:20]}-{shape}"), prompt, schema, read, key, shape)
        scrubs = self._cache.scrubs()
        try:
            reply = self._connection.complete(prompt, schema, lambda: self._admit(prompt))
            result = self._accept(reply, read)
        except UnusableReply:
            self.usage.unusable += 1
            raise
        self._cache.put(key, shape, prompt, reply.text, scrubs)
        return result

    def _admit(self, prompt: Prompt) -> None:
        profile = self._connection.profile(sure=True)
        if self.needs_consent:
            raise NeedsConsent(
                f"This would send text to {profile.host}, which is not this machine.",
                hint="Run it again with --yes to agree, or choose a local model.",
            )
        is_free = profile.price is not None and not profile.price.of(1, 1)
        if self._unusable_in_a_row >= MOST_UNUSABLE_IN_A_ROW and not is_free:
            raise ModelUnavailable(
                f"The last {MOST_UNUSABLE_IN_A_ROW} replies of {self.name} could not be used.",
                hint="Try `likeness model test`, or choose another model; finished work is kept.",
            )
        if not self.fits(prompt):
            raise overlong()
        longest = prompt.max_tokens + profile.thinking_tokens
        self.budget.check(self.usage, profile.price.of(prompt.tokens, longest) if profile.price else None)

    def _charge(self, reply: Reply) -> None:
        self.usage.calls += 1
        self.usage.charge(reply.input_tokens, reply.output_tokens, self._profile.price)

    def _accept(self, reply: Reply, read: Callable[[str], Result]) -> Result:
        self._charge(reply)
        self._unusable_in_a_row += 1
        if reply.fault:
            raise reply.fault
        result = read(reply.text)
        self._unusable_in_a_row = 0
        return result

    def _delegate(
        self,
        errand: Errand,
        prompt: Prompt,
        schema: JsonSchema | None,
        read: Callable[[str], Result],
        key: str,
        shape: str,
    ) -> Result:
        try:
            if (answer := errand.answer()) is not None:
                result = read(answer)
                self._cache.put(key, shape, prompt, answer, self._cache.scrubs())
                errand.close()
                self.usage.cached += 1
                return result
        except UnusableReply as refusal:
            errand.post(prompt, schema, refusal.message)
            self.usage.unusable += 1
            self.usage.awaiting += 1
            raise
        self.budget.check(self.usage, 0.0)
        errand.post(prompt, schema)
        self.usage.calls += 1
        self.usage.awaiting += 1
        raise AwaitingAnswer(
            f"A prompt is waiting for your agent in {self.prompt_folder}.",
            hint="Have it follow the README.md there, then run this again.",
        )
