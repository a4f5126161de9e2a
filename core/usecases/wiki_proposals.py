"""Take in an agent's claims. Each is checked against its passages, and waits on a candidate page for the user."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, Field

from likeness.core.base.errors import BadInput
from likeness.core.base.library import slugify
from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.base.text import one_line
from likeness.core.embedding.models import ModelUnavailable
from likeness.core.facts.check import MARKUP, Fault, find_quote, strict_fault
from likeness.core.facts.entailment import Claimed, Support, support_for
from likeness.core.facts.support import Case, judged
from likeness.core.language.dates import spoken_date
from likeness.core.llm import errors
from likeness.core.llm.model import Model
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose, join
from likeness.core.usecases.wiki_citations import cited_passage
from likeness.core.usecases.wiki_names import masked_names, page_called
from likeness.core.usecases.wikis import Subject, Wiki, catalog_of, opened_wiki
from likeness.core.wiki import changes
from likeness.core.wiki.changes import PageSpec, Proposal
from likeness.core.wiki.claims import APPARATUS, NOTHING, cite
from likeness.core.wiki.layout import HOUSE_FILES, is_candidate
from likeness.core.wiki.outgoing import outgoing
from likeness.core.wiki.planning import Planner
from likeness.core.wiki.schema import usable_tags

AUTHOR = "mcp"
USUAL_SECTION = "Notes"
NO_PASSAGE = "it cites an id that no passage has"
UNFIT_SECTION = "its section is not a plain heading for claims"
UNCHECKED = "it cannot be checked."

Label = Annotated[str, Field(min_length=1, max_length=500)]
Heading = Annotated[str, Field(max_length=80)]


class ProposedClaim(BaseModel, extra="forbid"):
    text: str = Field("", max_length=2000, description="One plain sentence. With a quote, it may be left out.")
    quote: str = Field("", max_length=2000, description="Words copied from one of the cited passages.")
    citations: list[Label] = Field(min_length=1, max_length=10, description="Ids of the passages that it rests on.")
    inferred: bool = Field(False, description="True if no passage says it outright. It then needs two citations.")
    section: Heading = Field(USUAL_SECTION, description="The heading to put it under.")


@dataclass(frozen=True)
class Proposed:
    """`candidate` is None if nothing new waits, and `meant_for` is the page that it should join, if that is there.

    `kept` claims were proposed before, `withheld` ones decided before, and `refused` has reasons by position.
    """

    candidate: Cleared | None
    meant_for: Cleared
    added: int
    kept: int
    withheld: int
    refused: dict[int, str]


def propose_claims(
    subject: Subject | Wiki,
    page: str,
    claims: Sequence[ProposedClaim],
    settings: Settings,
    model: Model | None = None,
    *,
    title: str = "",
) -> Work[Proposed]:
    """No page of the wiki changes. A `model` judges claims that are not in English, but only one on this machine."""
    judge = model if model and model.is_local else None
    with opened_wiki(subject) as given, _writable(given) as wiki:
        _candidate_for(wiki, given, page, one_line(title))  # A bad name is refused before a model is loaded.
        faults = []
        for claim in claims:  # Judging is slow, and the user's own writes must not wait.
            faults.append((yield from _fault(given, claim, settings, judge)))
        with wiki.evidence.dataset.writing():
            spec, meant_for = _candidate_for(wiki, given, page, one_line(title))
            checked = [fault or _proposal(wiki, spec.name, c) for c, fault in zip(claims, faults, strict=True)]
            plan = changes.plan(wiki, [found for found in checked if isinstance(found, Proposal)], pages=[spec])
            if plan:
                changes.apply(wiki, plan, source="proposed by an agent")
        candidate = wiki.gate.clear(plan.changes[0].page) if plan else None
    added = sum(change.action == "add" for change in plan.changes)
    refused = {position: found for position, found in enumerate(checked) if isinstance(found, str)}
    return Proposed(candidate, meant_for, added, plan.kept, plan.withheld, refused)


def _writable(wiki: Wiki) -> AbstractContextManager[Wiki]:
    """What an agent sees of a persona's wiki lacks lines and messages, so writing goes through the owner's."""
    return opened_wiki(catalog.dataset if (catalog := catalog_of(wiki)) else wiki)


def _candidate_for(wiki: Wiki, seen: Wiki, asked: str, title: str) -> tuple[PageSpec, Cleared]:
    """The candidate to write to, and the page that it is meant to join, if there is one."""
    shown = masked_names(outgoing(seen))
    planner = Planner(wiki, wiki.authorship(), {})
    name = page_called(wiki, shown, asked) or _new_name(wiki, asked)
    if not (home := planner.home_of(name)) or MARKUP.search(title):
        raise BadInput(
            "That page takes no proposals: it is one of the wiki's own, the user put it away, or it is badly named.",
            hint="Choose another page, and a title in plain words.",
        )
    tags = usable_tags(wiki, ["concept"])
    if is_candidate(home):
        kind = wiki.layout.type_of(name)
        return PageSpec(name=name, title=title, kind=kind, tags=() if wiki.exists(home) else tags), NOTHING
    if home not in shown:
        raise BadInput("That page has not been started.", hint="The user can run `likeness wiki build`.")
    stem = "proposed-for-" + (slugify(shown[home].rpartition("/")[2]) or "page")
    names = (stem + f"-{n}" * (n > 1) for n in range(1, len(planner.authorship.pages) + len(shown) + 2))
    if not (free := next((name for name in names if is_candidate(planner.home_of(name))), "")):
        raise BadInput("No candidate can be opened for that page.", hint="Choose another page.")
    return PageSpec(name=free, title=f"Proposed for {wiki.gate.clear(wiki.read(home).title)}"), shown[home]


def _new_name(wiki: Wiki, asked: str) -> str:
    """Code chooses the file: a slug, in one of the layout's folders."""
    folders = wiki.layout.type_folders
    folder, slash, typed = asked.removesuffix(".md").removeprefix("candidates/").rpartition("/")
    stem = slugify(typed)
    is_private = wiki.gate.clear(typed) != typed
    if not stem or stem in HOUSE_FILES or is_private or typed[0] in "._" or (slash and folder not in folders.values()):
        raise BadInput("That cannot be the name of a page.", hint="Use letters, digits and hyphens, such as sea-swims.")
    return "/".join(filter(None, [folder or folders.get("concept"), stem]))


def _fault(wiki: Wiki, claim: ProposedClaim, settings: Settings, judge: Model | None) -> Work[str]:
    """Why it is refused, if it is. Two paragraphs of a document count as two messages."""
    messages, text, section = _cited(wiki, claim), wiki.gate.clear(one_line(claim.text)), _section(claim)
    if len(messages) < len(claim.citations):
        return NO_PASSAGE
    if not slugify(section) or slugify(section).replace("-", " ") in APPARATUS or MARKUP.search(section):
        return UNFIT_SECTION  # Lines under "Sources" and the like are not listed for review.
    if not all(message.is_persona and not message.metadata.get("forwarded") for message in messages):
        return Fault.OTHER_SPEAKER.value
    if claim.inferred and len({(message.id, message.content) for message in messages}) < 2:
        return Fault.ONE_MESSAGE.value
    if claim.quote and not any(find_quote(claim.quote, message.content) for message in messages):
        return Fault.QUOTE.value
    if claim.quote and not (text or claim.inferred):
        return ""
    speaker = wiki.evidence.persona_name if catalog_of(wiki) else NOTHING
    months = [wiki.gate.clear(spoken_date(message.timestamp[:7])) for message in messages if message.timestamp]
    if fault := strict_fault(text, [speaker, *months, *(message.content for message in messages)]):
        return fault.value
    try:
        fault = yield from _unsupported(text, messages, speaker, settings, judge, is_inference=claim.inferred)
    except ModelUnavailable as error:
        return f"{UNCHECKED} {error.message}"
    return fault.value if fault else ""


def _unsupported(
    text: Cleared,
    messages: list[ClearedMessage],
    speaker: Cleared,
    settings: Settings,
    judge: Model | None,
    *,
    is_inference: bool,
) -> Work[Fault | None]:
    """An inference goes beyond its passages, so entailment can only say whether they contradict it."""
    passages = [message.content for message in messages]
    [support] = yield from support_for([Claimed(text, join("\n", passages), speaker)], settings)
    if support is not Support.NOT_ENGLISH:
        return None if support is Support.FOLLOWS or (is_inference and support is Support.OPEN) else Fault.UNSUPPORTED
    said = [compose("{who}: {text}", who=speaker, text=passage) if speaker else passage for passage in passages]
    case = Case(text, said, [message.id for message in messages], is_inference)
    try:
        verdicts = yield from judged([case], judge)
    except errors.ModelUnavailable:
        verdicts = None
    return Fault.NOT_ENGLISH if verdicts is None else None if verdicts[0] else Fault.UNSUPPORTED


def _proposal(wiki: Wiki, page: str, claim: ProposedClaim) -> Proposal | str:
    messages = _cited(wiki, claim)
    if len(messages) < len(claim.citations):
        return NO_PASSAGE  # It was forgotten while the claim was being judged.
    citations = [cite(message, find_quote(claim.quote, message.content) or NOTHING) for message in messages]
    citations.sort(key=lambda citation: not citation.quote)
    return Proposal(
        page=page,
        section=_section(claim),
        text=wiki.gate.clear(one_line(claim.text)),
        level="L3" if claim.inferred else "L1" if claim.quote else "L2",
        author=AUTHOR,
        citations=citations,
    )


def _cited(wiki: Wiki, claim: ProposedClaim) -> list[ClearedMessage]:
    return [message for label in claim.citations if (message := cited_passage(wiki, label))]


def _section(claim: ProposedClaim) -> str:
    return one_line(claim.section) or USUAL_SECTION
