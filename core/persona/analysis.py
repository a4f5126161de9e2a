"""How a person writes, what about, and what they say matters to them. Everything is counted or quoted."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from pydantic import BaseModel

from likeness.core.base.errors import NotFound
from likeness.core.base.progress import Progress, Work
from likeness.core.export.knowledge import Knowledge, read_knowledge
from likeness.core.export.options import ExportOptions
from likeness.core.export.profile import section_of
from likeness.core.export.pseudonyms import Pseudonyms
from likeness.core.facts.current import private_messages
from likeness.core.facts.kinds import KINDS
from likeness.core.facts.passages import Passage, is_own, sample_passages
from likeness.core.facts.voice import voice_of
from likeness.core.language.en.habits import HABITS
from likeness.core.language.halls import hall_votes
from likeness.core.language.sentences import sentences
from likeness.core.language.terms import EMPTY_WORDS, MASK, length_in_words, terms, word_set
from likeness.core.language.words import words
from likeness.core.privacy.cleared import Cleared
from likeness.core.privacy.outgoing import ScreenedCatalog
from likeness.core.wiki.wiki import persona_wiki

LENGTH_BANDS = {"1-5": 5, "6-10": 10, "11-15": 15, "16-20": 20, "21-30": 30, "31-45": 45, "46+": float("inf")}
INFORMAL = ("contractions", "slang", "emoji", "emoticons", "lower_case", "laughter", "stretching", "exclamations")
PLAYFUL = ("laughter", "stretching", "emoticons")
FORMALITY = {"formal": 0.85, "neutral": 0.6, "casual": 0.0}
HUMOUR = {"frequent": 0.1, "occasional": 0.02, "dry or none": 0.0}
WINDOW = 100
MOST_TOPICS, MOST_EXPERTISE, MOST_VALUES, WORDS_FOR_A_TOPIC = 10, 3, 8, 5
LEAST_FOR_EXPERTISE = 8
LONGEST_VALUE = 240
CONVICTION = re.compile(
    r"\bi(?:['’]m|['’]d)? (?:\w+ )?(?:believe (?:in|that)|value|care about|convinced|never doubted|refuse|rather|"
    r"passionate|stand for)\b|\b(?:important|matters?|means a lot) to me\b|\bmy (?:rule|principle|maxim|belief) ",
    re.IGNORECASE,
)
IDEALS = word_set("honesty integrity sincerity truth fairness kindness virtue duty freedom importance important ought")


class Rating(BaseModel):
    label: str
    score: float


class Topic(BaseModel):
    name: Cleared
    sentences: int
    words: list[Cleared]


class Quote(BaseModel):
    """`about` says what the quote shows."""

    about: Cleared
    text: Cleared
    message_ids: list[str]


class Analysis(BaseModel):
    """Lengths are medians, in words. `habits` gives the share of passages that show each.

    `word_variety` is the share of different words in every hundred, which does not depend on how much was written.
    """

    name: Cleared
    passages: int
    words: int
    words_per_message: int
    words_per_sentence: int
    sentence_lengths: dict[str, int]
    formality: Rating
    humour: Rating
    habits: dict[str, float]
    word_variety: float
    favourite_words: list[Cleared]
    phrases: list[Cleared]
    emoji: list[Cleared]
    topics: list[Topic]
    expertise: list[Cleared]
    traits: list[Quote]
    values: list[Quote]

    def summary(self) -> list[tuple[str, str]]:
        """For people to read. What has nothing to show is left out."""
        rows = {
            "Sentence length": f"typically {self.words_per_sentence} words",
            "Formality": f"{self.formality.label} ({self.formality.score:.0%} of sentences have no casual mark)",
            "Humour": f"{self.humour.label} (written out in {self.humour.score:.0%} of passages)",
            "Vocabulary": f"{self.word_variety * 100:.0f} different words in every hundred",
            "Favourite words": ", ".join(self.favourite_words),
            "Phrases": "; ".join(self.phrases),
            "Emoji": " ".join(self.emoji),
            "Topics": ", ".join(topic.name for topic in self.topics[:5]),
            "Expertise": "; ".join(
                f"{topic.name} ({', '.join(topic.words)})" for topic in self.topics if topic.name in self.expertise
            ),
        }
        return [(label, text) for label, text in rows.items() if text]

    def charts(self) -> dict[str, dict[str, float]]:
        shown = sorted(self.habits.items(), key=lambda habit: -habit[1])[:MOST_TOPICS]
        return {
            "Sentences, by length in words": dict(self.sentence_lengths),
            "Habits, in % of passages": {key.replace("_", " "): n for key, part in shown if (n := round(100 * part))},
            "Topics, in sentences": {topic.name: topic.sentences for topic in self.topics},
        }


def analyze(catalog: ScreenedCatalog) -> Work[Analysis]:
    yield Progress("Measuring the voice")
    options = ExportOptions()
    return measure(catalog, read_knowledge(catalog, options), options, Pseudonyms(catalog.gate))


def measure(catalog: ScreenedCatalog, knowledge: Knowledge, options: ExportOptions, pseudonyms: Pseudonyms) -> Analysis:
    def ready(text: str) -> Cleared:
        return pseudonyms.label(catalog.gate.clear(text))

    def quote(about: str, text: str, *ids: str) -> Quote:
        return Quote(about=ready(about), text=pseudonyms.text(catalog.gate.clear(text)), message_ids=list(ids))

    sample = [passage for passage in sample_passages(catalog) if options.admits(passage.message)]
    voice = voice_of(sample, avoid=private_messages(catalog.dataset))
    own = [passage for passage in sample if is_own(passage.message)]
    if not voice.passages:
        raise NotFound(f"There are no words of {catalog.persona_name} here.", hint="Import some that they wrote.")
    said = [sentence for passage in own for sentence in sentences(MASK.sub("", passage.text)) if words(sentence)]
    bands = Counter(next(band for band, most in LENGTH_BANDS.items() if length_in_words(s) <= most) for s in said)
    every_word = [word for sentence in said for word in words(sentence)]
    named = (name for answer in knowledge.answers for name in answer.names if name.type in ("interest", "job"))
    pursuits = {terms(name.text): ready(name.text[:1].upper() + name.text[1:]) for name in named if terms(name.text)}
    headings = {s: a.topic for a in knowledge.answers for cited in a.fact.citations for s in sentences(cited.quote)}
    names = {word for speaker in catalog.speakers() for word in words(speaker.name)}
    topics = [
        Topic(name=catalog.gate.clear(name), sentences=size, words=list(map(ready, telling)))
        for name, size, telling in _topics(said, pursuits, headings, names)
    ]
    deepest = [t.name for t in topics if t.sentences >= LEAST_FOR_EXPERTISE and t.name in pursuits.values()]
    traits = [] if options.wiki_only else voice.traits
    return Analysis(
        name=catalog.persona_name,
        passages=voice.passages,
        words=len(every_word),
        words_per_message=voice.words_per_message,
        words_per_sentence=voice.words_per_sentence,
        sentence_lengths={band: bands[band] for band in LENGTH_BANDS},
        formality=_rating(1 - _share(said, INFORMAL, own), FORMALITY),
        humour=_rating(_share([passage.text for passage in own], PLAYFUL, own), HUMOUR),
        habits={key: round(share, 3) for key, share in voice.shares.items()},
        word_variety=_variety(every_word),
        favourite_words=list(map(ready, voice.favourite_words)),
        phrases=list(map(ready, voice.phrases)),
        emoji=list(voice.emoji),
        topics=topics,
        expertise=deepest[:MOST_EXPERTISE],
        traits=[quote(trait.text, trait.example.quote, trait.example.message.id) for trait in traits],
        values=[quote(about, text, *ids) for about, text, ids in _values(catalog, knowledge, own)],
    )


def _share(texts: Sequence[str], keys: Sequence[str], own: Sequence[Passage]) -> float:
    has_chat = any(not passage.message.is_document for passage in own)
    patterns = [HABITS[key].pattern for key in keys if has_chat or not HABITS[key].chat_only]
    return sum(any(pattern.search(text) for pattern in patterns) for text in texts) / max(len(texts), 1)


def _rating(score: float, floors: dict[str, float]) -> Rating:
    return Rating(label=next(label for label, floor in floors.items() if score >= floor), score=round(score, 3))


def _variety(every_word: Sequence[str]) -> float:
    starts = range(0, max(len(every_word) - WINDOW, 0) + 1, WINDOW)
    windows = [every_word[start : start + WINDOW] for start in starts]
    return round(fmean(len(set(window)) / max(len(window), 1) for window in windows), 3)


def _topics(
    said: Sequence[str], pursuits: Mapping[frozenset[str], str], headings: Mapping[str, str], names: set[str]
) -> list[tuple[str, int, list[str]]]:
    """A sentence counts for the pursuit that it names, or else for the heading of the fact that cites it.

    Each topic comes with the words that it has most to itself.
    """
    sizes: Counter[str] = Counter()
    everywhere: Counter[str] = Counter()
    within: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in said:
        own = terms(sentence)
        topic = next((name for key, name in pursuits.items() if key <= own), headings.get(sentence, ""))
        telling = {word for word in words(sentence) if len(word) > 2 and word.isalpha()} - EMPTY_WORDS - names
        sizes[topic] += bool(topic)
        everywhere.update(telling)
        within[topic].update(telling)

    def peculiar(uses: Counter[str]) -> list[str]:
        repeated = [word for word, count in uses.items() if count > 1]
        return sorted(repeated, key=lambda word: (-(uses[word] ** 2) / everywhere[word], word))[:WORDS_FOR_A_TOPIC]

    ranked = sorted((+sizes).items(), key=lambda topic: (-topic[1], topic[0]))[:MOST_TOPICS]
    return [(name, size, peculiar(within[name])) for name, size in ranked]


def _values(
    catalog: ScreenedCatalog, knowledge: Knowledge, own: Sequence[Passage]
) -> list[tuple[str, str, tuple[str, ...]]]:
    """From the wiki, or until there is one from the messages. Convictions come before tastes."""
    about: dict[str, str] = {}
    if has_wiki(catalog):
        stated = [a for a in knowledge.answers if section_of(a) == "Values" and a.stands_alone and not a.fact.is_over]
        found: dict[str, tuple[str, ...]] = {answer.timeless: answer.message_ids for answer in stated}
        about = {answer.timeless: answer.topic for answer in stated}
    else:
        said = ((sentence, passage.message.id) for passage in own for sentence in sentences(passage.text))
        found = {text: (id_,) for text, id_ in said if len(text.split()) > 4 and hall_votes(text, 4)["preferences"]}

    def rank(text: str) -> float:
        ideals, tastes = len(IDEALS.intersection(words(text))), min(hall_votes(text, 4)["preferences"], 8) / 8
        return 2 * (len(text) > LONGEST_VALUE) - 4 * bool(CONVICTION.search(text)) - ideals - tastes

    return [
        (about.get(text, KINDS["belief"].heading), text, found[text]) for text in sorted(found, key=rank)[:MOST_VALUES]
    ]


def has_wiki(catalog: ScreenedCatalog) -> bool:
    wiki = persona_wiki(catalog)
    return bool(wiki.authorship().lines or wiki.claims())
