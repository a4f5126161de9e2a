"""`likeness wiki`: claims and contradictions."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from likeness.cli.options import AsJson, Slug
from likeness.cli.output import note, run, say, say_json
from likeness.cli.pii_topics import REVIEW
from likeness.cli.wiki_opening import WikiPath, chosen_subject, report
from likeness.core.base.text import counted

if TYPE_CHECKING:
    from likeness.core.usecases.wiki_claims import Outcome
    from likeness.core.usecases.wikis import Subject
    from likeness.core.wiki.claims import Claim

commands = typer.Typer()

FILTER = "Only those that match: words, a|b, -word, page:, under:, is:, by:, in:, since:, until:."
Ids = Annotated[list[str] | None, typer.Argument(metavar="CLAIM...", help="Ids, or ranges of them as FIRST..LAST.")]
OnPage = Annotated[str | None, typer.Option("--page", help="Only the claims on this page.")]
Section = Annotated[str, typer.Option("--section", help="Only the claims under this heading.")]
Match = Annotated[str, typer.Option("--match", metavar="FILTER", help=FILTER)]
MOST_OFFERED = 10
LEVELS = {"L1": "quote", "L2": "retold", "L3": "inferred", "L4": "impression", None: "note"}
AUTHORS = {"rule": "Likeness", "user": "you"}


@commands.command()
def claims(
    slug: Slug = None,
    path: WikiPath = None,
    page: OnPage = None,
    section: Section = "",
    match: Match = "",
    like: Annotated[str, typer.Option("--like", metavar="CLAIM", help="Only unreviewed claims like this one.")] = "",
    unreviewed: Annotated[bool, typer.Option("--unreviewed", help="Only those that wait for you.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the claims, with their authors and citations."""
    from likeness.core.usecases.wiki_claims import Choice, choose_claims

    subject = chosen_subject(slug, path)
    found = choose_claims(subject, Choice((), page or "", section, match))
    found = [claim for claim in found if claim.status == "unreviewed" or not unreviewed]
    if like:
        chosen = {claim.id for claim in found}
        found = [claim for claim in _alike(subject, choose_claims(subject, Choice((like,)))) if claim.id in chosen]
    if as_json:
        say_json({"claims": [claim.as_record() for claim in found]})
        return
    for claim in found:
        _say_claim(claim)
    say(f"{counted(len(found), 'claim')}.")
    if any(claim.withheld for claim in found):
        note(REVIEW)


@commands.command()
def queue(
    limit: Annotated[int, typer.Option("--limit", min=1, help="How many to show.")] = 20,
    slug: Slug = None,
    path: WikiPath = None,
    as_json: AsJson = False,
) -> None:
    """List what waits for review: first what matters most and is least certain."""
    from likeness.core.usecases.wiki_queue import list_waiting

    found = list_waiting(chosen_subject(slug, path))
    if as_json:
        rows = [item.claim.as_record() | {"priority": item.priority, "reasons": item.reasons} for item in found[:limit]]
        say_json({"claims": rows, "waiting": len(found)})
        return
    for item in found[:limit]:
        _say_claim(item.claim)
        if item.reasons:
            say(f"          Why: {'; '.join(item.reasons)}.")
    say(f"{counted(len(found), 'claim')} to review.")


@commands.command()
def accept(
    ids: Ids = None,
    page: OnPage = None,
    section: Section = "",
    match: Match = "",
    everything: Annotated[bool, typer.Option("--all", help="Accept every claim.")] = False,
    slug: Slug = None,
    path: WikiPath = None,
    as_json: AsJson = False,
) -> None:
    """Accept claims. No build changes them afterwards."""
    from likeness.core.usecases.wiki_claims import accept_claims

    if ids and everything:
        raise typer.BadParameter("Name the claims or give --all, not both.")
    subject, found = _chosen(slug, path, ids, page, section, match, everything=everything)
    _report("accepted", accept_claims(subject, [claim.id for claim in found]), as_json)


@commands.command()
def reject(
    ids: Ids = None,
    page: OnPage = None,
    section: Section = "",
    match: Match = "",
    slug: Slug = None,
    path: WikiPath = None,
    as_json: AsJson = False,
) -> None:
    """Take claims off their pages. No build brings them back."""
    from likeness.core.usecases.wiki_claims import MOST_WITH_AN_OFFER, reject_claims

    subject, found = _chosen(slug, path, ids, page, section, match)
    _report("rejected", reject_claims(subject, [claim.id for claim in found]), as_json)
    if not as_json and len(found) <= MOST_WITH_AN_OFFER and (alike := _alike(subject, found)[:MOST_OFFERED]):
        rows = [f"  {claim.id}  {claim.text}" for claim in alike]
        for line in [
            "Others like it:",
            *rows,
            f"To reject them too: likeness wiki reject {' '.join(c.id for c in alike)}",
        ]:
            note(line)


@commands.command()
def move(
    to: Annotated[str, typer.Option("--to", metavar="PAGE", help="It is made if it is not there.")],
    ids: Ids = None,
    under: Annotated[str, typer.Option("--under", metavar="HEADING", help="Default: the top of the page.")] = "",
    page: OnPage = None,
    section: Section = "",
    match: Match = "",
    slug: Slug = None,
    path: WikiPath = None,
    as_json: AsJson = False,
) -> None:
    """Move claims to another page or heading. They count as accepted, and stay there."""
    from likeness.core.usecases.wiki_claims import Destination, move_claims

    subject, found = _chosen(slug, path, ids, page, section, match)
    _report("moved", move_claims(subject, [claim.id for claim in found], Destination(to, under)), as_json)


@commands.command("merge-claims")
def merge_claims(
    ids: Ids = None,
    text: Annotated[
        str | None, typer.Option("--text", help="Your wording. Default: theirs, joined, or the longest quote.")
    ] = None,
    page: OnPage = None,
    section: Section = "",
    match: Match = "",
    slug: Slug = None,
    path: WikiPath = None,
    as_json: AsJson = False,
) -> None:
    """Make one claim of several. It is yours, and has all their citations."""
    from likeness.core.usecases import wiki_claims

    subject, found = _chosen(slug, path, ids, page, section, match)
    _report("merged", wiki_claims.merge_claims(subject, [claim.id for claim in found], text), as_json)


@commands.command()
def edit(
    claim: Annotated[str, typer.Argument(metavar="CLAIM")],
    text: Annotated[str, typer.Option("--text", help="Your wording. The claim keeps its citations.")],
    slug: Slug = None,
    path: WikiPath = None,
    as_json: AsJson = False,
) -> None:
    """Reword a claim, which makes it yours."""
    from likeness.core.usecases.wiki_claims import reword_claim

    reword_claim(chosen_subject(slug, path), claim, text)
    report({"edited": claim}, "The claim is yours now; no build changes it.", as_json)


@commands.command()
def contradictions(slug: Slug = None, path: WikiPath = None, as_json: AsJson = False) -> None:
    """List where the sources disagree."""
    from likeness.core.usecases.wiki_claims import claims_on_each_side, list_contradictions

    subject = chosen_subject(slug, path)
    found = list_contradictions(subject)
    if as_json:
        say_json({"contradictions": [conflict.as_record() for conflict in found]})
        return
    for conflict, restated in zip(found, claims_on_each_side(subject, found), strict=True):
        status = f"resolved ({conflict.resolution})".removesuffix(" ()") if conflict.resolved else "unresolved"
        say(f"{conflict.number}. {conflict.topic}: {status}")
        for side, same in zip(conflict.sides, restated, strict=True):
            cited = [", ".join(filter(None, [c.source, c.timestamp[:10]])) for c in side.citations if c.found]
            say(f"   {side.text}" + f" ({'; '.join(cited)})" * bool(cited))
            if same:
                say("     Claims on these words: " + ", ".join(f"{claim.id} ({claim.page})" for claim in same))
    say(f"{counted(len(found), 'contradiction')}.")
    if not all(conflict.resolved for conflict in found):
        note("Settle one with `likeness wiki resolve NUMBER`; take a wrong claim out with `likeness wiki reject`.")


@commands.command()
def resolve(
    which: Annotated[str, typer.Argument(metavar="NUMBER_OR_TOPIC")],
    why: Annotated[str, typer.Option("--why", help="What is true, and how you know.")] = "",
    slug: Slug = None,
    path: WikiPath = None,
    as_json: AsJson = False,
) -> None:
    """Mark a contradiction as resolved. Both sides stay on record."""
    from likeness.core.usecases.wiki_claims import resolve_contradiction

    resolved = resolve_contradiction(chosen_subject(slug, path), which, why)
    report(resolved.as_record(), f"Resolved: {resolved.topic}", as_json)


def _chosen(
    slug: str | None,
    path: Path | None,
    ids: list[str] | None,
    page: str | None,
    section: str,
    match: str,
    *,
    everything: bool = False,
) -> tuple["Subject", list["Claim"]]:
    from likeness.core.usecases.wiki_claims import Choice, choose_claims, has_terms

    if not (ids or page or section or has_terms(match) or everything):
        raise typer.BadParameter("Name the claims, or give --page, --section or --match.")
    subject = chosen_subject(slug, path)
    return subject, choose_claims(subject, Choice(tuple(ids or ()), page or "", section, match))


def _alike(subject: "Subject", these: Sequence["Claim"]) -> list["Claim"]:
    from likeness.core.base.settings import load_settings
    from likeness.core.usecases.wiki_claims import claims_like

    return run(claims_like(subject, these, load_settings()))


def _say_claim(claim: "Claim") -> None:
    status = claim.status + ", withheld as sensitive" * claim.withheld
    author = AUTHORS.get(claim.author, claim.author)
    say(f"{claim.id}  {claim.page}:{claim.line}  {LEVELS[claim.level]}, by {author}, {status}")
    say(f"          {claim.text}")


def _report(verb: str, outcome: "Outcome", as_json: bool) -> None:
    record = {verb: outcome.claims, "revision": outcome.revision}
    report(record, f"{verb.capitalize()} {counted(outcome.claims, 'claim')}.", as_json)
    if outcome.claims > 1 and not as_json:
        note("`likeness wiki undo --last` takes it all back.")
