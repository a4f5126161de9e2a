"""The first step of every command that works on a dataset."""

from likeness.cli.output import run
from likeness.core.base.dataset import Dataset


def opened(slug: str | None) -> Dataset:
    """Find the dataset, and finish whatever an earlier command left undone."""
    from likeness.core.base.library import open_dataset
    from likeness.core.usecases.opening import prepare

    dataset = open_dataset(slug)
    run(prepare(dataset))
    return dataset
