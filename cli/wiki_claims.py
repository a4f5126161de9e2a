"""`likeness wiki`: claims and contradictions."""

from typing import Annotated

import typer

from likeness.cli.options import AsJson, Slug
from likeness.cli.output import note, say, say_json
from likeness.cli.pii_topics import REVIEW
from likeness.cli.wiki_opening import WikiPath, chosen_subject, report
from likeness.core.base.text import counted

commands = typer.Typer()

OnPage = Annotated[str | None, typer.Option("--page", help="Only the claims on this page.")]


@commands.command()
def claims(
    slug: Slug = None,
    path: WikiPath = None,
    page: OnPage = None,
    unreviewed: Annotated[bool, typer.Option("--unreviewed", help="Only those that wait for you.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the claims, with their authors and citations."""
    from likeness.core.usecases.wiki_claims import list_claims

    found = list_claims(chosen_subject(slug, path), page, unreviewed=unreviewed)
    if as_json:
        say_json({"claims": [claim.as_record() for claim in found]})
        return
    for claim in found:
        status = claim.status + ", withheld as sensitive" * claim.withheld
        say(f"{claim.id}  {claim.page}:{claim.line}  {claim.level or '--'}  {claim.author}, {status}")
        say(f"          {claim.text}")
    say(f"{counted(len(found), 'claim')}.")
    if any(claim.withheld for claim in found):
        note(REVIEW)


@commands.command()
def accept(
    ids: Annotated[list[str] | None, typer.Argument(metavar="CLAIM...")] = None,
    page: OnPage = None,
    everything: Annotated[bool, typer.Option("--all", help="Accept every claim.")] = False,
    slug: Slug = None,
    path: WikiPath = None,
    as_json: AsJson = False,
) -> None:
    """Accept claims. No build changes them afterwards."""
    from likeness.core.usecases.wiki_claims import accept_claims

    if bool(ids) == bool(page or everything):
        raise typer.BadParameter("Name the claims, or give --page or --all.")
    number = accept_claims(chosen_subject(slug, path), ids or None, page=page)
    report({"accepted": number}, f"Accepted {counted(number, 'claim')}.", as_json)


@commands.command()
def reject(
    ids: Annotated[list[str], typer.Argument(metavar="CLAIM...")],
    slug: Slug = None,
    path: WikiPath = None,
    as_json: AsJson = False,
) -> None:
    """Take claims off their pages. No build brings them back."""
    from likeness.core.usecases.wiki_claims import reject_claims

    number = reject_claims(chosen_subject(slug, path), ids)
    report({"rejected": number}, f"Rejected {counted(number, 'claim')}.", as_json)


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
