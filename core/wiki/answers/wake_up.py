"""Who this is now, in about 170 tokens: for the start of an agent's context."""

from collections.abc import Iterable, Iterator, Sequence

from likeness.core.base.batches import batched
from likeness.core.facts.fact import RULE
from likeness.core.facts.kinds import KINDS, OVERVIEW
from likeness.core.language.terms import MASK
from likeness.core.llm.prompt import count_tokens
from likeness.core.privacy.cleared import Cleared, compose, excerpt, join
from likeness.core.privacy.outgoing import OutgoingCatalog
from likeness.core.wiki.build.claim_wording import SAMPLES
from likeness.core.wiki.claims import Claim
from likeness.core.wiki.outgoing import outgoing
from likeness.core.wiki.persona_pages import PAGES, TOPIC_PAGES, page_of
from likeness.core.wiki.told import Told, told_facts
from likeness.core.wiki.wiki import persona_wiki

MOST_TOKENS = 190
"""By `count_tokens`, which runs about a tenth high."""

LONGEST_ITEM = 140
LATEST_EVENTS = 4
A_TURN = 3
SURE = 0.7
"""The least importance of a quote."""
MIDDLING = ("medium-length", "measured")
BACKGROUND = ("lives_in", "works_at", "born_in", "comes_from")
CLOSE = ("spouse_of", "partner_of", "parent_of", "sibling_of", "pet_of", "friend_of")
LABELS = ("Who", "People", *(PAGES[page].title for page in TOPIC_PAGES), "Voice", "Lately")


def wake_up(catalog: OutgoingCatalog) -> Cleared:
    """It follows the user's edits, and holds nothing private. Each heading gets one item before any gets two."""
    name, claims = catalog.persona_name, outgoing(persona_wiki(catalog)).claims()
    if not claims:
        return compose("{name}. The wiki is empty; `likeness wiki build` fills it.", name=name)
    current = [told for told in told_facts(catalog)[0] if not (told.fact.is_private or told.fact.is_over)]
    waiting = dict(zip(LABELS, _items(current, claims, name), strict=True))
    taken: dict[str, list[Cleared]] = {label: [] for label in LABELS}
    for turn in range(5):
        for label, items in waiting.items():
            if turn < len(items) and not any(items[turn] in others for others in taken.values()):
                taken[label].append(items[turn])
                if count_tokens(_written(name, taken)) > MOST_TOKENS:
                    taken[label].pop()
    return _written(name, taken)


def _written(name: Cleared, taken: dict[str, list[Cleared]]) -> Cleared:
    rows = (compose(label + ": {items}", items=join("; ", taken[label])) for label in LABELS if taken[label])
    return join("\n", [name, *rows])


def _items(current: Sequence[Told], claims: Sequence[Claim], name: Cleared) -> Iterator[list[Cleared]]:
    def related(types: Sequence[str]) -> list[Cleared]:
        found = (told for kind in types for told in current if told.relation and told.relation.type == kind)
        own = (told for told in found if told.relation and name in (told.relation.subject, told.relation.object))
        return [join("; ", few) for few in batched([_without_name(told.fact.text, name) for told in own], A_TURN)]

    def on(page: str) -> list[Told]:
        plain = (told for told in current if not told.relation and told.fact.kind in KINDS)
        return [told for told in plain if page_of(told.fact) == page and _is_sure(told)]

    overview = [_trimmed(told.fact.text) for told in current if told.fact.kind == OVERVIEW]
    own = [told for told in on("identity") if told.claim.status == "accepted"]
    rest = [*related(BACKGROUND), *_best(told for told in on("identity") if told not in own)]
    yield [*overview[:1], *_best(own), *(overview[1:] or rest)]
    yield [*related(CLOSE), *_best(told for told in on("relationships") if told.fact.text)]
    yield from (_best(on(page)) for page in TOPIC_PAGES)
    # A sample sentence is there for its wording, and what it tells may be over.
    voice = (claim for claim in claims if claim.page == "voice" and claim.statement not in SAMPLES)
    traits = (_trimmed(claim.extras.get("first_person") or claim.text) for claim in voice)
    yield [trait for trait in traits if not any(word in trait for word in MIDDLING)]
    yield _best(sorted((told for told in on("timeline") if told.fact.date), key=lambda t: t.fact.date)[-LATEST_EVENTS:])


def _is_sure(told: Told) -> bool:
    return (
        told.in_overview or told.fact.importance >= SURE or told.fact.author != RULE or told.claim.status == "accepted"
    )


def _best(facts: Iterable[Told]) -> list[Cleared]:
    """What the user wrote or accepted, then what the overview holds, then the weightiest. Short ones only."""
    ranked = sorted(
        facts, key=lambda told: (told.claim.status != "accepted", not told.in_overview, -told.fact.importance)
    )
    texts = (_trimmed(told.fact.text) or compose('"{quote}"', quote=told.fact.said) for told in ranked)
    return [text for text in texts if len(text) <= LONGEST_ITEM and not MASK.search(text)]


def _trimmed(text: Cleared) -> Cleared:
    return excerpt(text, 0, len(text.rstrip(".")))


def _without_name(sentence: Cleared, name: Cleared) -> Cleared:
    """ "Tom is Sam's brother" becomes "Tom (brother)", and "Sam lives in Leeds" becomes "lives in Leeds"."""
    sentence, owned = _trimmed(sentence), f" is {name}'s "
    if (place := sentence.find(owned)) > 0:
        role = excerpt(sentence, place + len(owned), len(sentence))
        return compose("{who} ({role})", who=excerpt(sentence, 0, place), role=role)
    return excerpt(sentence, len(name) + 1, len(sentence)) if sentence.startswith(f"{name} ") else sentence
