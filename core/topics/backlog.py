"""Judge the messages that wait for it, the newest first. It can stop, or be killed, at any point."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from likeness.core.base.batches import batched
from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.embedding.encoder import model_name, open_encoder
from likeness.core.facts.selector.judging import ENCODERS, reading_settings
from likeness.core.facts.selector.selecting import reader_for
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.privacy.topic_records import record_judged, unjudged, unjudged_in_runs
from likeness.core.privacy.topics import TopicFlag
from likeness.core.search.embedding import WORTH_A_GPU, keep_vectors
from likeness.core.topics.judge import load_judge
from likeness.core.topics.looking import look
from likeness.core.topics.stretches import Line, stretches

STAGE, SHARED_STAGE = "Looking for sensitive topics", "Preparing search by meaning"
MESSAGES_A_STEP = 2_000
CHARACTERS_A_STEP = 400_000
CHARACTERS_A_RUN = 80_000
"""What the encoder reads between two signs of progress."""
SHOWS_ITS_LANGUAGE = 20
"""Lines. Shorter stretches take the language that they have together."""


def judge_backlog(dataset: Dataset, settings: Settings, *, only_shared: bool = False) -> Work[None]:
    """Raises `ModelUnavailable`. Where the judge's encoder is also the search model, search gets the vectors.

    With `only_shared`, the other messages are left waiting.
    """
    with Catalog(dataset) as catalog:
        seqs = unjudged_in_runs(catalog)
    done, stage = 0, SHARED_STAGE if only_shared else STAGE
    while done < len(seqs):
        left = len(seqs) - done
        with Catalog(dataset) as catalog:  # Anew for each step, since it may be rebuilt meanwhile.
            waiting, taken = _next_step(catalog, seqs[max(0, left - MESSAGES_A_STEP) : left][::-1])
            by_reader = _by_reader(list(stretches(catalog, waiting)))
        yield (progress := Progress(stage, done, len(seqs)))
        judged, flags = {message.seq: message for message in waiting}, list[TopicFlag]()
        for reader, lines in by_reader.items():
            is_shared = ENCODERS[reader] == model_name(settings)
            if only_shared and not is_shared:
                for line in lines:
                    judged.pop(line.message.seq, None)
                continue
            chosen = reading_settings(reader, settings)
            encoder, judge = (yield from open_encoder(chosen, bulk=len(seqs) >= WORTH_A_GPU)), load_judge(reader)
            rows = []
            for run in _runs(lines):
                yield progress
                seen = look([(line.passage, line.part) for line in run], encoder, judge)
                rows.append(seen.rows)
                if is_shared:
                    keep_vectors(dataset, encoder.name, {line.message.seq for line in run}, seen.vectors)
            flags += judge.flags(np.concatenate(rows), lines)
        with Catalog(dataset) as catalog:
            record_judged(catalog, judged.values(), flags)
        done += taken


def _next_step(catalog: Catalog, seqs: Sequence[int]) -> tuple[list[ClearedMessage], int]:
    """The messages that still wait among the first of these, and how many of these that deals with."""
    waiting: list[ClearedMessage] = []
    taken = size = 0
    for batch in batched(seqs, 50):
        messages = catalog.by_seq(unjudged(catalog, among=batch)).values()
        waiting, taken = [*waiting, *messages], taken + len(batch)
        if (size := size + sum(len(message.content) for message in messages)) > CHARACTERS_A_STEP:
            break
    return waiting, taken


def _by_reader(found: Sequence[list[Line]]) -> dict[str, list[Line]]:
    short = [line for stretch in found if len(stretch) < SHOWS_ITS_LANGUAGE for line in stretch]
    by_reader: dict[str, list[Line]] = defaultdict(list)
    for lines in filter(None, [short, *(stretch for stretch in found if len(stretch) >= SHOWS_ITS_LANGUAGE)]):
        by_reader[reader_for(line.passage for line in lines)] += lines
    return by_reader


def _runs(lines: Sequence[Line]) -> Iterator[list[Line]]:
    run: list[Line] = []
    size = 0
    for passage, own in groupby(lines, lambda line: line.passage):
        if size > CHARACTERS_A_RUN:
            yield run
            run, size = [], 0
        run += own
        size += len(passage.encode(errors="replace")) + 8  # Other scripts have more tokens to a character.
    yield run
