"""Topic flags that a test sets itself, where it is not the judge that is being tested."""

import re

from likeness.core.base.progress import finish
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.topic_records import record_judged, unjudged
from likeness.core.privacy.topics import TopicFlag
from likeness.core.usecases.flag_decisions import apply_decision


def judge(dataset, **words_by_topic):
    """Every waiting message counts as judged. `health="insulin"` flags the messages or paragraphs that match."""
    with Catalog(dataset) as catalog:
        waiting = list(catalog.by_seq(unjudged(catalog)).values())
        flags = [
            TopicFlag(message.id, topic, "persona" if message.is_persona else "other", 0.9 - place / 10, span=span)
            for place, (topic, words) in enumerate(words_by_topic.items())
            for message in waiting
            for span in (found.span() for found in re.finditer(words, message.content))
        ]
        record_judged(catalog, waiting, flags)
    return dataset


def decide(dataset, choice):
    finish(apply_decision(dataset, choice))
