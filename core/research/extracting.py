"""Read a source with no model: its takeaways, and quotes for the subjects that earn a page."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from likeness.core.facts.fact import RULE, Level
from likeness.core.privacy.cleared import Cleared, ClearedMessage
from likeness.core.research.sentences import Sentence, Weights, is_fresh, sentences_of, takeaways
from likeness.core.research.shelf import Home, Shelf
from likeness.core.research.storing import Staged
from likeness.core.research.subjects import CONCEPT, Background, Subject, concepts, is_same_bearer, named_subjects
from likeness.core.wiki import markup
from likeness.core.wiki.claims import Claim, claim_lines
from likeness.core.wiki.index import DESCRIBES
from likeness.core.wiki.opening import ResearchWiki

CENTRAL = 4
"""Sentences of one source that make a subject central to it; or, with another source, earn it a page."""
FEWEST_PARAGRAPHS = 3
FEWEST_TO_UPDATE = {"person": 1, "place": 3}
"""A place is mostly just where something else happened. Other subjects need two sentences."""
MOST_NEW = {"names": 6, "concepts": 2}
MOST_UPDATED = 7
MOST_EARLIER_SOURCES = 4
MOST_COMPARED = 50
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


def extract(wiki: ResearchWiki, staged: Staged, shelf: Shelf) -> Digest:
    return _Extractor(wiki, staged, shelf).digest()


class _Extractor:
    def __init__(self, wiki: ResearchWiki, staged: Staged, shelf: Shelf) -> None:
        self.wiki, self.staged, self.shelf = wiki, staged, shelf
        self.sentences = sentences_of(staged.paragraphs)
        self.others = {path: raw.page.body for path, raw in wiki.raw.texts.items() if path != staged.path}
        self.background = Background([body[:200_000] for body in list(self.others.values())[:MOST_COMPARED]])
        self.weights = Weights(self.sentences, staged.title, self.background.vocabularies)
        self.sentences_in = cache(lambda path: sentences_of(wiki.raw.paragraphs(path)))

    def digest(self) -> Digest:
        found = Digest([Note(s.paragraph, s.text) for s in takeaways(self.sentences, self.weights)])
        room = Counter({"updated": MOST_UPDATED, **MOST_NEW})
        for home, mentions in self._by_prominence():
            group = "updated" if home.words is not None else "concepts" if home.subject.tag == CONCEPT else "names"
            if room[group] and (chosen := self._quotes(home, mentions)):
                room[group] -= 1
                found.subjects.append((home, [Note(sentence.paragraph, sentence.text) for sentence in chosen]))
        return found

    def _by_prominence(self) -> list[tuple[Home, list[Sentence]]]:
        subjects = named_subjects(self.sentences, self.background)
        subjects += concepts(self.sentences, self.staged.title, self.background)
        whole = "\n".join(sentence.text for sentence in self.sentences)
        homes = {
            home.page: home for home in self.shelf.homes if home.subject.pattern.search(whole) and self._fits(home)
        }
        for subject in reversed(subjects):
            home = self.shelf.home_of(subject)
            if home := home if home and self._fits(home) else self.shelf.new_home(subject):
                homes[home.page] = home
        found = [(home, _mentions(home.subject, self.sentences)) for home in homes.values()]
        return sorted((pair for pair in found if pair[1]), key=lambda pair: -len(pair[1]))

    def _fits(self, home: Home) -> bool:
        if home.words is None or home.subject.tag == CONCEPT:
            return True
        page = self.wiki.read(home.page)
        said = [page.title, *(markup.plain(line.source) for line in claim_lines(page))]
        return is_same_bearer(home.subject, said, _texts(_mentions(home.subject, self.sentences)))

    def _quotes(self, home: Home, mentions: list[Sentence]) -> list[Sentence]:
        """None for a subject that is only mentioned in passing."""
        subject = home.subject
        wanted = next((number for most, number in QUOTES_UP_TO_WORDS if (home.words or 0) < most), 0)
        if home.words is not None:
            is_passing = len(mentions) < FEWEST_TO_UPDATE.get(subject.tag, 2) or self._is_common(subject, mentions)
            return [] if is_passing else self._best(subject, mentions, min(wanted, (len(mentions) + 1) // 2))
        if len(mentions) < 2:
            return []
        earlier = list(self._earlier(subject, mentions))
        if not self._earns_a_page(subject, mentions, earlier):
            return []
        chosen = [s for found in earlier for s in self._best(subject, found, min(2, (len(found) + 1) // 2))]
        own = self._best(subject, mentions, wanted)
        return [*chosen, *own] if own and len(chosen) + len(own) > 2 else []

    def _earns_a_page(self, subject: Subject, mentions: list[Sentence], earlier: list[list[Sentence]]) -> bool:
        if len(mentions) >= len(self.sentences) / CENTRAL:
            return True
        everywhere = [*mentions, *(sentence for found in earlier for sentence in found)]
        is_slight = len(mentions) < FEWEST_TO_UPDATE["place"] and len(everywhere) < 2 * CENTRAL
        is_a_setting = subject.tag == "place" and is_slight
        is_spread = len({sentence.paragraph.id for sentence in everywhere}) >= FEWEST_PARAGRAPHS
        return len(everywhere) >= CENTRAL and not is_a_setting and (is_spread or subject.tag == "person")

    def _is_common(self, subject: Subject, mentions: list[Sentence]) -> bool:
        """A single word may mean something else in another source, unless it recurs there."""
        return subject.tag == CONCEPT and subject.title.isalpha() and len(mentions) < CENTRAL

    def _earlier(self, subject: Subject, mentions: list[Sentence]) -> Iterator[list[Sentence]]:
        counts = Counter({path: len(subject.pattern.findall(body)) for path, body in self.others.items()})
        best = [path for path, count in counts.most_common(MOST_EARLIER_SOURCES) if count]
        for path in sorted(best, key=lambda path: (self.wiki.base / path).stat().st_mtime_ns):
            found = _mentions(subject, self.sentences_in(path))
            is_same = subject.tag == CONCEPT or is_same_bearer(subject, _texts(mentions), _texts(found))
            if is_same and not self._is_common(subject, found):
                yield found

    def _best(self, subject: Subject, mentions: list[Sentence], wanted: int) -> list[Sentence]:
        def worth(sentence: Sentence) -> float:
            found = subject.pattern.search(sentence.text)
            describes = found and DESCRIBES.match(sentence.text, found.end())
            early = found and found.start() < 50
            return (
                sentence.ease
                * (2 if describes else 1)
                * (1.4 if early else 1)
                * (1.5 if sentence is mentions[0] else 1)
            )

        chosen: list[Sentence] = []
        for sentence in sorted(mentions, key=worth, reverse=True):
            if len(chosen) < wanted and worth(sentence) >= 0.45 and is_fresh(sentence, chosen):
                chosen.append(sentence)
        return sorted(chosen, key=lambda sentence: sentence.place)


def _mentions(subject: Subject, sentences: list[Sentence]) -> list[Sentence]:
    return [sentence for sentence in sentences if subject.is_named_in(sentence.text)]


def _texts(sentences: list[Sentence]) -> list[str]:
    return [sentence.text for sentence in sentences]
