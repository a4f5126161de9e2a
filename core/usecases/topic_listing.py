"""The topic flags as a script gets them, and the choices that it names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput, NotFound
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.decisions import BY_STRICTNESS, State
from likeness.core.usecases.flag_decisions import Choice, all_of
from likeness.core.usecases.topic_review import (
    TOPICS,
    Burst,
    Flagged,
    Topic,
    TopicGroup,
    count_topics,
    flagged_messages,
    keys_of,
    list_topics,
    on_messages,
    on_topic,
    texts_of,
)


@dataclass(frozen=True)
class TopicFilter:
    """`person` is a name as it is shown, or `persona`."""

    topic: Topic | None = None
    person: str | None = None
    state: State | None = None


def matching_groups(dataset: Dataset, wanted: TopicFilter) -> list[TopicGroup]:
    """The bursts that hold a message which fits, with only those messages."""
    keys = _keys(dataset, wanted.person)

    def fits(own: Flagged) -> bool:
        return any(own.falls_under(wanted.topic, key) for key in keys)

    groups = []
    for group in list_topics(dataset, wanted.state):
        parts = (tuple(filter(fits, burst.messages)) for burst in group.bursts)
        if bursts := [Burst(part) for part in parts if part]:
            groups.append(replace(group, bursts=bursts))
    return groups


def by_own_heading(groups: Iterable[TopicGroup]) -> list[TopicGroup]:
    """With the bursts split, so that a decision on a group's topic and person reaches every message in it."""
    split: dict[Topic, dict[str, TopicGroup]] = {}
    for burst in sorted((burst for group in groups for burst in group.bursts), key=lambda own: -own.lead.confidence):
        for topic, person in dict.fromkeys((own.topic, own.person) for own in (burst.lead, *burst.messages)):
            part = Burst(tuple(own for own in burst.messages if (own.topic, own.person) == (topic, person)))
            empty = TopicGroup(topic, person, part.lead.speaker, [])
            split.setdefault(topic, {}).setdefault(person, empty).bursts.append(part)
    return [group for people in split.values() for group in people.values()]


def count_not_kept(dataset: Dataset, topics: Sequence[Topic], person: str | None) -> int:
    """Among the messages that a decision on these topics and this person is about."""
    scopes = _scopes(dataset, topics, person)
    staying = (own for own in flagged_messages(dataset) if own.state != "keep")
    return sum(any(own.falls_under(*scope) for scope in scopes) for own in staying)


def flagged_words(dataset: Dataset, messages: Iterable[Flagged]) -> dict[str, str]:
    """By id, as they were written. Of a document, the flagged paragraphs, whose places are in its masked text."""
    wanted = list(messages)
    texts = texts_of(dataset, wanted)
    places = {own.id: sorted({flag.span for flag in own.flags if flag.span}) for own in wanted}
    with Catalog(dataset) as catalog:
        for id_, document in catalog.by_id([id_ for id_, spans in places.items() if spans]).items():
            texts[id_] = "\n\n".join(document.content[start:end] for start, end in places[id_])
    return texts


def topic_records(dataset: Dataset, wanted: TopicFilter) -> dict[str, object]:
    """The most certain first, with their text unmasked."""
    groups = matching_groups(dataset, wanted)
    texts = flagged_words(dataset, (own for group in groups for own in group.messages))
    messages = [
        {
            "id": own.id,
            "timestamp": own.timestamp,
            "topic": own.topic,
            "state": own.state,
            "topics": own.topics,
            "about": own.flags[0].about,
            "speaker": own.speaker,
            "confidence": round(own.confidence, 3),
            "raised_by": own.flags[0].raised_by,
            "burst": burst.messages[0].id,
            "text": texts.get(own.id, ""),
        }
        for group in groups
        for burst in group.bursts
        for own in burst.messages
    ]
    return {"messages": messages, "unjudged": count_topics(dataset).unjudged, "looked_for": list(TOPICS)}


def waiting_record(dataset: Dataset) -> dict[str, int]:
    counts = count_topics(dataset)
    return {"pending_topics": counts.pending.total(), "unjudged_messages": counts.unjudged}


def state_named(decision: str) -> State:
    """To withhold a message is to redact it."""
    states: dict[str, State] = {"withhold": "redact", **{state: state for state in BY_STRICTNESS}}
    if decision not in states:
        raise BadInput(f"There is no decision called {decision}.", hint="Choose keep, withhold, drop or pending.")
    return states[decision]


def topics_named(names: Iterable[str]) -> list[Topic]:
    """`all` stands for every one."""
    wanted = {name.casefold() for name in names}
    if unknown := sorted(wanted - {"all", *TOPICS}):
        raise BadInput(f"There is no topic called {unknown[0]}.", hint=f"Choose from {', '.join(TOPICS)}, or all.")
    return [topic for topic in TOPICS if wanted & {topic, "all"}]


def on_named_topics(
    dataset: Dataset,
    state: State,
    *,
    topics: Sequence[Topic] = (),
    person: str | None = None,
    messages: Sequence[str] = (),
    bursts: Sequence[str] = (),
) -> Choice:
    """Topics with a person are those topics of that person. A burst is named by any of its messages."""
    if not (topics or person or messages or bursts):
        raise BadInput("That decision is about nothing.", hint="Name a topic, a person or a message.")
    wide = [on_topic(dataset, state, topic=topic, person=key) for topic, key in _scopes(dataset, topics, person)]
    ids = [*messages, *_whole_bursts(dataset, bursts)]
    return all_of([*wide, *([on_messages(dataset, ids, state)] if ids else [])])


def _keys(dataset: Dataset, person: str | None) -> Sequence[str | None]:
    return keys_of(dataset, person) if person else [None]


def _scopes(dataset: Dataset, topics: Sequence[Topic], person: str | None) -> list[tuple[Topic | None, str | None]]:
    wanted: Sequence[Topic | None] = topics or [None]
    return [(topic, key) for key in _keys(dataset, person) for topic in wanted if topic or key]


def _whole_bursts(dataset: Dataset, names: Sequence[str]) -> Iterable[str]:
    every = [burst for group in list_topics(dataset) for burst in group.bursts] if names else []
    for name in names:
        found = [burst for burst in every if any(own.id.startswith(name) for own in burst.messages)]
        if len(found) != 1:
            fault = "Several flagged messages have" if found else "No flagged message has"
            raise NotFound(f"{fault} an id that starts so.", hint="`likeness pii topics` shows the ids.")
        yield from (own.id for own in found[0].messages)
