"""Pairs that the user struck or edited. Both hold for every later version."""

from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput
from likeness.core.base.files import read_json
from likeness.core.base.inventory import save_listed
from likeness.core.export.pairs import USER, Pair, pair_id
from likeness.core.language.terms import terms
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
    """None leaves that half of the pair as it is. `terms` are keyed hashes of the answer that it had before."""

    question: str | None = None
    answer: str | None = None
    message_ids: list[str] = []
    terms: list[str] = []

    @property
    def shown(self) -> str:
        return " → ".join(filter(None, (self.question, self.answer)))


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

    def spread(self, pairs: Iterable[Pair]) -> None:
        """A fact is struck with all of its pairs, and an edited answer holds under each of its questions.

        This is not for saving: undoing the one strike or edit must undo them all.
        """
        facts: dict[tuple[str, ...], list[Pair]] = defaultdict(list)
        for pair in pairs:
            facts[pair.claim_ids if pair.kind == "fact" and pair.claim_ids else (pair.id,)].append(pair)
        for own in facts.values():
            if any(pair.id in self.struck for pair in own):
                self.struck.update(pair.id for pair in own if pair.id not in self.edits)
            answers = {pair.answer: edit.answer for pair in own if (edit := self.edits.get(pair.id)) and edit.answer}
            for pair in (pair for pair in own if pair.answer in answers):
                edit = self.edits.setdefault(pair.id, Edit())
                edit.answer = edit.answer or answers[pair.answer]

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


def strike_pair(dataset: Dataset, id_: str) -> None:
    with dataset.writing():
        curation = Curation(dataset)
        curation.struck.add(id_)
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
        if pair.answer_by != USER:
            edit.terms = sorted(keyed_terms(dataset, pair.answer))
        if question is not None:
            edit.question = catalog.gate.clear(question.strip())
        if answer is not None:
            edit.answer = catalog.gate.clear(answer.strip())
        curation.struck.discard(pair.id)
        allow_again(dataset, f"{question or ''}\n{answer or ''}")
        _save(dataset, curation)
    return curation.apply(pair, catalog.gate) or pair


def restore_pair(dataset: Dataset, id_: str) -> bool:
    """Undo a strike and any edit. False if there was neither."""
    with dataset.writing():
        curation = Curation(dataset)
        if id_ not in curation.struck and id_ not in curation.edits:
            return False
        curation.struck.discard(id_)
        curation.edits.pop(id_, None)
        _save(dataset, curation)
    return True


def edits_touched_by(dataset: Dataset, erasure: Erasure) -> dict[str, Edit]:
    """Those that hold an erased text, or whose pair was made from an erased message."""
    return {
        id_: edit
        for id_, edit in read_json(edits_path(dataset), Edits).pairs.items()
        if not erasure.message_ids.isdisjoint(edit.message_ids) or erasure.found_in(edit.shown)
    }


def edits_lost_with(dataset: Dataset, gone: Set[str]) -> dict[str, Edit]:
    """Those whose pair cannot be made without these messages. They may retell one, and would be kept unseen."""
    return {
        id_: edit
        for id_, edit in read_json(edits_path(dataset), Edits).pairs.items()
        if (own := gone & set(edit.message_ids))
        and (len(own) == len(edit.message_ids) or any(pair_id(dataset, "reply", first) == id_ for first in own))
    }


def scrub_edits(dataset: Dataset, erasure: Erasure, *, keep_user_lines: bool) -> None:
    """With `keep_user_lines`, an edit stays as long as its pair does, with the erased words blotted out."""
    if not (touched := edits_touched_by(dataset, erasure)):
        return
    cited = {id_ for edit in touched.values() for id_ in edit.message_ids if id_ in erasure.message_ids}
    with Catalog(dataset) as catalog:
        gone = cited - catalog.by_id(cited).keys()
    edits, going = Curation(dataset).edits, edits_lost_with(dataset, gone) if keep_user_lines else touched
    for id_, edit in touched.items():
        question, answer = (text and erasure.blot(text) for text in (edit.question, edit.answer))
        left = [message_id for message_id in edit.message_ids if message_id not in gone]
        edits[id_] = Edit(question=question, answer=answer, message_ids=left, terms=edit.terms)
    save_listed(dataset, edits_path(dataset), Edits(pairs={id_: own for id_, own in edits.items() if id_ not in going}))


def keyed_terms(dataset: Dataset, answer: str) -> frozenset[str]:
    """Short enough that a great many words share each."""
    return frozenset(dataset.keyed_hash("term", term)[:4] for term in terms(answer))


def _save(dataset: Dataset, curation: Curation) -> None:
    save_listed(dataset, edits_path(dataset), Edits(pairs=curation.edits))
    save_struck(dataset, curation)


def save_struck(dataset: Dataset, curation: Curation) -> None:
    heirs = {heir: struck for heir, struck in curation.heirs.items() if struck in curation.struck}
    save_listed(dataset, struck_path(dataset), Struck(ids=sorted(curation.struck), heirs=heirs))
