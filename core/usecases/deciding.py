"""Put privacy decisions into effect, in everything that was derived from the text."""

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Work
from likeness.core.export.upkeep import withdraw
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.decisions import Decisions, save_decisions
from likeness.core.privacy.losses import pending_erasure
from likeness.core.privacy.sync import sync_catalog
from likeness.core.usecases.erasure_preview import ErasurePreview, preview_erasure
from likeness.core.usecases.update_stores import update_stores


def foresee(dataset: Dataset, decisions: Decisions) -> Work[ErasurePreview]:
    """What these decisions would destroy. They are tried out for real, and rolled back."""
    with dataset.writing(), Catalog(dataset) as catalog:
        catalog.database.execute("BEGIN IMMEDIATE")
        try:
            yield from sync_catalog(dataset, catalog.database, decisions)
            erasure = pending_erasure(catalog.database)
        finally:
            catalog.database.rollback()
        return preview_erasure(catalog, erasure)


def apply_decisions(dataset: Dataset, decisions: Decisions) -> Work[int]:
    """Withdraws the exports that `foresee` names. Returns how many flags are still pending."""
    with dataset.writing():
        save_decisions(dataset, decisions)
        withdraw_exposed(dataset, (yield from update_stores(dataset)).exposed)
    with Catalog(dataset) as catalog:
        return catalog.pending_flags()


def withdraw_exposed(dataset: Dataset, versions: list[str]) -> None:
    withdraw(dataset, versions, "it held text that was masked or dropped later")
