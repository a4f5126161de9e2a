"""The ways a model call ends without an answer. None of them repeats a prompt, a reply or a key."""

from likeness.core.base.errors import LikenessError


class UnusableReply(LikenessError):
    """This one call failed: its prompt was too long, or its reply malformed or cut off. Count it and go on."""


class Refused(UnusableReply):
    """The provider's moderation, or the model itself, declined this one input. Other inputs may pass."""


class TooLong(UnusableReply):
    """The prompt does not fit. The model's `context_tokens` now says what does, so cut it smaller."""


class CutOff(UnusableReply):
    """The reply ended early, with nothing in it that was finished."""


class AwaitingAnswer(UnusableReply):
    """The prompt was written to a folder, and the user's agent has not answered it yet."""


class BudgetSpent(LikenessError):
    """The next call would pass `--max-calls` or `--max-cost`. Stop, and keep what is finished."""


class ModelUnavailable(LikenessError):
    """No call will succeed until the user does something. Stop, and keep what is finished."""
