"""Run the encoder and the network over lines, and say what each line tells and which names it holds."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.base.text import Span
from likeness.core.embedding.encoder import Encoder, Tokens, open_encoder
from likeness.core.embedding.models import DEFAULT_MODEL, MULTILINGUAL_MODEL
from likeness.core.facts.selector import labels
from likeness.core.facts.selector.network import Array, Line, batch_of, forward
from likeness.core.language.names import TITLES
from likeness.core.language.sentences import sentence_spans
from likeness.core.language.tokens import UNSPACED
from likeness.core.privacy.cleared import excerpt, lowered

ENCODERS = {"english": DEFAULT_MODEL, "multilingual": MULTILINGUAL_MODEL}
"""A network belongs to the encoder that it was fitted on, whichever one the user has chosen for search."""
BOLDNESS = {"english": 0.0, "multilingual": 1.2}
"""Added to the log odds of keeping a line. With fewer examples in each language, the second network doubts too much."""
WEIGHTS = Path(__file__).parent / "weights"
LEAST_MARKED = 0.35
LONG_MESSAGE = 160
"""Characters. Of a longer message, only the telling sentences are quoted."""
LONGEST_QUOTE = 320
LEAST_CHANGE, LEAST_ENDED = 0.4, 0.35
LEAST_KEPT = 0.4
UNIT = re.compile(rf"[{UNSPACED}]|(?:(?![{UNSPACED}])[\w\u0900-\u0dff])+")
GROUPS = (labels.NAMES, ("role", "none"), ("job",), ("interest",), ("concept",))
MEMBERSHIP = np.array([[name in group for group in GROUPS] for name in labels.CLASSES], "f4")


@dataclass(frozen=True, slots=True)
class Marked:
    """Words that are a name, a role, a job or a pursuit, with the probability of each class and of each tag."""

    start: int
    end: int
    classes: dict[str, float]
    tags: dict[str, float]

    @property
    def kind(self) -> str:
        return max(labels.CLASSES[1:], key=self.classes.__getitem__)


@dataclass(frozen=True, slots=True)
class Judgement:
    """Every number is a probability. `span` is the part of the line that is worth quoting."""

    keep: float
    key: float
    kinds: dict[str, float]
    ended: float
    new: float
    span: Span
    marked: list[Marked]

    @property
    def kind(self) -> str:
        return max(labels.KINDS, key=self.kinds.__getitem__)

    @property
    def kind_share(self) -> float:
        """How sure the kind is, given that the line is worth keeping."""
        return self.kinds[self.kind] / sum(self.kinds[kind] for kind in labels.KINDS)

    @property
    def is_change(self) -> bool:
        """A wrong one would end a job or a home that still holds."""
        return self.new * max(self.kinds["work"], self.kinds["home"]) >= LEAST_CHANGE

    @property
    def is_over(self) -> bool:
        return self.ended >= LEAST_ENDED and not self.is_change

    @property
    def unreal(self) -> float:
        return self.kinds["joke"] + self.kinds["wish"]


@dataclass(frozen=True)
class Judge:
    encoder: Encoder
    members: list[dict[str, Array]]
    boldness: float = 0.0

    def judge(self, lines: Sequence[Line]) -> list[Judgement]:
        # Capitals go in as features, so that chats with and without them read alike.
        read = self.encoder.read([lowered(line.text) for line in lines])
        of_lines, of_tokens = self._scores(lines, read)
        ends = np.cumsum([len(own.spans) for own in read])
        rows = {name: values.tolist() for name, values in of_lines.items()}
        return [
            Judgement(
                keep=rows["keep"][n][0],
                key=rows["key"][n][0],
                kinds=dict(zip(labels.KINDS + labels.REASONS, rows["kind"][n], strict=True)),
                ended=rows["ended"][n][0],
                new=rows["new"][n][0],
                span=self._telling_part(line, own) if rows["keep"][n][0] >= LEAST_KEPT else (0, len(line.text)),
                marked=list(_marked(line.text, own, *(of_tokens[x][end - len(own.spans) : end] for x in of_tokens))),
            )
            for n, (line, own, end) in enumerate(zip(lines, read, ends, strict=True))
        ]

    def _scores(self, lines: Sequence[Line], read: Sequence[Tokens]) -> tuple[dict[str, Array], dict[str, Array]]:
        batch = batch_of(lines, read)
        of_lines, of_tokens = zip(*(forward(member, batch) for member in self.members), strict=True)
        for scores in of_lines:
            scores[:, labels.OF_A_LINE["keep"]] += self.boldness
        return _probabilities(of_lines, labels.OF_A_LINE), _probabilities(of_tokens, labels.OF_A_TOKEN)

    def _telling_part(self, line: Line, read: Tokens) -> Span:
        """The best sentence and its good neighbours. The encoder has read them all, so only the network runs again."""
        spans = list(sentence_spans(line.text)) if len(line.text) > LONG_MESSAGE else []
        if len(spans) < 2:
            return 0, len(line.text)
        lines = [Line(excerpt(line.text, *span), "", True) for span in spans]
        keep = self._scores(lines, [read.within(*span) for span in spans])[0]["keep"][:, 0]
        first = last = int(keep.argmax())
        is_good = [*(keep >= max(LEAST_KEPT, 0.7 * keep[first])), False]
        while is_good[first - 1] and spans[last][1] - spans[first - 1][0] <= LONGEST_QUOTE:
            first -= 1
        while is_good[last + 1] and spans[last + 1][1] - spans[first][0] <= LONGEST_QUOTE:
            last += 1
        return spans[first][0], spans[last][1]


def reading_settings(reader: str, settings: Settings) -> Settings:
    return settings.model_copy(update={"embedding_model": ENCODERS[reader]})


def open_judge(reader: str, settings: Settings) -> Work[Judge]:
    """Raises `ModelUnavailable`. The English network was fitted on the light encoder, which runs on the CPU."""
    device = "cpu" if reader == "english" else settings.embedding_device
    encoder = yield from open_encoder(Settings(embedding_model=ENCODERS[reader], embedding_device=device))
    return Judge(encoder, _members(WEIGHTS / f"{reader}.npz"), BOLDNESS[reader])


@cache
def role_words() -> dict[str, str]:
    """The words for relatives, friends and pets in the examples' languages, each with its role."""
    found: dict[str, str] = json.loads((Path(__file__).parent / "weights" / "roles.json").read_text(encoding="utf-8"))
    return found


@cache
def _members(path: Path) -> list[dict[str, Array]]:
    with np.load(path) as stored:
        stacked = {name: stored[name].astype("f4") for name in stored}
    return [{name: values[n] for name, values in stacked.items()} for n in range(len(stacked["token"]))]


def _probabilities(scores: Sequence[Array], columns: dict[str, slice]) -> dict[str, Array]:
    odds = np.exp(np.mean(scores, axis=0).clip(-30, 30))
    parts = {name: odds[:, column] for name, column in columns.items()}
    return {name: part / (part.sum(axis=1, keepdims=True) + (part.shape[1] == 1)) for name, part in parts.items()}


def _joins(before: str, gap: str, word: str) -> bool:
    """A name with a capital does not go on in lower case."""
    if gap == " " and before[0].isupper() and word.islower() and len(word) > 3:
        return False
    return gap in ("", " ", "-") or (gap == ". " and before.lower() in TITLES)


def _marked(text: str, read: Tokens, classes: Array, tags: Array) -> Iterator[Marked]:
    """A word takes the mean of its tokens. Neighbouring words of one class are one name."""
    if classes[1:-1, 0].min(initial=1) > 1 - LEAST_MARKED:
        return
    token_at = {place: n for n, span in enumerate(read.spans) for place in range(*span)}
    runs: list[tuple[int, int, int, list[int]]] = []
    for unit in UNIT.finditer(text):
        rows = list({token_at[place] for place in range(*unit.span()) if place in token_at})
        if rows and (shares := classes[rows].mean(axis=0) @ MEMBERSHIP).max() >= LEAST_MARKED:
            start, group = unit.start(), int(shares.argmax())
            if (
                runs
                and runs[-1][2] == group
                and _joins(text[runs[-1][0] : runs[-1][1]], text[runs[-1][1] : start], unit[0] * (not group))
            ):
                start, _, _, earlier = runs.pop()
                rows += earlier
            runs.append((start, unit.end(), group, rows))
    for start, end, _, rows in runs:
        shares, roles = classes[rows].mean(axis=0).tolist(), tags[rows].mean(axis=0).tolist()
        yield Marked(
            start, end, dict(zip(labels.CLASSES, shares, strict=True)), dict(zip(labels.TAGS, roles, strict=True))
        )
