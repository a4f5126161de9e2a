"""What calls that are yet to be made would take: tokens, money and time."""

from dataclasses import dataclass

from likeness.core.base.text import counted
from likeness.core.llm.spending import dollars


@dataclass(frozen=True, slots=True)
class Pace:
    """Tokens a second, and the seconds that a call takes besides."""

    reading: float
    writing: float
    delay: float = 1.0

    def seconds(self, input_tokens: int, output_tokens: int, calls: int = 1) -> float:
        return calls * self.delay + input_tokens / self.reading + output_tokens / self.writing

    def slower(self, times: float) -> "Pace":
        return Pace(self.reading / times, self.writing / times, self.delay * times)


HOSTED_PACE, LOCAL_PACE = Pace(5_000, 60), Pace(200, 15, 0.3)
"""Guesses, until a call has been timed."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """What the prompts that are not cached are likely to take. `most_cost` is if every reply ran to its limit."""

    model: str
    host: str
    is_local: bool
    calls: int
    cached: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    sample: str
    most_cost: float | None = None
    seconds: float | None = None

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __str__(self) -> str:
        cost = f"about {dollars(self.cost)}" if self.cost else dollars(self.cost)
        most = f" (at most {dollars(self.most_cost)})" if self.most_cost else ""
        time = f", {duration(self.seconds)}" if self.seconds else ""
        return (
            f"{counted(self.calls, 'call')} to {self.model} at {self.host}: "
            f"about {self.input_tokens:,} tokens in and {self.output_tokens:,} out, {cost}{most}{time}"
        )


def duration(seconds: float) -> str:
    if seconds < 60:
        return "under a minute"
    if seconds < 90 * 60:
        return f"roughly {counted(round(seconds / 60), 'minute')}"
    return f"roughly {counted(round(seconds / 3600), 'hour')}"
