"""Each choice on topic flags makes new decisions from old ones."""

from collections.abc import Iterable
from dataclasses import replace

from likeness.core.base.dataset import Dataset
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.decisions import State, TopicDecisions, load_decisions, rule_key, save_decisions
from likeness.core.privacy.palace import read_state, write_state
from likeness.core.privacy.topic_records import UNSETTLED, ModelVerdicts, load_verdicts, save_verdicts
from likeness.core.privacy.topic_standing import Standing
from likeness.core.privacy.topics import TOPICS, Topic, TopicFlag


def for_messages(decisions: TopicDecisions, ids: Iterable[str], state: State) -> TopicDecisions:
    """Pending is stored only where it must stand against a wider decision."""
    messages = decisions.messages | dict.fromkeys(ids, state)
    needed = {id_: chosen for id_, chosen in messages.items() if chosen != "pending" or decisions.rules}
    return decisions.model_copy(update={"messages": needed})


def for_all(
    catalog: Catalog, decisions: TopicDecisions, topic: Topic | None, person: str | None, state: State
) -> TopicDecisions:
    """For a topic, a person, or a topic of a person, later imports included.

    It replaces the narrower keeps and pendings that it covers. What was withheld or dropped more narrowly stays so.
    """
    giving_way = ("pending",) if state == "keep" else ("keep", "pending")
    flagged = catalog.topics.flagged
    covered = {id_ for id_, own in flagged.items() if own.falls_under(topic, person)}
    messages = {id_: old for id_, old in decisions.messages.items() if id_ not in covered or old not in giving_way}
    people = [person] if person else sorted({key.partition(" of ")[2] for key in decisions.rules} - {"*"})
    narrow = [(one, who) for one in ([topic] if topic else TOPICS) for who in people]
    replaced = {rule_key(*pair) for pair in narrow}
    rules = {key: old for key, old in decisions.rules.items() if key not in replaced or old not in giving_way}
    rules[rule_key(topic, person)] = state
    is_contested = topic and person and (rule_key(topic, None) in rules or rule_key(None, person) in rules)
    if state == "pending" and not is_contested:
        del rules[rule_key(topic, person)]
        left = TopicDecisions(rules=rules)  # A keep of a person crosses every topic, and the other way round.
        rules |= {rule_key(*pair): state for pair in narrow if left.state("", *pair) == "keep"}
    return decisions.model_copy(update={"rules": rules, "messages": messages})


def with_flags(decisions: TopicDecisions, message_id: str, flags: list[TopicFlag], state: State) -> TopicDecisions:
    every = {(flag.topic, flag.paragraph): flag for flag in (*decisions.flags.get(message_id, ()), *flags)}
    flagged = decisions.model_copy(update={"flags": decisions.flags | {message_id: list(every.values())}})
    return for_messages(flagged, [message_id], state)


def settled(catalog: Catalog, decisions: TopicDecisions) -> TopicDecisions:
    """With a copy of each flag that hides a message for good, so that no other judge or model can lift it."""
    flags, dropped = dict(decisions.flags), dict(decisions.dropped)
    for id_, own in Standing(catalog.dataset, catalog.database, decisions).flagged.items():
        states = {replace(flag, span=None): state for flag, state in zip(own.flags, own.states, strict=True)}
        if hiding := [flag for flag, state in states.items() if state in ("redact", "drop")]:
            flags[id_] = list(dict.fromkeys([*flags.get(id_, []), *hiding]))
        if going := {flag.paragraph for flag, state in states.items() if state == "drop"}:
            dropped[id_] = [] if "" in going else sorted(going)
        else:
            dropped.pop(id_, None)
    return decisions.model_copy(update={"flags": flags, "dropped": dropped})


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


def forget_flags(dataset: Dataset, messages: set[str], paragraphs: set[str]) -> None:
    """That a message or a paragraph was about a topic is forgotten with it."""

    def flags_left(by_id: dict[str, list[TopicFlag]]) -> dict[str, list[TopicFlag]]:
        left = {id_: [flag for flag in own if flag.paragraph not in paragraphs] for id_, own in by_id.items()}
        return {id_: own for id_, own in left.items() if own and id_ not in messages}

    verdicts, decisions = load_verdicts(dataset), load_decisions(dataset)
    overruled = {id_: text for id_, text in verdicts.overruled.items() if id_ not in messages}
    if (left := ModelVerdicts(flags=flags_left(verdicts.flags), overruled=overruled)) != verdicts:
        save_verdicts(dataset, left)
    topics = decisions.topics.model_copy(
        update={
            "messages": {id_: state for id_, state in decisions.topics.messages.items() if id_ not in messages},
            "flags": flags_left(decisions.topics.flags),
            "dropped": {
                id_: [key for key in keys if key not in paragraphs]
                for id_, keys in decisions.topics.dropped.items()
                if id_ not in messages and not (keys and paragraphs.issuperset(keys))
            },
        }
    )
    if topics != decisions.topics:
        save_decisions(dataset, decisions.model_copy(update={"topics": topics}))
