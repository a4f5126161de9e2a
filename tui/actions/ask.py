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
from likeness.core.base.progress import Work
from likeness.core.base.text import shorten
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.usecases import asking
from likeness.core.usecases.asking import Answer, AnswerPlan, Evidence
from likeness.core.usecases.topic_consent import Reach
from likeness.core.usecases.topic_marks import Marks, load_marks
from likeness.core.usecases.wikis import Subject
from likeness.tui.actions.consent import with_model
from likeness.tui.actions.review_topics import REVIEW, go_to_review, mark_line
from likeness.tui.dialogs.conversation import Conversation
from likeness.tui.dialogs.dialog import Dialog, Field, Form, Notice, Pick
from likeness.tui.literal import literal
from likeness.tui.shell import Navigate, Shell

if TYPE_CHECKING:
    from likeness.core.llm.model import Model

CHARACTERS_SHOWN, TURN_SHOWN = 500, 160


def begin(shell: Shell) -> None:
    shell.push_screen(Form("Ask", Field("Your question")), lambda answers: ask(shell, answers[0]) if answers else None)


def ask(shell: Shell, question: str) -> None:
    subject = shell.research or shell.require_dataset()

    def planned(plan: AnswerPlan) -> None:
        reach = Reach(subject, plan.message_ids)
        with_model(shell, plan.home, partial(start, plan), partial(asking.estimate_answer, plan), reach)

    def start(plan: AnswerPlan, model: "Model | None") -> None:
        def work() -> Work[tuple[Answer, Marks]]:
            return (yield from asking.answer(plan, model)), load_marks(subject)

        shell.start("Asking", work, lambda found: shell.push_screen(AnswerDialog(subject, *found)), writes=False)

    # The app embeds new messages in the background.
    find = partial(asking.plan_answer, subject, question, shell.settings, embed=False)
    shell.start("Asking", find, planned, writes=False)


class AnswerDialog(Dialog[None]):
    HELP = """Each number in the answer is one of the passages or claims below it. Enter opens that one. With no
    language model, the best evidence is the answer."""
    BINDINGS: ClassVar[list[BindingType]] = [Binding("f", "file", "File it in the wiki", id="answer.file"), REVIEW]

    def __init__(self, subject: Subject, answer: Answer, marks: Marks) -> None:
        super().__init__(answer.question, classes="wide")
        self._subject, self._answer, self._marks = subject, answer, marks

    def compose_body(self) -> ComposeResult:
        yield Static(literal(self._answer.text, "bold"), classes="lead")
        marks, german = self._marks, self._answer.is_german
        options = (
            Option(_drawn(number, item, marks, mark_line(self.shell, marks.on_evidence(item)), german))
            for number, item in self._answer.cited.items()
        )
        yield OptionList(*options, compact=True, classes="fill conversation")
        yield Static(literal(self._answer.notice), classes="hint")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "review":
            return any(map(self._marks.on_evidence, self._answer.cited.values()))
        return action != "file" or self._answer.has_evidence

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        item = list(self._answer.cited.values())[event.option_index]
        if item.page:
            self.dismiss(None)
            self.app.post_message(Navigate("wiki", item.page))
        elif not item.citations:
            self.shell.tell("You added this without a message." if item.is_users else "What this cites is gone.")
        elif isinstance(self._subject, Dataset):
            self.app.push_screen(Conversation(self._subject, item.citations[0].id, item.citations[0].quote))
        else:
            self.app.push_screen(Notice(item.citations[0].source, item.text))

    def action_review(self) -> None:
        items = list(self._answer.cited.values())
        here = self.query_one(OptionList).highlighted or 0
        cited = ((own.id, own.quote) for item in [*items[here:], *items] for own in item.citations)
        go_to_review(self.shell, self._marks.first_of(cited))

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


def _drawn(number: int, item: Evidence, marks: Marks, mark: Text, german: bool) -> Text:
    def turn(message: ClearedMessage) -> Text:
        aside = " (withheld)" * bool(marks.on(message.id))
        return literal(shorten(f"{message.speaker}{aside}: {message.content}", TURN_SHOWN), "dim")

    place = " · ".join(filter(None, [*asking.origin(item), *asking.remarks(item, german)]))
    lines = [literal(shorten(item.text, CHARACTERS_SHOWN))] if item.kind == "claim" else []
    if item.quote:
        said = literal(shorten(": ".join(filter(None, [item.speaker, item.shown])), CHARACTERS_SHOWN))
        lines += [*map(turn, item.before), said, *map(turn, item.after)]
    return Text.assemble((f"[{number}] ", "bold"), literal(place, "dim"), "\n", mark, Text("\n").join(lines), "\n")
