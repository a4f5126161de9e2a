"""Judge one sentence that is in no message, such as a fact that the user types."""

from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.embedding.encoder import open_encoder
from likeness.core.facts.selector.judging import reading_settings
from likeness.core.facts.selector.selecting import reader_for
from likeness.core.privacy.cleared import Cleared
from likeness.core.privacy.topics import TOPICS, Topic
from likeness.core.topics.judge import LEAST_SENSITIVE, load_judge
from likeness.core.topics.looking import look
from likeness.core.topics.network import Turn


def topic_of(sentence: Cleared, settings: Settings) -> Work[Topic | None]:
    """The topic that it would be flagged for as a message. Raises `ModelUnavailable`."""
    reader = reader_for([sentence])
    encoder = yield from open_encoder(reading_settings(reader, settings))
    judge = load_judge(reader)
    verdicts = judge.verdicts(look([(sentence, (0, len(sentence)))], encoder, judge).rows, [Turn("", opens=True)])
    return list(TOPICS)[int(verdicts.topics[0].argmax())] if verdicts.chances[0] >= LEAST_SENSITIVE else None
