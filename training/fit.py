"""Fit the selector's weights.

python training/fit.py [--chats FOLDER] [--leave-out CHAT] [--output FOLDER] [--only english] [--hold-out]
                       [--cache FOLDER]

FOLDER holds labelled chats, each a `_chat.txt` with a `gold.json`. They teach only what is worth keeping.
With --hold-out, a tenth of the examples is scored and not fitted on, and nothing is written.
"""

import argparse
import json
import pickle
import random
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from examples import FOLDER, Mark, read_chat, read_file
from torch.nn import functional

from likeness.core.base.batches import batched
from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.embedding.encoder import open_encoder
from likeness.core.facts.selector import labels
from likeness.core.facts.selector.judging import ENCODERS, WEIGHTS
from likeness.core.facts.selector.network import (
    CONTEXT_SLOTS,
    NOBODY,
    SHAPE_FEATURES,
    Backend,
    Batch,
    Line,
    batch_of,
    forward,
)
from likeness.core.language.names import name_key
from likeness.core.privacy.cleared import lowered

WIDTH, NARROW = 96, 32
MEMBERS = {"english": 2, "multilingual": 3}
EPOCHS = 14
LINES_A_PIECE, PIECES_A_STEP = 16, 4
DROPOUT = 0.2
UNKNOWN = -100
ROUGH_KINDS = {
    **{kind: kind for kind in ("education", "health", "home", "pet", "plan", "work")},
    **dict.fromkeys(("family", "friend", "partner"), "people"),
    **dict.fromkeys(("like", "dislike"), "taste interest"),
    "background": "self origin",
    "event": "event origin",
    "habit": "habit interest self",
    "value": "belief thinking self",
}
CLASS_OF = {role: kind for kind, roles in labels.ROLES.items() for role in roles}


def labelled_chat(folder):
    """Only the weight and a rough kind, marked with "?", are known of these examples."""
    speakers = json.loads((folder / "gold.json").read_text(encoding="utf-8"))["speakers"]
    facts = sorted((fact for side in speakers.values() for fact in side["facts"]), key=lambda fact: fact["key"])
    told = {stamp: (f"?{fact['kind']}", 1 + 2 * fact["key"]) for fact in facts for stamp in fact["evidence"]}
    talk = read_chat(folder)
    for example in talk:
        example.kind, example.weight = told.get(example.time, ("?", 0))
    return talk


def with_other_names(talks, rng):
    """The same conversations with their names exchanged, so that a name is known by its place in the sentence."""
    pools = {}
    for example in (example for talk in talks for example in talk):
        for mark in filter(lambda mark: mark.is_name, example.marks):
            pools.setdefault(CLASS_OF.get(mark.tag, mark.tag), []).append(example.text[mark.start : mark.end])

    def renamed(example):
        text, marks, position = "", [], 0
        for mark in example.marks:
            words = example.text[mark.start : mark.end]
            if mark.is_name and mark.tag != "title":
                other = rng.choice(pools[CLASS_OF.get(mark.tag, mark.tag)])
                words = other.lower() if words.islower() else other.title()
            text += example.text[position : mark.start]
            marks.append(Mark(len(text), len(text) + len(words), mark.tag, mark.is_name))
            text, position = text + words, mark.end
        return replace(example, text=text + example.text[position:], marks=marks)

    return [[renamed(example) for example in talk] for talk in talks]


def line_targets(example):
    is_fact, is_full = example.weight > 0, not example.kind.startswith("?")
    kinds = [example.kind] if is_full else ROUGH_KINDS[example.kind[1:]].split() if is_fact else labels.REASONS
    return {
        "keep": is_fact,
        "key": example.weight == 3,
        "weight": example.weight - 1 if is_fact and is_full else UNKNOWN,
        "kind": [kind in kinds for kind in labels.KINDS + labels.REASONS],
        "ended": example.ended if is_fact and is_full else UNKNOWN,
        "new": example.new if example.kind in ("work", "home", "event") else UNKNOWN,
    }


def token_targets(example, span):
    if example.kind.startswith("?") or span[0] == span[1]:
        return {"word": UNKNOWN, "tag": UNKNOWN}
    mark = next((mark for mark in example.marks if mark.start < span[1] and span[0] < mark.end), None)
    if mark is None:
        return {"word": 0, "tag": UNKNOWN}
    has_role = mark.tag in CLASS_OF
    word = mark.tag if not has_role else CLASS_OF[mark.tag] if mark.is_name else "role"
    tag = labels.TAGS.index(mark.tag) if has_role else 0 if word in labels.ROLES else UNKNOWN
    return {"word": labels.CLASSES.index(word), "tag": tag}


def pieces_of(talks, encoder, known):
    """Runs of lines with their targets. `known` keeps what the encoder has read."""
    texts = list({lowered(example.text) for talk in talks for example in talk} - known.keys())
    for batch in batched(texts, 2_000):
        read = (own._replace(states=own.states.astype("f2")) for own in encoder.read(batch))
        known.update(zip(batch, read, strict=True))
    pieces = []
    for talk in talks:
        for start in range(0, len(talk), LINES_A_PIECE):
            run = talk[start : start + LINES_A_PIECE]
            read = [known[lowered(example.text)] for example in run]
            rows = [line_targets(example) for example in run]
            marks = [token_targets(e, span) for e, own in zip(run, read, strict=True) for span in own.spans]
            targets = {name: np.array([row[name] for row in part], int) for part in (rows, marks) for name in part[0]}
            batch = batch_of([Line(e.text, e.speaker, e.after_silence) for e in run], read)
            pieces.append((batch._replace(tokens=batch.tokens.astype("f2")), targets))
    return pieces


def joined(pieces):
    starts = np.cumsum([0, *(len(batch.context) for batch, _ in pieces)])
    moved = [
        (b.tokens, b.owner + start, np.where(b.context == NOBODY, NOBODY, b.context + start))
        for (b, _), start in zip(pieces, starts, strict=False)
    ]
    targets = {name: np.concatenate([own[name] for _, own in pieces]) for name in pieces[0][1]}
    tokens, owner, context = map(np.concatenate, zip(*moved, strict=True))
    return Batch(torch.from_numpy(tokens).float().numpy(), owner, context), targets


def new_weights(dimensions):
    def width(columns):
        return max(column.stop for column in columns.values())

    shapes = {
        "token": (dimensions + SHAPE_FEATURES, WIDTH),
        "window": (3 * WIDTH, WIDTH),
        "attention": (WIDTH, 2),
        "line": (2 * WIDTH + dimensions + SHAPE_FEATURES + 2, WIDTH),
        "seen": (WIDTH, NARROW),
        "context": (WIDTH + CONTEXT_SLOTS * NARROW, WIDTH),
        "setting": (WIDTH, NARROW),
        "tagging": (WIDTH + NARROW, 2 * NARROW),
        "verdict": (WIDTH, width(labels.OF_A_LINE)),
        "tag": (WIDTH + 2 * NARROW, width(labels.OF_A_TOKEN)),
    }
    weights = {name: torch.randn(shape) * shape[0] ** -0.5 for name, shape in shapes.items()}
    weights |= {f"{name}_bias": torch.zeros(shape[1]) for name, shape in shapes.items()}
    return {name: values.requires_grad_() for name, values in weights.items()}


MASKS = (torch.rand(1 << 23, generator=torch.Generator().manual_seed(0)) > DROPOUT) / (1 - DROPOUT)


def dropout(rows):
    """Drawing a new mask each time would take longer than the rest of the step."""
    start = int(torch.randint(len(MASKS) - rows.numel(), ()))
    return rows * MASKS[start : start + rows.numel()].view(rows.shape)


TORCH = Backend(
    lambda parts: torch.cat(list(parts), 1),
    lambda rows, owner: torch.zeros(int(owner[-1]) + 1, rows.shape[1]).index_add(0, owner, rows),
    torch.exp,
    lambda rows, steps: rows.roll(steps, 0),
    dropout,
)
EMPHASIS = {
    "keep": 2,
    "key": 1,
    "weight": 0.3,
    "kind": 1,
    "ended": 0.8,
    "new": 0.8,
    "word": 8,
    "tag": 1,
}


def loss_of(outputs, targets):
    total = 0
    for scores, columns in zip(outputs, (labels.OF_A_LINE, labels.OF_A_TOKEN), strict=True):
        for name, column in columns.items():
            wanted = torch.from_numpy(targets[name])
            if name == "kind":  # Any of the kinds that the label allows is right.
                total -= scores[:, column].log_softmax(1).masked_fill(wanted == 0, -1e9).logsumexp(1).mean()
                continue
            own, wanted = scores[wanted != UNKNOWN, column], wanted[wanted != UNKNOWN]
            if len(wanted) and own.shape[1] == 1:
                total += EMPHASIS[name] * functional.binary_cross_entropy_with_logits(own[:, 0], wanted.float())
            elif len(wanted):
                total += EMPHASIS[name] * functional.cross_entropy(own, wanted)
    return total


def fit(versions, seed):
    """`versions` hold the same pieces under different names; each epoch takes the next."""
    torch.manual_seed(seed)
    rng, weights = random.Random(seed), new_weights(versions[0][0][0].tokens.shape[1] - SHAPE_FEATURES)
    steps = range(0, min(map(len, versions)), PIECES_A_STEP)
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=EPOCHS * len(steps), pct_start=0.1)
    for epoch in range(EPOCHS):
        pieces = rng.sample(versions[(epoch + seed) % len(versions)], min(map(len, versions)))
        for start in steps:
            batch, targets = joined(pieces[start : start + PIECES_A_STEP])
            optimiser.zero_grad()
            loss_of(forward(weights, Batch(*map(torch.from_numpy, batch)), TORCH), targets).backward()
            optimiser.step()
            schedule.step()
    return {name: values.detach().numpy() for name, values in weights.items()}


def report(members, pieces):
    batch, targets = joined(pieces)
    outputs = [np.mean(part, axis=0) for part in zip(*(forward(member, batch) for member in members), strict=True)]
    for scores, columns in zip(outputs, (labels.OF_A_LINE, labels.OF_A_TOKEN), strict=True):
        for name, column in columns.items():
            wanted = targets[name].argmax(1) if name == "kind" else targets[name]
            own, wanted = scores[wanted != UNKNOWN, column], wanted[wanted != UNKNOWN]
            chosen = own[:, 0] > 0 if own.shape[1] == 1 else own.argmax(1)
            if name in ("kind", "weight"):
                print(f"{name}: accuracy {np.mean(chosen == wanted):.2f} of {len(wanted)}")
            else:
                right = np.sum((chosen == wanted) & (wanted > 0))
                precision, recall = right / max(1, np.sum(chosen > 0)), right / max(1, np.sum(wanted > 0))
                print(f"{name}: precision {precision:.2f}, recall {recall:.2f} of {np.sum(wanted > 0)}")


def versions_of(reader, chats, hold_out, known):
    encoder = finish(open_encoder(Settings(embedding_model=ENCODERS[reader], embedding_device="cpu")))
    versions, held, by_language = [[], [], []], [], {}
    for path in sorted(FOLDER.glob("en-*.txt" if reader == "english" else "*.txt")):
        by_language.setdefault(path.name[:2], []).extend(read_file(path))
    for language, talks in by_language.items():
        if language == "en" and reader != "english":  # English carries over, but must not drown the others.
            for number, version in enumerate(versions):
                version += pieces_of(talks[number::6], encoder, known)
            continue
        held += pieces_of(talks[4::10], encoder, known) * hold_out
        talks = [talk for place, talk in enumerate(talks) if place % 10 != 4 or not hold_out]
        for number, version in enumerate(versions):
            version += pieces_of(with_other_names(talks, random.Random(number)) if number else talks, encoder, known)
    real = [labelled_chat(chat) for chat in chats if reader == "english"]
    real = pieces_of([*real, *(talk[LINES_A_PIECE // 2 :] for talk in real)], encoder, known)
    return [version + real for version in versions], held


def role_words():
    """The words that the examples nearly always mark with one role."""
    seen = defaultdict(Counter)
    for example in (e for path in FOLDER.glob("*.txt") for talk in read_file(path) for e in talk):
        for mark in (mark for mark in example.marks if mark.tag in CLASS_OF and not mark.is_name):
            seen[name_key(example.text[mark.start : mark.end])][mark.tag] += 1
    usual = {word: tags.most_common(1)[0] for word, tags in sorted(seen.items())}
    return {word: tag for word, (tag, count) in usual.items() if count >= max(2, 0.85 * seen[word].total())}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--chats", type=Path)
    parser.add_argument("--leave-out", default="")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    parser.add_argument("--only", choices=list(ENCODERS))
    parser.add_argument("--cache", type=Path, help="Keep what the encoder has read here. It holds the chats' text.")
    parser.add_argument("--hold-out", action="store_true")
    torch.set_num_threads(1)  # The steps are too small to share out.
    options = parser.parse_args()
    found = sorted(options.chats.glob("*/gold.json")) if options.chats else []
    chats = [path.parent for path in found if path.parent.name != options.leave_out]
    for reader in [options.only] if options.only else ENCODERS:
        cache = options.cache and options.cache / f"{reader}.pickle"
        known = pickle.loads(cache.read_bytes()) if cache and cache.exists() else {}
        cached, (versions, held) = len(known), versions_of(reader, chats, options.hold_out, known)
        if cache and len(known) > cached:
            cache.write_bytes(pickle.dumps(known))
        members = [fit(versions, seed) for seed in range(MEMBERS[reader])]
        if options.hold_out:
            report(members, held)
        else:
            options.output.mkdir(parents=True, exist_ok=True)
            stacked = {name: np.stack([member[name] for member in members]).astype("f2") for name in members[0]}
            (options.output / "roles.json").write_text(json.dumps(role_words(), ensure_ascii=False, indent=0), "utf-8")
            np.savez_compressed(options.output / f"{reader}.npz", **stacked)


if __name__ == "__main__":
    main()
