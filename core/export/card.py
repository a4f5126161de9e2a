"""Count what an export holds, and describe it in a data card."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate

from likeness.core.base.text import counted
from likeness.core.export.material import Material, Written
from likeness.core.export.pairs import Pair
from likeness.core.privacy.decisions import State

KINDS = {
    "fact": "Facts from the wiki",
    "limit": "Things to decline",
    "reply": "Real replies",
    "writing": "Posts and notes",
}
AUTHORS = {"person": "the sources, word for word", "rule": "Likeness's rules", "user": "the owner, by hand"}


@dataclass
class Tally:
    """Lengths are in characters."""

    kinds: Counter[tuple[str, str]] = field(default_factory=Counter)
    topics: Counter[str] = field(default_factory=Counter)
    question_authors: Counter[str] = field(default_factory=Counter)
    answer_authors: Counter[str] = field(default_factory=Counter)
    question_lengths: Counter[int] = field(default_factory=Counter)
    answer_lengths: Counter[int] = field(default_factory=Counter)
    questions: set[int] = field(default_factory=set)
    answers: set[int] = field(default_factory=set)

    def add(self, pair: Pair) -> None:
        self.kinds[pair.kind, pair.split] += 1
        if pair.topic:
            self.topics[pair.topic] += 1
        self.question_authors[pair.question_by] += 1
        self.answer_authors[pair.answer_by] += 1
        self.question_lengths[len(pair.question)] += 1
        self.answer_lengths[len(pair.answer)] += 1
        self.questions.add(hash(pair.question))
        self.answers.add(hash(pair.answer))

    @property
    def pairs(self) -> int:
        return self.kinds.total()

    @property
    def held_out(self) -> int:
        return sum(pairs for (_, split), pairs in self.kinds.items() if split == "eval")

    def quality(self) -> dict[str, float]:
        """The block of that name in `metadata.json`."""
        return {
            "assistant_turns": self.pairs,
            "user_turns": self.pairs,
            "role_ratio": 1.0 if self.pairs else 0.0,
            "avg_assistant_len": _mean(self.answer_lengths),
            "avg_user_len": _mean(self.question_lengths),
            "topic_count": len(self.topics),
            "unique_questions": len(self.questions),
        }


def data_card(material: Material, written: Written, tally: Tally, dropped: Mapping[str, int], version: str) -> str:
    options = material.options
    authors = sorted(tally.question_authors | tally.answer_authors)
    lengths = (("Questions", tally.question_lengths), ("Answers", tally.answer_lengths))
    flags = material.catalog.flag_counts()
    states: tuple[State, ...] = ("pending", "redact", "drop", "keep")
    sections = [
        f"# Data card: {material.name}, {version}",
        f"Personal data, in the format `{options.format}`. It may also hold what other people wrote to {material.name}"
        + (", with the names that Likeness knows of replaced." if options.pseudonyms else ", under their own names."),
        "Their words stand only as the prompts of examples." if options.prompts_only else "",
        "## Pairs",
        _table(
            ("Kind", "Training", "Held out"),
            [(title, tally.kinds[kind, "train"], tally.kinds[kind, "eval"]) for kind, title in KINDS.items()],
        ),
        f"`raw/` holds {counted(written.raw_turns, 'turn')}." if written.raw_turns else "",
        "## Lengths, in characters",
        _table(
            ("", "Mean", "Median", "95th percentile", "Longest"),
            [(title, round(_mean(found)), *_percentiles(found, (0.5, 0.95, 1))) for title, found in lengths],
        ),
        "## Topics",
        _table(("Topic", "Pairs"), sorted(tally.topics.items(), key=lambda row: (-row[1], row[0]))),
        "## Duplicates and what was left out",
        f"Of {counted(tally.pairs, 'pair')}, {tally.pairs - len(tally.questions):,} repeat a question "
        f"and {tally.pairs - len(tally.answers):,} an answer.",
        _table(("Left out", "Count"), sorted((reason, number) for reason, number in dropped.items() if number)),
        "## What was masked",
        "Flags in the whole dataset. Pending and redacted values are masked; dropped messages are not here.",
        _table(
            ("Pending", "Redacted", "Dropped", "Kept", "Kind"),
            [(*(flags[kind, state] for state in states), kind) for kind in sorted({kind for kind, _ in flags})],
        ),
        _withheld(material),
        "## Who wrote what",
        _table(
            ("Written by", "Questions", "Answers"),
            [(AUTHORS.get(who, who), tally.question_authors[who], tally.answer_authors[who]) for who in authors],
        ),
        "`provenance.jsonl` gives this for each pair, with the ids of its claims and messages.",
        "## Options",
        _table(("Option", "Value"), [(name, _plain(value)) for name, value in options.as_params().items()]),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _withheld(material: Material) -> str:
    """Which topics they are on is itself private."""
    hidden, unjudged = len(material.catalog.screen.hidden), material.catalog.unjudged
    parts = [f"{counted(hidden, 'message')} may be sensitive, and had all or part withheld."] * bool(hidden)
    return " ".join(parts + [f"{counted(unjudged, 'message')} had no check for sensitive topics."] * bool(unjudged))


def _table(head: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> str:
    cells = [[f"{cell:,}" if isinstance(cell, int) else str(cell).replace("|", "\\|") for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *cells)) if cells else "None."


def _plain(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(value)
    return "not set" if value is None else str(value).lower()


def _mean(lengths: Counter[int]) -> float:
    return round(sum(length * times for length, times in lengths.items()) / max(lengths.total(), 1), 1)


def _percentiles(lengths: Counter[int], shares: Iterable[float]) -> list[int]:
    ordered = sorted(lengths)
    running = list(zip(ordered, accumulate(lengths[length] for length in ordered), strict=True))
    return [next((length for length, seen in running if seen >= share * lengths.total()), 0) for share in shares]
