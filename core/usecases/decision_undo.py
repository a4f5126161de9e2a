"""Take one privacy decision back, and leave whatever was decided or forgotten since."""

from typing import Any, TypeVar

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.decisions import Decisions
from likeness.core.privacy.topic_choices import settled

Part = TypeVar("Part", bound=BaseModel)


def undone(dataset: Dataset, now: Decisions, before: Decisions, after: Decisions) -> Decisions:
    """`now`, without the change from `before` to `after`."""
    decisions = _reverted(now, before, after)
    if before.topics == after.topics:
        return decisions
    with Catalog(dataset) as catalog:  # A drop of a topic may have reached later flags too.
        return decisions.model_copy(update={"topics": settled(catalog, decisions.topics)})


def _reverted(now: Part, before: Part, after: Part) -> Part:
    update: dict[str, Any] = {}
    for name, old in before:
        current, new = getattr(now, name), getattr(after, name)
        if old == new:
            continue
        if isinstance(old, BaseModel):
            update[name] = _reverted(current, old, new)
        elif isinstance(old, dict):
            changed = {key for key in old.keys() | new.keys() if old.get(key) != new.get(key) == current.get(key)}
            others = {key: value for key, value in current.items() if key not in changed}
            update[name] = others | {key: old[key] for key in changed if key in old}
        else:
            update[name] = old
    return now.model_copy(update=update)
