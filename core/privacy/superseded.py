"""A note that was edited is hidden, like a dropped one, but nothing in it was erased."""

from likeness.core.base.dataset import Dataset
from likeness.core.sources.corrections import WITHDRAWN, load_corrections


def newest_versions(dataset: Dataset) -> dict[str, str]:
    """The id of each replaced note, with that of the one that now stands for it."""
    newer = load_corrections(dataset).superseded
    newest = {}
    for old, new in newer.items():
        seen = {old}
        while new in newer and new not in seen:
            seen.add(new)
            new = newer[new]
        if new != WITHDRAWN:
            newest[old] = new
    return newest
