"""Look at the messages that were flagged for a sensitive topic, and make choices on them.

A choice is previewed and applied like any other, with `flag_decisions.plan_decision` and `apply_decision`.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput, NotFound
from likeness.core.base.message import Message
from likeness.core.base.text import Span
from likeness.core.privacy import topic_choices
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared
from likeness.core.privacy.decisions import Decisions, State, TopicDecisions
from likeness.core.privacy.originals import originals
from likeness.core.privacy.outgoing import REVIEW
from likeness.core.privacy.paragraphs import by_paragraph
from likeness.core.privacy.review import conversation_around, find_message
from likeness.core.privacy.topic_records import count_unjudged
from likeness.core.privacy.topic_standing import THE_PERSONA, Flagged
from likeness.core.privacy.topics import JUDGE, OWNER, TOPICS, About, Topic, TopicFlag
from likeness.core.sources.corrections import speaker_key
from likeness.core.usecases.flag_decisions import Choice

__all__ = [
    "JUDGE",
    "OWNER",
    "REVIEW",
    "THE_PERSONA",
    "TOPICS",
    "About",
    "Burst",
    "Flagged",
    "Topic",
    "TopicCounts",
    "TopicFlag",
    "TopicGroup",
    "by_hand",
    "context_of",
    "count_topics",
    "flagged_messages",
    "keys_of",
    "let_through",
    "list_topics",
    "on_messages",
    "on_topic",
    "on_unjudged",
    "texts_of",
]


@dataclass(frozen=True)
class Burst:
    """Flagged messages that follow one another in a chat, whoever wrote them, in order."""

    messages: tuple[Flagged, ...]

    @property
    def lead(self) -> Flagged:
        """The most certain of them, which gives the burst its topic and its person."""
        return max(self.messages, key=lambda own: own.confidence)


@dataclass(frozen=True)
class TopicGroup:
    """The bursts of one topic and one person, the most certain first. `person` is the key that choices take."""

    topic: Topic
    person: str
    speaker: Cleared
    bursts: list[Burst]

    @property
    def messages(self) -> list[Flagged]:
        return [own for burst in self.bursts for own in burst.messages]


@dataclass(frozen=True)
class TopicCounts:
    """Messages. `pending` has each once, under its most certain topic."""

    pending: Counter[Topic]
    kept: int
    redacted: int
    dropped: int
    unjudged: int

    @property
    def withheld(self) -> int:
        return self.pending.total() + self.redacted


def count_topics(dataset: Dataset) -> TopicCounts:
    """Judges nothing, and loads no model."""
    with Catalog(dataset) as catalog:
        count = catalog.topics.count
        decided = count("keep").total(), count("redact").total(), count("drop").total()
        return TopicCounts(count("pending"), *decided, count_unjudged(catalog))


def flagged_messages(dataset: Dataset) -> list[Flagged]:
    """Whatever their state, in order of import."""
    with Catalog(dataset) as catalog:
        return list(catalog.topics.flagged.values())


def list_topics(dataset: Dataset, state: State | None = None) -> list[TopicGroup]:
    """Each message stands once. The topic with the most certain flag comes first, and its people after one another."""
    grouped = defaultdict[Topic, defaultdict[str, list[Burst]]](lambda: defaultdict(list))
    with Catalog(dataset) as catalog:
        bursts = _bursts(catalog, [own for own in catalog.topics.flagged.values() if state in (None, own.state)])
    for burst in sorted(bursts, key=lambda burst: -burst.lead.confidence):
        grouped[burst.lead.topic][burst.lead.person].append(burst)
    return [
        TopicGroup(topic, person, own[0].lead.speaker, own)
        for topic, people in grouped.items()
        for person, own in people.items()
    ]


def texts_of(dataset: Dataset, messages: Iterable[Flagged]) -> dict[str, str]:
    """By id, as they were written. They are read from the sources, so ask only for those that are shown."""
    with Catalog(dataset) as catalog:
        found = originals(dataset, catalog.database, sorted(own.seq for own in messages))
        return {message.id: message.content for _, message in found}


def context_of(dataset: Dataset, burst: Burst, reach: int = 3) -> dict[int, Message]:
    """The burst among its neighbours, as they were written, in order, by `seq`."""
    with Catalog(dataset) as catalog:
        around = (conversation_around(catalog, own.seq, reach) for own in burst.messages)
        return {seq: message for part in around for seq, message in part.items()}


def let_through(dataset: Dataset, known: Iterable[Flagged]) -> int:
    """How many messages, flagged since those that were `known`, a keep of their topic or person lets leave."""
    with Catalog(dataset) as catalog:
        seen = {own.id for own in known} | catalog.topics.decisions.messages.keys()
        return sum(own.state == "keep" and id_ not in seen for id_, own in catalog.topics.flagged.items())


def keys_of(dataset: Dataset, name: str) -> list[str]:
    """A key for each name that a person writes under. They are named as for an export, or as `persona`."""
    from likeness.core.export.people import Person, other_people, person_named

    if name.casefold() == THE_PERSONA:
        return [THE_PERSONA]
    with Catalog(dataset) as catalog:
        flagged = catalog.topics.flagged.values()
        own_names = {own.name for own in catalog.speakers() if own.is_persona}
        own_names |= {own.speaker for own in flagged if own.is_persona}
        persona = Person(tuple(sorted(own_names)), frozenset(own_names))
        people = [persona, *(person for person in other_people(catalog) if person.speakers)]
        all_dropped = {own.speaker for own in flagged}.difference(*(person.speakers for person in people))
        people += [Person((speaker,), frozenset([speaker])) for speaker in sorted(all_dropped)]
        try:
            person = person_named(people, name)
        except NotFound:
            hint = "`likeness pii topics` shows the names."
            raise NotFound("Nobody of that name wrote in this dataset.", hint=hint) from None
        if person is persona:
            return [THE_PERSONA]
        query = "SELECT min(seq) FROM messages WHERE speaker = ?"
        seqs = sorted(catalog.database.execute(query, (speaker,)).fetchone()[0] for speaker in person.speakers)
        return [speaker_key(dataset, own.speaker)[:16] for _, own in originals(dataset, catalog.database, seqs)]


def on_messages(dataset: Dataset, ids: Iterable[str], state: State) -> Choice:
    """For all the topics of these messages. The start of an id will do."""
    named = list(ids)

    def change(catalog: Catalog, decisions: TopicDecisions) -> TopicDecisions:
        flagged = catalog.topics.flagged.keys() | decisions.flags.keys()
        whole = [name if name in flagged else find_message(catalog, name).id for name in named]
        if state != "keep" and not flagged.issuperset(whole):
            raise NotFound("That message has no topic flag.", hint="Flag it by hand, with a topic.")
        return topic_choices.for_messages(decisions, whole, state)

    return _choice(dataset, change)


def on_topic(dataset: Dataset, state: State, *, topic: Topic | None = None, person: str | None = None) -> Choice:
    """For a topic, for a person's key, or for both together. It holds for later imports."""
    if not (topic or person):
        raise BadInput("That decision is about nothing.", hint="Name a topic, a person, or both.")
    return _choice(dataset, lambda catalog, old: topic_choices.for_all(catalog, old, topic, person, state))


def by_hand(
    dataset: Dataset,
    message_id: str,
    topic: Topic = "secret",
    state: State = "redact",
    about: About | None = None,
    span: Span | None = None,
) -> Choice:
    """Flag a message, or the paragraphs at a `span` of a document. By default it is about whoever wrote it."""

    def change(catalog: Catalog, decisions: TopicDecisions) -> TopicDecisions:
        if (message := catalog.get(find_message(catalog, message_id).id)) is None:
            raise NotFound("That message has been dropped or replaced.", hint="Nothing of it leaves as it is.")
        whose: About = about or ("persona" if message.is_persona else "other")
        flags = by_paragraph(dataset, message, [TopicFlag(message.id, topic, whose, 1.0, OWNER, span)])
        return topic_choices.with_flags(decisions, message.id, list(flags), state)

    return _choice(dataset, change)


def on_unjudged(dataset: Dataset, *, may_leave: bool) -> Choice:
    """For a machine that cannot get the judge's model. Wherever the judge can run, it still does."""
    state = "keep" if may_leave else "pending"
    return _choice(dataset, lambda _, decisions: decisions.model_copy(update={"unjudged": state}))


def _choice(dataset: Dataset, change: Callable[[Catalog, TopicDecisions], TopicDecisions]) -> Choice:
    def choice(decisions: Decisions) -> Decisions:
        with Catalog(dataset) as catalog:
            topics = topic_choices.settled(catalog, change(catalog, decisions.topics))
        return decisions.model_copy(update={"topics": topics})

    return choice


def _bursts(catalog: Catalog, flagged: list[Flagged]) -> list[Burst]:
    query = (
        "SELECT seq FROM messages WHERE conversation = ? AND (time, seq) < (?, ?) AND NOT is_document "
        "ORDER BY time DESC, seq DESC LIMIT 1"
    )
    runs: list[list[Flagged]] = []
    for own in sorted(flagged, key=lambda own: (own.conversation_id, own.timestamp or "", own.seq)):
        before = catalog.database.execute(query, (own.conversation_id, own.timestamp or "", own.seq)).fetchone()
        last = runs[-1][-1] if runs else None
        if last and before == (last.seq,) and (last.timestamp or "")[:10] == (own.timestamp or "")[:10]:
            runs[-1].append(own)
        else:
            runs.append([own])
    return [Burst(tuple(run)) for run in runs]
