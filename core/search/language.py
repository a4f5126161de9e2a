"""Notice when the English default model is a poor fit for a dataset."""

from likeness.core.base.settings import Settings
from likeness.core.embedding.models import DEFAULT_MODEL, MULTILINGUAL_MODEL, full_name
from likeness.core.language.words import is_english
from likeness.core.privacy.catalog import Catalog

SAMPLE = 200
FEWEST_JUDGED = 10


def _needs_other_languages(catalog: Catalog) -> bool:
    """Judged on messages from all over the dataset."""
    last = catalog.bookmark().seq
    sample = catalog.by_seq(range(1, last + 1, last // SAMPLE + 1)).values()
    return len(sample) >= FEWEST_JUDGED and not is_english(message.content for message in sample)


def multilingual_offer(catalog: Catalog, settings: Settings) -> str:
    """Empty if there is nothing to offer."""
    if full_name(settings.embedding_model) != DEFAULT_MODEL or not _needs_other_languages(catalog):
        return ""
    return (
        "Many of these messages are not in English, and the search model reads only English well. "
        f"`likeness embed --multilingual` switches to {MULTILINGUAL_MODEL.partition('/')[2]} (470 MB)."
    )
