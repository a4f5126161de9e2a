"""The way of one call: the cache, consent, the budget, the server or the agent, validation, and the cache again."""

import hashlib
import json
import threading
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Generic

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput, NeedsConsent
from likeness.core.base.progress import Result
from likeness.core.base.settings import Settings
from likeness.core.llm.backoff import Abandoned
from likeness.core.llm.cache import ReplyCache
from likeness.core.llm.connection import Connection
from likeness.core.llm.delegation import AGENT, Errand, agent_folder, agent_profile
from likeness.core.llm.errors import (
    AwaitingAnswer,
    BudgetSpent,
    CutOff,
    ModelUnavailable,
    Refused,
    TooLong,
    UnusableReply,
)
from likeness.core.llm.failures import overlong
from likeness.core.llm.heartbeat import with_heartbeat
from likeness.core.llm.profile import Profile
from likeness.core.llm.prompt import Prompt, count_tokens
from likeness.core.llm.replies import Answer, Reply, read_words, visible_so_far
from likeness.core.llm.spending import Budget, Ledger

TEXT = "text"
MOST_UNUSABLE_IN_A_ROW = 12
"""After so many, a model that may cost money is given up on."""


@dataclass(frozen=True)
class Order(Generic[Result]):
    """`read` takes a reply's text, and whether the server cut it. `scrubs` is the cache's count when it was placed."""

    prompt: Prompt
    read: Callable[[str, bool], Answer[Result]]
    key: str
    shape: str
    scrubs: int


@dataclass(frozen=True)
class Ticket:
    """Leave for one call of at most `longest` tokens, for which `worst_cost` has been set aside."""

    longest: int
    worst_cost: float | None


class Exchange:
    """Any thread may use it."""

    def __init__(self, settings: Settings, dataset: Dataset | None, budget: Budget) -> None:
        self.name = settings.model.strip()
        self.is_delegated = self.name.lower() == AGENT
        self.budget = budget
        self.ledger = Ledger()
        self.cache = ReplyCache(dataset, self.name)
        self.connection = Connection(settings)
        self.is_allowed = False
        self.forbidden: BudgetSpent | None = None
        self._settings = settings
        self._dataset = dataset
        self._unusable_in_a_row = 0

    @property
    def profile(self) -> Profile:
        return agent_profile(self._settings) if self.is_delegated else self.connection.profile()

    @property
    def parallel_calls(self) -> int:
        return self.profile.parallel_calls

    def order(self, prompt: Prompt, read: Callable[[str, bool], Answer[Result]]) -> Order[Result]:
        schema = prompt.json_schema
        shape = hashlib.sha256(json.dumps(schema, sort_keys=True).encode()).hexdigest()[:8] if schema else TEXT
        return Order(prompt, read, self.cache.key(prompt), shape, self.cache.scrubs())

    def answer_at_hand(self, order: Order[Result]) -> Answer[Result] | None:
        """From the cache or the agent's folder. None if it takes a call."""
        if (kept := self.cache.get(order.key, order.shape)) is not None:
            try:
                answer = order.read(kept, False)
            except UnusableReply:
                pass  # The schema's validators have changed since.
            else:
                self.ledger.count(cached=1)
                return answer
        if not self.is_delegated:
            return None
        if self._dataset is None:
            raise BadInput("The model `agent` works through a dataset's folder.", hint="Choose another for this.")
        with self._dataset.writing():
            return self._delegate(order, self._dataset)

    def admit(self, prompt: Prompt, stop: threading.Event, *, streams: bool = False) -> Ticket:
        """Raises if the call may not be made. Otherwise `fetch` or `stream` must follow."""
        if stop.is_set():
            raise Abandoned
        if self.forbidden:
            raise self.forbidden
        profile = self.connection.sure_profile(stop)
        if not (self.is_allowed or profile.is_local):
            raise NeedsConsent(
                f"This would send text to {profile.host}, which is not known to be this machine.",
                hint="Run it again with --yes to agree, or choose a local model.",
            )
        is_free = profile.price is not None and not profile.price.of(1, 1)
        if self._unusable_in_a_row >= MOST_UNUSABLE_IN_A_ROW and not is_free:
            raise ModelUnavailable(
                f"The last {MOST_UNUSABLE_IN_A_ROW} replies of {self.name} could not be used.",
                hint="Try `likeness model test`, or choose another model; finished work is kept.",
            )
        if not profile.fits(replace(prompt, schema=None)):  # Not every server counts the schema.
            raise overlong()
        longest = profile.longest_reply(prompt, streams=streams)
        worst_cost = profile.price.of(prompt.tokens, longest) if profile.price else None
        self.ledger.reserve(self.budget, worst_cost, stop)
        return Ticket(longest, worst_cost)

    def fetch(self, order: Order[Result], ticket: Ticket, stop: threading.Event) -> Answer[Result]:
        while True:
            reply = None
            try:
                reply = self.connection.complete(order.prompt, ticket.longest, stop)
                return self._accept(order, reply)
            except UnusableReply as fault:
                if not (reply and reply.may_do_better):
                    self._count_unusable(fault, reply)
                    raise
            finally:
                self._settle(ticket, reply)
            ticket = self.admit(order.prompt, stop)

    def stream(self, prompt: Prompt) -> Generator[str, None, None]:
        order, stop = self.order(prompt, read_words), threading.Event()
        if answer := self.answer_at_hand(order):
            yield answer.value
        else:
            yield from with_heartbeat(self._streamed(order, stop), stop)

    def _streamed(self, order: Order[str], stop: threading.Event) -> Generator[str, None, None]:
        prompt = order.prompt
        while True:
            ticket, reply, written, shown = self.admit(prompt, stop, streams=True), None, "", 0
            try:
                with closing(self.connection.stream(prompt, ticket.longest, stop)) as pieces:
                    for piece in pieces:
                        if isinstance(piece, Reply):
                            reply = piece
                        elif fresh := visible_so_far(written := written + piece)[shown:]:
                            shown += len(fresh)
                            yield fresh
                self._accept(order, reply or Reply(written, is_cut=True))
                return
            except UnusableReply as fault:
                if shown or not (reply and reply.may_do_better):
                    self._count_unusable(fault, reply)
                    raise
            finally:
                abandoned = Reply(written, prompt.tokens, count_tokens(written)) if written else None
                self._settle(ticket, reply or abandoned)

    def _accept(self, order: Order[Result], reply: Reply) -> Answer[Result]:
        if reply.fault:
            raise reply.fault
        answer = order.read(reply.text, reply.is_cut)
        if order.shape != TEXT or not answer.is_cut:  # Unlike JSON, plain words would not show that they were cut.
            self.cache.put(order.key, order.shape, order.prompt, reply.text, order.scrubs)
        self._unusable_in_a_row = 0
        return answer

    def _settle(self, ticket: Ticket, reply: Reply | None) -> None:
        tokens = (reply.input_tokens, reply.output_tokens) if reply else None
        self.ledger.settle(ticket.worst_cost, tokens, self.profile.price)

    def _count_unusable(self, fault: UnusableReply, reply: Reply | None) -> None:
        if reply or not isinstance(fault, TooLong):  # An overlong prompt that was turned away had no reply.
            self.ledger.count(unusable=1)
        if not isinstance(fault, Refused | TooLong):  # These say something of the prompt, not of the model.
            self._unusable_in_a_row += 1

    def _delegate(self, order: Order[Result], dataset: Dataset) -> Answer[Result]:
        errand, prompt = Errand(dataset, f"{order.key[:20]}-{order.shape}"), order.prompt
        try:
            if (text := errand.answer()) is not None:
                if (answer := order.read(text, False)).is_cut:  # It may still be being written.
                    raise CutOff("The answer's JSON is unfinished.", hint="Write it whole.")
                self.cache.put(order.key, order.shape, prompt, text, self.cache.scrubs())
                errand.close()
                self.ledger.count(cached=1)
                return answer
        except UnusableReply as refusal:
            errand.post(prompt, refusal.message)
            self.ledger.count(unusable=1, awaiting=1)
            raise
        self.budget.check(self.ledger.usage, 0.0)
        errand.post(prompt)
        self.ledger.count(calls=1, awaiting=1)
        raise AwaitingAnswer(
            f"A prompt is waiting for your agent in {agent_folder(dataset)}.",
            hint="Have it follow the README.md there, then run this again.",
        )
