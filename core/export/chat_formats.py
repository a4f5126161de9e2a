"""The `openai`, `sharegpt` and `alpaca` formats: a training file and an evaluation file."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from likeness.core.base.progress import Work
from likeness.core.export.folder import ExportFolder
from likeness.core.export.material import Material, Written
from likeness.core.export.pairs import Thread
from likeness.core.export.values import Identifier, Record
from likeness.core.privacy.cleared import Cleared, compose

EXAMPLE_EXCHANGES = 8
EXAMPLE_CHARACTERS = 5_000
"""With the system prompt, this stays near the 2,048 tokens at which trainers commonly cut."""


def openai_example(system: Cleared, thread: Thread) -> Record:
    turns = [turn for pair in thread for turn in (("user", pair.question), ("assistant", pair.answer))]
    return {"messages": [{"role": Identifier(role), "content": text} for role, text in [("system", system), *turns]]}


def sharegpt_example(system: Cleared, thread: Thread) -> Record:
    turns = [turn for pair in thread for turn in (("human", pair.question), ("gpt", pair.answer))]
    return {"conversations": [{"from": Identifier(who), "value": text} for who, text in turns], "system": system}


def alpaca_example(system: Cleared, thread: Thread) -> Record:
    """One pair each: the original Alpaca and most of its readers know no history, and would lose earlier turns."""
    (pair,) = thread
    return {"instruction": pair.question, "input": compose(""), "output": pair.answer, "system": system}


@dataclass(frozen=True)
class ChatFormat:
    """`columns` describes the files to LLaMA-Factory."""

    example: Callable[[Cleared, Thread], Record]
    suffix: str
    exchanges: int = EXAMPLE_EXCHANGES
    fewest_examples: int = 1
    columns: dict[str, str] | None = None

    def __call__(self, material: Material, folder: ExportFolder) -> Work[Written]:
        examples, turns = {}, 0
        for name, threads in (("train", material.train()), ("eval", material.held_out())):
            if name == "train" or material.split.held:  # Loaders refuse an empty file.
                examples[name], pairs = yield from self._write(material, folder, name + self.suffix, threads)
                turns += 2 * pairs
        if self.columns:
            columns = {name: Identifier(column) for name, column in self.columns.items()}
            shape: Record = {"formatting": Identifier(material.options.format), "columns": columns}
            files = {f"likeness_{name}": Identifier(name + self.suffix) for name in examples}
            folder.json("dataset_info.json", {name: {"file_name": file, **shape} for name, file in files.items()})
        few = examples["train"] < self.fewest_examples
        warnings = (f"Fine-tuning needs at least {self.fewest_examples} examples; this export has fewer.",) * few
        return Written(tuple(name + self.suffix for name in examples), turns, warnings=warnings)

    def _write(
        self, material: Material, folder: ExportFolder, name: str, threads: Iterator[Thread]
    ) -> Work[tuple[int, int]]:
        system, pairs = material.profile.system_prompt, 0
        with folder.open_lines(name, as_array=self.suffix == ".json") as lines:

            def write(thread: Thread) -> None:
                nonlocal pairs
                lines.extend(self.example(system, piece) for piece in pieces(thread, self.exchanges))
                pairs += len(thread)

            yield from material.each(threads, write, f"Writing {name}")
        return lines.count, pairs


def pieces(thread: Thread, exchanges: int = EXAMPLE_EXCHANGES) -> Iterator[Thread]:
    """Cut a thread into examples that a trainer takes whole."""
    piece: Thread = []
    characters = 0
    for pair in thread:
        length = len(pair.question) + len(pair.answer)
        if piece and (len(piece) >= exchanges or characters + length > EXAMPLE_CHARACTERS):
            yield piece
            piece, characters = [], 0
        piece.append(pair)
        characters += length
    if piece:
        yield piece


OPENAI = ChatFormat(openai_example, ".jsonl", fewest_examples=10)
SHAREGPT = ChatFormat(sharegpt_example, ".json", columns={"messages": "conversations", "system": "system"})
ALPACA = ChatFormat(
    alpaca_example,
    ".json",
    exchanges=1,
    columns={"prompt": "instruction", "query": "input", "response": "output", "system": "system"},
)
