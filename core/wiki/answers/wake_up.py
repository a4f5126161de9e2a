"""Who this is, in about 170 tokens: for the start of an agent's context."""

from collections.abc import Iterator, Sequence

from likeness.core.base.batches import batched
from likeness.core.base.halls import hall_votes
from likeness.core.facts.fact import RULE
from likeness.core.language.terms import MASK
from likeness.core.llm.prompt import count_tokens
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, compose, excerpt, join
from likeness.core.wiki.claims import Claim
from likeness.core.wiki.ledger import COPY
from likeness.core.wiki.wiki import persona_wiki

MOST_TOKENS = 190
"""By `count_tokens`, which runs about a tenth high."""

LONGEST_ITEM = 140
LATEST_EVENTS = 4
PEOPLE_A_TURN = 3
DEFINING = ("Roots", "Work", "Home", "Learning", "Deciding", "Faith and morals")
MIDDLING = ("medium-length", "measured")
BACKGROUND = ("lives_in", "works_at", "born_in", "comes_from")
CLOSE = ("spouse_of", "partner_of", "parent_of", "sibling_of", "pet_of", "friend_of")
LABELS = ("Who", "People", "Values", "Thinking", "Voice", "Lately")


def wake_up(catalog: Catalog) -> Cleared:
    """It is made from the wiki, so it follows the user's edits. Each heading gets one item before any gets two."""
    name = catalog.persona_name
    claims = [claim for claim in persona_wiki(catalog).claims() if COPY not in claim.extras]
    if not claims:
        return compose("{name}. The wiki is empty; `likeness wiki build` fills it.", name=name)
    waiting = dict(zip(LABELS, _items(claims, name), strict=True))
    taken: dict[str, list[Cleared]] = {label: [] for label in LABELS}
    for turn in range(5):
        for label, items in waiting.items():
            if turn < len(items):
                taken[label].append(items[turn])
                if count_tokens(_written(name, taken)) > MOST_TOKENS:
                    taken[label].pop()
    return _written(name, taken)


def _written(name: Cleared, taken: dict[str, list[Cleared]]) -> Cleared:
    rows = (compose(label + ": {items}", items=join("; ", items)) for label, items in taken.items() if items)
    return join("\n", [name, *rows])


def _items(claims: Sequence[Claim], name: Cleared) -> Iterator[list[Cleared]]:
    def related(kinds: Sequence[str]) -> list[Cleared]:
        found = [claim for kind in kinds for claim in claims if claim.extras.get("relation") == kind]
        return [_without_name(claim.statement, name) for claim in found]

    def on(home: str) -> list[Claim]:
        return [claim for claim in claims if claim.extras.get("home", claim.page) == home]

    own = [claim for claim in on("identity") if claim.status == "accepted"]
    yield [*_best(own), *related(BACKGROUND), *_best([claim for claim in on("identity") if claim not in own])]
    yield [join("; ", people) for people in batched(related(CLOSE), PEOPLE_A_TURN)]
    yield _best(on("values"))
    yield _best(on("thinking"))
    traits = (_trimmed(claim.extras.get("first_person") or claim.text) for claim in on("voice"))
    yield [trait for trait in traits if not any(word in trait for word in MIDDLING)]
    yield _best(sorted((c for c in on("timeline") if _told(c)), key=_told)[-LATEST_EVENTS:])


def _told(claim: Claim) -> str:
    return claim.citations[0].timestamp if claim.citations else ""


def _best(claims: Sequence[Claim]) -> list[Cleared]:
    """What the user wrote or accepted, then a model's prose, then the weightiest quotes. Short ones only."""

    def rank(claim: Claim) -> tuple[bool, bool, float]:
        is_plain = claim.quote.startswith(("I ", "I'", "I’", "My ")) and "you" not in claim.quote
        weight = float(claim.extras.get("weight", 4)) + is_plain + (claim.extras.get("topic") in DEFINING)
        weight += max(hall_votes(claim.quote).values()) >= 4
        return claim.status != "accepted", claim.author == RULE, len(claim.text) / 50 - weight

    texts = (
        compose('"{quote}"', quote=claim.quote) if claim.author == RULE else _trimmed(claim.text)
        for claim in sorted(claims, key=rank)
    )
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
