"""Gather the evidence on a question, for `ask`, `chat` and agents alike: facts first, then messages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Self

from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.embedding.encoder import model_name
from likeness.core.embedding.matcher import open_matcher
from likeness.core.embedding.models import DEFAULT_MODEL, ModelUnavailable
from likeness.core.facts.fact import PERSONA_MARK
from likeness.core.facts.selector.judging import reading_settings
from likeness.core.facts.selector.selecting import reader_for
from likeness.core.language.question_words import is_german
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, ClearedMessage, excerpt
from likeness.core.search.fact_search import find_facts
from likeness.core.search.results import Hit
from likeness.core.wiki.answers.candidates import Candidate, Excluded, called_for, of_fact, of_passage, with_turns
from likeness.core.wiki.answers.choosing import Scored, answering, distinct
from likeness.core.wiki.answers.covering import Cover
from likeness.core.wiki.answers.evidence import Evidence, Found
from likeness.core.wiki.answers.exchange import exchange_of
from likeness.core.wiki.answers.gist import gist_of
from likeness.core.wiki.answers.known import Known, load_known, written
from likeness.core.wiki.answers.matching import nameless, readings
from likeness.core.wiki.answers.meanings import Meanings, open_meanings
from likeness.core.wiki.answers.notes import notes_on
from likeness.core.wiki.answers.question import Question, names_of, read_question
from likeness.core.wiki.answers.senses import VOICE
from likeness.core.wiki.answers.signals import Weighed
from likeness.core.wiki.claims import NOTHING
from likeness.core.wiki.outgoing import outgoing
from likeness.core.wiki.search_keys import keyed_searcher
from likeness.core.wiki.searching import THOROUGH, WikiSearch, headed
from likeness.core.wiki.wiki import Wiki

FACTS_WEIGHED, MESSAGES_WEIGHED, BY_OTHER_WORDS, LINES_WEIGHED = 25, 25, 12, 6
LINES_RANKED = 200
LANGUAGE_SAMPLE = 200
MOST_COMPARED, LONGEST_COMPARED = 1_500, 400
MOST_CLOSEST = 2
MOST_MATCHED = 24


class Gatherer:
    """It sees what its wiki's catalog shows, as of when it was opened. For one thread at a time; close it after."""

    def __init__(self, wiki: Wiki, settings: Settings, *, rerank: bool = False) -> None:
        self.wiki, self._settings, self._rerank = outgoing(wiki), settings, rerank
        self._catalog = wiki.evidence if isinstance(wiki.evidence, Catalog) else None
        self._searcher = keyed_searcher(self._catalog, settings) if self._catalog else None
        self._known, self._meanings, self._reader = Known(), Meanings(), ""
        self._german, self._notice = False, ""
        self._unsearchable: list[ClearedMessage] = []
        """A chat that the search's English model cannot read, if it is short enough to embed on the spot."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._searcher:
            self._searcher.close()

    @property
    def notice(self) -> str:
        return self._searcher.notice if self._searcher else self._notice

    def gather(self, text: Cleared, limit: int, excluded: Excluded | None = None) -> Work[Found]:
        """At most `limit` pieces, each with its own message."""
        question, ranked = yield from self.weigh(text, excluded)
        if self._rerank and self._catalog:
            ranked = ranked if _is_settled(ranked) else (yield from self.matched(question, ranked))
        elif self._rerank and self._reader == "english" and _is_unsure(ranked):
            question, ranked = yield from self.weigh(text, excluded, rerank=True)
        near, answers = [own for own in ranked if own.is_near], answering(ranked)
        closest = [own.evidence for own in near if own.is_close]
        leading = distinct(answers or closest[:MOST_CLOSEST])[:limit]
        chosen = distinct([*leading, *(own.evidence for own in near)])[:limit]
        gate, persona = self.wiki.gate, self._catalog.persona_name if self._catalog else NOTHING
        noted = [replace(item, notes=notes_on(item, question, self._known.graph, gate)) for item in chosen]
        cover = Cover(question, *self._voices(question), self._meanings)
        for place, item in enumerate(noted[: len(leading)]):
            exchange = exchange_of(item, cover, self._german, self._known.rejected)
            noted[place] = replace(item, gist=(yield from gist_of(item, cover, self._german)), exchange=exchange)
        return Found(text, gate, noted, len(leading), not answers, persona, question.is_german, self.notice)

    def weigh(
        self, text: Cleared, excluded: Excluded | None = None, *, rerank: bool = False
    ) -> Work[tuple[Question, list[Scored]]]:
        """Every candidate with its signals, the best first. The weights are fitted on these."""
        yield from self._open()
        question = read_question(text, self._known.graph, among_german=self._german)
        candidates = yield from self._candidates(question, rerank)
        if excluded:
            candidates = [own for own in candidates if not _is_excluded(own.evidence, excluded)]
        if catalog := self._catalog:
            candidates = [replace(own, evidence=with_turns(catalog, own.evidence, excluded)) for own in candidates]
        cover = Cover(question, *self._voices(question), self._meanings)
        weighed = [Weighed(candidate, cover, self._german) for candidate in candidates]
        yield from self._meanings.judge([candidate.evidence for candidate in candidates])
        asked = [question.topic, *(need.word for need in question.needs)]
        yield from self._meanings.embed([*asked, *(text for own in weighed for text in own.texts())])
        scored = (Scored(own.evidence, own.signals(), own.is_whole, own.is_pertinent) for own in weighed)
        return question, sorted(scored, key=lambda own: -own.score)

    def matched(self, question: Question, ranked: list[Scored]) -> Work[list[Scored]]:
        """The matcher reads the best, and only those may then answer. Without it, the order stands."""
        try:
            matcher = yield from open_matcher()
        except ModelUnavailable:
            return ranked
        yield Progress("Weighing the evidence")
        voices, _ = self._voices(question)
        ways = [list(readings(own.evidence, question, voices)) for own in ranked[:MOST_MATCHED]]
        texts = list(dict.fromkeys(text for own in ways for text in own))
        odds = dict(zip(texts, matcher.log_odds(nameless(question.text, question), texts), strict=True))
        read = [replace(own, match=max(map(odds.__getitem__, few))) for own, few in zip(ranked, ways, strict=False)]
        rest = [replace(own, is_whole=False, is_pertinent=False) for own in ranked[MOST_MATCHED:]]
        return sorted(read, key=lambda own: -own.score) + rest

    def _open(self) -> Work[None]:
        if self._reader:
            return
        yield Progress("Reading the wiki")
        self._known = load_known(self.wiki)
        sample = [claim.text for claim in self._known.others[:LANGUAGE_SAMPLE]]
        if self._catalog:
            last = self._catalog.bookmark().seq
            sample = [m.content for m in self._catalog.by_seq(range(1, last + 1, last // LANGUAGE_SAMPLE + 1)).values()]
        reader = reader_for(sample)
        self._german = reader != "english" and is_german(" ".join(text[:200] for text in sample))
        self._meanings = yield from open_meanings(reader, self._settings, judging=bool(self._catalog))
        if self._searcher:
            yield from self._searcher.warm()
        is_misfit = reader != "english" and model_name(self._settings) == DEFAULT_MODEL and self._meanings.encoder
        if self._catalog and is_misfit and self._catalog.count() <= MOST_COMPARED:
            self._unsearchable = [own for own in self._catalog.messages() if not own.is_document]
        self._reader = reader

    def _candidates(self, question: Question, rerank: bool) -> Work[list[Candidate]]:
        """A message that is both a fact and a search's result is one candidate."""
        search = WikiSearch(self.wiki, question.text, self._settings, rerank)
        is_wanted = not self._catalog or VOICE in question.senses
        lines = [written(self.wiki, claim) for claim in self._known.others if is_wanted]
        best = yield from search.among(lines, lambda line: headed(line.heading, line.text), LINES_WEIGHED, LINES_RANKED)
        found = [Candidate(line, place=None if self._catalog else place) for place, (line, _) in enumerate(best)]
        found += yield from self._facts(question)
        yield Progress("Searching")
        hits: Iterable[tuple[int, Hit]] = (
            self._hits(question)
            if self._catalog
            else dict(enumerate((yield from search.passages(MESSAGES_WEIGHED, THOROUGH)))).items()
        )
        self._notice = search.notice
        if self._unsearchable:
            # The better of its two places counts.
            hits = sorted([*hits, *(yield from self._by_meaning(question))], key=lambda pair: pair[0])
        passages = {own.evidence.message_id: own for own in found if own.evidence.kind == "message"}
        places: dict[str, int] = {}
        for place, hit in hits:
            if hit.message.id not in places:
                places[hit.message.id], quoted = place, passages.get(hit.message.id)
                passage = of_passage(self._known, hit.message, hit.text)
                passages[hit.message.id] = replace(quoted, evidence=passage) if quoted else Candidate(passage)
        claims = (own for own in found if own.evidence.kind == "claim")
        return [
            replace(own, place=places.get(own.evidence.message_id, own.place)) for own in (*claims, *passages.values())
        ]

    def _facts(self, question: Question) -> Work[list[Candidate]]:
        if not self._catalog:
            return []
        entries = {entry.fact.id: entry for entry in self._known.entries}
        settings, facts = reading_settings(self._reader, self._settings), [entry.fact for entry in entries.values()]
        hits = yield from find_facts(self._catalog, settings, question.text, facts, FACTS_WEIGHED)
        closeness = {entry.fact.id: 0.0 for entry in called_for(question, self._known)}
        closeness |= {hit.fact.id: hit.closeness for hit in hits}
        found = ((of_fact(self.wiki, self._known, entries[id_]), close) for id_, close in closeness.items())
        return [replace(candidate, closeness=close) for candidate, close in found if candidate]

    def _hits(self, question: Question) -> Iterator[tuple[int, Hit]]:
        """Each with its place. A second search is for the other names of those asked after, and an answer's words."""
        assert self._searcher
        hits = self._searcher.search(question.text, limit=MESSAGES_WEIGHED, context=0)
        yield from enumerate(hits)
        for need in question.needs:
            others = [name for entity in need.people for name in names_of(entity)]
            others += need.sense.tells.replace("_", " ").split() if need.sense else []
            if others:
                hits = self._searcher.search(" ".join(dict.fromkeys(others)), limit=BY_OTHER_WORDS, context=0)
                yield from enumerate(hits, MESSAGES_WEIGHED)

    def _by_meaning(self, question: Question) -> Work[list[tuple[int, Hit]]]:
        texts = {message.id: excerpt(message.content, 0, LONGEST_COMPARED) for message in self._unsearchable}
        yield from self._meanings.embed([question.topic, *texts.values()])
        near = sorted(self._unsearchable, key=lambda own: -self._meanings.nearest(question.topic, [texts[own.id]]))
        return [
            (place, Hit(own, own.content, 0, len(own.content), 0)) for place, own in enumerate(near[:MESSAGES_WEIGHED])
        ]

    def _voices(self, question: Question) -> tuple[frozenset[str], frozenset[str]]:
        subject, graph = question.subject, self._known.graph
        if not (subject and graph and self._catalog):
            return frozenset(), frozenset()
        voices = {subject.name, *subject.aliases}
        if subject.is_persona:
            voices |= {PERSONA_MARK, *(speaker.name for speaker in self._catalog.speakers() if speaker.is_persona)}
        siblings = (graph.entity(r.other(subject.name)) for r in graph.relations(subject) if r.type == "sibling_of")
        return frozenset(voices), frozenset(name for entity in siblings for name in (entity.name, *entity.aliases))


def _is_settled(ranked: Sequence[Scored]) -> bool:
    """A fact answers, or there is nothing to choose from."""
    return not ranked or any(item.is_sure_fact for item in answering(ranked)[:1])


def _is_unsure(ranked: Sequence[Scored]) -> bool:
    return not answering(ranked) and any(own.is_close and own.may_answer for own in ranked)


def _is_excluded(item: Evidence, excluded: Excluded) -> bool:
    return excluded(item.text, item.message_ids) or any(excluded(cited.quote, ()) for cited in item.citations)
