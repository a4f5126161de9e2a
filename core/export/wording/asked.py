"""The question that someone really asked, where a quote answered it and it can be understood alone."""

import re
from collections.abc import Container

from likeness.core.export.wording.lexicon import VAGUE_NOUNS
from likeness.core.language.sentences import sentence_spans, sentences
from likeness.core.language.terms import MASK, terms, word_set
from likeness.core.language.words import words
from likeness.core.wiki.build.quoting import INTERJECTION, SMALL_TALK

POINTING = word_set(
    """
    it it's its that that's they they're them their this these those there here he he's she she's him her his one ones
    i i'm i've me my we us our else other another too though either such then pic pics picture pictures photo photos
    next different now again together
    """
)
OPENERS = word_set("what what's how how's why where when who which do did does have has are is any got anything")
LEAD_IN = re.compile(rf"(?i)^(?:(?:{INTERJECTION}|(?:what|how) about you(?=[,:–—-]| [–—-]))\b[\s,!:–—-]*)+")
CHATTER = terms("new lately recently life happen going plan else help tell think sound")


def real_question(prompt: str, reply: str, quote: str, names: Container[str]) -> str | None:
    """`prompt` is what someone said just before `reply`, the message that holds the quote."""
    asked = [_bare(sentence, names) for sentence in sentences(prompt) if sentence.rstrip("!").endswith("?")]
    if not asked or not _comes_first(quote, reply):
        return None
    told = terms(quote)
    for question in reversed(asked):
        said, topic = words(question), terms(question) - CHATTER
        if len(said) < 4 or said[0] not in OPENERS or not topic or not POINTING.isdisjoint(said):
            continue
        is_personal = any(word.startswith("you") for word in said)
        is_open = len(asked) == 1 and said[0] in ("what", "why", "where", "which", "who") and len(topic) > 1
        is_about_something = not VAGUE_NOUNS.issuperset(re.findall(r"\bthe (?:right )?(\w+)", question) or [""])
        if is_personal and is_about_something and (topic & told or is_open) and not MASK.search(question):
            return question[0].upper() + question[1:]
    return None


def _bare(question: str, names: Container[str]) -> str:
    question = LEAD_IN.sub("", question)
    question = re.sub(r"^(\w+)[,!] +", lambda found: "" if found[1].lower() in names else found[0], question)
    return re.sub(r", (\w+)\?+!*$", lambda found: "?" if found[1].lower() in names else found[0], question)


def _comes_first(quote: str, reply: str) -> bool:
    """Only greetings and thanks stand before it."""
    start = reply.find(quote[:20])
    before = [reply[left:right] for left, right in sentence_spans(reply) if right <= start]
    return start >= 0 and all(len(terms(sentence)) <= 1 or SMALL_TALK.search(sentence) for sentence in before)
