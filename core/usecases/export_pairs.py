"""Look into a stored export, and strike, edit or restore a pair for later versions."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from likeness.core.base.dataset import Dataset
from likeness.core.export import curation, history
from likeness.core.export.curation import LONGEST_EDIT
from likeness.core.export.pairs import Pair
from likeness.core.privacy.catalog import Catalog

__all__ = [
    "LONGEST_EDIT",
    "VersionContents",
    "edit_pair",
    "restore_pair",
    "start_of_file",
    "stored_pairs",
    "strike_pair",
    "version_contents",
]


@dataclass(frozen=True)
class VersionContents:
    """`pairs` are as the next version will have them. `files` are names with sizes."""

    pairs: list[Pair] = field(default_factory=list)
    struck: set[str] = field(default_factory=set)
    edited: set[str] = field(default_factory=set)
    files: list[tuple[str, int]] = field(default_factory=list)

    def same_fact(self, pair: Pair) -> list[Pair]:
        """It and the other pairs that a strike takes along."""
        if pair.kind != "fact" or not pair.claim_ids:
            return [pair]
        return [own for own in self.pairs if own.kind == "fact" and own.claim_ids == pair.claim_ids]


def stored_pairs(dataset: Dataset, version: str | None) -> Iterator[Pair]:
    """As that version has them, by default the latest."""
    return history.read_pairs(dataset, version)


def version_contents(dataset: Dataset, version: str, most_pairs: int) -> VersionContents:
    chosen = curation.Curation(dataset)
    stored = list(islice(stored_pairs(dataset, version), most_pairs))
    chosen.spread(stored)
    with Catalog(dataset) as catalog:
        pairs = [chosen.apply(pair, catalog.gate) or pair for pair in stored]
    pairs.sort(key=lambda pair: pair.kind == "limit")  # These are much the same for everyone.
    return VersionContents(pairs, chosen.struck, set(chosen.edits), list(history.list_files(dataset, version).items()))


def start_of_file(dataset: Dataset, version: str, name: str, characters: int) -> str:
    return history.read_file(dataset, version, name, characters)


def strike_pair(dataset: Dataset, pair: Pair | str) -> None:
    curation.strike_pair(dataset, _found(dataset, pair).id)


def edit_pair(dataset: Dataset, pair: Pair | str, question: str | None, answer: str | None) -> Pair:
    """None leaves that half as it is. Returns the pair as it now stands, with anything private masked."""
    with Catalog(dataset) as catalog:
        return curation.edit_pair(catalog, _found(dataset, pair), question=question, answer=answer)


def restore_pair(dataset: Dataset, *pair_ids: str) -> bool:
    """False if none was struck or edited."""
    return sum(curation.restore_pair(dataset, pair_id) for pair_id in pair_ids) > 0


def _found(dataset: Dataset, pair: Pair | str) -> Pair:
    """A string is a pair's id."""
    return history.find_pair(dataset, pair) if isinstance(pair, str) else pair
