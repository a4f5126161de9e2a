"""Choose claims by what they say and where they stand, as in `coffee|tea page:values -is:accepted`."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

from likeness.core.base.errors import BadInput
from likeness.core.facts.fact import RULE, USER
from likeness.core.language.tokens import UNSPACED, fold
from likeness.core.wiki.claims import Claim

Test = Callable[[Claim], bool]
TERM = re.compile(r'(-?)(?:(page|under|is|by|in|since|until):)?(?:"([^"]*)"?|(\S*))')
DATE = re.compile(r"\d{4}(?:-\d\d){0,2}")
AUTHORS = {"me": USER, "you": USER, "likeness": RULE}
STATES: dict[str, Test] = {
    "unreviewed": lambda claim: claim.waits,
    "accepted": lambda claim: not claim.waits,
    "withheld": lambda claim: claim.withheld,
    "quote": lambda claim: claim.level == "L1",
    "retold": lambda claim: claim.level == "L2",
    "inferred": lambda claim: claim.level == "L3",
    "impression": lambda claim: claim.level == "L4",
}
_folded = lru_cache(maxsize=50_000)(fold)


@dataclass(frozen=True)
class Choice:
    """The claims that meet all of it. `ids` may hold ranges, as `FIRST..LAST`; `match` is a filter."""

    ids: tuple[str, ...] = ()
    page: str = ""
    section: str = ""
    match: str = ""


def matching(claims: Iterable[Claim], typed: str) -> list[Claim]:
    """Every term must hold. `a|b` is either, a minus is "not", and a word matches from its start."""
    found = list(claims)
    for minus, field, phrase, word in TERM.findall(typed):
        if tests := [_test(field, fold(value)) for value in (phrase or word).split("|") if value.strip()]:
            found = [claim for claim in found if any(test(claim) for test in tests) != bool(minus)]
    return found


def has_terms(typed: str) -> bool:
    """A filter without any matches every claim."""
    return any((phrase or word).strip("| ") for _, _, phrase, word in TERM.findall(typed))


def on_page(name: str) -> str:
    """The term that leaves only this page's claims."""
    return f'page:"{name}"' if re.search(r"\s", name) else f"page:{name}"


def _test(field: str, value: str) -> Test:
    if field == "page":
        return lambda claim: f"/{value.strip('/')}/" in f"/{_folded(claim.page)}/"
    if field == "under":
        return lambda claim: _folded(claim.section).startswith(value)
    if field == "by":
        return lambda claim: claim.author == AUTHORS[value] if value in AUTHORS else value in _folded(claim.author)
    if field == "in":
        return lambda claim: any(value in _folded(cited.source) for cited in claim.citations)
    if field == "is":
        if not (states := [test for name, test in STATES.items() if name.startswith(value)]):
            raise BadInput(f"A claim cannot be “{value}”.", hint=f"After is: comes one of {', '.join(STATES)}.")
        return lambda claim: any(test(claim) for test in states)
    if field:
        return _said(field, value)
    start = re.compile(("" if re.match(f"[{UNSPACED}]|\\W", value) else r"(?<!\w)") + re.escape(value))
    return lambda claim: start.search(_folded(claim.text)) is not None


def _said(field: str, date: str) -> Test:
    if not DATE.fullmatch(date):
        raise BadInput(f"“{date}” is not a date.", hint=f"Write it as in {field}:2024 or {field}:2024-03-14.")

    def test(claim: Claim) -> bool:
        days = [cited.timestamp[: len(date)] for cited in claim.citations if cited.timestamp]
        return bool(days) and (max(days) >= date if field == "since" else max(days) <= date)

    return test
