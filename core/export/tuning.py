"""The `tuning` format: examples for TRL and mlx-lm, a script that trains on them, and a Modelfile for the result."""

import math
import re
import shlex
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files
from itertools import cycle, islice
from pathlib import Path

from likeness.core.base.progress import Work
from likeness.core.base.text import counted, one_line
from likeness.core.export.folder import ExportFolder
from likeness.core.export.material import Material, Written
from likeness.core.export.pairs import Thread
from likeness.core.export.tuning_examples import defused, examples
from likeness.core.export.values import Identifier, Record
from likeness.core.privacy.cleared import Cleared
from likeness.core.privacy.gate import Gate

TRAIN, VALID, SCRIPT, MODELFILE, README = "train.jsonl", "valid.jsonl", "train.py", "Modelfile", "README.md"
MADE_BY_TRAINING = ("tuned/", "adapters/", ".venv/", "__pycache__/")
"""What following the README adds to a copy."""
BATCH, EPOCHS = 4, 3
LONGEST_SYSTEM = 80
SHIPPED = files("likeness.core.export") / "tuning_files"


def write_tuning(material: Material, folder: ExportFolder) -> Work[Written]:
    system = system_line(material.catalog.gate, material.profile.introduction)
    tally: Counter[str] = Counter()
    names = (TRAIN, VALID) if material.split.held else (TRAIN,)  # Loaders refuse an empty file.
    for name, threads in zip(names, (material.train(), material.held_out()), strict=False):
        yield from _write_examples(material, folder, name, system, threads, tally)
    folder.scan(MODELFILE, system)
    for name in (SCRIPT, "requirements.txt", MODELFILE):
        with folder.binary(name) as file:
            file.write((modelfile(system) if name == MODELFILE else _shipped(name)).encode())
    warnings = [
        f"{name} repeats its {counted(tally[name], 'example')} to fill a batch of {BATCH}, which mlx-lm needs."
        for name in names
        if 0 < tally[name] < BATCH
    ]
    if tally["shortened"]:
        warnings.append(f"{counted(tally['shortened'], 'long example')} had to be shortened to fit the trainers.")
    return Written(names, 2 * (tally[TRAIN] + tally[VALID]), warnings=tuple(warnings))


def system_line(gate: Gate, introduction: str) -> Cleared:
    """A Modelfile can escape nothing, and Ollama drops what is unprintable: so there are no quotes to close it with."""
    plain = "".join(character for character in one_line(introduction) if character.isprintable())
    return defused(gate.clear(plain.replace('"', "'")[:LONGEST_SYSTEM].strip()))


def modelfile(system: Cleared) -> str:
    return _shipped("Modelfile.txt") + f'SYSTEM """{system}"""\n'


def readme(slug: str, version: str, training_pairs: int) -> str:
    steps = EPOCHS * math.ceil(max(training_pairs, 1) / BATCH)
    return _shipped(README).format(slug=slug, version=version, model=ollama_name(slug, version), steps=steps)


def ollama_name(slug: str, version: str) -> str:
    """The name by which Likeness finds a version's model. Ollama takes only plain letters."""
    plain = slug if re.fullmatch(r"[A-Za-z0-9_.-]+", slug) else sha256(slug.encode()).hexdigest()[:8]
    return f"likeness-{plain}:{version}".lower()


def next_step(slug: str, version: str, copy: Path | None) -> tuple[str, str]:
    """A sentence, and the command that follows it."""
    if copy:
        sentence = f"To train, install {copy / 'requirements.txt'} as README.md there shows, and run:"
        return sentence, shlex.join(["python", str(copy / SCRIPT)])
    command = ["likeness", "export", "copy", version, "--slug", slug, "--output", f"{slug}-{version}"]
    return "To train, copy it out and follow its README.md:", shlex.join(command)


def _write_examples(
    material: Material, folder: ExportFolder, name: str, system: Cleared, threads: Iterator[Thread], tally: Counter[str]
) -> Work[None]:
    first: list[Record] = []
    with folder.open_lines(name) as lines:

        def write(thread: Thread) -> None:
            for example in examples(system, thread):
                record = _record(system, example.turns)
                lines.add(record)
                tally[name] += 1
                tally["shortened"] += example.is_shortened
                if len(first) < BATCH:
                    first.append(record)

        yield from material.each(threads, write, f"Writing {name}")
        lines.extend(islice(cycle(first), BATCH - len(first)))


def _record(system: Cleared, turns: list[Cleared]) -> Record:
    spoken = [("system", system), *zip(cycle(("user", "assistant")), turns)]
    return {"messages": [{"role": Identifier(role), "content": text} for role, text in spoken]}


def _shipped(name: str) -> str:
    return (SHIPPED / name).read_text(encoding="utf-8")
