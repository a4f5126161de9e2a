"""The facts and their relations after all that the user has decided, in the wiki or in the graph."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from likeness.core.facts.current import CurrentFacts, current_facts, stored_facts
from likeness.core.facts.fact import Fact, Statement, Tie
from likeness.core.facts.kinds import KINDS
from likeness.core.facts.relations import TYPES
from likeness.core.facts.selector.agreeing import change_dates
from likeness.core.facts.verdicts import Traces, load_verdicts, statement_trace
from likeness.core.facts.withholding import shown_facts, with_topics
from likeness.core.graph.additions import added_facts
from likeness.core.graph.assembly import corrected_draft, current_corrections, relation_id, relations_of
from likeness.core.graph.draft import Draft
from likeness.core.graph.edits import Correction, deleted_facts, load_corrections
from likeness.core.graph.elements import Relation
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared


@dataclass(frozen=True)
class Corrected:
    current: CurrentFacts
    draft: Draft
    relations: list[Relation]


def corrected(catalog: Catalog, stored: Sequence[Fact] | None = None) -> Corrected:
    """Of what this catalog shows. `stored` stands in for the store's facts, to see what a change would leave."""
    dataset, corrections = catalog.dataset, current_corrections(catalog)
    stored = [*(stored_facts(dataset) if stored is None else stored), *added_facts(catalog, corrections)]
    stored, deleted = with_topics(catalog, shown_facts(catalog, stored)), deleted_facts(corrections)
    current = current_facts(dataset, stored, deleted)
    statements = list(_statements(current))
    draft = corrected_draft(catalog, statements)
    _drop_rejected(catalog, draft, statements)
    changes = {name: change_dates(current.facts, name) for name, kind in KINDS.items() if kind.changes}
    relations = relations_of(catalog, draft, statements, changes)

    struck = {link.tie for link in draft.links if not link.is_live and link.subject is not link.object}
    struck -= {link.tie for link in draft.live_links()}
    if untrue := [fact.id for fact in stored if struck and _tells(fact, struck)]:
        current = current_facts(dataset, stored, deleted, untrue)
    ended = _replaced(catalog, draft, relations) | {link.tie: link.ended for link in draft.links if link.ended}
    facts = _with_endings(current, ended) if ended else current.facts
    for correction in (correction for correction in corrections if correction.action == "rename"):
        facts = [_renamed(catalog, fact, correction) for fact in facts]
    return Corrected(replace(current, facts=facts), draft, relations)


def own_facts(catalog: Catalog) -> list[Fact]:
    """Those of `corrected` that the user added, the oldest first. It is quick, since it loads no other fact."""
    if not any(correction.added for correction in load_corrections(catalog.dataset)):
        return []
    return corrected(catalog, ()).current.facts


def _statements(current: CurrentFacts) -> Iterator[Statement]:
    """A fact that was found to be over, once its parts were compared with later ones, ends their relations."""
    for fact in current.facts:
        yield from fact.statements
        for part in fact.made_from:
            for statement in current.parts[part].statements:
                yield statement
                if fact.until and _is_about(statement.tie, fact) and statement.tie.type != "friend_of":
                    yield statement.model_copy(update={"phase": "ends", "date": fact.until})


def _drop_rejected(catalog: Catalog, draft: Draft, statements: Sequence[Statement]) -> None:
    """A relation whose line the user rejected goes, with all that tells it."""
    dataset, verdicts = catalog.dataset, load_verdicts(catalog.dataset)
    if not (verdicts.keys or verdicts.rejected):
        return
    traces, keys = Traces(verdicts.rejected), set(verdicts.keys)
    ties = {statement.tie for statement in statements if statement_trace(dataset, statement) in traces}
    gone = {link.key for link in draft.links if link.tie in ties}
    for link in (link for link in draft.links if not link.added):
        line_key = dataset.keyed_hash("wiki", "key", f"relation {relation_id(dataset, link.key)}")[:16]
        link.is_deleted |= link.key in gone or line_key in keys


def _replaced(catalog: Catalog, draft: Draft, relations: Sequence[Relation]) -> dict[Tie, str]:
    """The homes and jobs that are over beside one that the user added, each with its end."""
    added = {(own.subject, own.type) for own in relations if own.added and TYPES[own.type].replaced_by != "nothing"}
    ends = {own.id: own.end for own in relations if own.is_over and (own.subject, own.type) in added}
    links = draft.live_links() if ends else ()
    return {link.tie: end for link in links if (end := ends.get(relation_id(catalog.dataset, link.key)))}


def _is_about(tie: Tie, fact: Fact) -> bool:
    return tie.type in TYPES and TYPES[tie.type].kind == fact.kind


def _tells(fact: Fact, ties: set[Tie]) -> bool:
    """A model's sentence states each of its relations. A quote about work may name a friend in passing."""
    return any(s.tie in ties and (bool(fact.text) or _is_about(s.tie, fact)) for s in fact.statements)


def _with_endings(current: CurrentFacts, ended: dict[Tie, str]) -> list[Fact]:
    """A written sentence that rests on what the user has ended is out of date."""
    until: dict[str, str] = {}
    for fact in current.facts:
        parts = [fact, *(current.parts[part] for part in fact.made_from)]
        for tie in (s.tie for part in parts for s in part.statements if s.tie in ended and _is_about(s.tie, fact)):
            until |= dict.fromkeys((fact.id, *fact.made_from), ended[tie])
    return [
        fact.model_copy(update={"until": until[fact.id], "is_over": True}) if fact.id in until else fact
        for fact in current.facts
        if fact.made_from or until.keys().isdisjoint(fact.rests_on)
    ]


def _renamed(catalog: Catalog, fact: Fact, correction: Correction) -> Fact:
    """Quotes stay as they were typed."""
    old, new = correction.entity or "", correction.name or ""
    if not fact.text or old not in fact.all_text():
        return fact
    pattern = re.compile(rf"(?<!\w)(?:{re.escape(new)}|{re.escape(old)})(?!\w)")

    def renamed(text: Cleared) -> Cleared:
        return catalog.gate.clear(pattern.sub(lambda _: new, text))

    questions = tuple(map(renamed, fact.questions))
    return fact.model_copy(update={"text": renamed(fact.text), "answer": renamed(fact.answer), "questions": questions})
