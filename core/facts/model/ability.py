"""Whether a model reads better than the selector does alone."""

from likeness.core.llm.model import Model

LEAST_BILLIONS = 7
"""Models of 1.7 and 3 billion put false sentences in the portrait, even one chosen message at a time. This is the next
common size, and has not been measured."""


def is_too_small(model: Model) -> bool:
    """One of unknown size is given its chance. So is any that the user calls large."""
    return is_too_few(model.billions)


def is_too_few(billions: float | None) -> bool:
    return billions is not None and round(billions) < LEAST_BILLIONS


def too_small_note(model: Model) -> str:
    """Empty for a model that helps."""
    if not is_too_small(model):
        return ""
    return f"{model.name} is too small to help with reading, which takes {LEAST_BILLIONS} billion parameters or more."
