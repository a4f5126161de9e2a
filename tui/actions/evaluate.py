"""Score the persona on its latest conversations, and read the replies behind the scores."""

from functools import partial

from rich.console import Group
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from likeness.core.base.progress import Work
from likeness.core.base.text import counted
from likeness.core.llm.model import Estimate, Model
from likeness.core.usecases.persona_evaluation import (
    Evaluation,
    Item,
    Probed,
    apply_evaluation,
    arm_name,
    plan_evaluation,
)
from likeness.core.usecases.topic_consent import Reach
from likeness.tui.actions.consent import with_model
from likeness.tui.dialogs.dialog import Dialog
from likeness.tui.literal import literal
from likeness.tui.shell import Shell

BARS = 24
"""Cells for all the bars of a row, so that it fits 80 columns."""
SHORT_NAMES = {"persona": "With persona", "no_persona": "No persona", "own_words": "Own words"}


def begin(shell: Shell) -> None:
    dataset = shell.require_dataset()

    def estimate(model: Model) -> Work[Estimate]:
        with (yield from plan_evaluation(dataset, shell.settings, model)) as plan:
            return plan.estimate(model)

    def work(model: Model | None) -> Work[Evaluation]:
        with (yield from plan_evaluation(dataset, shell.settings, model)) as plan:
            return (yield from apply_evaluation(plan))

    def start(model: Model | None) -> None:
        shell.start("Evaluating", partial(work, model), lambda got: shell.push_screen(ScoresScreen(got)), writes=False)

    with_model(shell, dataset, start, estimate, Reach(dataset, ids=()))


class ScoresScreen(Dialog[None]):
    HELP = """The persona answers questions from its latest conversations without seeing the real replies. Each score
    runs from 0 to 1. Meaning is how close a reply comes to the real one, style compares lengths, habits and small
    words, and grounding is the share of a reply's words that the person's messages bear out. For a tuned model,
    facts is the share of questions about the person's life that it gets right from memory."""

    def __init__(self, result: Evaluation) -> None:
        held = counted(result.held_out, "real reply that it has not seen", "real replies that it has not seen")
        super().__init__(f"Scores on {len(result.items):,} of {held}", classes="wide")
        self._result = result

    def compose_body(self) -> ComposeResult:
        head, *rows = self._result.table()
        table, colour = Table(*head, box=None, pad_edge=False), self.app.theme_variables["text-primary"]
        for name, *scores in rows:
            table.add_row(literal(name), *(_with_bar(score, BARS // len(scores), colour) for score in scores))
        yield Static(table)
        with VerticalScroll(id="replies") as replies:
            replies.border_title = "Replies, each with its score for meaning"
            yield Static(literal(" ".join(self._result.notes)), classes="hint lead")
            yield from (Static(_compared(item), classes="lead") for item in self._result.items)
            yield from (Static(_checked(probe), classes="lead") for probe in self._result.probes)


def _with_bar(score: str, width: int, colour: str) -> Text:
    if not score:
        return Text()
    filled = max(0, min(width, round(width * float(score))))
    return Text.assemble(f"{score} ", ("━" * filled, colour), ("·" * (width - filled), "dim"))


def _compared(item: Item) -> Group:
    replies = _replies("Real reply", item.answer)
    for arm, scored in item.replies.items():
        if arm != "unrelated":
            said = Text.assemble((f"{scored.meaning:.2f} ", "bold"), literal(scored.reply))
            replies.add_row(literal(SHORT_NAMES.get(arm) or arm_name(arm)), said)
    return Group(literal(item.question, "bold"), replies)


def _checked(probe: Probed) -> Group:
    replies = _replies("Should say", " or ".join(probe.keywords))
    for arm, reply in probe.replies.items():
        verdict = "right " if arm in probe.answered_by else "wrong "
        replies.add_row(literal(arm_name(arm)), Text.assemble((verdict, "bold"), literal(reply)))
    return Group(literal(probe.question, "bold"), replies)


def _replies(label: str, expected: str) -> Table:
    replies = Table.grid(padding=(0, 1))
    replies.add_column(style="dim", width=13)
    replies.add_row(label, literal(expected))
    return replies
