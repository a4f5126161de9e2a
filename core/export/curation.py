"""Pairs that the user struck or edited. Both hold for every later version."""

from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput
from likeness.core.base.files import read_json
from likeness.core.base.inventory import save_listed
from likeness.core.export.pairs import USER, Pair
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.gate import Gate
from likeness.core.privacy.past_erasures import allow_again

LONGEST_EDIT = 8_000


class Struck(BaseModel):
    """`heirs` maps the id of a pair to that of the struck one whose place it took."""

    ids: list[str] = []
    heirs: dict[str, str] = {}


class Edit(BaseModel):
    """None leaves that half of the pair as it is."""

    question: str | None = None
    answer: str | None = None
    message_ids: list[str] = []


class Edits(BaseModel):
    pairs: dict[str, Edit] = {}


def struck_path(dataset: Dataset) -> Path:
    return dataset.review / "struck-pairs.json"


def edits_path(dataset: Dataset) -> Path:
    """Not in `review/`, which holds no text."""
    return dataset.exports / ".pair-edits.json"


class Curation:
    def __init__(self, dataset: Dataset) -> None:
        stored = read_json(struck_path(dataset), Struck)
        self.struck, self.heirs = set(stored.ids), stored.heirs
        self.edits = read_json(edits_path(dataset), Edits).pairs

    def apply(self, pair: Pair, gate: Gate) -> Pair | None:
        """The pair as the next version will have it; None if it is struck."""
        if pair.id in self.struck:
            return None
        if edit := self.edits.get(pair.id):
            if edit.question is not None:
                pair = replace(pair, question=gate.clear(edit.question), question_by=USER)
            if edit.answer is not None:
                pair = replace(pair, answer=gate.clear(edit.answer), answer_by=USER)
        return pair


def strike_pair(dataset: Dataset, pair_id: str) -> None:
    with dataset.writing():
        curation = Curation(dataset)
        curation.struck.add(pair_id)
        save_struck(dataset, curation)


def edit_pair(catalog: Catalog, pair: Pair, *, question: str | None = None, answer: str | None = None) -> Pair:
    """Returns the pair as it now stands, with anything private in the new text masked."""
    dataset = catalog.dataset
    if any(text is not None and not 0 < len(text.strip()) <= LONGEST_EDIT for text in (question, answer)):
        raise BadInput(
            f"A question or answer needs 1 to {LONGEST_EDIT:,} characters.", hint="To leave the pair out, strike it."
        )
    with dataset.writing():
        curation = Curation(dataset)
        edit = curation.edits.setdefault(pair.id, Edit())
        edit.message_ids = sorted({*edit.message_ids, *pair.message_ids})
        if question is not None:
            edit.question = catalog.gate.clear(question.strip())
        if answer is not None:
            edit.answer = catalog.gate.clear(answer.strip())
        curation.struck.discard(pair.id)
        allow_again(dataset, f"{question or ''}\n{answer or ''}")
        _save(dataset, curation)
    return curation.apply(pair, catalog.gate) or pair


def restore_pair(dataset: Dataset, pair_id: str) -> bool:
    """Undo a strike and any edit. False if there was neither."""
    with dataset.writing():
        curation = Curation(dataset)
        if pair_id not in curation.struck and pair_id not in curation.edits:
            return False
        curation.struck.discard(pair_id)
        curation.edits.pop(pair_id, None)
        _save(dataset, curation)
    return True


def scrub_edits(dataset: Dataset, erasure: Erasure) -> None:
    """An edit of a pair that rested on an erased message goes with it."""
    edits = Curation(dataset).edits
    kept = {
        pair_id: edit
        for pair_id, edit in edits.items()
        if erasure.message_ids.isdisjoint(edit.message_ids)
        and not any(erasure.found_in(text or "") for text in (edit.question, edit.answer))
    }
    if len(kept) < len(edits):
        save_listed(dataset, edits_path(dataset), Edits(pairs=kept))


def _save(dataset: Dataset, curation: Curation) -> None:
    save_listed(dataset, edits_path(dataset), Edits(pairs=curation.edits))
    save_struck(dataset, curation)


def save_struck(dataset: Dataset, curation: Curation) -> None:
    heirs = {heir: struck for heir, struck in curation.heirs.items() if struck in curation.struck}
    save_listed(dataset, struck_path(dataset), Struck(ids=sorted(curation.struck), heirs=heirs))
