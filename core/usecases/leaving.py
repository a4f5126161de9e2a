"""What comes before anything leaves a dataset, and what a model's run may see of it."""

from collections import Counter
from typing import TYPE_CHECKING

from likeness.core.base.dataset import Dataset
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.topics import Topic

if TYPE_CHECKING:
    from likeness.core.llm.model import Model


def topics_to_send(dataset: Dataset, model: "Model") -> Counter[Topic]:
    """The pending messages that a run on this model may send away, by topic. Redacted ones are never sent."""
    if model.is_local or model.holds_back:
        return Counter()
    with Catalog(dataset) as catalog:
        return catalog.topics.count("pending")
