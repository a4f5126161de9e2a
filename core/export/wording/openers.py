"""Open questions, for a statement that no narrower question fits but whose topic is plain."""

import re
from collections.abc import Iterator

from likeness.core.export.wording.lexicon import ADVERBS, CLOSED, is_past
from likeness.core.language.terms import stem
from likeness.core.language.words import words
from likeness.core.wiki.build.topics import WEIGHTS

SETTLES_A_TOPIC = 3
LONGEST_VIEW = 35
"""Words. In a longer sentence, one word does not settle the topic."""
AREAS = {
    "Animals": ("with animals", "animals"),
    "Work": ("with work", "work"),
    "Family": ("with your family", "family"),
    "Home": ("at home", "home"),
    "Learning": ("with your studies", "education"),
    "Health": ("with your health", "health"),
    "Writing": ("with your writing", "writing"),
    "Books": ("with your reading", "books"),
    "Art and making": ("with your art", "art"),
    "Sport": ("with sport and exercise", "sport"),
    "Food and drink": ("in the kitchen", "food"),
    "Outdoors": ("outdoors", "the outdoors"),
    "Travel": ("with your travels", "travel"),
    "Money": ("with money", "money"),
    "Faith and morals": ("with your faith", "faith and morals"),
    "Community and causes": ("with the causes you care about", "your community"),
    "Friends": ("with your friends", "friendship"),
}
"""For each topic: where something happens, and what someone has views on."""

OWN_NEWS = re.compile(
    rf"(?i)(?:(?:in \w+ \d{{4}}|lately|recently|now),? )?(?:i|we)(?P<aux>'m|'re|'ve| am| have)? {ADVERBS}"
)
UNDER_WAY = re.compile(r"(?i)(?:been )?(?!\w*thing|feeling|hoping|being)\w+ing\b|gonna\b")
VIEW = re.compile(
    r"(?i)\b(?:i (?:really |truly |firmly )?(?:believe (?:in|that)|value|care about)|i'm (?:\w+ )?passionate about"
    r"|(?:is|are|'s) (?:\w+ )?(?:important|everything|key|crucial|essential)"
    r"|means? (?:a lot|everything|so much)|matters (?:to|most|more))\b"
)


AGE = re.compile(
    r"(?i)^(?:when (?:i was )?|at )(?:about |only |just )?(?P<age>\d\d?|\w+teen|twelve|eleven|ten)\b(?!:|\.\d)"
)
CHILDHOOD = re.compile(
    r"(?i)^(?:growing up|(?:as|from|when i was) a (?:kid|child|boy|girl)|when i was (?:young|little)),? i\b"
)
YEAR = re.compile(r"In (?P<year>(?:1[5-9]|20)\d\d),? (?:[^,]{3,30}, )?(?:I|we)\b")
MAXIM = re.compile(r"(?P<matter>[A-Z][a-z]+(?: [a-z]+){0,2}?) (?:is|are) (?=\w)")


def open_questions(sentence: str, month: str) -> Iterator[str]:
    """`sentence` opens the answer, and `month` is when a chat message was sent."""
    said = words(sentence)
    place, matter = _area(said)
    news = OWN_NEWS.match(sentence)
    rest = sentence[news.end() :] if news else ""
    if news and month and place and news["aux"] and UNDER_WAY.match(rest):
        yield from (f"It's {month}. What's {state} {place}?" for state in ("going on", "new"))
    elif news and month and month in sentence and not news["aux"] and is_past(next(iter(words(rest)), "")):
        yield from [f"What happened {place} in {month}?"] if place else []
        yield from (f"What were you up to in {month}?", f"Did anything stand out for you in {month}?")
    elif matter and len(said) <= LONGEST_VIEW and VIEW.search(sentence):
        yield from (f"What matters to you when it comes to {matter}?", f"How do you feel about {matter}?")
    yield from _of_a_time(sentence, said)
    maxim = MAXIM.match(sentence)
    if maxim and len(said) >= 8 and CLOSED.isdisjoint(words(maxim["matter"])) and _is_general(said, maxim["matter"]):
        yield f"What do you think about {maxim['matter'].lower()}?"


def _area(said: list[str]) -> tuple[str, str]:
    topics = {topic for word in said for topic, weight in WEIGHTS.get(stem(word), ()) if weight >= SETTLES_A_TOPIC}
    return AREAS.get(topics.pop(), ("", "")) if len(topics) == 1 else ("", "")


def _of_a_time(sentence: str, said: list[str]) -> Iterator[str]:
    if (age := AGE.match(sentence)) and any(map(is_past, said)) and re.search(r"(?i)i was|years|age", sentence[:40]):
        yield f"What happened when you were {age['age']}?"
    elif CHILDHOOD.match(sentence):
        yield from ("What do you remember from your childhood?", "How did your childhood shape you?")
    elif year := YEAR.match(sentence):
        yield f"What happened in your life in {year['year']}?"


def _is_general(said: list[str], matter: str) -> bool:
    """True of the world at large, and not of a person whose name opens the sentence."""
    is_abstract = " " in matter or matter.endswith(("ity", "ness", "tion", "ment", "ship", "ence", "ance", "ing"))
    return is_abstract and not any(map(is_past, said[len(matter.split()) + 2 :]))
