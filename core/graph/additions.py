"""What the user has added, as facts. An addition is stored among the corrections, and made a fact when it is read."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from likeness.core.facts.fact import NOTHING, PERSONA_MARK, USER, AddedStatement, Cited, Fact, Name, Party, Tie, cited
from likeness.core.facts.kinds import MENTION
from likeness.core.graph.edits import Addition, Correction
from likeness.core.language.dates import day_of, find_dates
from likeness.core.language.terms import MASK
from likeness.core.language.words import WORD
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose, excerpt, iso_day
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.superseded import newest_versions

WORDS_AND_MASKS = re.compile(rf"{MASK.pattern}|\w+|\S")


def added_facts(catalog: Catalog, corrections: Iterable[Correction]) -> list[Fact]:
    """Without those whose message this catalog does not show. The user may have rejected some of them since."""
    made = [(correction.added, correction.made_at) for correction in corrections if correction.added]
    messages, facts = _messages(catalog, (addition for addition, _ in made)), []
    for addition, made_at in made:
        message = messages.get(addition.message_id)
        if not addition.message_id:
            facts.append(_fact(catalog, addition, None, made_at))
        elif message and (quote := _found(addition.quote, message.content)):
            facts.append(_fact(catalog, addition, cited(message, quote), made_at))
    return facts


def cleared_tie(catalog: Catalog, tie: Tie) -> Tie:
    """A rule may have come since its names were typed."""

    def cleared(party: Party) -> Party:
        return party if party.name == PERSONA_MARK else Party(name=catalog.gate.clear(party.name), type=party.type)

    return tie.model_copy(update={"subject": cleared(tie.subject), "object": cleared(tie.object)})


def scrubbed(catalog: Catalog, addition: Addition, erasure: Erasure, *, keeps_wording: bool) -> Addition | None:
    """As it may stay, once the catalog has changed. It goes with its message, since it tells what that told."""
    quote = addition.quote
    if addition.message_id and (addition.message_id in erasure.message_ids or erasure.found_in(quote)):
        message = _messages(catalog, [addition]).get(addition.message_id)
        if not message or not (quote := _requoted(addition.quote, message)):
            return None
        masked = {*WORD.findall(addition.quote)} - {*WORD.findall(quote)}
        erasure |= Erasure(texts=tuple(masked))
    is_touched = erasure.found_in(addition.text)
    if (is_touched and not keeps_wording) or (addition.tie and erasure.found_in(addition.tie.names)):
        return None
    page = "" if erasure.found_in(addition.page) else addition.page
    text = catalog.gate.without(erasure).clear(addition.text) if is_touched else addition.text
    return addition.model_copy(update={"text": text, "quote": quote, "page": page})


def _messages(catalog: Catalog, additions: Iterable[Addition]) -> dict[str, ClearedMessage]:
    """By the id that is cited. The newest version of a note stands for the earlier ones."""
    ids = {addition.message_id for addition in additions if addition.message_id}
    found = catalog.by_id(ids)
    newest = newest_versions(catalog.dataset) if ids - found.keys() else {}
    return found | {old: now for old in ids - found.keys() if old in newest and (now := catalog.get(newest[old]))}


def _found(quote: str, text: Cleared) -> Cleared:
    """The message's own words for the quote. A mask in it may have been lifted since."""
    if (start := text.find(quote)) >= 0:
        return excerpt(text, start, start + len(quote))
    pieces = MASK.split(quote)
    pattern = "[^\n]+?".join(map(re.escape, pieces)) + r"\S*" * (not pieces[-1])
    match = re.search(pattern, text) if "".join(pieces).strip() else None
    return excerpt(text, *match.span()) if match else NOTHING


def _requoted(quote: str, message: ClearedMessage) -> Cleared:
    """The same stretch with the masks that it has gained. Empty if its paragraph has gone."""
    if (start := message.content.find(quote)) >= 0:
        return excerpt(message.content, start, start + len(quote))
    old, new = WORDS_AND_MASKS.findall(quote), list(WORDS_AND_MASKS.finditer(message.content))
    best: list[re.Match[str]] = []
    for mask in (place for place, word in enumerate(new) if MASK.fullmatch(word[0])):
        near = new[max(0, mask - len(old)) : mask + len(old)]
        blocks = SequenceMatcher(None, old, [word[0] for word in near], autojunk=False).get_matching_blocks()
        kept = [word for block in blocks for word in near[block.b : block.b + block.size]]
        if 2 * len(kept) >= len(old) and len(kept) >= len(best):
            best = [*kept, new[mask]]
    if best:
        return excerpt(message.content, min(word.start() for word in best), max(word.end() for word in best))
    return NOTHING if message.is_document else message.content


def _fact(catalog: Catalog, addition: Addition, source: Cited | None, made_at: str) -> Fact:
    """It has no `spots`, so rejecting what a reading found in the same message leaves it alone."""
    text = catalog.gate.clear(addition.text)
    if source and not text and source.speaker != PERSONA_MARK:  # Someone else is the persona now.
        text = compose("{who} wrote: “{quote}”", who=source.speaker, quote=source.quote)
    fact = Fact(
        id=addition.id,
        kind=addition.kind,
        page=addition.page,
        text=text,
        level="L2" if text or addition.tie else "L1",
        citations=(source,) if source else (),
        importance=1.0,
        confidence=1.0,
        author=USER,
    )
    if addition.tie:
        return _with_relation(catalog, fact, addition, cleared_tie(catalog, addition.tie), made_at)
    is_dated = source and addition.kind in ("event", "plan")
    dates = find_dates(fact.said, day_of(fact.told), future=addition.kind == "plan") if is_dated else []
    return fact.model_copy(update={"since": dates[0].when.iso, "precision": dates[0].when.precision}) if dates else fact


def _with_relation(catalog: Catalog, fact: Fact, addition: Addition, tie: Tie, made_at: str) -> Fact:
    """With no citation, it counts as told on the day that it was added."""
    stand_in = Cited(message_id="", speaker=PERSONA_MARK, quote=NOTHING, timestamp=iso_day(made_at))
    source = next(iter(fact.citations), stand_in)
    told = AddedStatement(**dict(source), tie=tie, confidence=1.0, author=USER, addition=addition.id)
    names = (Name(text=end.name, type=end.type) for end in (tie.subject, tie.object) if end.name != PERSONA_MARK)
    text = addition.sentence(catalog.persona_name, tie)
    statements = tuple(_in_time(told, addition))
    return fact.model_copy(update={"kind": MENTION, "text": text, "names": tuple(names), "statements": statements})


def _in_time(told: AddedStatement, addition: Addition) -> Iterator[AddedStatement]:
    if addition.since:
        yield told.model_copy(update={"phase": "begins", "date": addition.since})
    if addition.until:
        yield told.model_copy(update={"phase": "ends", "date": addition.until})
    elif addition.is_over:
        yield told.model_copy(update={"phase": "ends" if addition.since else "held"})
    elif told.message_id == "" or not addition.since:
        yield told
