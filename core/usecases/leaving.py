"""What comes before anything leaves a dataset, and what a model's run may see of it."""

from collections import Counter
from collections.abc import Collection
from typing import TYPE_CHECKING

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings, load_settings
from likeness.core.base.text import counted
from likeness.core.llm.audience import sees_everything
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.decisions import load_decisions
from likeness.core.privacy.outgoing import Unjudged
from likeness.core.privacy.topic_records import count_unjudged
from likeness.core.privacy.topics import Topic
from likeness.core.usecases.opening import prepare

if TYPE_CHECKING:
    from likeness.core.llm.model import Model

__all__ = ["Unjudged", "judge_if_possible", "prepare_for", "prepare_to_leave", "topics_to_send", "unjudged_to_send"]

UNCHECKED = "To let them leave unchecked, run `likeness pii decide keep --unjudged`."


def prepare_to_leave(dataset: Dataset, settings: Settings | None = None) -> Work[None]:
    """After this, an `OutgoingCatalog` opens. If messages wait and cannot be judged, nothing leaves."""
    trouble = yield from judge_if_possible(dataset, settings)
    if trouble and not load_decisions(dataset).topics.lets_unjudged_leave:
        raise trouble


def prepare_for(dataset: Dataset, model: "Model") -> Work[None]:
    """For a model on another machine. Consent can name what went unjudged, but that cannot be held back."""
    if not sees_everything(model):
        yield from (prepare_to_leave if model.holds_back else judge_if_possible)(dataset, model.settings)


def judge_if_possible(dataset: Dataset, settings: Settings | None = None) -> Work[Unjudged | None]:
    """Returns why it was not."""
    yield from prepare(dataset)
    with Catalog(dataset) as catalog:
        if not (waiting := count_unjudged(catalog)):
            return None
    what = f"{counted(waiting, 'message')} must be checked for sensitive topics before anything leaves"
    if dataset.is_read_only:
        return Unjudged(f"{what}, and the dataset is read-only.", hint=f"Allow writing to {dataset.path}, or copy it.")
    from likeness.core.facts.selector.reading import EncoderUnavailable
    from likeness.core.usecases.topic_judging import judge_pending

    try:
        yield from judge_pending(dataset, settings or load_settings())
    except EncoderUnavailable:
        hint = f"Run `likeness embed` once while online. {UNCHECKED}"
        return Unjudged(f"{what}, and the model that checks them could not be loaded.", hint=hint)
    yield from prepare(dataset)  # An earlier decision may drop what was just flagged.
    return None


def topics_to_send(dataset: Dataset, model: "Model", among: Collection[str] | None = None) -> Counter[Topic]:
    """The pending messages that a run on this model may send away, by topic. Redacted ones are never sent.

    `among` are the ids of the messages that it draws on, if not all.
    """
    if model.is_local or model.holds_back:
        return Counter()
    with Catalog(dataset) as catalog:
        pending = (own for own in catalog.topics.withheld.values() if own.state == "pending")
        return Counter(own.topic for own in pending if among is None or own.id in among)


def unjudged_to_send(dataset: Dataset, model: "Model") -> int:
    """The messages that a run on this model may send away with no check for sensitive topics."""
    with Catalog(dataset) as catalog:
        return 0 if model.is_local else count_unjudged(catalog)
