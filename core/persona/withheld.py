"""What a test keeps from the persona, so that it cannot look up the answers."""

from collections.abc import Iterable, Iterator, Sequence

from likeness.core.language.terms import UNSPACED
from likeness.core.language.words import words

RUN = 6
FEWEST_FOR_A_PART = 3


class Withheld:
    """A text is withheld if it comes from one of the messages, or shares a run of words with one of the answers.

    A short answer, or a short text, counts where it stands whole inside the other.
    """

    def __init__(self, answers: Iterable[str] = (), message_ids: Iterable[str] = ()) -> None:
        self.message_ids = frozenset(message_ids)
        self._whole = {said for answer in answers if (said := _tokens(answer))}
        self._short = {said for said in self._whole if FEWEST_FOR_A_PART <= len(said) < RUN}
        self._runs = {run for said in self._whole for run in _runs(said)}

    def __bool__(self) -> bool:
        return bool(self._whole or self.message_ids)

    def __call__(self, text: str, message_ids: Sequence[str] = ()) -> bool:
        if not self:
            return False
        said = _tokens(text)
        return (
            not self.message_ids.isdisjoint(message_ids)
            or said in self._whole
            or said in self._runs
            or any(run in self._short or (len(run) == RUN and run in self._runs) for run in _runs(said))
        )


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(words(UNSPACED.sub(lambda run: f" {' '.join(run[0])} ", text)))


def _runs(said: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for size in range(FEWEST_FOR_A_PART, RUN + 1):
        yield from (said[start : start + size] for start in range(len(said) - size + 1))
