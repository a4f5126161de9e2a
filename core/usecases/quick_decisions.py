"""Choices for a key press. Only a heading looks anything up, so a batch costs little; end it with `settling`."""

from collections.abc import Collection
from typing import Any, TypeVar

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.privacy import topic_choices
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.decisions import Decisions, State, load_decisions
from likeness.core.privacy.topics import Topic
from likeness.core.usecases.flag_decisions import Choice

Part = TypeVar("Part", bound=BaseModel)


def on_listed(
    dataset: Dataset, ids: Collection[str], state: State, topic: Topic | None = None, person: str | None = None
) -> Choice:
    """For these flagged messages. With a topic or a person's key, also for the others of that topic or person."""

    def choice(decisions: Decisions) -> Decisions:
        topics = decisions.topics
        if topic or person:
            with Catalog(dataset) as catalog:
                topics = topic_choices.for_all(catalog, topics, topic, person, state)
        return decisions.model_copy(update={"topics": topic_choices.for_messages(topics, ids, state)})

    return choice


def settling(dataset: Dataset) -> Choice:
    """Works out what the choices before it hide or drop, or no longer do."""

    def choice(decisions: Decisions) -> Decisions:
        if decisions.topics == load_decisions(dataset).topics:
            return decisions
        with Catalog(dataset) as catalog:
            return decisions.model_copy(update={"topics": topic_choices.settled(catalog, decisions.topics)})

    return choice


def undone(now: Part, before: Part, after: Part) -> Part:
    """`now`, without the change from `before` to `after`. What was decided or forgotten since stays."""
    update: dict[str, Any] = {}
    for name, old in before:
        current, new = getattr(now, name), getattr(after, name)
        if old == new:
            continue
        if isinstance(old, BaseModel):
            update[name] = undone(current, old, new)
        elif isinstance(old, dict):
            changed = {key for key in old.keys() | new.keys() if old.get(key) != new.get(key) == current.get(key)}
            others = {key: value for key, value in current.items() if key not in changed}
            update[name] = others | {key: old[key] for key in changed if key in old}
        else:
            update[name] = old
    return now.model_copy(update=update)
