"""A model that was tuned on an export. It is asked as it was trained: with its one system line, and no notes."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput
from likeness.core.base.files import read_json
from likeness.core.export import history, tuning
from likeness.core.export.manifest import METADATA, PROBES
from likeness.core.export.pairs import Pair
from likeness.core.llm.model import Model
from likeness.core.llm.prompt import Prompt, Turn
from likeness.core.persona.chat import Asked, Chat
from likeness.core.persona.memory import Persona
from likeness.core.persona.samples import LONGEST_TEXT, Sample
from likeness.core.privacy.cleared import Cleared, compose
from likeness.core.privacy.gate import Gate

TEMPERATURE, REPLY_TOKENS = 0.7, 300
"""As in the Modelfile. A colder model repeats itself, and sounds like nobody."""
USUAL_REPLY_TOKENS = 50
REAL_KINDS = ("reply", "writing")


class Probe(BaseModel):
    question: str
    keywords: list[str]

    def is_answered_by(self, reply: str) -> bool:
        return any(keyword.casefold() in reply.casefold() for keyword in self.keywords)


class _Probes(BaseModel):
    probes: list[Probe] = []


class _Metadata(BaseModel):
    slug: str


class Tuned:
    """`folder` is the stored export, which has been verified."""

    def __init__(self, folder: Path, model: Model) -> None:
        self.version, self.folder, self.model = folder.name, folder, model
        with (folder / tuning.TRAIN).open("rb") as examples:
            self._system = str(json.loads(examples.readline())["messages"][0]["content"])

    def prompt(self, gate: Gate, question: Cleared, turns: Sequence[Turn] = ()) -> Prompt:
        system, notes = gate.clear(self._system), compose("")
        return Prompt(system, notes, (), REPLY_TOKENS, tuple(turns), question, TEMPERATURE, USUAL_REPLY_TOKENS)


class TunedChat(Chat):
    """The boundaries hold as in any chat, and what the model says from memory is checked against the sources."""

    def __init__(self, persona: Persona, tuned: Tuned) -> None:
        super().__init__(persona, tuned.model)
        self._tuned = tuned

    def prompt(self, asked: Asked, model: Model) -> Prompt:
        turns = self.turns
        while not model.fits(prompt := self._tuned.prompt(self.persona.gate, asked.question, turns)) and turns:
            turns = turns[2:]
        return prompt


def model_name(folder: Path) -> str:
    """The one that the export's README gives."""
    return tuning.ollama_name(read_json(folder / METADATA, _Metadata).slug, folder.name)


def shared_probes(folders: Sequence[Path]) -> list[Probe]:
    """Every version is asked the probes of all, so that their shares compare."""
    keywords: dict[str, list[str]] = {}
    for probe in (probe for folder in folders for probe in read_json(folder / PROBES, _Probes).probes):
        keywords.setdefault(probe.question, []).extend(probe.keywords)
    return [Probe(question=question, keywords=list(dict.fromkeys(own))) for question, own in keywords.items()]


def unseen_replies(dataset: Dataset, versions: Sequence[str]) -> list[Sample]:
    """What one version held out, a later one may have trained on."""
    splits = [_split_of(dataset, version) for version in versions]
    held = {pair.id: pair for split in splits for pair in split.held.values()}
    unseen = [pair for pair in held.values() if not any(split.has_seen(pair) for split in splits)]
    if not unseen:
        raise BadInput(
            f"No real reply was kept out of the training of {' and '.join(versions)}.",
            hint="Give --test-set, or train on an export that holds some out.",
        )
    return [
        Sample(
            question=pair.question[-LONGEST_TEXT:],
            answer=pair.answer[:LONGEST_TEXT],
            message_ids=list(pair.message_ids) if pair.kind == "reply" else [],
        )
        for pair in sorted(unseen, key=lambda pair: pair.time)
    ]


@dataclass
class _Split:
    """`trained` has the ids of pairs and of messages. A document gives many pairs, so its own id tells nothing."""

    held: dict[str, Pair] = field(default_factory=dict)
    trained: set[str] = field(default_factory=set)

    def has_seen(self, pair: Pair) -> bool:
        return pair.id not in self.held and not self.trained.isdisjoint([pair.id, *pair.message_ids])


def _split_of(dataset: Dataset, version: str) -> _Split:
    split = _Split()
    for pair in history.read_pairs(dataset, version):
        if pair.split == "train":
            split.trained.update([pair.id] if pair.kind == "writing" else [pair.id, *pair.message_ids])
        elif pair.kind in REAL_KINDS:
            split.held[pair.id] = pair
    return split
