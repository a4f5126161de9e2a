"""Fit the judge of sensitive topics.

python training/fit_topics.py [--chats FOLDER] [--leave-out CHAT] [--output FOLDER] [--only english] [--cache FOLDER]

FOLDER holds labelled chats, each a `_chat.txt` with a `gold.json`. They teach only which messages are sensitive.
"""

import argparse
import json
import pickle
import random
from pathlib import Path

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
from likeness.core.topics.judge import WEIGHTS
from likeness.core.topics.network import OTHER, SENSITIVE, SLOTS, TOPIC, Backend, Batch, Turn

SCENES = FOLDER.with_name("topics")
WIDTH, NARROW = 64, 16
MEMBERS = 2
EPOCHS = 6
LINES_A_PIECE, PIECES_A_STEP = 12, 12
PLAIN_SHARE = 0.4
"""Of the selector's examples with no topic, how many an epoch takes."""
DROPOUT = 0.2
UNKNOWN = "?"


def labelled_chat(folder):
    speakers = json.loads((folder / "gold.json").read_text(encoding="utf-8"))["speakers"]
    told = {stamp for side in speakers.values() for item in side["sensitive"] for stamp in item["evidence"]}
    talk = read_chat(folder)
    for example in talk:
        example.topics = [UNKNOWN] * (example.time in told)
    return talk


def pieces_of(talks):
    return [talk[start : start + LINES_A_PIECE] for talk in talks for start in range(0, len(talk), LINES_A_PIECE)]


def examples_for(reader, chats):
    """The pieces that every epoch takes, and the plain ones, of which it takes a share."""
    pattern = "en-*.txt" if reader == "english" else "*.txt"
    always = [talk for path in sorted(SCENES.glob(pattern)) for talk in read_file(path)]
    plain = []
    for path in sorted(FOLDER.glob(pattern)):
        if reader == "english" or not path.name.startswith("en-"):  # English must not drown the others.
            for piece in pieces_of(read_file(path)):
                (always if any(example.topics for example in piece) else plain).append(piece)
    return always + pieces_of(map(labelled_chat, chats if reader == "english" else ())), plain


def read_all(reader, pieces, cache):
    """What the encoder makes of each text."""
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
        "alone": (WIDTH, TOPIC.start + len(TOPICS)),
        "seen": (WIDTH, NARROW),
        "context": (WIDTH + SLOTS * NARROW, WIDTH),
        "verdict": (WIDTH, TOPIC.start + len(TOPICS)),
    }
    weights = {name: torch.randn(shape) * (3 * shape[0]) ** -0.5 for name, shape in shapes.items()}
    weights |= {f"{name}_bias": torch.zeros(shape[1]) for name, shape in shapes.items()}
    return {name: values.requires_grad_() for name, values in weights.items()}


def dropout(rows):
    """Tokens share one mask: drawing one for each would take longer than the rest of the step."""
    shape = rows.shape[1:] if len(rows) > LINES_A_PIECE * PIECES_A_STEP * 2 else rows.shape
    return rows * ((torch.rand(shape) > DROPOUT) / (1 - DROPOUT))


TORCH = Backend(
    lambda parts: torch.cat(list(parts), 1),
    lambda rows, lengths: torch.segment_reduce(rows, "sum", lengths=lengths),
    lambda rows, lengths: torch.segment_reduce(rows, "max", lengths=lengths),
    torch.exp,
    dropout,
)


def loss_of(scores, lines):
    is_sensitive = torch.tensor([bool(line.topics) for line in lines]).float()
    total = functional.binary_cross_entropy_with_logits(scores[:, SENSITIVE], is_sensitive, reduction="sum")
    if rows := [row for row, line in enumerate(lines) if line.topics and line.topics[0] != UNKNOWN]:
        labels = [lines[row].topics[0] for row in rows]
        topics = torch.tensor([list(TOPICS).index(label.removesuffix("-other")) for label in labels])
        is_other = torch.tensor([label.endswith("-other") for label in labels]).float()
        total += 0.5 * functional.cross_entropy(scores[rows, TOPIC], topics, reduction="sum")
        total += 0.3 * functional.binary_cross_entropy_with_logits(scores[rows, OTHER], is_other, reduction="sum")
    return total / len(lines)


def fit(always, plain, known, seed):
    torch.manual_seed(seed)
    rng, steps = random.Random(seed), []
    for _ in range(EPOCHS):
        pieces = always + rng.sample(plain, int(PLAIN_SHARE * len(plain)))
        steps += batched(rng.sample(pieces, len(pieces)), PIECES_A_STEP)
    weights = new_weights(network.batch_of([known[always[0][0].text]]))
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, total_steps=len(steps), pct_start=0.1)
    for pieces in steps:
        lines = [line for piece in pieces for line in piece]
        turns = [Turn(line.speaker, line.after_silence or not n) for piece in pieces for n, line in enumerate(piece)]
        batch = Batch(*map(torch.from_numpy, network.batch_of([known[line.text] for line in lines])))
        gists = network.gists(weights, batch, TORCH)
        scores = network.scores(weights, gists, torch.from_numpy(network.context_of(turns)), TORCH)
        optimiser.zero_grad()
        # A line is also judged alone, so that its gist does not lean on its neighbours'.
        (loss_of(scores, lines) + 0.5 * loss_of(network.linear(weights, "alone", dropout(gists)), lines)).backward()
        optimiser.step()
        schedule.step()
    return {name: values.detach().numpy() for name, values in weights.items() if not name.startswith("alone")}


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
        known = read_all(reader, always + plain, options.cache and options.cache / f"topics-{reader}.pickle")
        members = [fit(always, plain, known, seed) for seed in range(MEMBERS)]
        options.output.mkdir(parents=True, exist_ok=True)
        stacked = {name: np.stack([member[name] for member in members]).astype("f2") for name in members[0]}
        np.savez_compressed(options.output / f"{reader}.npz", **stacked)


if __name__ == "__main__":
    main()
