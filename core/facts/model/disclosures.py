"""The sensitive topics that a model reported in a stretch, as flags."""

from collections import defaultdict
from collections.abc import Iterator

from likeness.core.facts.model.findings import Findings
from likeness.core.facts.model.stretches import ADDRESSES_A_MODEL
from likeness.core.facts.passages import Passage
from likeness.core.language.names import name_key
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.privacy.topics import TOPICS, About, Topic, TopicFlag

CONFIDENCE = 0.9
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


def screened_in(found: Findings) -> list[ClearedMessage]:
    """The messages that it saw whole and answered for, so that its silence on one means that it discloses nothing.

    Only a large model's silence is trusted so.
    """
    read = {id(passage) for passage in found.read}
    seen: dict[str, dict[int, Passage]] = defaultdict(dict)
    for piece, reply, is_cut in found.answers:
        is_whole = reply.is_whole("disclosures", is_cut=is_cut)
        is_placed = all(one.lines and max(one.lines) <= len(piece.stretch.passages) for one in reply.disclosures)
        for passage in piece.stretch.fresh if is_whole and is_placed and not piece.session.model.is_small else ():
            if id(passage) in read and not ADDRESSES_A_MODEL.search(passage.text):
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
