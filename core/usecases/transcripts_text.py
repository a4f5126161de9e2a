"""A transcript as a document, with all that looks private masked before any of it is stored."""

from collections.abc import Sequence

from likeness.core.base.dataset import Dataset
from likeness.core.base.message import OWNER, Message
from likeness.core.base.text import counted, shorten
from likeness.core.language.sentences import sentences
from likeness.core.privacy.decisions import load_decisions
from likeness.core.privacy.flagging import Flagger
from likeness.core.privacy.gate import Gate
from likeness.core.privacy.known_values import KnownValues
from likeness.core.privacy.masking import mask
from likeness.core.research.material import Material

LONGEST_TITLE = 60


class MaskedChat:
    """A value that a cue gives away in one turn is masked in the title and in every other turn too."""

    def __init__(self, home: Dataset, turns: Sequence[Message], gate: Gate) -> None:
        self._turns, self._gate = turns, gate
        self._previous = ["", *(turn.content for turn in turns)]
        self._flagger = Flagger(home, load_decisions(home), KnownValues())
        for turn, previous in zip(turns, self._previous, strict=False):
            self._flagger.learn(turn.content, self._flagger.detect(turn.content, previous))

    @property
    def title(self) -> str:
        """The agent's own, or else the first sentence of the first prompt."""
        stated = next(filter(None, (turn.metadata.get("title") for turn in reversed(self._turns))), "")
        first = next((n for n, turn in enumerate(self._turns) if turn.speaker == OWNER), 0)
        title = self._masked(str(stated)) if stated else "".join(sentences(self._said(first))[:1])
        return shorten(self._gate.clear(title), LONGEST_TITLE)

    def material(self, agent: str, positions: Sequence[int]) -> Material:
        """Of the turns at these positions: all of them, or those that an earlier raw file lacks."""
        chosen = [self._turns[n] for n in positions]
        day = next(filter(None, (turn.timestamp for turn in chosen)), "")[:10]
        blocks = [f"## {_heading(self._turns[n])}\n\n{self._said(n)}" for n in positions]
        prompts = counted(sum(turn.speaker == OWNER for turn in chosen), "prompt")
        return Material(
            title=self.title.rstrip("…") + (" (continued)" if len(chosen) < len(self._turns) else ""),
            kind="transcript",
            text="\n\n".join(blocks),
            details={"agent": agent, "date": day, "length": f"{counted(len(chosen), 'turn')}, {prompts}"},
        )

    def _said(self, position: int) -> str:
        return self._masked(self._turns[position].content, self._previous[position])

    def _masked(self, text: str, previous: str = "") -> str:
        return mask(text, [(flag, "redact") for flag in self._flagger.in_text(text, previous)])


def _heading(turn: Message) -> str:
    return ", ".join(filter(None, [turn.speaker, (turn.timestamp or "")[:16].replace("T", " ")]))
