"""Where a request to forget, or a consent to withdraw exports, waits until it has been carried out in full."""

from pathlib import Path

from likeness.core.base.dataset import Dataset


def journal_path(dataset: Dataset) -> Path:
    """It holds the text to forget, and so lies where such text may: among the sources."""
    return dataset.sources / ".forgetting.json"
