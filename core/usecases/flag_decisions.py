"""Decide on flags, add rules, or flag by hand: make a `Choice`, see what it would destroy, and apply it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import NotFound
from likeness.core.base.progress import Work
from likeness.core.privacy import choices
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.decisions import Decisions, State, load_decisions, value_key
from likeness.core.privacy.findings import Kind
from likeness.core.privacy.review import Occurrence, find_message, occurrences

if TYPE_CHECKING:
    from likeness.core.usecases.erasure_preview import ErasurePreview

Choice = Callable[[Decisions], Decisions]
"""It is run on the saved decisions under the write lock, so it never undoes one that was made meanwhile."""


def plan_decision(dataset: Dataset, choice: Choice) -> Work["ErasurePreview"]:
    """Changes nothing."""
    from likeness.core.usecases.deciding import foresee

    with dataset.writing():
        return (yield from foresee(dataset, choice(load_decisions(dataset))))


def apply_decision(dataset: Dataset, choice: Choice) -> Work[int]:
    """Returns how many flags are still pending."""
    from likeness.core.usecases.deciding import apply_decisions

    with dataset.writing():
        return (yield from apply_decisions(dataset, choice(load_decisions(dataset))))


def all_of(several: Sequence[Choice]) -> Choice:
    def choice(decisions: Decisions) -> Decisions:
        for each in several:
            decisions = each(decisions)
        return decisions

    return choice


def on_place(flag: Occurrence, state: State) -> Choice:
    return partial(choices.for_flag, flag=flag, state=state)


def on_value(value: str, state: State) -> Choice:
    return partial(choices.for_value, value=value, state=state)


def on_kind(kind: Kind, state: State) -> Choice:
    return partial(choices.for_kind, kind=kind, state=state)


def on_named(dataset: Dataset, name: str, state: State) -> Choice:
    """`name` is the id of a place or of a value, or the flagged text itself."""

    def choice(decisions: Decisions) -> Decisions:
        with Catalog(dataset) as catalog:
            for flag in occurrences(catalog, name.rpartition(":")[2]):
                if flag.id == name:
                    return choices.for_flag(decisions, flag, state)
            for value in (name, value_key(dataset, "password", name), value_key(dataset, "phone", name)):
                if occurrences(catalog, value) or value in decisions.values:
                    return choices.for_value(decisions, value, state)
        raise NotFound("No flag has that id or value.", hint="`likeness pii list` shows them.")

    return choice


def own_rules(*, words: Iterable[str] = (), patterns: Iterable[str] = (), remove: Iterable[str] = ()) -> Choice:
    return all_of(
        [
            *(partial(choices.without_pattern, text=text) for text in remove),
            *(partial(choices.with_pattern, text=text) for text in words),
            *(partial(choices.with_pattern, text=text, regex=True) for text in patterns),
        ]
    )


def by_hand(dataset: Dataset, message_id: str, text: str | None) -> Choice:
    """Flag these words of a message, or all of it. The start of its id will do."""

    def choice(decisions: Decisions) -> Decisions:
        with Catalog(dataset) as catalog:
            return choices.with_mark(decisions, dataset, find_message(catalog, message_id), text)

    return choice
