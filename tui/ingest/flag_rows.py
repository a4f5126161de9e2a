"""The rows of the privacy review. A value's text is read from the sources only when its row is drawn."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import chain

from rich.text import Text

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import LikenessError
from likeness.core.usecases.flag_review import FlagFilter, FlagGroup, State, flagged_texts, list_flags, list_rules
from likeness.tui.literal import literal_line

PAGE = 60
STATE_WIDTH, KIND_WIDTH = 11, 13
LOOKS = {
    "pending": ("? pending", "text-warning"),
    "redact": ("■ redact", "text-primary"),
    "keep": ("✓ keep", "text-success"),
    "drop": ("✗ drop", "text-error"),
    "mixed": ("± mixed", "text-secondary"),
}


@dataclass
class FlagRows:
    dataset: Dataset
    groups: list[FlagGroup]
    patterns: list[str]
    pending: int
    texts: dict[str, str] = field(default_factory=dict)

    def assume(self, index: int, state: State) -> None:
        """Show a decision before it has been applied."""
        self.pending += (state == "pending") - ("pending" in self.groups[index].states)
        self.groups[index] = replace(self.groups[index], states=(state,))

    def next_pending(self, after: int) -> int:
        order = chain(range(after + 1, len(self.groups)), range(after)) if self.pending else ()
        return next((index for index in order if "pending" in self.groups[index].states), after + 1)

    def drawn(self, index: int, width: int, colours: Mapping[str, str]) -> Text:
        group = self.groups[index]
        if group.first.value not in self.texts:
            self._read_page(index - index % PAGE)
        label, colour = LOOKS[group.states[0] if len(group.states) == 1 else "mixed"]
        count = f" ×{group.count:,} " if group.count > 1 else " "
        value = literal_line(self.texts[group.first.value])
        value.truncate(max(1, width - STATE_WIDTH - KIND_WIDTH - len(count)), overflow="ellipsis", pad=True)
        kind = group.first.kind.replace("_", " ")
        return Text.assemble(
            (label.ljust(STATE_WIDTH), colours[colour]), (kind.ljust(KIND_WIDTH), "italic"), value, count
        )

    def _read_page(self, start: int) -> None:
        flags = [group.first for group in self.groups[start : start + PAGE]]
        try:
            found = flagged_texts(self.dataset, flags)
        except (LikenessError, OSError):
            found = {}  # The sources are being rewritten, and a reload follows.
        self.texts |= {flag.value: found.get(flag, "…") for flag in flags}


def load_rows(dataset: Dataset, wanted: FlagFilter, shown: FlagRows | None) -> FlagRows:
    """A row that is `shown` stays when a decision takes it out of the filter, so the list does not jump."""
    groups = list_flags(dataset, replace(wanted, state=None))
    stay = {group.first.value for group in shown.groups} if shown else set()
    groups = [group for group in groups if wanted.state in {None, *group.states} or group.first.value in stay]
    patterns = [own.text for own in list_rules(dataset).patterns]
    return FlagRows(dataset, groups, patterns, sum("pending" in group.states for group in groups))
