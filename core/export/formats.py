"""The formats of an export. The command line, the app and the Python interface all offer this list."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from likeness.core.base.errors import BadInput

if TYPE_CHECKING:
    from likeness.core.export.material import Writer


@dataclass(frozen=True)
class Format:
    """`writer` is `module:name` under `likeness.core`. It is loaded on first use, so that `--help` stays quick."""

    about: str
    writer: str

    def load_writer(self) -> "Writer":
        writer: Writer = resolve_name(f"likeness.core.{self.writer}")
        return writer


TRAINING, TUNING, KIT = "training", "tuning", "persona"
FORMATS = {
    TRAINING: Format("The folder that persona-model-trainer reads.", "export.training:write_training"),
    TUNING: Format(
        "Examples, and a script that trains a model on them with a GPU, a Mac or a CPU.", "export.tuning:write_tuning"
    ),
    "openai": Format(
        "Conversations for OpenAI fine-tuning, in a train and an evaluation file.", "export.chat_formats:OPENAI"
    ),
    "sharegpt": Format(
        "Conversations in ShareGPT form, in a train and an evaluation file.", "export.chat_formats:SHAREGPT"
    ),
    "alpaca": Format(
        "Single questions and answers in Alpaca form, in a train and an evaluation file.", "export.chat_formats:ALPACA"
    ),
    KIT: Format(
        "A kit that lets any model speak as the person: a system prompt, samples, a search index and pairs.",
        "persona.kit:write_kit",
    ),
}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise BadInput(f"There is no format {name}.", hint=f"Choose one of: {', '.join(FORMATS)}.")
    return FORMATS[name]
