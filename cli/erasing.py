"""Show what a privacy decision will destroy, and ask first."""

from collections import Counter
from dataclasses import asdict
from typing import TYPE_CHECKING

from likeness.cli.output import agrees, note, require_consent, run, say, say_json
from likeness.cli.pii_topics import SHOWN
from likeness.core.base.dataset import Dataset
from likeness.core.base.text import counted

if TYPE_CHECKING:
    from likeness.core.usecases.flag_decisions import Choice


def apply_with_consent(
    dataset: Dataset, choice: "Choice", *, yes: bool, as_json: bool, on_topics: bool = False
) -> None:
    from likeness.core.usecases.flag_decisions import apply_decision, plan_decision
    from likeness.core.usecases.topic_coverage import waiting
    from likeness.core.usecases.topic_review import count_topics, flagged_messages

    with dataset.writing():  # So that what is lost is what was shown.
        consequences = run(plan_decision(dataset, choice))
        for line in consequences.describe():
            note(line)
        if consequences.needs_consent:
            require_consent("Apply this, and lose what is listed above?", yes=yes)
        before = {own.id: own.state for own in flagged_messages(dataset)}
        pending = run(apply_decision(dataset, choice))
        changed = Counter(own.state for own in flagged_messages(dataset) if own.state != before.get(own.id))
    topics = count_topics(dataset)
    if as_json:
        say_json(asdict(consequences) | {"pending_flags": pending, "pending_topics": topics.pending.total()})
        return
    done = [f"{counted(number, 'sensitive message')} now {SHOWN[state]}." for state, number in changed.items()]
    if on_topics and not done:
        done = ["No message changed."]
    details = f"{counted(pending, 'private detail')} pending." if pending or not on_topics else ""
    say(" ".join(filter(None, ["Done.", *done, details, waiting(topics)])))


def withdraw_with_consent(dataset: Dataset, exposed: list[str], *, yes: bool) -> None:
    from likeness.core.usecases.deciding import withdraw_exposed

    if not exposed:
        return
    note(f"A value that is now flagged stands unmasked in these exports: {', '.join(exposed)}.")
    if agrees("Withdraw them?", yes=yes):
        withdraw_exposed(dataset, exposed)
    else:
        note("They are listed as holding hidden text. Remove one with `likeness export withdraw VERSION`.")
