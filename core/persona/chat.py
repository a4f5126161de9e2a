"""Talk to a persona. The model words a reply; code keeps the boundaries, finds the memories and does the citing."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Literal

from likeness.core.base.errors import BadInput
from likeness.core.base.progress import Progress, Result, Work
from likeness.core.language.terms import terms
from likeness.core.llm.model import AwaitingAnswer, Model, UnusableReply
from likeness.core.llm.prompt import Prompt, Turn
from likeness.core.persona.boundaries import Boundary, boundary_of, reply_at
from likeness.core.persona.character import Statement
from likeness.core.persona.grounding import grounded
from likeness.core.persona.memory import Memory, Persona
from likeness.core.persona.prompts import persona_prompt, recall_size
from likeness.core.persona.withheld import Withheld
from likeness.core.privacy.cleared import Cleared, compose, join

LONGEST_MESSAGE = 4_000
MOST_TURNS = 12
NO_MODEL = "No model is set, so these are {name}'s own closest words, unchanged."
NO_REPLY = "The model gave no usable reply, so these are {name}'s own closest words, unchanged."
FROM_THE_WIKI = "This is a line that you wrote in the wiki, and not {name}'s own words."
NOTHING_CLOSE = "I have nothing in {name}'s own words about that."
CUT_OFF = "The reply was cut off."


@dataclass(frozen=True)
class Reply:
    """`mode` says who made it: the model, the person (`own_words`), or code (`boundary`, `unknown`)."""

    text: str
    mode: Literal["model", "own_words", "boundary", "unknown"]
    citations: tuple[Memory, ...] = ()
    notice: str = ""
    boundary: Boundary | None = None

    def as_record(self) -> dict[str, Any]:
        return {
            "reply": self.text,
            "mode": self.mode,
            "boundary": self.boundary,
            "notice": self.notice,
            "citations": [memory.as_record() for memory in self.citations],
        }


Stream = Generator[str, None, Reply]
"""Yields the reply in pieces, returns it whole, and is cancelled by closing it."""


@dataclass(frozen=True)
class Asked:
    """A question with what was found for it."""

    question: Cleared
    memories: Sequence[Memory]
    boundary: Boundary | None


class Chat:
    """One conversation, held in memory only."""

    def __init__(self, persona: Persona, model: Model | None, withheld: Withheld | None = None) -> None:
        self.persona, self.model, self.turns = persona, model, list[Turn]()
        self._withheld = withheld or Withheld()

    def say(self, message: str) -> Stream:
        if not message.strip():
            raise BadInput("The message is empty.", hint="Type a question.")
        if len(message) > LONGEST_MESSAGE:
            raise BadInput(f"A message may have up to {LONGEST_MESSAGE:,} characters.", hint="Shorten it.")
        if self.persona.refresh():
            self.turns.clear()  # They may quote what has just been forgotten.
        asked = self.look_up(message)
        reply = yield from self.answer(asked)
        if not reply.boundary:
            spoken = [Turn("user", asked.question), Turn("assistant", self.persona.gate.clear(reply.text))]
            self.turns = [*self.turns, *spoken][-MOST_TURNS:]
        return reply

    def look_up(self, message: str) -> Asked:
        """A question that names no subject, such as "Why?", takes that of the one before."""
        question = self.persona.gate.clear(message.encode(errors="replace").decode().strip())
        if boundary := boundary_of(message, self.persona.character.name):
            return Asked(question, (), boundary)
        query = join(" ", [self.turns[-2].text, question]) if self.turns and _follows_up(question) else question
        memories = self.persona.recall(query, *recall_size(self.model), self._withheld)
        can_tell = self.model is not None and not self.model.is_small
        return Asked(question, [memory for memory in memories if can_tell or not memory.is_doubtful], None)

    def prompt(self, asked: Asked, model: Model) -> Prompt:
        clear = self.persona.gate.clear
        samples = [
            Statement(clear(sample.answer), tuple(sample.message_ids))
            for sample in self.persona.samples
            if not self._withheld(sample.answer, sample.message_ids)
        ]
        character = self.persona.character.without(self._withheld)
        return persona_prompt(character, samples, asked.memories, self.turns, asked.question, model)

    def answer(self, asked: Asked) -> Stream:
        if asked.boundary or not self.model:
            reply = self.unaided(asked)
        else:
            prompt = self.prompt(asked, self.model)
            text, is_whole = yield from worded(self.model, prompt)
            if text:
                return (yield from self._checked(text, asked, prompt, self.model, is_whole=is_whole))
            reply = self.unaided(asked, model_failed=True)
        yield reply.text
        return reply

    def unaided(self, asked: Asked, *, model_failed: bool = False) -> Reply:
        """The reply that needs no model."""
        name = self.persona.character.name
        if asked.boundary:
            return Reply(reply_at(asked.boundary, name), "boundary", boundary=asked.boundary)
        if not (sure := [memory for memory in asked.memories if not memory.is_doubtful]):
            return Reply(compose(NOTHING_CLOSE, name=name), "unknown")
        said = {turn.text for turn in self.turns[-1:]}
        memories = sorted(sure, key=lambda memory: memory.text in said)
        notice = compose(NO_REPLY if model_failed else NO_MODEL, name=name)
        if memories[0].text == memories[0].fact:
            notice = compose(FROM_THE_WIKI, name=name)
        return Reply(memories[0].text, "own_words", tuple(memories), notice)

    def _checked(self, text: str, asked: Asked, prompt: Prompt, model: Model, *, is_whole: bool) -> Stream:
        with closing(grounded(text, self.persona, asked.memories, prompt, model)) as work:
            while True:
                try:
                    next(work)
                except StopIteration as end:
                    cited, notice = end.value
                    return Reply(text, "model", cited, " ".join(filter(None, [CUT_OFF * (not is_whole), notice])))
                yield ""  # The check can be cancelled too.


def worded(model: Model, prompt: Prompt) -> Generator[str, None, tuple[str, bool]]:
    """What the model wrote, which may be nothing, and whether it came to an end."""
    text = ""
    try:
        with closing(model.stream(prompt)) as pieces:
            for piece in pieces:
                text += piece
                yield piece
    except AwaitingAnswer:
        raise
    except UnusableReply:
        return text.strip(), False
    return text.strip(), True


def hear(stream: Generator[str, None, Result], show: Callable[[str], object] = lambda _: None) -> Work[Result]:
    """A stream as long work, with each piece handed to `show`."""
    with closing(stream):
        while True:
            yield Progress("Replying")
            try:
                show(next(stream))
            except StopIteration as end:
                result: Result = end.value
                return result


def _follows_up(question: str) -> bool:
    return not terms(question) - terms("tell happened next explain")
