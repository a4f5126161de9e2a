"""Before an export: what there is to train on, whose messages it holds, and one key for each thing to change."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static
from textual.worker import get_current_worker

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import LikenessError, explain
from likeness.core.base.text import counted
from likeness.core.export.options import ExportOptions
from likeness.core.usecases.export_pairs import VersionContents
from likeness.core.usecases.export_people import Outlook, foresee_export, people_to_leave_out
from likeness.tui.dialogs.dialog import Dialog, Pick
from likeness.tui.exports.pair_list import PairList
from likeness.tui.literal import literal, literal_line
from likeness.tui.shell import Navigate
from likeness.tui.widgets.empty import key_for

EXAMPLES = "Questions and their answers"
VERDICTS = {"enough": ("✓", "text-success"), "thin": ("~", "text-warning"), "too few": ("!", "text-error")}


class BeforeExport(Dialog[ExportOptions]):
    """Dismisses with the options to export with. `remember` is called as soon as one of them changes."""

    HELP = """An example is a question and its answer: a real reply, or a fact asked as a friend would ask. Leaving one
    out or editing it holds for every later export. An export also holds what other people wrote. Made-up names replace
    every name that Likeness knows of. With questions only, their words stay only where the person answers them. Someone
    who is left out goes with every message that names them. These choices are remembered for this dataset."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "enter,y",
            "export",
            "Export",
            key_display="enter",
            priority=True,
            tooltip="Make the export",
            id="before-export.export",
        ),
        Binding(
            "p",
            "switch('pseudonyms')",
            "Names",
            tooltip="Give other people made-up names, or their own",
            id="before-export.pseudonyms",
        ),
        Binding(
            "o",
            "switch('prompts_only')",
            "Their words",
            tooltip="Keep other people's words only as questions",
            show=False,
            id="before-export.prompts-only",
        ),
        Binding(
            "l", "leave_out", "People", tooltip="Leave someone out, or take them back", id="before-export.leave-out"
        ),
        Binding("r", "review", "Review", tooltip="Review what is withheld or masked", id="before-export.review"),
    ]

    def __init__(self, dataset: Dataset, options: ExportOptions, remember: Callable[[ExportOptions], object]) -> None:
        super().__init__(f"Export in the {options.format} format?", classes="wide")
        self._dataset, self._options, self._remember = dataset, options, remember
        self._outlook: Outlook | None = None
        self._instead = "Counting…"
        self._is_counted = False

    def compose_body(self) -> ComposeResult:
        yield Static(id="mix")
        yield PairList(self._dataset)
        yield Static(id="holds")
        yield Static(id="choices")
        yield Static(id="kept-back")

    def on_mount(self) -> None:
        self.query_one(PairList).fill(VersionContents(), EXAMPLES, "Loading…")
        self._count()

    def on_pair_list_curated(self) -> None:
        self._count(is_stale=False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "review" or bool(self._outlook and (self._outlook.withheld or self._outlook.pending_flags))

    def action_export(self) -> None:
        self.dismiss(self._options)

    def action_switch(self, name: str) -> None:
        self._change(**{name: not getattr(self._options, name)})

    def action_leave_out(self) -> None:
        def offer(people: dict[str, int]) -> None:
            if not people:
                self.shell.tell("Nobody else is in this dataset.")
                return
            rows = [
                f"{name} · {counted(written, 'message') if written else 'only talked about'}"
                + " · left out, choose to take back" * (name in self._options.without)
                for name, written in people.items()
            ]
            text = "What they wrote goes, with every message that names them."
            self.app.push_screen(Pick("Leave out whom?", rows, text), partial(picked, list(people)))

        def picked(names: list[str], index: int | None) -> None:
            if index is not None:
                self._change(without=tuple(sorted({*self._options.without} ^ {names[index]})))

        self.shell.load(self, partial(people_to_leave_out, self._dataset), offer, group="people")

    def action_review(self) -> None:
        self.shell.post_message(Navigate("ingest", "topics" if self._outlook and self._outlook.withheld else "review"))
        self.dismiss(None)

    def _change(self, **changes: object) -> None:
        self._options = self._options.model_copy(update=changes)
        self._remember(self._options)
        if changes.keys() == {"pseudonyms"}:
            self._draw()
        else:
            self._count()

    def _count(self, *, is_stale: bool = True) -> None:
        """Figures that are only a pair or two off stay on screen until the new ones come."""

        def counted_up(outcome: Outlook | str) -> None:
            if isinstance(outcome, str):
                self._instead, self._is_counted = outcome, False
            else:
                self._outlook, self._is_counted = outcome, True
                self.query_one(PairList).fill(outcome.examples, EXAMPLES, "There are none.")
            self._draw()
            self.refresh_bindings()

        self._is_counted &= not is_stale
        self._draw()
        self.shell.load(self, partial(_foresee, self._dataset, self._options), counted_up)

    def _draw(self) -> None:
        options, outlook = self._options, self._outlook
        counted_now = outlook if self._is_counted else None
        self.query_one("#mix", Static).update(self._mix(counted_now) if counted_now else literal(self._instead, "bold"))
        self.query_one("#holds", Static).update(literal(counted_now.about_others(options) if counted_now else ""))
        left_out = ", ".join(options.without) or "nobody"
        if options.without and outlook and self._is_counted:
            left_out += f": {counted(outlook.left_out, 'message')} by or about them"
        rows = [
            ("pseudonyms", "p", "Their names", "made up in the export" if options.pseudonyms else "real"),
            (
                "prompts-only",
                "o",
                "Their words",
                "only as questions" if options.prompts_only else "wherever they stand",
            ),
            ("leave-out", "l", "People left out", left_out),
        ]
        lines = [
            Text.assemble(self._key(id_, key), f"{label:17}", literal_line(state)) for id_, key, label, state in rows
        ]
        self.query_one("#choices", Static).update(Text("\n").join(lines))
        self._draw_kept_back()

    def _mix(self, outlook: Outlook) -> Text:
        mix, (sign, colour) = outlook.mix, VERDICTS[outlook.mix.verdict]
        verdict = f"{sign} {mix.about_verdict(self._options, outlook.withheld)}"
        parts = " ".join(filter(None, [mix.about_parts(), mix.about_changes(), *outlook.notes]))
        return Text("\n").join([literal(parts), literal(verdict, f"bold {self.app.theme_variables[colour]}")])

    def _draw_kept_back(self) -> None:
        said = " ".join(self._outlook.about_kept_back()) if self._outlook else ""
        key = Text.assemble(self._key("review", "r"), "Review first: ") if self.check_action("review", ()) else Text()
        self.query_one("#kept-back", Static).update(key + Text(said))
        self.query_one("#kept-back").display = bool(said)

    def _key(self, id_: str, usual: str) -> tuple[str, str]:
        return f"{key_for(self, f'before-export.{id_}', usual):3}", f"bold {self.app.theme_variables['text-primary']}"


def _foresee(dataset: Dataset, options: ExportOptions) -> Outlook | str:
    """Or why there is no count. A large one is given up when a newer one starts or the dialog closes."""
    worker = get_current_worker()
    with closing(foresee_export(dataset, options)) as work:
        try:
            while not worker.is_cancelled:
                next(work)
        except StopIteration as done:
            outlook: Outlook = done.value
            return outlook
        except (LikenessError, OSError) as error:
            return explain(error)
    return ""
