"""Cut a passage into quotes that stand on their own: no greeting before them, and no "it" left unexplained."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from likeness.core.base.text import Span
from likeness.core.language.sentences import sentence_spans
from likeness.core.language.terms import MASK, length_in_words, terms, word_set
from likeness.core.language.words import words

LONGEST_QUOTE = 60
COMFORTABLE_QUOTE = 42

FIRST_PERSON = word_set(
    """
    i i'm i've i'd i'll im ive my me mine myself
    ich mein meine meinen meinem meiner mich mir je j'ai j'aime j'habite mon ma mes moi yo mi mis soy estoy tengo
    eu meu minha sou io mio mia sono ik mijn jag jeg я мне меня мой моя мою
    """
)
FIRST_PLURAL = word_set("we we're we've we'd we'll our us wir nous")
SECOND_PERSON = word_set("you your you're you've you'll you'd yours yourself u ur ya y'all")
UNSPACED_SELF = re.compile("[我私僕俺]|저는|나는|제가|내가")

INTERJECTION = (
    "hey|hi|hello|hiya|oh|ah|aw+|wow|whoa|woah|omg|yeah|yea|yes|yep|yup|nah|nope|ok|okay|well|so|haha+|lol|lmao|"
    "thanks|thank you|thanks a lot|thanks so much|sure|totally|absolutely|definitely|exactly|agreed|right|cool|nice|"
    "great|awesome|anyway|anyways|btw|by the way|also|and|but|plus|actually|honestly|man|dude|guess what|you know|"
    "for sure|of course|no worries|long time no (?:see|talk|chat)|fyi|sorry"
)
SINCE_LAST_TIME = (
    r"(?:[\w'’ ]{0,30}(?:happened|going on|been busy|keeping busy) )?since (?:we|our|the|you and i) (?:last )?"
    r"(?:talk|spoke|chat|caught up|conversation)\w*(?: last)?"
)
SMALL_TALK = re.compile(
    r"""(?ix)\b(?:
    (?:love|like)\ the\ [\w ]{1,20}\ in\ the\ (?:pic|photo)\w*
    |thanks|thank\ you|thx|congrat\w+|good\ luck|well\ done|happy\ birthday|good\ (?:morning|night)|take\ care|bye
    |(?:talk|chat|speak|catch\ up|see)\ (?:to\ )?(?:you\ |ya\ )?(?:soon|later)|long\ time\ no|been\ a\ while
    |(?:proud\ of|happy\ for|here\ for|rooting\ for|glad)\ you|(?:glad|sorry|good|great|nice)\ to\ (?:hear|see|chat)
    |(?:that|it|this)\ (?:sounds|looks)|sounds\ (?:like|good|great)|let\ me\ know|keep\ (?:you\ posted|it\ up|up\ the)
    |appreciate\ (?:it|that|you|your|the)|means?\ (?:a\ lot|so\ much|the\ world)|i\ (?:totally\ )?agree|let's
    |can't\ wait|i\ bet|on\ my\ way|i'm\ off|gotta\ (?:go|run)|running\ late|call\ you|take\ a\ look|check\ (?:it|this)
    |(?:lot|lots|much|loads)(?:'s|\ has|\ have)?\ (?:happened|been\ (?:going|happening))|here's\ a\ (?:pic|photo)
    |kind\ words|your\ (?:support|help|words|encouragement)
    )\b"""
)
DANGLING = re.compile(
    r"""(?ix)^(?:
    (?:it|that|they|he|she)(?:['’]\w+)?|(?:this|these|those)(?!\ (?:morning|week|year|month|summer|evening|days))
    |his|her|their|its|them|then|there(?!['’]s|\ is|\ are|\ was|\ were)|which|such|thus|hence|however|therefore
    |accordingly|otherwise|instead|both|neither|here(?:['’]s)?|hereby|mainly|mostly|not\ only|especially\ (?:with|for)
    |every(?:one|body)|(?:once|twice|\w+\ times)\ a\ \w+[;,.]
    )\b"""
)
UNEXPLAINED = re.compile(r"(?i)^(?:\S+ ){1,4}(?:it|them|their|him|her|this|these|that one|that \w+s the|those)\b")
OWN_CLAUSE = re.compile(r"(?:^|[;.!?] )(?:and |but |so )?((?:I|[Mm]y) [^;]{20,})")
PROPOSAL = re.compile(r"(?i)let['’]s |don['’]t forget |make sure ")
BREAK = re.compile(r"[\n;]")
LIST_MARK = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+(?:\[.\]\s+)?")
NOT_SPEECH = re.compile(r"://|www\.|[{}<>=\\|`]|\[\[|\]\(|\b\w+_\w+\b|\b(?:image|video|audio|sticker) omitted")


@dataclass(frozen=True, slots=True)
class Sentence:
    span: Span
    words: list[str]
    terms: frozenset[str]
    length: int
    is_usable: bool
    leans_back: bool


@dataclass(frozen=True, slots=True)
class Window:
    """One to three sentences in a row. It `dangles` if it points outside itself; `jumps` counts changes of subject."""

    span: Span
    words: list[str]
    terms: frozenset[str]
    length: int
    dangles: bool
    jumps: int


class Quoter:
    """`names` are the speakers': they are cut from a sentence's opening, as in "Thanks, Mel, ..."."""

    def __init__(self, names: frozenset[str]) -> None:
        self._names = names
        self._opening = re.compile(
            rf"(?i){SINCE_LAST_TIME}(?: ?[,!.:–—-]+ *| +(?=i\b))"
            rf"|(?:{INTERJECTION})\b(?:,? (?-i:([A-Z]\w+))(?= ?[,!–—-]))?(?: ?[,!:–—-]+ *|\.+ +)"
            r"|(?:and|but|so|oh|lol|haha+|yeah|omg|btw|also|anyway|ok|well) +(?=(?:i|my|we)\b)|(\w+), +"
        )

    def windows(self, text: str, *, is_chat: bool = True) -> Iterator[Window]:
        found = [self._sentence(text, span, is_chat) for span in _quotable_spans(text)]
        for first in range(len(found)):
            for last in range(first, min(first + 3, len(found))):
                run = found[first : last + 1]
                length = sum(sentence.length for sentence in run)
                if not run[-1].is_usable or length > (LONGEST_QUOTE if first == last else COMFORTABLE_QUOTE):
                    break
                if first != last and (len(run[0].terms) < 2 or BREAK.search(text, run[-2].span[1], run[-1].span[0])):
                    break
                yield Window(
                    (run[0].span[0], run[-1].span[1]),
                    [word for sentence in run for word in sentence.words],
                    frozenset().union(*(sentence.terms for sentence in run)),
                    length,
                    run[0].leans_back,
                    sum(not (later.leans_back or later.terms & earlier.terms) for earlier, later in pairwise(run)),
                )

    def is_name(self, word: str) -> bool:
        """A speaker's name, or its short form."""
        word = word.lower()
        return word in self._names or (len(word) > 1 and any(name.startswith(word) for name in self._names))

    def _sentence(self, text: str, span: Span, is_chat: bool) -> Sentence:
        start, end = span
        if mark := LIST_MARK.match(text, start, end):
            start = mark.end()
        while is_chat and (opening := self._opening.match(text, start, end)):
            if opening[2] and not self.is_name(opening[2]):
                break
            start = opening.end()
        sentence = text[start:end]
        said = words(MASK.sub("", sentence))
        return Sentence(
            (start, end),
            said,
            terms(sentence),
            length_in_words(sentence),
            bool(said) and _is_statement(sentence, said),
            bool(DANGLING.match(sentence) or UNEXPLAINED.match(sentence)),
        )


def _quotable_spans(text: str) -> Iterator[Span]:
    """Sentences. Of one too long to quote, also the clauses between semicolons whose subject is the writer."""
    for start, end in sentence_spans(text):
        yield start, end
        if ";" in text[start:end] and length_in_words(text[start:end]) > LONGEST_QUOTE:
            yield from (clause.span(1) for clause in OWN_CLAUSE.finditer(text[:end], max(start - 2, 0)))


def self_mentions(text: str, said: list[str]) -> int:
    return sum(word in FIRST_PERSON for word in said) + (0 if text.isascii() else len(UNSPACED_SELF.findall(text)))


def _is_statement(sentence: str, said: list[str]) -> bool:
    """Not a question, a pleasantry, a remark about the listener, code, or half of someone's quoted speech."""
    if sentence.rstrip("!\"'”) ").endswith(("?", "？", ":", ",", ";")) or NOT_SPEECH.search(sentence):
        return False
    if PROPOSAL.match(sentence):
        return False
    if sentence.startswith(('"', "“", "[")) or sentence.count('"') % 2 or sentence.count("“") != sentence.count("”"):
        return False
    to_listener = sum(word in SECOND_PERSON for word in said)
    is_general = len(said) >= 18 or DANGLING.match(sentence)
    if said[0] in SECOND_PERSON or (to_listener >= max(self_mentions(sentence, said), 1) and not is_general):
        return False
    return not SMALL_TALK.search(sentence.replace("’", "'")) or (len(terms(sentence)) >= 7 and not to_listener)
