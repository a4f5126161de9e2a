"""Which messages a model may be shown."""

from typing import TYPE_CHECKING

from likeness.core.base.dataset import Dataset
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.outgoing import OutgoingCatalog, ScreenedCatalog

if TYPE_CHECKING:
    from likeness.core.llm.model import Model


def sees_everything(model: "Model") -> bool:
    """The user's agent reads its prompts on this machine, but sends them to wherever it runs."""
    return model.is_local and not model.is_delegated


def catalog_for(dataset: Dataset, model: "Model | None") -> Catalog:
    """One on this machine sees what the owner does. Any other sees nothing redacted, nor what the user holds back.

    Make prompts from it, and keep no store in step with it: what it hides would count as gone.
    """
    if model is None or sees_everything(model):
        return Catalog(dataset)
    return OutgoingCatalog(dataset) if model.holds_back else ScreenedCatalog(dataset, hides_pending=False)
