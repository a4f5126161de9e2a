"""Update the wiki. What needs no model is written at once; what a model would change is shown first."""

from functools import partial

from likeness.core.base.dataset import Dataset
from likeness.core.base.text import counted
from likeness.core.llm.model import Model
from likeness.core.usecases.topic_consent import Reach
from likeness.core.usecases.wiki_build import BuildReport, Draft, apply_build, estimate_build, plan_build
from likeness.tui.dialogs.conversation import Conversation
from likeness.tui.shell import Navigate, Shell
from likeness.tui.widgets.empty import key_for
from likeness.tui.wiki.changes import Changes
from likeness.tui.wiki.limits import with_limited_model

TITLE = "Updating the wiki"


def begin(shell: Shell) -> None:
    if shell.research and shell.is_vault:
        shell.tell("Likeness only reads a vault. To build a wiki from its notes, import it into a dataset.")
    elif shell.research:
        shell.post_message(Navigate("wiki"))
        shell.tell(f"A research wiki grows by its sources. Press {key_for(shell, 'wiki.add', '+')} to add one.")
    elif any(job.title == TITLE for job in shell.jobs):
        shell.tell("The wiki is being updated already.")
    else:
        Update(shell, shell.require_dataset()).begin()


class Update:
    def __init__(self, shell: Shell, dataset: Dataset) -> None:
        self._shell, self._dataset = shell, dataset

    def begin(self) -> None:
        estimate = partial(estimate_build, self._dataset, self._shell.settings)
        with_limited_model(self._shell, self._dataset, self._propose, estimate, Reach(self._dataset))

    def _propose(self, model: Model | None) -> None:
        work = partial(plan_build, self._dataset, self._shell.settings, model)
        self._shell.start(TITLE, work, self._review, writes=model is not None)

    def _review(self, draft: Draft) -> None:
        shell, dataset = self._shell, self._dataset
        write = partial(shell.change, TITLE, partial(apply_build, dataset, draft), self._report)
        if not (by_model := draft.by_model):
            write()
            return
        pages, others = len({change.page for change in by_model}), len(draft.plan.changes) - len(by_model)
        notes = [
            draft.question,
            *draft.reading.lines()[:1],
            f"{counted(others, 'other line')} will follow." if others else "",
            f"The checks dropped {counted(draft.rejected.total(), 'claim')}." if draft.rejected else "",
        ]
        dialog = Changes(
            f"The model proposes {counted(len(by_model), 'change')} on {counted(pages, 'page')}",
            by_model,
            lambda cited: shell.push_screen(Conversation(dataset, cited.id, cited.quote)),
            " ".join(filter(None, notes)),
        )
        unwritten = "Nothing was written. The model's replies are kept for the next update."
        shell.push_screen(dialog, lambda yes: write() if yes else shell.tell(unwritten))

    def _report(self, report: BuildReport) -> None:
        reason = str(report.failure or (report.stopped.message if report.stopped else ""))
        text = f"{reason}\n{report.as_text()}".strip()
        if report.added and not self._shell.settings.has_model:
            key = key_for(self._shell, "app.settings", "the comma key")
            text += f"\nA language model reads far better. Press {key} to set one up."
        self._shell.tell(text, "error" if report.failure else "information" if report.is_finished else "warning")
        if self._shell.dataset == self._dataset and len(self._shell.screen_stack) == 1:
            self._shell.post_message(Navigate("wiki"))
