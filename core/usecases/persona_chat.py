"""Talk to the persona of a dataset, or of a kit."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Self

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Work, finish
from likeness.core.base.settings import Settings
from likeness.core.persona.chat import LONGEST_MESSAGE, Chat, Reply, hear
from likeness.core.persona.memory import Memory, Persona
from likeness.core.usecases.leaving import judge_if_possible

if TYPE_CHECKING:
    from likeness.core.llm.model import Model

__all__ = ["LONGEST_MESSAGE", "ChatSession", "Memory", "Reply", "open_chat", "open_persona"]


class ChatSession:
    """Nothing of it is saved. For one thread at a time; close it afterwards."""

    def __init__(self, chat: Chat) -> None:
        self.name, self.notice, self.model = chat.persona.character.name, chat.persona.notice, chat.model
        self._chat = chat

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._chat.persona.close()

    def say(self, message: str, show: Callable[[str], object] = lambda _: None) -> Work[Reply]:
        """`show` gets the reply piece by piece."""
        return (yield from hear(self._chat.say(message), show))

    def start_afresh(self) -> None:
        self._chat.turns.clear()


def open_chat(subject: Dataset | Path, settings: Settings, model: "Model | None") -> Work[ChatSession]:
    """Give a model that was opened without a dataset, so that it keeps no reply on disk."""
    return ChatSession(Chat((yield from open_persona(subject, settings)), model))


def open_persona(subject: Dataset | Path, settings: Settings) -> Work[Persona]:
    """A path is a kit's folder."""
    if isinstance(subject, Path):
        from likeness.core.persona.from_kit import open_kit

        return (yield from open_kit(subject, settings))
    from likeness.core.persona.from_dataset import open_dataset_persona

    yield from judge_if_possible(subject, settings)  # It is the owner's own use, so it goes on without the judge.
    return (yield from open_dataset_persona(subject, settings, lambda: finish(judge_if_possible(subject, settings))))
