"""`likeness pii topics`, and what other commands say of the topics that wait."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from likeness.cli.opening import opened
from likeness.cli.options import AsJson, Slug
from likeness.cli.output import note, run, say, say_json, say_table
from likeness.core.base.dataset import Dataset
from likeness.core.base.text import counted, shorten
from likeness.core.privacy.topics import TOPICS, Topic

if TYPE_CHECKING:
    from likeness.core.usecases.topic_review import TopicGroup

State = Literal["pending", "keep", "redact", "drop"]
Decision = Literal["pending", "keep", "redact", "withhold", "drop"]
FIRST_BURSTS = 3
REVIEW = "What is withheld stays out of exports, sites and agents. Review it with `likeness pii topics`."
SHOWN = {"pending": "pending", "keep": "kept", "redact": "withheld", "drop": "dropped"}


def list_topics(
    slug: Slug = None,
    topic: Annotated[Topic | None, typer.Option("--topic", help="Only this topic.")] = None,
    person: Annotated[str | None, typer.Option("--person", help="Only what this person wrote, or `persona`.")] = None,
    state: Annotated[Decision | None, typer.Option("--state", help="Only in this state.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every message, whole, not just the most certain.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the messages on sensitive topics, unmasked, by topic and person. The most certain come first."""
    from likeness.core.usecases import topic_coverage as coverage
    from likeness.core.usecases.topic_listing import (
        TopicFilter,
        by_own_heading,
        matching_groups,
        state_named,
        topic_records,
    )
    from likeness.core.usecases.topic_review import count_topics

    dataset, wanted = judged(slug), TopicFilter(topic, person, state_named(state) if state else None)
    if as_json:
        say_json(topic_records(dataset, wanted))
        return
    groups, counts = by_own_heading(matching_groups(dataset, wanted)), count_topics(dataset)
    for group in groups:
        _print_group(dataset, group, every=every)
    if not groups:
        say("No message is flagged for a sensitive topic." if wanted == TopicFilter() else "No flagged message fits.")
        say(coverage.TOPICS_SOUGHT)
    for line in filter(None, (coverage.waiting(counts), coverage.unchecked(counts.unjudged))):
        say(line)
    say(coverage.TOPICS_NOT_SOUGHT)
    if groups:
        note("Next: likeness pii decide keep|withhold|drop --topic TOPIC, --person NAME, --burst ID or --message ID")
    else:
        note("To flag a message yourself: likeness pii flag ID --topic TOPIC")


def judged(slug: str | None) -> Dataset:
    """Opened, and checked for topics if that can be done here."""
    from likeness.core.usecases.leaving import judge_if_possible

    dataset = opened(slug)
    if trouble := run(judge_if_possible(dataset)):
        note(str(trouble))
    return dataset


def note_waiting(dataset: Dataset, *, or_none: bool = False) -> None:
    """With `or_none`, it also speaks when no message waits."""
    from likeness.core.usecases.topic_coverage import unchecked, waiting
    from likeness.core.usecases.topic_review import count_topics

    counts = count_topics(dataset)
    if words := f"{waiting(counts)} {unchecked(counts.unjudged)}".strip():
        note(f"{words} See `likeness pii topics`.")
    elif or_none:
        note("No sensitive message waits for review, but the check misses some. See `likeness pii topics`.")


def _print_group(dataset: Dataset, group: "TopicGroup", *, every: bool) -> None:
    from likeness.core.usecases.topic_coverage import about
    from likeness.core.usecases.topic_listing import flagged_words

    bursts = group.bursts if every else group.bursts[:FIRST_BURSTS]
    texts = flagged_words(dataset, (own for burst in bursts for own in burst.messages))
    pending = sum(own.state == "pending" for own in group.messages)
    size = f"{counted(len(group.messages), 'message')}, {pending:,} pending"
    say(f"{TOPICS[group.topic]} ({group.topic}), from {group.speaker}: {size}")
    for burst in bursts:
        lead = burst.lead
        say("  " + ", ".join(filter(None, ((lead.timestamp or "")[:10], about(lead), f"{lead.confidence:.0%} sure"))))
        said = ((own, texts.get(own.id, "")) for own in burst.messages)
        rows = (
            (own.id[:8], SHOWN[own.state], f"{own.speaker}: {text if every else shorten(text, 90)}")
            for own, text in said
        )
        say_table(("", "", *row) for row in rows)
    if more := len(group.messages) - sum(len(burst.messages) for burst in bursts):
        say(f"  and {more:,} more, shown with --all")
    say()
