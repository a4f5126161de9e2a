"""Ask a question, and read the answer with its citations."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from likeness.core.base.dataset import Dataset
from likeness.core.base.text import shorten
from likeness.core.usecases import asking
from likeness.core.usecases.asking import Answer, AnswerPlan, Evidence
from likeness.core.usecases.wikis import Subject
from likeness.tui.actions.consent import with_model
from likeness.tui.dialogs.conversation import Conversation
from likeness.tui.dialogs.dialog import Dialog, Field, Form, Notice, Pick
from likeness.tui.literal import literal
from likeness.tui.shell import Navigate, Shell

if TYPE_CHECKING:
    from likeness.core.llm.model import Model

CHARACTERS_SHOWN = 500


def begin(shell: Shell) -> None:
    shell.push_screen(Form("Ask", Field("Your question")), lambda answers: ask(shell, answers[0]) if answers else None)


def ask(shell: Shell, question: str) -> None:
    subject = shell.research or shell.require_dataset()

    def planned(plan: AnswerPlan) -> None:
        with_model(shell, plan.home, partial(start, plan), partial(asking.estimate_answer, plan))

    def start(plan: AnswerPlan, model: "Model | None") -> None:
        work = partial(asking.answer, plan, model)
        shell.start("Asking", work, lambda answer: shell.push_screen(AnswerDialog(subject, answer)), writes=False)

    # The app embeds new messages in the background.
    find = partial(asking.plan_answer, subject, question, shell.settings, embed=False)
    shell.start("Asking", find, planned, writes=False)


class AnswerDialog(Dialog[None]):
    HELP = """Each number in the answer is one of the passages or claims below it. Enter opens that one. With no
    language model, the passages are the answer."""
    BINDINGS: ClassVar[list[BindingType]] = [Binding("f", "file", "File it in the wiki", id="answer.file")]

    def __init__(self, subject: Subject, answer: Answer) -> None:
        super().__init__(answer.question, classes="wide")
        self._subject, self._answer = subject, answer

    def compose_body(self) -> ComposeResult:
        yield Static(literal(self._answer.text, "bold"), classes="lead")
        options = (Option(_drawn(number, item)) for number, item in self._answer.cited.items())
        yield OptionList(*options, compact=True, classes="fill conversation")
        yield Static(literal(self._answer.notice), classes="hint")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "file" or bool(self._answer.evidence)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        item = list(self._answer.cited.values())[event.option_index]
        if item.page:
            self.dismiss(None)
            self.app.post_message(Navigate("wiki", item.page))
        elif not item.citations:
            self.shell.tell("What this cites is gone.")
        elif isinstance(self._subject, Dataset):
            self.app.push_screen(Conversation(self._subject, item.citations[0].id, item.citations[0].quote))
        else:
            self.app.push_screen(Notice(item.citations[0].source, item.text))

    def action_file(self) -> None:
        shell, forms = self.shell, list(asking.Form)

        def filed(page: str) -> None:
            if page:
                shell.post_message(Navigate("wiki", page))
            else:
                shell.tell("There was nothing to file.")

        def picked(index: int | None) -> None:
            if index is not None:
                self.dismiss(None)
                shell.change("Filing", partial(asking.file_answer, self._subject, self._answer, forms[index]), filed)

        if isinstance(self._subject, Path):
            self.app.push_screen(Pick("File it as", [form.value for form in forms]), picked)
        else:
            picked(0)


def _drawn(number: int, item: Evidence) -> Text:
    origin: list[str] = ["wiki", item.page] if item.page else ["graph"]
    if item.kind == "message":
        cited = item.citations[0]
        origin = [cited.speaker, cited.timestamp[:10], cited.source]
    place = " · ".join(filter(None, [*origin, "may be out of date" * item.is_over]))
    body = literal(shorten(item.text, CHARACTERS_SHOWN))
    return Text.assemble((f"[{number}] ", "bold"), literal(place, "dim"), "\n", body, "\n")
