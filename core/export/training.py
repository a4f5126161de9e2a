"""The layout that persona-model-trainer reads: `raw/` and `conversations.jsonl`, a turn on each line."""

import shlex
from collections.abc import Iterator
from itertools import count
from pathlib import Path, PurePosixPath

from likeness.core.base.batches import batched
from likeness.core.base.library import slugify
from likeness.core.base.progress import Progress, Work
from likeness.core.export.folder import ExportFolder
from likeness.core.export.manifest import PROBES
from likeness.core.export.material import Material, Written
from likeness.core.export.pairs import Pair, Thread
from likeness.core.export.values import Identifier, Record

CONVERSATIONS = "conversations.jsonl"
RAW = "raw"
TRAINER_EVAL_SHARE = 0.1
SHORTEST_PROMPT, SHORTEST_REPLY = 3, 5
FEWEST_SAMPLES = 50
MESSAGES_PER_STEP = 2_000


def trainer_keeps(pair: Pair) -> bool:
    return len(pair.question.strip()) >= SHORTEST_PROMPT and len(pair.answer.strip()) >= SHORTEST_REPLY


def trainer_command(slug: str, folder: Path) -> str:
    """MODEL stands for the base model that the user will tune."""
    arguments = ["--slug", slug, "--model", "MODEL", "--source", str(folder), "--probes", str(folder / PROBES)]
    return shlex.join(["bash", "skills/persona-model-trainer/scripts/pipeline.sh", *arguments])


def write_training(material: Material, folder: ExportFolder) -> Work[Written]:
    """The trainer takes its evaluation set from the end of `conversations.jsonl`, so the held-out pairs go there."""
    folder.subfolder(RAW)  # Without one, the trainer would read ./training/raw/, which may be another export.
    raw_turns = raw_words = 0
    in_raw = not (material.options.wiki_only or material.options.prompts_only)
    if in_raw and material.options.has_dialogue:
        raw_turns, raw_words = yield from _write_dialogue(material, folder)
    elif in_raw:
        raw_turns, raw_words = yield from _write_messages(material, folder)
    with folder.open_lines(CONVERSATIONS) as lines:
        distilled = (thread for thread in material.train() if not (in_raw and _is_dialogue(thread)))
        for threads in (distilled, material.held_out()):
            yield from material.each(threads, lambda thread: lines.extend(_turns(thread)), "Writing pairs")
    few = (raw_turns + lines.count) // 2 < FEWEST_SAMPLES
    warnings = (f"The trainer advises at least {FEWEST_SAMPLES} samples, and this export has fewer.",) if few else ()
    return Written((CONVERSATIONS,), lines.count, raw_turns, raw_words, warnings)


def _write_messages(material: Material, folder: ExportFolder) -> Work[tuple[int, int]]:
    options, total = material.options, material.catalog.count()
    files = {source.label: source.file_name for source in reversed(material.catalog.sources())}
    taken: set[str] = set()
    turns = words = 0
    for label, file_name in files.items():
        if options.sources and label not in options.sources:
            continue
        name = _free_name(material.pseudonyms.label(file_name), taken)
        with folder.open_lines(f"{RAW}/{name}") as lines:
            for records in batched(material.records(label), MESSAGES_PER_STEP):
                lines.extend(records)
                turns += len(records)
                words += sum(len(record["content"].split()) for record in records)
                yield Progress("Writing messages", turns, total)
        if not lines.count:
            (folder.path / RAW / name).unlink()
    return turns, words


def _write_dialogue(material: Material, folder: ExportFolder) -> Work[tuple[int, int]]:
    words = 0
    with folder.open_lines(f"{RAW}/dialogue.jsonl") as lines:

        def write(thread: Thread) -> None:
            nonlocal words
            lines.extend(_turns(thread))
            words += sum(len(pair.question.split()) + len(pair.answer.split()) for pair in thread)

        yield from material.each(filter(_is_dialogue, material.train()), write, "Writing dialogue")
    return lines.count, words


def _is_dialogue(thread: Thread) -> bool:
    return thread[0].kind in ("reply", "writing")


def _turns(thread: Thread) -> Iterator[Record]:
    for pair in thread:
        yield {"role": Identifier("user"), "content": pair.question}
        yield {"role": Identifier("assistant"), "content": pair.answer}


def _free_name(file_name: str, taken: set[str]) -> str:
    """Masks and pseudonyms can make two names one."""
    stem = PurePosixPath(file_name).stem
    stem = stem if stem.replace("-", "").replace("_", "").isalnum() else slugify(stem) or "source"
    names = (f"{stem}.jsonl" if number == 1 else f"{stem}-{number}.jsonl" for number in count(1))
    name = next(name for name in names if name.lower() not in taken)
    taken.add(name.lower())
    return name
