"""How each flagged message stands: what the judge, the models and the user say of it, taken together."""

import json
import sqlite3
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from likeness.core.base.dataset import Dataset
from likeness.core.base.message import PERSONA
from likeness.core.base.text import Span
from likeness.core.privacy.cleared import Cleared
from likeness.core.privacy.decisions import State, TopicDecisions, strictest
from likeness.core.privacy.originals import originals
from likeness.core.privacy.paragraphs import keyed_paragraphs
from likeness.core.privacy.topic_records import judges_flags, load_verdicts, wording
from likeness.core.privacy.topics import OWNER, Topic, TopicFlag
from likeness.core.sources.corrections import load_corrections, speaker_key

THE_PERSONA = "persona"
"""The key of the persona, under whatever names they write."""


@dataclass(frozen=True, slots=True)
class Flagged:
    """A message with its flags, the most certain first, and the `states` of those. `person` is the key of its speaker.

    Of a document, only the paragraphs at `spans` are withheld. With none, all of it is.
    """

    seq: int
    id: str
    speaker: Cleared
    person: str
    timestamp: str | None
    conversation_id: Cleared
    flags: tuple[TopicFlag, ...]
    states: tuple[State, ...]
    state: State
    is_withheld: bool
    spans: tuple[Span, ...]

    @property
    def is_persona(self) -> bool:
        return self.person == THE_PERSONA

    @property
    def topics(self) -> list[Topic]:
        return list(dict.fromkeys(flag.topic for flag in self.flags))

    @property
    def topic(self) -> Topic:
        return self.flags[0].topic

    @property
    def confidence(self) -> float:
        return self.flags[0].confidence

    def falls_under(self, topic: Topic | None, person: str | None) -> bool:
        return topic in (None, *self.topics) and person in (None, self.person)


class Standing:
    """As things were when it was made. `flagged` is by message id, in order of import."""

    def __init__(self, dataset: Dataset, database: sqlite3.Connection, decisions: TopicDecisions) -> None:
        self.decisions = decisions
        self.flagged = _flagged(dataset, database, decisions)

    @cached_property
    def withheld(self) -> dict[str, Flagged]:
        """Pending or redacted, or to be dropped by the next update."""
        return {id_: own for id_, own in self.flagged.items() if own.is_withheld}

    def is_kept(self, message_id: str) -> bool:
        """The user has let it go, which is more than that nothing flags it."""
        own = self.flagged.get(message_id)
        return "keep" in own.states if own else self.decisions.messages.get(message_id) == "keep"

    def count(self, state: State) -> Counter[Topic]:
        """Each message once, under its most certain topic."""
        return Counter(own.topic for own in self.flagged.values() if own.state == state)


def _flagged(dataset: Dataset, database: sqlite3.Connection, decisions: TopicDecisions) -> dict[str, Flagged]:
    verdicts, judged = load_verdicts(dataset), defaultdict[str, list[TopicFlag]](list)
    for flag in judges_flags(database):
        judged[flag.message_id].append(flag)
    if not (ids := {*judged, *verdicts.flags, *decisions.flags}):
        return {}
    rows = database.execute(
        "SELECT seq, id, speaker, role, time, conversation, content FROM messages "
        "WHERE id IN (SELECT value FROM json_each(?)) ORDER BY seq",
        (json.dumps(list(ids - load_corrections(dataset).superseded.keys())),),
    ).fetchall()
    keys = _speaker_keys(dataset, database, {row[2]: row[0] for row in rows if row[3] != PERSONA})
    flagged = {}
    for seq, id_, speaker, role, time, conversation, content in rows:
        if content is None and id_ not in decisions.dropped:
            continue  # It was dropped for a detail in it.
        person = THE_PERSONA if role == PERSONA else keys[speaker]
        doubts = judged.get(id_, [])
        if id_ in verdicts.overruled and verdicts.overruled[id_] == wording(dataset, content or ""):
            doubts = [flag for flag in doubts if decisions.state(id_, flag.topic, person) in ("redact", "drop")]
        every = (*doubts, *verdicts.flags.get(id_, ()), *decisions.flags.get(id_, ()))
        flags = sorted({(flag.topic, flag.paragraph): flag for flag in every}.values(), key=_certainty)
        if not flags:
            continue
        states = tuple(decisions.state(id_, flag.topic, person) for flag in flags)
        gone = decisions.dropped.get(id_, ())
        left = [(f, s) for f, s in zip(flags, states, strict=True) if content is not None and f.paragraph not in gone]
        places = keyed_paragraphs(dataset, content) if any(flag.paragraph for flag, _ in left) else []
        hiding = {flag.paragraph for flag, state in left if state != "keep"}
        spans = _withheld_part(places, hiding)
        placed = tuple(replace(flag, span=dict(places).get(flag.paragraph)) for flag in flags) if places else (*flags,)
        state = strictest(state for _, state in left) if left else "drop"
        about = (seq, id_, speaker, person, time or None, conversation)
        flagged[id_] = Flagged(*about, placed, states, state, bool(hiding), spans)
    return flagged


def _withheld_part(places: list[tuple[str, Span]], hiding: set[str]) -> tuple[Span, ...]:
    """None if a paragraph is not found, or if they make up most of the document: its title then tells too much."""
    spans = tuple(span for key, span in places if key in hiding)
    is_most = 2 * sum(end - start for start, end in spans) > sum(end - start for _, (start, end) in places)
    return () if is_most or not hiding <= dict(places).keys() else spans


def _certainty(flag: TopicFlag) -> tuple[bool, float, str, str]:
    return flag.raised_by != OWNER, -flag.confidence, flag.topic, flag.paragraph


def _speaker_keys(dataset: Dataset, database: sqlite3.Connection, examples: dict[str, int]) -> dict[str, str]:
    """By the name as written, which stays the same when a mask on it is lifted."""
    written = dict(originals(dataset, database, sorted(examples.values()))) if examples else {}
    return {
        shown: speaker_key(dataset, written[seq].speaker if seq in written else shown)[:16]
        for shown, seq in examples.items()
    }
