"""One run of a model over a dataset: its calls, and what came of them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from likeness.core.base.errors import LikenessError
from likeness.core.base.progress import Result
from likeness.core.llm.model import AwaitingAnswer, BudgetSpent, Model, ModelUnavailable, UnusableReply
from likeness.core.llm.prompt import Prompt
from likeness.core.llm.replies import Shape

UNUSABLE = "the reply could not be used"


@dataclass
class Session:
    """`rejected` counts by reason, `unread` the calls still to make, and `stopped` says why they were not made."""

    model: Model
    messages: int = 0
    unread: int = 0
    rejected: Counter[str] = field(default_factory=Counter)
    stopped: LikenessError | None = None

    @property
    def is_waiting(self) -> bool:
        """Nothing that builds on the calls so far can be asked yet."""
        return bool(self.stopped or self.model.usage.awaiting)

    def ask(self, prompt: Prompt, schema: type[Shape]) -> Shape | None:
        """None if there is no usable reply. The call is then still to make."""
        return self._attempt(lambda: self.model.ask(prompt, schema))

    def say(self, prompt: Prompt) -> str | None:
        return self._attempt(lambda: self.model.say(prompt))

    def _attempt(self, call: Callable[[], Result]) -> Result | None:
        try:
            if not self.stopped:
                return call()
        except UnusableReply as fault:
            self.rejected.update([] if isinstance(fault, AwaitingAnswer) else [UNUSABLE])
        except (BudgetSpent, ModelUnavailable) as reason:
            self.stopped = reason
        self.unread += 1
        return None
