"""Build a persona's wiki: plan it, let the user look at what a model would change, then apply it."""

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import NeedsConsent
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.facts.model.ability import too_small_note
from likeness.core.llm.model import Estimate, Model
from likeness.core.privacy.catalog import Catalog
from likeness.core.usecases.leaving import prepare_for
from likeness.core.usecases.opening import prepare
from likeness.core.usecases.update_stores import update_stats
from likeness.core.wiki.build import builder
from likeness.core.wiki.build.builder import BuildReport, Draft

__all__ = ["BuildReport", "Draft", "apply_build", "build_wiki", "estimate_build", "plan_build", "too_small_note"]


def estimate_build(dataset: Dataset, settings: Settings, model: Model, *, reread: bool = False) -> Work[Estimate]:
    """What `plan_build` would ask of the model. It sends nothing."""
    yield from prepare(dataset)
    yield from prepare_for(dataset, model)
    return (yield from builder.estimate(dataset, settings, model, reread=reread))


def plan_build(
    dataset: Dataset, settings: Settings, model: Model | None = None, *, reread: bool = False
) -> Work[Draft]:
    """It writes no page. If the draft has a `question`, ask it before applying the draft unseen."""
    yield from prepare(dataset)
    if model:
        yield from prepare_for(dataset, model)
    return (yield from builder.propose(dataset, settings, model, reread=reread))


def apply_build(dataset: Dataset, draft: Draft) -> BuildReport:
    """One build, which can be undone."""
    with dataset.writing():
        report = builder.commit(dataset, draft)
        with Catalog(dataset) as catalog:
            update_stats(catalog)
    return report


def build_wiki(
    dataset: Dataset, settings: Settings, model: Model | None = None, *, reread: bool = False, yes: bool = False
) -> Work[BuildReport]:
    """Both steps, where nobody can be asked. `yes` answers the draft's question."""
    draft = yield from plan_build(dataset, settings, model, reread=reread)
    if draft.question and not yes:
        raise NeedsConsent(draft.question, hint="Run it again with --yes to agree; the replies are kept.")
    yield Progress("Writing pages")
    return apply_build(dataset, draft)
