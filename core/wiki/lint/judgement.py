"""What only a model can judge. It points at claims by number, and code checks each pointer."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import BaseModel

from likeness.core.base.text import one_line, shorten
from likeness.core.facts.check import pairs_pointed_at
from likeness.core.llm.model import Model
from likeness.core.llm.prompt import Prompt, count_tokens
from likeness.core.privacy.cleared import compose, excerpt, join
from likeness.core.wiki.claims import Claim
from likeness.core.wiki.lint.registry import RULES, Hit, Rule
from likeness.core.wiki.outgoing import shown_to
from likeness.core.wiki.wiki import Wiki

INSTRUCTIONS = """\
You review part of a wiki. Each numbered line is a claim, with its page and the date of its source if it has one.
- outdated: pairs where the second claim, which is newer, has overtaken the first.
- contradictions: pairs that cannot both be true. A change over time is not a contradiction.
- subjects: people, things or ideas that several claims name and that deserve a page of their own.
- gaps: what a reader would expect to find here and does not, or a kind of source worth adding.
- questions: what is worth asking next.
Give at most three of each. Leave a list empty if you have nothing sure to say."""

MOST_OF_EACH = 3
MOST_CLAIMS = {"small": 20, "large": 150}
REPLY_TOKENS = 500
LONGEST_REMARK = 200

for name, about in {
    "outdated_claim": "A newer claim has overtaken an older one.",
    "possible_contradiction": "Two claims seem to disagree.",
    "missing_page": "A subject that several claims name has no page.",
    "gap": "Something that a reader would expect is missing, or a source is worth adding.",
    "question": "A question is worth asking.",
}.items():
    RULES[name] = Rule(name, "suggestion", "every", about)


class Pair(BaseModel):
    first: int
    second: int


class Judgement(BaseModel):
    outdated: list[Pair] = []
    contradictions: list[Pair] = []
    subjects: list[str] = []
    gaps: list[str] = []
    questions: list[str] = []


@dataclass(frozen=True)
class Reading:
    """One call: claims that stand next to each other in the wiki."""

    claims: list[Claim]
    prompt: Prompt


def readings(wiki: Wiki, model: Model) -> list[Reading]:
    if wiki.layout.is_vault:
        return []  # Its notes are no claims.
    most = MOST_CLAIMS["small" if model.is_small else "large"]
    room = model.context_tokens - 2 * REPLY_TOKENS - count_tokens(INSTRUCTIONS)
    groups: list[list[Claim]] = [[]]
    used = 0
    with shown_to(model, wiki) as shown:
        claims = shown.claims()
    for claim in claims:
        size = count_tokens(claim.text + claim.page) + 12
        if groups[-1] and (len(groups[-1]) >= most or used + size > room):
            groups, used = [*groups, []], 0
        groups[-1].append(claim)
        used += size
    return [Reading(group, _prompt(wiki, group)) for group in groups if group]


def hits(wiki: Wiki, reading: Reading, verdict: Judgement) -> Iterator[tuple[str, Hit]]:
    claims = reading.claims
    for old, new in _pairs(verdict.outdated, claims):
        if not (_day(old) and _day(new)) or _day(old) < _day(new):
            yield "outdated_claim", Hit(f"Line {new.line} of {new.page} may have overtaken it.", old.page, old.line)
    for one, other in _pairs(verdict.contradictions, claims):
        yield "possible_contradiction", Hit(f"It may contradict line {other.line} of {other.page}.", one.page, one.line)
    titles = {wiki.read(name).title.casefold() for name in wiki.pages(candidates=True)}
    for subject in map(one_line, verdict.subjects[:MOST_OF_EACH]):
        naming = [claim for claim in claims if subject and subject.casefold() in claim.text.casefold()]
        if len(naming) > 1 and subject.casefold() not in titles:
            yield "missing_page", Hit(f"{subject} comes up often and has no page.", naming[0].page, naming[0].line)
    for kind, remarks in (("gap", verdict.gaps), ("question", verdict.questions)):
        for remark in filter(str.strip, remarks[:MOST_OF_EACH]):
            yield kind, Hit(shorten(remark, LONGEST_REMARK))


def _pairs(pairs: list[Pair], claims: list[Claim]) -> list[tuple[Claim, Claim]]:
    return pairs_pointed_at(claims, ((pair.first, pair.second) for pair in pairs[:MOST_OF_EACH]))


def _day(claim: Claim) -> str:
    return max((citation.timestamp for citation in claim.citations), default="")


def _prompt(wiki: Wiki, claims: list[Claim]) -> Prompt:
    lines = []
    for number, claim in enumerate(claims, 1):
        days = sorted(excerpt(citation.timestamp, 0, 10) for citation in claim.citations if citation.timestamp)
        place = join(", ", [wiki.gate.clear(claim.page), *days[-1:]])
        lines.append(compose("{number}. ({place}) {text}", number=number, place=place, text=claim.text))
    ids = tuple(dict.fromkeys(citation.id for claim in claims for citation in claim.citations))
    return Prompt(INSTRUCTIONS, join("\n", lines), ids, REPLY_TOKENS, schema=Judgement)
