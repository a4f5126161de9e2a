"""Each choice on topic flags makes new decisions from old ones."""

from collections.abc import Iterable

from likeness.core.base.dataset import Dataset
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.decisions import State, TopicDecisions, load_decisions, rule_key, save_decisions
from likeness.core.privacy.palace import read_state, write_state
from likeness.core.privacy.topic_records import UNSETTLED, ModelVerdicts, load_verdicts, save_verdicts
from likeness.core.privacy.topic_standing import Standing
from likeness.core.privacy.topics import Topic, TopicFlag


def for_messages(decisions: TopicDecisions, ids: Iterable[str], state: State) -> TopicDecisions:
    """Pending is stored only where it must stand against a wider decision."""
    messages = decisions.messages | dict.fromkeys(ids, state)
    needed = {id_: chosen for id_, chosen in messages.items() if chosen != "pending" or decisions.rules}
    return decisions.model_copy(update={"messages": needed})


def for_all(decisions: TopicDecisions, topic: Topic | None, person: str | None, state: State) -> TopicDecisions:
    """For a topic, a person, or a topic of a person, later imports included."""
    rules = decisions.rules | {rule_key(topic, person): state}
    is_contested = topic and person and (rule_key(topic, None) in rules or rule_key(None, person) in rules)
    if state == "pending" and not is_contested:
        del rules[rule_key(topic, person)]
    return decisions.model_copy(update={"rules": rules})


def with_flag(decisions: TopicDecisions, flag: TopicFlag, state: State) -> TopicDecisions:
    others = [own for own in decisions.flags.get(flag.message_id, []) if own.topic != flag.topic or own.span]
    flags = decisions.flags | {flag.message_id: [*others, flag]}
    return for_messages(decisions.model_copy(update={"flags": flags}), [flag.message_id], state)


def settled(catalog: Catalog, decisions: TopicDecisions) -> TopicDecisions:
    """With a copy of each flag that hides a message for good, so that no other judge or model can lift it."""
    flagged = Standing(catalog.dataset, catalog.database, decisions).flagged
    hidden = {id_: list(own.flags) for id_, own in flagged.items() if own.state in ("redact", "drop")}
    away = set(decisions.dropped) - flagged.keys()  # Their source was removed, and may be imported again.
    dropped = sorted(away | {id_ for id_, own in flagged.items() if own.state == "drop"})
    return decisions.model_copy(update={"flags": decisions.flags | hidden, "dropped": dropped})


def is_settled(catalog: Catalog) -> bool:
    """Whether every redaction and drop has reached the flags that were raised after it."""
    return not read_state(catalog.database, UNSETTLED) or not load_decisions(catalog.dataset).topics.hides_ahead


def settle(catalog: Catalog) -> None:
    """Needs the write lock, and a catalog that is current. The judge takes no lock, so it is held up meanwhile."""
    if is_settled(catalog):
        return
    catalog.database.execute("BEGIN IMMEDIATE")
    with catalog.database:
        decisions = load_decisions(catalog.dataset)
        if (topics := settled(catalog, decisions.topics)) != decisions.topics:
            save_decisions(catalog.dataset, decisions.model_copy(update={"topics": topics}))
        write_state(catalog.database, UNSETTLED, "")


def forget_flags(dataset: Dataset, gone: set[str]) -> None:
    """That a message was about a topic is forgotten with the message."""
    verdicts, decisions = load_verdicts(dataset), load_decisions(dataset)
    left = ModelVerdicts(**{name: {i: v for i, v in by_id.items() if i not in gone} for name, by_id in verdicts})
    if left != verdicts:
        save_verdicts(dataset, left)
    topics = decisions.topics.model_copy(
        update={
            "messages": {id_: state for id_, state in decisions.topics.messages.items() if id_ not in gone},
            "flags": {id_: flags for id_, flags in decisions.topics.flags.items() if id_ not in gone},
            "dropped": [id_ for id_ in decisions.topics.dropped if id_ not in gone],
        }
    )
    if topics != decisions.topics:
        save_decisions(dataset, decisions.model_copy(update={"topics": topics}))
