"""Fit the judge of sensitive topics.

python training/fit_topics.py [--chats FOLDER] [--leave-out CHAT] [--output FOLDER] [--only english] [--cache FOLDER]

FOLDER holds labelled chats, each a `_chat.txt` with a `gold.json`. They teach only which messages are sensitive.
"""

import argparse
import json
import pickle
import random
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from examples import FOLDER, read_chat, read_file
from torch.nn import functional

from likeness.core.base.batches import batched
from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.embedding.encoder import open_encoder
from likeness.core.facts.selector.judging import ENCODERS
from likeness.core.privacy.topics import TOPICS
from likeness.core.topics import network
from likeness.core.topics.judge import COLUMNS, WEIGHTS, Judge
from likeness.core.topics.network import NOBODY, OTHER, SENSITIVE, SLOTS, TOPIC, Backend, Batch, Turn

SCENES = FOLDER.with_name("topics")
WIDTH, NARROW = 96, 32
MEMBERS = 2
EPOCHS = 6
LINES_A_PIECE, PIECES_A_STEP = 12, 24
PLAIN_SHARE = 0.4
"""Of the selector's examples with no topic, how many an epoch takes."""
DROPOUT = 0.15
RATE, DECAY = 2.5e-3, 0.05
LINEAR_DECAY = 0.3
CHAT_REPEATS = 2
TOPIC_EMPHASIS = 0.7
UNKNOWN = -1


class Piece(NamedTuple):
    """A few lines in a row, as the network takes them."""

    tokens: torch.Tensor
    lengths: torch.Tensor
    vectors: torch.Tensor
    means: torch.Tensor
    context: torch.Tensor
    targets: torch.Tensor


def labelled_chat(folder):
    speakers = json.loads((folder / "gold.json").read_text(encoding="utf-8"))["speakers"]
    told = {stamp for side in speakers.values() for item in side["sensitive"] for stamp in item["evidence"]}
    talk = read_chat(folder)
    for example in talk:
        example.topics = ["?"] * (example.time in told)
    return talk


def pieces_of(talks):
    return [talk[start : start + LINES_A_PIECE] for talk in talks for start in range(0, len(talk), LINES_A_PIECE)]


def examples_for(reader, chats=()):
    """The pieces that every epoch takes, and the plain ones, of which it takes a share."""
    pattern = "en-*.txt" if reader == "english" else "*.txt"
    always = pieces_of(talk for path in sorted(SCENES.glob(pattern)) for talk in read_file(path))
    # A line teaches its first topic, so one with two is taken a second time.
    always += [
        [replace(example, topics=example.topics[::-1]) for example in piece]
        for piece in always
        if any(example.topics[1:] for example in piece)
    ]
    plain = []
    for path in sorted(FOLDER.glob(pattern)):
        if reader == "english" or not path.name.startswith("en-"):  # English must not drown the others.
            for piece in pieces_of(read_file(path)):
                (always if any(example.topics for example in piece) else plain).append(piece)
    return always + CHAT_REPEATS * pieces_of(map(labelled_chat, chats)), plain


def read_all(reader, pieces, folder):
    """What the encoder makes of each text."""
    cache = folder and folder / f"topics-{reader}.pickle"
    known = pickle.loads(cache.read_bytes()) if cache and cache.exists() else {}
    if texts := sorted({example.text for piece in pieces for example in piece} - known.keys()):
        encoder = finish(open_encoder(Settings(embedding_model=ENCODERS[reader], embedding_device="cpu")))
        for batch in batched(texts, 1_000):
            known.update(
                zip(batch, (own.states.astype("f2") for own in encoder.read(batch, with_last=True)), strict=True)
            )
        if cache:
            cache.write_bytes(pickle.dumps(known))
    return known


def new_weights(batch):
    shapes = {
        "token": (batch.tokens.shape[1], WIDTH),
        "attention": (WIDTH, 1),
        "vector": (batch.vectors.shape[1], WIDTH),
        "gist": (3 * WIDTH, WIDTH),
        "alone": (WIDTH, COLUMNS),
        "seen": (WIDTH, NARROW),
        "context": (WIDTH + SLOTS * NARROW, WIDTH),
        "verdict": (WIDTH, COLUMNS),
    }
    weights = {name: torch.randn(shape) * (3 * shape[0]) ** -0.5 for name, shape in shapes.items()}
    weights |= {f"{name}_bias": torch.zeros(shape[1]) for name, shape in shapes.items()}
    return {name: values.requires_grad_() for name, values in weights.items()}


def dropout(rows):
    return rows * ((torch.rand(rows.shape) > DROPOUT) / (1 - DROPOUT))


TORCH = Backend(
    lambda parts: torch.cat(list(parts), 1),
    lambda rows, lengths: torch.zeros(len(lengths), rows.shape[1]).index_add(0, torch.repeat_interleave(lengths), rows),
    lambda rows, lengths: torch.segment_reduce(rows, "max", lengths=lengths),
    torch.exp,
    dropout,
)


def targets_of(example):
    """Whether it is sensitive, whether that is about someone else, and its topic."""
    if not example.topics:  # The selector's examples leave some disclosures of these kinds unlabelled.
        return UNKNOWN if example.kind in ("health", "money") else 0, UNKNOWN, UNKNOWN
    topic = example.topics[0].removesuffix("-other")
    return (1, topic != example.topics[0], list(TOPICS).index(topic)) if topic in TOPICS else (1, UNKNOWN, UNKNOWN)


def prepared(examples, known):
    tokens, *rest = map(torch.from_numpy, network.batch_of([known[example.text] for example in examples]))
    context = network.context_of([Turn(example.speaker, example.after_silence) for example in examples])
    return Piece(tokens.bfloat16(), *rest, torch.from_numpy(context), torch.tensor([*map(targets_of, examples)]))


def joined(pieces):
    starts = accumulate((len(piece.lengths) for piece in pieces), initial=0)
    moved = (
        piece._replace(context=(piece.context + start).where(piece.context != NOBODY, NOBODY))
        for piece, start in zip(pieces, starts, strict=False)
    )
    return Piece(*map(torch.cat, zip(*moved, strict=True)))


def loss_of(scores, targets):
    def yes_or_no(column):
        rows = targets[:, column] != UNKNOWN
        return functional.binary_cross_entropy_with_logits(
            scores[rows, column], targets[rows, column].float(), reduction="sum"
        )

    topic = functional.cross_entropy(scores[:, TOPIC], targets[:, TOPIC.start], ignore_index=UNKNOWN, reduction="sum")
    return (yes_or_no(SENSITIVE) + 0.5 * yes_or_no(OTHER) + TOPIC_EMPHASIS * topic) / len(scores)


def fit_network(always, plain, seed):
    torch.manual_seed(seed)
    rng, steps = random.Random(seed), []
    for _ in range(EPOCHS):
        pieces = always + rng.sample(plain, int(PLAIN_SHARE * len(plain)))
        steps += batched(rng.sample(pieces, len(pieces)), PIECES_A_STEP)
    weights = new_weights(always[0])
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=len(steps), pct_start=0.1)
    for step in map(joined, steps):
        # The tokens share one dropout mask, and are multiplied in half precision. They are most of the work.
        token = (weights["token"] * dropout(torch.ones(len(weights["token"]), 1))).bfloat16()
        gists = network.gists(weights | {"token": token}, Batch(*step[:4]), TORCH)
        # A line is also judged alone, so that its gist does not lean on its neighbours'.
        alone = network.linear(weights, "alone", dropout(gists))
        scores = network.scores(weights, gists, step.context, TORCH)
        optimiser.zero_grad()
        (loss_of(scores, step.targets) + 0.5 * loss_of(alone, step.targets)).backward()
        optimiser.step()
        schedule.step()
    return {name: values.detach().numpy() for name, values in weights.items()}


def fit_linear(pieces):
    rows = torch.cat([torch.cat([piece.vectors, piece.means], 1) for piece in pieces])
    targets, centre = torch.cat([piece.targets for piece in pieces]), rows.mean(0)
    rows -= centre  # It converges several times faster.
    slopes, bias = (torch.zeros(*shape, COLUMNS, requires_grad=True) for shape in (centre.shape, ()))
    optimiser = torch.optim.LBFGS([slopes, bias], max_iter=60, line_search_fn="strong_wolfe")

    def loss():
        optimiser.zero_grad()
        total = loss_of(rows @ slopes + bias * 0.1, targets) * len(rows) + LINEAR_DECAY * slopes.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return {"linear": slopes.detach().numpy(), "linear_bias": (bias * 0.1 - centre @ slopes).detach().numpy()}


def fit(always, plain):
    return Judge(fit_linear(always + plain), [fit_network(always, plain, seed) for seed in range(MEMBERS)])


def save(judge, path):
    stacked = {name: np.stack([member[name] for member in judge.members]) for name in judge.members[0]}
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(path, **{name: values.astype("f2") for name, values in (stacked | judge.linear).items()})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--chats", type=Path)
    parser.add_argument("--leave-out", default="")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    parser.add_argument("--only", choices=list(ENCODERS))
    parser.add_argument("--cache", type=Path, help="Keep what the encoder has read here. It holds the chats' text.")
    options = parser.parse_args()
    torch.set_num_threads(1)  # The steps are too small to share out.
    found = sorted(options.chats.glob("*/gold.json")) if options.chats else []
    chats = [path.parent for path in found if path.parent.name != options.leave_out]
    for reader in [options.only] if options.only else ENCODERS:
        always, plain = examples_for(reader, chats)
        known = read_all(reader, always + plain, options.cache)
        always, plain = ([prepared(piece, known) for piece in pieces] for pieces in (always, plain))
        save(fit(always, plain), options.output / f"{reader}.npz")


if __name__ == "__main__":
    main()
