"""The reader in its frame: the page's status above, and below it what the cursor is on, and the legend."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.widgets import Static

from likeness.core.base.text import counted
from likeness.core.facts.fact import USER
from likeness.core.usecases.topic_marks import load_marks
from likeness.core.usecases.wiki_lint import Finding
from likeness.core.usecases.wiki_pages import PageStatus
from likeness.core.usecases.wiki_reading import Surroundings
from likeness.core.wiki import markup
from likeness.core.wiki.layout import is_candidate
from likeness.tui.actions.review_topics import REVIEW, go_to_review
from likeness.tui.literal import literal_line
from likeness.tui.shell import shell_of
from likeness.tui.widgets.empty import LOADING, hint, key_for
from likeness.tui.wiki.page_view import PageView
from likeness.tui.wiki.reader import Reader
from likeness.tui.wiki.typeset import Spot
from likeness.tui.wiki.wording import LEVELS, STATES, UNREVIEWED, standing


class PageFrame(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [replace(REVIEW, show=False)]

    def __init__(self) -> None:
        super().__init__(classes="box")
        self.reader = Reader()
        self.is_vault = False
        self._around = Surroundings()
        self._findings: Sequence[Finding] = ()
        self._banner, self._caption = Static(id="banner"), Static(id="caption")
        self._doing, self._said = Static(id="doing"), Text()

    def compose(self) -> ComposeResult:
        yield self._banner
        yield self.reader
        yield self._caption
        yield self._doing

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.call_after_refresh(self._draw_legend))

    def on_descendant_focus(self) -> None:
        self.on_selecting_selected()

    def on_descendant_blur(self) -> None:
        self.on_selecting_selected()

    def on_resize(self) -> None:
        self._draw_legend()

    def describe(self, status: PageStatus | None, around: Surroundings, findings: Sequence[Finding]) -> None:
        self._around, self._findings = around, findings
        self.reader.flagged = {finding.line for finding in findings}
        self.reader.refresh()
        self._draw_legend()
        if view := self.reader.view:
            about = [view.page.name]
            if status:
                about += [" ".join(STATES[status.state])] if STATES[status.state][1] else []
                about += [f"{status.unreviewed:,} to review"] if status.unreviewed else []
            self.border_title = literal_line(" · ".join(about))
            advice = self._advice(view)
            self._banner.update(advice, layout=bool(advice))
            self._banner.display = bool(advice)
        else:
            self.border_title, self._banner.display = LOADING, False
        self.on_reader_moved()
        self.on_selecting_selected()

    def say(self, said: Text) -> None:
        """What was last done to claims."""
        self._said = said
        self.on_selecting_selected()

    def on_selecting_selected(self) -> None:
        def keys(*names: tuple[str, str, str]) -> Text:
            return Text().join(hint("", key_for(self, f"wiki.{name}", key), does) for name, key, does in names)

        if self.reader.selected or self.reader.is_ranging:
            count = Text(f"{counted(len(self.reader.selected), 'claim')} selected", "bold")
            ends = [("select-range", "v", "ends the range")] * self.reader.is_ranging
            line = count + keys(*ends, ("unselect", "esc", "clears"))
        elif self._said or not (self.reader.has_focus and any(self.reader.claim_ids)):
            line = self._said
        else:
            line = Text("Select") + keys(("select-range", "v", "range"), ("select-section", "S", "section"))
            line += keys(("select-all", "A", "all"), ("find", "f", "find"))
        self._doing.update(line, layout=False)

    def on_reader_moved(self) -> None:
        block, spot, claim = self.reader.block, self.reader.spot, self.reader.claim
        lines = range(block.first, block.last + 1) if block else range(0)
        level, about = block.level if block else None, []
        if claim and (level or claim.author != USER):
            about.append(standing(level, claim.author, unreviewed=claim.unreviewed))
        if claim and claim.withheld:
            about.insert(0, f"Withheld as sensitive: {key_for(self, 'app.topics', 'f4')} reviews it")
        found = [finding.message for finding in self._findings if finding.line in lines]
        first = literal_line(f"! {found[0]}", "bold") if found else literal_line(" · ".join(about))
        rows = [row for row in (first, literal_line(self._leads_to(spot) if spot else "")) if row]
        self._caption.update(Text("\n").join(rows) if rows else self._tip(), layout=False)

    def action_review(self) -> None:
        shell, spots = shell_of(self), self.reader.block.spots if self.reader.block else []
        cited = [(message.id, "") for spot in spots if (message := self._around.cited.get(spot.name))]
        shell.load(self, lambda: load_marks(shell.dataset).first_of(cited), partial(go_to_review, shell), "review")

    def _tip(self) -> Text:
        """For when there is nothing to say about the cursor's line."""
        steps, what = key_for(self, "wiki.next-link", "→"), "link" if self.is_vault else "citation or link"
        return literal_line(f"{steps} goes to the next {what}." if self.reader.has_spots else "")

    def _leads_to(self, spot: Spot) -> str:
        if spot.kind == "web":
            return f"↗ {spot.name}"
        if spot.kind == "link":
            missing = f"There is no page {spot.name}." + ("" if self.is_vault else " Enter creates it.")
            return f"→ {spot.target.path}" if spot.target.path else missing
        if message := self._around.cited.get(spot.name):
            origin = ", ".join(filter(None, [message.speaker, message.when, message.source]))
            return f"{origin}: {message.content[:300]}"
        is_gone = spot.name in self._around.cited and markup.MESSAGE_LABEL.fullmatch(spot.name)
        return "What this cites is gone." if is_gone else ""

    def _advice(self, view: PageView) -> Text:
        def key(name: str, default: str, after: str, before: str = "") -> Text:
            return hint(before, key_for(self, f"wiki.{name}", default), after)

        if self.is_vault:
            return Text()
        if view.draft:
            return key("edit", "e", "to go on with it.", "✎ There is unsaved text. Press")
        if is_candidate(view.page.name):
            promote = key("promote", "p", "keep", "A suggested page:")
            return promote + key("merge", "M", "merge", " ") + key("discard", "d", "discard", " ")
        if view.page.name == "_contradictions" and (waiting := view.page.text.count("Status: unresolved")):
            return key("resolve", "c", "to resolve one.", f"{counted(waiting, 'contradiction')} open. Press")
        if "\n(awaiting " in view.page.text and not view.claims:
            return hint("Press", key_for(self, "app.build", "b"), "to fill the wiki from the messages.")
        return Text()

    def _draw_legend(self) -> None:
        if self.is_vault:
            self.border_subtitle = "read only"
            return
        entries: list[tuple[str, str, str]] = [(mark, level, name) for level, (mark, name, _) in LEVELS.items()]
        entries += [(UNREVIEWED, "unreviewed", "not reviewed")] if self.size.width >= 68 else []
        parts = (Text.assemble((mark, self.reader.style_of(role)), f" {name}") for mark, role, name in entries)
        self.border_subtitle = Text("  " if self.size.width >= 56 else " ").join(parts)
