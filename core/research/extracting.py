"""Read a source with no model: its takeaways, and quotes for the subjects that earn a page."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

from likeness.core.base.errors import LikenessError
from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.facts.fact import RULE, Level
from likeness.core.facts.model.coverage import Coverage
from likeness.core.privacy.cleared import Cleared, ClearedMessage
from likeness.core.research.mentions import CONCEPT, PERSON, PLACE, Subject, subjects_of
from likeness.core.research.selected import Sentence, best, lines_in, sentences_of
from likeness.core.research.storing import Staged
from likeness.core.research.subject_pages import Home, SubjectPages
from likeness.core.wiki.claims import Claim
from likeness.core.wiki.research_wiki import ResearchWiki

MOST_SENTENCES = 30_000
FEWEST_TAKEAWAYS, MOST_TAKEAWAYS = 3, 12
CENTRAL = 4
"""Sentences that earn a subject a page, in this source and earlier ones together."""
FEWEST_TO_UPDATE = {PERSON: 1, PLACE: 3}
"""A place is mostly just where something else happened. Other subjects need two sentences."""
MOST_PAGES = {"updated": 7, "names": 6, "concepts": 3}
MOST_EARLIER_SOURCES = 4
MOST_EARLIER_SENTENCES = 8
QUOTES_UP_TO_WORDS = ((150, 5), (500, 3), (800, 2), (1080, 1))


@dataclass(frozen=True)
class Note:
    """One claim from a source. Without `text` it is the quote itself."""

    paragraph: ClearedMessage
    quote: Cleared
    text: str = ""
    level: Level = "L1"
    author: str = RULE


@dataclass
class Digest:
    """What a source gave. `rejected` counts a model's claims that failed a check, by reason.

    `disputed` pairs a claim of the wiki with the note that contradicts it.
    """

    takeaways: list[Note] = field(default_factory=list)
    subjects: list[tuple[Home, list[Note]]] = field(default_factory=list)
    rejected: Counter[str] = field(default_factory=Counter)
    stopped: str = ""
    disputed: list[tuple[Claim, Note]] = field(default_factory=list)
    reading: Coverage | None = None
    failure: LikenessError | None = None


def extract(wiki: ResearchWiki, staged: Staged, known: SubjectPages, settings: Settings) -> Work[Digest]:
    """Raises `EncoderUnavailable`."""
    lines = list(islice(lines_in(staged.paragraphs), MOST_SENTENCES))
    sentences = yield from sentences_of(lines, lines, settings)
    found, room, earlier = Digest(_notes(_takeaways(sentences))), dict(MOST_PAGES), _Earlier(wiki, staged, settings)
    for home, mentions in _by_prominence(sentences, known):
        group = "updated" if home.words is not None else "concepts" if home.subject.tag == CONCEPT else "names"
        if room[group] and (chosen := (yield from _quotes(home, mentions, earlier))):
            room[group] -= 1
            found.subjects.append((home, _notes(chosen)))
    return found


class _Earlier:
    """The wiki's other sources. Only their sentences that name a subject are judged."""

    def __init__(self, wiki: ResearchWiki, staged: Staged, settings: Settings) -> None:
        self._base, self._settings = wiki.base, settings
        self._bodies = {path: raw.page.body for path, raw in wiki.raw.texts.items() if path != staged.path}
        self._lines = cache(lambda path: list(lines_in(wiki.raw.paragraphs(path))))

    def mentions(self, subject: Subject) -> Work[list[list[Sentence]]]:
        """Source by source, in the order in which they were added."""
        counts = Counter({path: len(subject.pattern.findall(body)) for path, body in self._bodies.items()})
        paths = [path for path, count in counts.most_common(MOST_EARLIER_SOURCES) if count]
        found = []
        for path in sorted(paths, key=lambda path: (self._base / path).stat().st_mtime_ns):
            naming = [said for said in self._lines(path) if subject.pattern.search(said.line.text)]
            sentences = yield from sentences_of(naming[:MOST_EARLIER_SENTENCES], self._lines(path), self._settings)
            bearers = [other for other in subjects_of(sentences) if other.spellings & subject.spellings]
            if not any(other.is_namesake_of(subject) for other in bearers):
                found.append(subject.mentions(sentences))
        return found


def _takeaways(sentences: Sequence[Sentence]) -> list[Sentence]:
    """The best sentence of each part of the source, so that together they follow it from start to end."""
    usable = [s for s in sentences if s.is_whole] or sentences
    parts = min(len(usable), MOST_TAKEAWAYS, max(FEWEST_TAKEAWAYS, round(math.sqrt(len(sentences)))))
    chosen: list[Sentence] = []
    for part in range(parts):
        chosen += best(usable[part * len(usable) // parts : (part + 1) * len(usable) // parts], 1, chosen)
    return chosen


def _by_prominence(sentences: Sequence[Sentence], known: SubjectPages) -> list[tuple[Home, list[Sentence]]]:
    """A subject that has a page is found by its title, even where the selector did not mark it."""
    homes = {home.page: home for home in known.homes}
    for subject in subjects_of(sentences):
        if home := known.home_of(subject):
            homes[home.page] = homes.get(home.page, home).also_spelled(home.subject.spellings)
    found = [(home, home.subject.mentions(sentences)) for home in homes.values()]
    return sorted((pair for pair in found if pair[1]), key=lambda pair: -len(pair[1]))


def _quotes(home: Home, mentions: list[Sentence], earlier: _Earlier) -> Work[list[Sentence]]:
    """None for a subject that is only mentioned in passing."""
    wanted = next((number for most, number in QUOTES_UP_TO_WORDS if (home.words or 0) < most), 0)
    fewest = FEWEST_TO_UPDATE.get(home.subject.tag, 2)
    if home.words is not None:
        return _best_whole(mentions, min(wanted, (len(mentions) + 1) // 2)) if len(mentions) >= fewest else []
    if len(mentions) < max(2, fewest) or not (own := _best_whole(mentions, wanted)):
        return []
    before = yield from earlier.mentions(home.subject)
    chosen = [*(s for found in before for s in _best_whole(found, min(2, (len(found) + 1) // 2))), *own]
    return chosen if len(mentions) + sum(map(len, before)) >= CENTRAL and len(chosen) > 2 else []


def _best_whole(sentences: Sequence[Sentence], wanted: int) -> list[Sentence]:
    return best([sentence for sentence in sentences if sentence.is_whole], wanted)


def _notes(sentences: Sequence[Sentence]) -> list[Note]:
    return [Note(sentence.paragraph, sentence.text) for sentence in sentences]
