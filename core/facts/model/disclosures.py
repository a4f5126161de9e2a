"""The sensitive topics that a model reported in a stretch, as flags."""

from collections import defaultdict
from collections.abc import Container, Iterator

from likeness.core.facts.model.findings import Findings
from likeness.core.facts.model.stretches import ADDRESSES_A_MODEL
from likeness.core.facts.passages import Passage
from likeness.core.language.names import name_key
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.privacy.topic_records import judges_flags, unjudged
from likeness.core.privacy.topics import JUDGE, OWNER, TOPICS, About, Topic, TopicFlag

CONFIDENCE = 0.9
SURE = 0.9
"""A flag of the judge's that only a reply with disclosures of its own can lift."""
PERSONA_WORDS = {"persona", "the persona"}


def flags_in(found: Findings, persona: str) -> Iterator[TopicFlag]:
    """A fact with a topic flags its lines too. A lead-in is left to the stretch that it belongs to."""
    for piece, reply, _ in found.answers:
        shown, flagged = piece.stretch.passages, set()
        names = [name_key(name) for name in {persona, *(p.message.speaker for p in shown if p.message.is_persona)}]
        own = {*PERSONA_WORDS, *names, *(name.partition(" ")[0] for name in names if name)}
        told = [(one.topic, name_key(one.about) in own, one.lines, True) for one in reply.disclosures]
        told += [(one.topic, is_own, one.lines, False) for one, is_own in piece.written(reply) if one.topic]
        for word, is_own, lines, is_listed in told:
            about: About = "persona" if is_own else "other"
            if not is_listed and word not in TOPICS:
                continue
            for number in lines:
                if piece.stretch.lead_in < number <= len(shown) and (is_listed or number not in flagged):
                    flagged.add(number)
                    yield _flag(shown[number - 1], _topic(word), about, piece.session.model.name)


def flagged_by(catalog: Catalog) -> tuple[set[str], set[str]]:
    """The messages that have any flag, and those that have a model's."""
    flagged = catalog.topics.flagged
    return set(flagged), {id_ for id_, own in flagged.items() if {f.raised_by for f in own.flags} - {JUDGE, OWNER}}


def surely_flagged(catalog: Catalog, messages: list[ClearedMessage]) -> set[str]:
    """The judge may yet be sure of a message that it has not seen."""
    waiting = set(unjudged(catalog, (message.seq for message in messages)))
    sure = {flag.message_id for flag in judges_flags(catalog.database) if flag.confidence >= SURE}
    return {message.id for message in messages if message.id in sure or message.seq in waiting}


def screened_in(found: Findings, sure: Container[str]) -> list[ClearedMessage]:
    """The messages that it saw whole and answered for, so that its silence on one means that it discloses nothing.

    Only a large model's silence is trusted so, and only in a reply that shows that it read: by a disclosure, or by a
    fact that passed. Facts alone do not speak for the `sure` messages.
    """
    read = {id(passage) for passage in found.read}
    passed = {id(written) for _, written in found.facts}
    seen: dict[str, dict[int, Passage]] = defaultdict(dict)
    for piece, reply, is_cut in found.answers:
        is_whole = reply.is_whole("disclosures", is_cut=is_cut)
        is_placed = all(one.lines and max(one.lines) <= len(piece.stretch.passages) for one in reply.disclosures)
        discloses = any(line > piece.stretch.lead_in for one in reply.disclosures for line in one.lines)
        has_read = discloses or any(id(written) in passed for written, _ in piece.written(reply))
        if piece.session.model.is_small or not (is_whole and is_placed and has_read):
            continue
        for passage in piece.stretch.fresh:
            is_answered = id(passage) in read and (discloses or passage.message.id not in sure)
            if is_answered and not ADDRESSES_A_MODEL.search(passage.text):
                seen[passage.message.id][id(passage)] = passage
    messages = ((next(iter(own.values())).message, " ".join(p.text for p in own.values())) for own in seen.values())
    return [message for message, text in messages if text.split() == message.content.split()]


def _topic(word: str) -> Topic:
    """A disclosure under a word of the model's own is still one."""
    return next((topic for topic in TOPICS if topic == word.strip().lower()), "secret")


def _flag(passage: Passage, topic: Topic, about: About, author: str) -> TopicFlag:
    message = passage.message
    start = message.content.find(passage.text)
    span = (start, start + len(passage.text)) if message.is_document else None
    return TopicFlag(message.id, topic, about, CONFIDENCE, author, span)
