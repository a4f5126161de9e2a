"""Put privacy decisions into effect, in everything that was derived from the text."""

from dataclasses import replace

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Work
from likeness.core.export.copies import remembered_sites
from likeness.core.export.exposure import holding_withheld
from likeness.core.export.manifest import stored_versions
from likeness.core.export.upkeep import copies_of, exposed, mark_exposed, withdraw
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.decisions import Decisions, load_decisions, save_decisions
from likeness.core.privacy.losses import pending_erasure
from likeness.core.privacy.sync import sync_catalog
from likeness.core.privacy.topic_standing import Flagged, Standing
from likeness.core.usecases.erasure_preview import ErasurePreview, preview_erasure
from likeness.core.usecases.forget_journal import journal_path
from likeness.core.usecases.forget_plan import ForgetPlan
from likeness.core.usecases.forget_sources import save_plan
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
        preview = preview_erasure(catalog, erasure, _spared_exports(dataset, decisions))
        holding, hidden = _holding_newly_redacted(catalog, decisions), _newly_withheld(catalog, decisions)
        if not (holding or hidden):
            return preview
        going = list(dict.fromkeys([*preview.exports, *holding]))
        staying = [version for version in holding_withheld(dataset, hidden) if version not in going]
        copies, sites = copies_of(dataset, [*going, *staying]), remembered_sites(dataset)
        return replace(preview, exports=going, exposed_exports=staying, copies=copies, sites=sites)


def apply_decisions(dataset: Dataset, decisions: Decisions) -> Work[int]:
    """Withdraws the exports that `foresee` names. Returns how many flags are still pending.

    The consent is written down before the decisions are, so after a kill the next command withdraws them.
    """
    with dataset.writing():
        if stored_versions(dataset) and not journal_path(dataset).exists():
            save_plan(dataset, ForgetPlan(is_decision=True, spared_exports=_spared_exports(dataset, decisions)))
        with Catalog(dataset) as catalog:
            holding = _holding_newly_redacted(catalog, decisions)
        save_decisions(dataset, decisions)
        mark_exposed(dataset, holding)
        yield from update_stores(dataset)
    with Catalog(dataset) as catalog:
        return catalog.pending_flags()


def withdraw_exposed(dataset: Dataset, versions: list[str]) -> None:
    withdraw(dataset, versions, ForgetPlan(is_decision=True).reason)


def _holding_newly_redacted(catalog: Catalog, decisions: Decisions) -> list[str]:
    """Redacting a message for its topic erases nothing, since the owner still sees it."""
    dataset = catalog.dataset
    if not stored_versions(dataset) or decisions.topics == load_decisions(dataset).topics:
        return []
    before = {id_ for id_, own in catalog.topics.withheld.items() if own.state == "redact"}
    after = Standing(dataset, catalog.database, decisions.topics).withheld.values()
    return holding_withheld(dataset, (own for own in after if own.state == "redact" and own.id not in before))


def _newly_withheld(catalog: Catalog, decisions: Decisions) -> list[Flagged]:
    """The messages that could leave until now, if anything has left."""
    dataset = catalog.dataset
    if not (stored_versions(dataset) or remembered_sites(dataset)):
        return []
    if decisions.topics == load_decisions(dataset).topics:
        return []
    after = Standing(dataset, catalog.database, decisions.topics).withheld
    return [own for id_, own in after.items() if id_ not in catalog.topics.withheld]


def _spared_exports(dataset: Dataset, decisions: Decisions) -> list[str]:
    """Exports that are exposed already are offered again with every decision, except one that only keeps things."""
    old = load_decisions(dataset)
    pairs = (
        (decisions.flags, old.flags),
        (decisions.values, old.values),
        (decisions.kinds, old.kinds),
        (decisions.topics.messages, old.topics.messages),
        (decisions.topics.rules, old.topics.rules),
    )
    states = {state for now, before in pairs for _, state in now.items() - before.items()}
    only_keeps = states == {"keep"} and (decisions.patterns, decisions.marks) == (old.patterns, old.marks)
    return exposed(dataset) if only_keeps else []
