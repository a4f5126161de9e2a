"""Compare the models that were tuned on the exports, on the same questions."""

from functools import partial

from likeness.core.base.progress import Work
from likeness.core.usecases.persona_evaluation import Evaluation, apply_evaluation, plan_evaluation
from likeness.core.usecases.tuned_models import Tuned
from likeness.tui.actions.evaluate import ScoresScreen
from likeness.tui.actions.tuned import labels, with_tuned
from likeness.tui.dialogs.dialog import Pick
from likeness.tui.shell import Shell


def begin(shell: Shell) -> None:
    dataset = shell.require_dataset()

    def work(chosen: list[Tuned]) -> Work[Evaluation]:
        with (yield from plan_evaluation(dataset, shell.settings, None, tuned=chosen)) as plan:
            return (yield from apply_evaluation(plan))

    def start(chosen: list[Tuned]) -> None:
        shell.start("Comparing", partial(work, chosen), lambda got: shell.push_screen(ScoresScreen(got)), writes=False)

    def choose(found: list[Tuned]) -> None:
        latest, *earlier = reversed(found)

        def picked(chosen: int | None) -> None:
            if chosen is not None:
                start([earlier[chosen], latest])

        if len(earlier) > 1:
            shell.push_screen(Pick(f"Compare {latest.version} with which version?", labels(earlier)), picked)
        else:
            start(found)

    with_tuned(shell, choose)
