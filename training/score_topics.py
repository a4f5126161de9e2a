"""Score the judge of sensitive topics on labelled chats, each with English weights that were fitted without it.

python training/score_topics.py CHATS [--cache FOLDER] [--keep FOLDER]

A disclosure is found when half of its messages are flagged. A flag is right if its message is part of a disclosure.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from fit_topics import CHAT_REPEATS, examples_for, fit, labelled_chat, pieces_of, prepared, read_all, save

from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.embedding.encoder import open_encoder
from likeness.core.language.sentences import is_question
from likeness.core.topics.judge import LEAST_SENSITIVE
from likeness.core.topics.looking import look
from likeness.core.topics.network import Turn

THRESHOLDS = sorted({0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, LEAST_SENSITIVE})


def tally(folder, talk, chances):
    """For each threshold: disclosures found, disclosures, right flags, flags."""
    speakers = json.loads((folder / "gold.json").read_text(encoding="utf-8"))["speakers"]
    disclosures = [set(item["evidence"]) for side in speakers.values() for item in side["sensitive"]]
    for threshold in THRESHOLDS:
        flagged = {example.time for example, chance in zip(talk, chances, strict=True) if chance >= threshold}
        found = sum(2 * len(times & flagged) >= len(times) for times in disclosures)
        yield found, len(disclosures), len(flagged & set().union(*disclosures)), len(flagged)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("chats", type=Path)
    parser.add_argument("--cache", type=Path, help="As in fit_topics.py.")
    parser.add_argument("--keep", type=Path, help="Write each chat's weights here, for leave_one_out.py.")
    options = parser.parse_args()
    talks = {path.parent: labelled_chat(path.parent) for path in sorted(options.chats.glob("*/gold.json"))}
    always, plain = examples_for("english")
    known = read_all("english", [*always, *plain, *talks.values()], options.cache)
    always, plain = ([prepared(piece, known) for piece in pieces] for pieces in (always, plain))
    encoder, tallies = finish(open_encoder(Settings(embedding_device="cpu"))), []
    for folder, talk in talks.items():
        real = [prepared(piece, known) for piece in pieces_of(own for own in talks.values() if own is not talk)]
        judge = fit(always + CHAT_REPEATS * real, plain)
        if options.keep:
            save(judge, options.keep / folder.name / "english.npz")
        texts = [example.text for example in talk]
        rows = look([(text, (0, len(text))) for text in texts], encoder, judge).rows
        turns = [Turn(example.speaker, example.after_silence, is_question(example.text)) for example in talk]
        chances, *_ = judge.verdicts(rows, turns)
        tallies.append(list(tally(folder, talk, chances)))
    for threshold, (found, wanted, right, raised) in zip(THRESHOLDS, np.sum(tallies, axis=0), strict=True):
        figures = f"recall {found / wanted:.2f} of {wanted}, precision {right / max(raised, 1):.2f} of {raised}"
        print(f"from {threshold:.2f}: {figures}{' (in use)' * (threshold == LEAST_SENSITIVE)}")


if __name__ == "__main__":
    main()
