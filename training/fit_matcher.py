"""Fit the adapter with which `ask` judges whether a message answers a question.

    python training/fit_matcher.py [--steps N] [--output FILE]

It reads `questions/`, and writes core/embedding/matcher.npz. One core with bfloat16 takes about 40 minutes.
"""

import argparse
import hashlib
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from examples import FOLDER, Example, read_file
from torch.nn import functional
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from likeness.core.base.batches import batched
from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.embedding.encoder import open_encoder
from likeness.core.embedding.matcher import ADAPTER, LONGEST_PAIR
from likeness.core.embedding.models import MATCHING_MODEL, MULTILINGUAL_MODEL, REVISIONS
from likeness.core.wiki.answers.matching import TURNS_AFTER, TURNS_BEFORE, Turn, in_context

QUESTIONS = Path(__file__).parent / "questions"
RANK, FIRST_LAYER, RATE, WARM_UP, MESSAGES_A_STEP = 16, 3, 1.2e-3, 30, 8
SAME_QUESTION = 0.62
"""A message with a question of this cosine may well answer too, so it is no wrong answer."""
HARDEST, REACH = 60, 25
SHARED = re.compile(r"(?i)\b(?:we|our|us|wir|unser\w*)\b")
Row = tuple[str, str, bool]


@dataclass(frozen=True)
class Asked:
    talk: list[Example]
    place: int
    answered: list[str]
    unanswered: list[str]
    language: str

    @property
    def message(self) -> Example:
        return self.talk[self.place]

    @property
    def text(self) -> str:
        return shown(self.talk, self.place, self.message.speaker)


class Adapted(torch.nn.Module):
    def __init__(self, base: torch.nn.Linear) -> None:
        super().__init__()
        self.down = torch.nn.Parameter(torch.randn(RANK, base.in_features) / base.in_features**0.5)
        self.up = torch.nn.Parameter(torch.zeros(base.out_features, RANK))
        self.base = base.to(torch.bfloat16)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return self.base(rows) + functional.linear(functional.linear(rows, self.down), self.up)


def key_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def read_questions() -> Iterator[Asked]:
    for path in sorted(QUESTIONS.glob("*.txt")):
        waiting = dict(line.split(" ", 1) for line in path.read_text(encoding="utf-8").splitlines())
        for talk in read_file(FOLDER / path.name):
            for place, example in enumerate(talk):
                if line := waiting.pop(key_of(example.text), None):
                    own = line.split(" | ")
                    answered, unanswered = [q for q in own if q[0] != "!"], [q[1:] for q in own if q[0] == "!"]
                    yield Asked(talk, place, answered, unanswered, path.name[:2])
        if waiting:
            raise SystemExit(f"{path.name}: no message has the key {next(iter(waiting))}. Was its text changed?")


def shown(talk: list[Example], place: int, subject: str) -> str:
    start = place
    while start > max(0, place - TURNS_BEFORE) and not talk[start].after_silence:
        start -= 1
    after = [own for own in talk[place + 1 : place + 1 + TURNS_AFTER] if not own.after_silence]
    parts = (talk[start:place], [talk[place]], after)
    before, (own,), later = ([Turn(own.speaker == subject, own.text) for own in part] for part in parts)
    return in_context(before, own, later)


class WrongAnswers:
    def __init__(self, asked: list[Asked]) -> None:
        self.facts = [own for own in asked if own.answered]
        texts = list({text for own in self.facts for text in (own.message.text, *own.answered)})
        encoder = finish(open_encoder(Settings(embedding_model=MULTILINGUAL_MODEL)))
        self.vectors = dict(zip(texts, encoder.encode(texts), strict=True))
        self.messages = np.stack([self.vectors[own.message.text] for own in self.facts])
        self.questions = np.stack([[self.vectors[own.answered[n]] for own in self.facts] for n in (0, -1)])
        self.languages = np.array([own.language for own in self.facts])

    def to(self, question: str, asked: Asked) -> Iterator[str]:
        """A look-alike from another chat, a message nearby, and the same words from the other side or any others."""
        talk, own, vector = asked.talk, asked.message, self.vectors[question]
        is_wrong = ((self.questions @ vector).max(axis=0) < SAME_QUESTION) & (self.languages == asked.language)
        alike = np.argsort(-np.where(is_wrong, self.messages @ vector, -1))[:HARDEST]
        yield self.facts[random.choice(alike)].text
        near = {
            place: 4 if abs(place - asked.place) < 3 else 3 if other.kind else 1
            for place, other in enumerate(talk)
            if abs(place - asked.place) <= REACH
            and (other.kind, other.speaker) != (own.kind, own.speaker)
            and (abs(place - asked.place) > 1 or not other.weight)
            and other.kind != "others"
        }
        if near:
            yield shown(talk, random.choices(list(near), list(near.values()))[0], own.speaker)
        draw = random.random()
        if draw < 0.3 and "X" in question and not SHARED.search(own.text):
            others = (other.speaker for other in talk[max(0, asked.place - TURNS_BEFORE) :])
            yield shown(talk, asked.place, next((name for name in others if name != own.speaker), ""))
        elif draw > 0.5:
            yield self.facts[random.choice(np.flatnonzero(is_wrong))].text


def groups_of(asked: Asked, wrong: WrongAnswers) -> Iterator[list[Row]]:
    """The right answer comes first. The second question is the harder, and gets two wrong ones."""
    for number, question in enumerate(asked.answered):
        others = list(wrong.to(question, asked))
        drawn = random.sample(others, min(len(others), 2 if number else 1))
        yield [(question, asked.text, True), *((question, text, False) for text in drawn)]
    yield from ([(question, asked.text, False)] for question in asked.unanswered)


def adapted_model() -> Any:
    """Eager attention is the quicker to train on a CPU."""
    options = {"revision": REVISIONS[MATCHING_MODEL], "attn_implementation": "eager"}
    model = AutoModelForSequenceClassification.from_pretrained(MATCHING_MODEL, **options).requires_grad_(False).eval()
    for layer in model.roberta.encoder.layer[FIRST_LAYER:]:
        for name, module in list(layer.named_modules()):
            if isinstance(module, torch.nn.Linear):
                layer.set_submodule(name, Adapted(module))
    model.classifier.requires_grad_(True)
    return model


def loss_of(model: Any, tokenizer: Any, groups: list[list[Row]]) -> torch.Tensor:
    """Each pair is judged alone, so that `ask` can decline, and against its rivals, so that it can rank."""
    rows = [row for group in groups for row in group]
    tokens = tokenizer([row[:2] for row in rows], truncation=True, max_length=LONGEST_PAIR)["input_ids"]
    order, parts = np.argsort([len(ids) for ids in tokens]), []
    for few in batched(order, 16):
        with torch.autocast("cpu", torch.bfloat16):
            parts.append(model(**tokenizer.pad({"input_ids": [tokens[n] for n in few]}, return_tensors="pt")).logits)
    odds = torch.cat(parts)[np.argsort(order), 0].float()
    alone = functional.binary_cross_entropy_with_logits(odds, torch.tensor([float(row[2]) for row in rows]))
    ranked = [-own.log_softmax(0)[0] for own in odds.split([len(group) for group in groups]) if len(own) > 1]
    return alone + sum(ranked) / max(1, 2 * len(ranked))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, help="stop early, to try the script")
    parser.add_argument("--output", type=Path, default=ADAPTER)
    options = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    asked = list(read_questions())
    asked = random.sample(asked, min(len(asked), (options.steps or len(asked)) * MESSAGES_A_STEP))
    wrong, model = WrongAnswers(asked), adapted_model()
    tokenizer = AutoTokenizer.from_pretrained(MATCHING_MODEL, revision=REVISIONS[MATCHING_MODEL])
    asked += [own for own in asked if own.language != "en"]  # There are fewer of them.
    random.shuffle(asked)
    steps = list(batched(asked, MESSAGES_A_STEP))
    learnt = {name: values for name, values in model.named_parameters() if values.requires_grad}
    optimiser = torch.optim.AdamW(learnt.values())
    for number, step in enumerate(steps):
        optimiser.param_groups[0]["lr"] = RATE * min((number + 1) / WARM_UP, 1) * (1 - number / len(steps))
        loss = loss_of(model, tokenizer, [group for own in step for group in groups_of(own, wrong)])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(learnt.values(), 1)
        optimiser.step()
        optimiser.zero_grad()
        print(f"{number + 1} of {len(steps)}: {loss.item():.2f}", end="\r", flush=True)
    np.savez_compressed(options.output, **{name: values.detach().half().numpy() for name, values in learnt.items()})


if __name__ == "__main__":
    main()
