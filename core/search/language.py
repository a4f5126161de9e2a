"""Notice when the English default model is a poor fit for a dataset."""

from likeness.core.base.settings import Settings
from likeness.core.embedding.models import DEFAULT_MODEL, MULTILINGUAL_MODEL, full_name
from likeness.core.language.tokens import UNSPACED_CHARACTER
from likeness.core.language.words import STOP_WORDS, words
from likeness.core.privacy.catalog import Catalog

SAMPLE = 200
FEWEST_JUDGED = 10
ENGLISH = STOP_WORDS - {"a", "all", "also", "am", "an", "as", "by", "do", "he", "her", "i", "in", "is", "me", "no"}
ENGLISH -= {"on", "or", "so", "to", "was", "will", "for", "at", "of", "we", "my", "over", "under", "had", "has"}
"""Less the words that are as common in other languages."""


def is_mostly_foreign(catalog: Catalog) -> bool:
    """Judged on messages from all over the dataset that are long enough to tell."""
    last = catalog.bookmark().seq
    sample = [message.content[:400] for message in catalog.by_seq(range(1, last + 1, last // SAMPLE + 1)).values()]
    judged = [text for text in sample if len(text.split()) >= 6 or len(UNSPACED_CHARACTER.findall(text)) >= 6]
    foreign = sum(ENGLISH.isdisjoint(words(text)) for text in judged)
    return len(judged) >= FEWEST_JUDGED and foreign > len(judged) / 2


def multilingual_offer(catalog: Catalog, settings: Settings) -> str:
    """Empty if there is nothing to offer."""
    if full_name(settings.embedding_model) != DEFAULT_MODEL or not is_mostly_foreign(catalog):
        return ""
    return (
        "Most of these messages are not in English, and the search model reads only English well. "
        f"`likeness embed --multilingual` switches to {MULTILINGUAL_MODEL.partition('/')[2]} (470 MB)."
    )
