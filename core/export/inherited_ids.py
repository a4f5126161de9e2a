"""A pair's id changes with its wording. One that takes the place of a struck or edited pair takes its id too."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import LikenessError
from likeness.core.export.curation import Curation, keyed_terms, save_struck
from likeness.core.export.history import read_pairs
from likeness.core.export.manifest import stored_versions
from likeness.core.export.pairs import Pair
from likeness.core.language.terms import overlap

LEAST_ALIKE = 0.15
"""One message may tell two things, and a strike on one is none on the other."""


@dataclass(frozen=True)
class Earlier:
    id: str
    message_ids: frozenset[str]
    terms: frozenset[str]


def with_inherited_ids(dataset: Dataset, curation: Curation, pairs: list[Pair], *, is_noted: bool) -> list[Pair]:
    """An export, under the write lock, has a struck pair's heirs noted, since its own version may be withdrawn."""
    present = {pair.id for pair in pairs}
    if not (lost := (curation.struck | curation.edits.keys()) - present):
        return pairs
    earlier = {own.id: own for own in _earlier(dataset, curation, lost)}
    heirs = {heir: struck for heir, struck in curation.heirs.items() if struck in curation.struck}
    claims = [
        (*_closest(dataset, pair, earlier), pair.id)
        for pair in pairs
        if pair.id not in earlier and pair.id not in heirs
    ]
    for _, old, new in sorted(claims, reverse=True):
        is_free = old in curation.struck or old not in heirs.values()
        if old in lost and is_free and new not in curation.struck and new not in curation.edits:
            heirs[new] = old
    noted = {new: old for new, old in heirs.items() if old in curation.struck}
    if is_noted and noted != curation.heirs:
        curation.heirs = noted
        save_struck(dataset, curation)
    return [replace(pair, id=heirs.get(pair.id, pair.id)) for pair in pairs]


def _closest(dataset: Dataset, pair: Pair, earlier: dict[str, Earlier]) -> tuple[float, str]:
    """Of the earlier pairs on the same messages, the one whose answer is most alike."""
    own = keyed_terms(dataset, pair.answer)
    sharing = (old for old in earlier.values() if not old.message_ids.isdisjoint(pair.message_ids))
    scored = ((overlap(own, old.terms) if old.terms else LEAST_ALIKE, old.id) for old in sharing)
    return max((found for found in scored if found[0] >= LEAST_ALIKE), default=(0.0, ""))


def _earlier(dataset: Dataset, curation: Curation, lost: set[str]) -> Iterator[Earlier]:
    """The fact pairs of the first version that holds each lost one. An edit knows its messages without any."""
    wanted, stored = set(lost), stored_versions(dataset)
    for row in (row for row in dataset.manifest().export_history if row.version in stored):
        with suppress(LikenessError):  # A version that cannot be read must not stop the next one.
            pairs = [pair for pair in read_pairs(dataset, row.version) if pair.kind == "fact" or pair.id in wanted]
            if held := wanted.intersection(pair.id for pair in pairs):
                wanted -= held
                for pair in (pair for pair in pairs if pair.kind == "fact"):
                    yield Earlier(pair.id, frozenset(pair.message_ids), _terms(dataset, curation, pair.id, pair.answer))
        if not wanted:
            return
    for pair_id in sorted(wanted & curation.edits.keys()):
        edit = curation.edits[pair_id]
        yield Earlier(pair_id, frozenset(edit.message_ids), _terms(dataset, curation, pair_id, edit.answer or ""))


def _terms(dataset: Dataset, curation: Curation, pair_id: str, answer: str) -> frozenset[str]:
    """The user's own answer may share no word with the pair's, so that is known by what it was before."""
    edit = curation.edits.get(pair_id)
    return frozenset(edit.terms) if edit and edit.terms else keyed_terms(dataset, answer)
