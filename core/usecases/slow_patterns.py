"""The way out when a stored pattern is so slow that the dataset cannot be brought up to date."""

from collections.abc import Iterable

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Work
from likeness.core.privacy.decisions import load_decisions, save_decisions
from likeness.core.privacy.own_patterns import SlowPattern
from likeness.core.usecases.opening import prepare

__all__ = ["SlowPattern", "open_without"]


def open_without(dataset: Dataset, removing: Iterable[str]) -> Work[list[str]]:
    """Open the dataset, and take out those of these patterns that stand in the way. Returns the rest.

    It needs no preview, since a pattern that goes takes nothing with it.
    """
    left = list(removing)
    while True:
        try:
            yield from prepare(dataset)
        except SlowPattern as slow:
            if not (named := [text for text in left if text.casefold() == slow.pattern.casefold()]):
                raise
            left = [text for text in left if text not in named]
            with dataset.writing():
                decisions = load_decisions(dataset)
                decisions.patterns = [own for own in decisions.patterns if own.text != slow.pattern]
                save_decisions(dataset, decisions)
        else:
            return left
