"""Selecting claims, with the same keys on a page and in a list."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Literal

from textual.binding import Binding, BindingType
from textual.message import Message
from textual.scroll_view import ScrollView

SELECTED = "◆"


def _key(keys: str, action: str, name: str, label: str, tooltip: str, *, show: bool = False) -> Binding:
    return Binding(keys, action, label, show=show, tooltip=tooltip, id=f"wiki.{name}")


class Selecting(ScrollView):
    """A subclass says what its rows are with `set_rows`, and calls `follow_cursor` whenever its cursor has moved."""

    BINDINGS: ClassVar[list[BindingType]] = [
        _key("space", "tick", "select", "Select", "Select the claim, or a heading's claims, and go on", show=True),
        _key("v", "range", "select-range", "Range", "Select from here to wherever you move; again to stop"),
        _key("shift+down,J", "extend(1)", "select-down", "Select down", "Select this claim and the next"),
        _key("shift+up,K", "extend(-1)", "select-up", "Select up", "Select this claim and the one before"),
        _key("shift+end", "extend(1000000)", "select-to-end", "Select to end", "Select from here to the last claim"),
        _key("shift+home", "extend(-1000000)", "select-to-top", "Select to top", "Select from here to the first claim"),
        _key("S", "section", "select-section", "Section", "Select every claim under this heading"),
        _key("A", "all", "select-all", "All", "Select all the claims here, or none"),
        _key("right_curly_bracket", "leap(1)", "next-section", "Next section", "Go to the next heading's claims"),
        _key("left_curly_bracket", "leap(-1)", "previous-section", "Section before", "Go to the claims a heading back"),
    ]

    class Selected(Message):
        """Other claims are selected."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.selected: set[str] = set()
        self.claim_ids: Sequence[str | None] = ()
        self._groups: Sequence[object] = ()
        self._range: Literal["", "held", "open"] = ""
        self._anchor, self._before_range = 0, set[str]()

    @property
    def row(self) -> int:
        raise NotImplementedError

    def go_to_row(self, row: int) -> None:
        raise NotImplementedError

    def section_rows(self) -> Sequence[int]:
        """Those of the section that the cursor is in."""
        return [row for row, group in enumerate(self._groups) if group == self._groups[self.row]]

    @property
    def is_ranging(self) -> bool:
        return self._range == "open"

    @property
    def targets(self) -> list[str]:
        """What a key acts on: the selection, or else the claim under the cursor."""
        rows = self.claim_ids if self.selected else self.claim_ids[self.row : self.row + 1]
        return [own for own in dict.fromkeys(rows) if own and (own in self.selected or not self.selected)]

    def set_rows(self, claim_ids: Sequence[str | None], groups: Sequence[object]) -> None:
        """For each row, its claim if it is one, and what it shares with the rest of its section."""
        if claim_ids != self.claim_ids:
            self._range = ""
        self.claim_ids, self._groups = claim_ids, groups
        self._set(self.selected.intersection(claim_ids))

    def select(self, claim_ids: Iterable[str | None]) -> None:
        self._range = ""
        self._set(claim_ids)

    def follow_cursor(self) -> None:
        if self._range == "open":
            self._select_range()
        else:
            self._range = ""

    def pass_over(self, claim_ids: Iterable[str], rows: Sequence[int] | None = None) -> None:
        """Put the cursor on the next claim that is none of these, or else on the one before."""
        passed = {None, *claim_ids}
        others = [row for row in rows or range(len(self.claim_ids)) if self.claim_ids[row] not in passed]
        if others:
            self.go_to_row(next((row for row in others if row >= self.row), others[-1]))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in ("tick", "range", "extend", "section", "all", "leap") or any(self.claim_ids)

    def action_tick(self) -> None:
        rows = [self.row] if self.claim_ids[self.row] else self.section_rows()
        self._toggle(rows)
        if later := self._claim_rows(max(rows, default=self.row) + 1):
            self.go_to_row(later[0])

    def action_section(self) -> None:
        self._toggle(self.section_rows())

    def action_all(self) -> None:
        self._toggle(range(len(self.claim_ids)))

    def action_range(self) -> None:
        if self._range == "open":
            self._range = ""
        else:
            self._range, self._anchor, self._before_range = "open", self.row, self.selected
            self._select_range()
        self.post_message(self.Selected())

    def action_extend(self, claims: int) -> None:
        if not (kind := self._range):
            self._anchor, self._before_range = self.row, self.selected
        onward = self._claim_rows(self.row + 1) if claims > 0 else self._claim_rows(0, self.row)[::-1]
        if onward:
            self.go_to_row(onward[: abs(claims)][-1])
        self._range = kind or "held"
        self._select_range()

    def action_leap(self, direction: int) -> None:
        firsts: dict[object, int] = {}
        for row in self._claim_rows(0):
            firsts.setdefault(self._groups[row], row)
        if onward := [row for row in firsts.values() if (row - self.row) * direction > 0]:
            self.go_to_row(onward[0 if direction > 0 else -1])

    def _claim_rows(self, start: int, end: int | None = None) -> list[int]:
        return [row for row, own in enumerate(self.claim_ids[start:end], start) if own]

    def _toggle(self, rows: Iterable[int]) -> None:
        these = {own for row in rows if (own := self.claim_ids[row])}
        self.select(self.selected - these if these <= self.selected else self.selected | these)

    def _select_range(self) -> None:
        first, last = sorted((self._anchor, self.row))
        self._set([*self._before_range, *self.claim_ids[first : last + 1]])

    def _set(self, claim_ids: Iterable[str | None]) -> None:
        if (selected := {own for own in claim_ids if own}) != self.selected:
            self.selected = selected
            self.refresh()
            self.post_message(self.Selected())
