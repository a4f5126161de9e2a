"""Read a source with a model. It proposes claims and subjects; code checks each, and names the pages."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from pydantic import BaseModel

from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import one_line
from likeness.core.facts.check import find_quote
from likeness.core.facts.passages import Passage, flat, passages
from likeness.core.graph.names import evident_type, name_key
from likeness.core.llm.model import AwaitingAnswer, BudgetSpent, Model, ModelUnavailable, UnusableReply
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.cleared import Cleared, compose, excerpt, join
from likeness.core.research.disputes import LONGEST_LIST, known_claims, listed
from likeness.core.research.extracting import Digest, Note
from likeness.core.research.sentences import prose
from likeness.core.research.shelf import Home, Shelf
from likeness.core.research.storing import Staged
from likeness.core.research.subjects import CONCEPT, Subject
from likeness.core.wiki.build.checks import Fault, check_paraphrase
from likeness.core.wiki.claims import NOTHING, Claim
from likeness.core.wiki.opening import ResearchWiki

READ = """\
You keep a research wiki. Read the numbered paragraphs of a source, and write down what is worth keeping.
Each claim has:
- text: one plain sentence that stands on its own, with no name, number or date that its paragraph lacks.
- paragraph: the number of the paragraph that it rests on.
- quote: the words of that paragraph that bear it out, copied exactly.
- takeaway: true for the three to six claims that sum the source up.
- subject: the person, place, organisation, work or idea that the claim is mainly about, spelled as in the source.
  Leave it empty if the source mentions it only in passing, or if it lies outside the wiki's domain.
- kind: "entity" if the subject has a proper name, or else "concept".
- contradicts: the number of a "Known" line that cannot be true if this claim is, or else 0.
  A change over time is no contradiction. Make no claim from the "Known" lines: the wiki has them already.
Write at most 25 claims."""
RESTATE = "Restate the sentence in one short, plain sentence. Keep its names, numbers and key words. Add nothing."

LONGEST_STRETCH = 24_000
LONGEST_SCHEMA = 3_000
REPLY_TOKENS = 2_400
MOST_CLAIMS_A_REPLY = 30
MOST_NEW_PAGES = 12
LONGEST_SUBJECT = 60


class SourceClaim(BaseModel):
    """Loose types, so that one bad claim does not cost the whole reply."""

    text: str = ""
    paragraph: int = 0
    quote: str = ""
    takeaway: bool = False
    subject: str = ""
    kind: str = CONCEPT
    contradicts: int = 0


class SourceClaims(BaseModel):
    claims: list[SourceClaim]


@dataclass(frozen=True)
class Stretch:
    passages: list[Passage]
    known: list[Claim]
    prompt: Prompt


def prompts(wiki: ResearchWiki, staged: Staged, by_rule: Digest, model: Model) -> list[Prompt]:
    if model.is_small:
        return [_restating(note) for note in by_rule.takeaways]
    return [stretch.prompt for stretch in _stretches(wiki, staged, Shelf(wiki), model)]


def read_with_model(wiki: ResearchWiki, staged: Staged, by_rule: Digest, shelf: Shelf, model: Model) -> Work[Digest]:
    """A small model only restates the takeaways that the rules chose. Where a model gives nothing, theirs stand."""
    found = Digest()
    try:
        if model.is_small:
            found.takeaways = list(by_rule.takeaways)
            yield from _restate(found, model)
        else:
            yield from _read(_stretches(wiki, staged, shelf, model), staged, shelf, model, found)
    except (BudgetSpent, ModelUnavailable) as error:
        found.stopped = str(error)
    return replace(found, takeaways=found.takeaways or by_rule.takeaways, subjects=found.subjects or by_rule.subjects)


def _restate(found: Digest, model: Model) -> Work[None]:
    for done, note in enumerate(found.takeaways):
        yield Progress("Reading", done, len(found.takeaways), "calls")
        try:
            text = one_line(model.say(_restating(note)).strip().split("\n")[0]).strip('"')
        except UnusableReply as error:
            _count_unusable(found, error)
            continue
        if fault := check_paraphrase(text, [note.quote], least_shared=0.6):
            found.rejected[fault.value] += 1
        else:
            found.takeaways[done] = replace(note, text=text, level="L2", author=model.name)


def _read(stretches: list[Stretch], staged: Staged, shelf: Shelf, model: Model, found: Digest) -> Work[None]:
    by_page: dict[str, tuple[Home, list[Note]]] = {}
    for done, stretch in enumerate(stretches):
        yield Progress("Reading", done, len(stretches), "calls")
        try:
            claims = model.ask(stretch.prompt, SourceClaims).claims[:MOST_CLAIMS_A_REPLY]
        except UnusableReply as error:
            _count_unusable(found, error)
            continue
        for claim in claims:
            if isinstance(note := _checked(claim, stretch, staged, model.name), Fault):
                found.rejected[note.value] += 1
                continue
            home = _home(claim, note, shelf)
            new_pages = sum(known.words is None for known, _ in by_page.values())
            if home and (home.page in by_page or home.words is not None or new_pages < MOST_NEW_PAGES):
                by_page.setdefault(home.page, (home, []))[1].append(note)
            if disputes := 1 <= claim.contradicts <= len(stretch.known):
                found.disputed.append((stretch.known[claim.contradicts - 1], note))
            if claim.takeaway or (disputes and not home):
                found.takeaways.append(note)
        found.subjects = list(by_page.values())


def _checked(claim: SourceClaim, stretch: Stretch, staged: Staged, author: str) -> Note | Fault:
    if not 1 <= claim.paragraph <= len(stretch.passages):
        return Fault.NO_SOURCE
    passage, text = stretch.passages[claim.paragraph - 1], one_line(claim.text)
    if (quote := find_quote(claim.quote, passage.text)) is None:
        return Fault.QUOTE
    known = [staged.title, *filter(lambda subject: _is_in(subject, stretch), [claim.subject])]
    return check_paraphrase(text, [passage.text], known=known) or Note(passage.message, quote, text, "L2", author)


def _is_in(subject: str, stretch: Stretch) -> bool:
    return len(subject) <= LONGEST_SUBJECT and any(find_quote(subject, passage.text) for passage in stretch.passages)


def _home(claim: SourceClaim, note: Note, shelf: Shelf) -> Home | None:
    """The subject has to stand in the claim, whose names have been checked, or in its paragraph."""
    subject = claim.subject.strip()
    in_paragraph = find_quote(subject, note.paragraph.content) if len(subject) <= LONGEST_SUBJECT else None
    is_named = len(subject) <= LONGEST_SUBJECT and subject[:1].isupper() and subject in note.text
    if not (name := one_line(in_paragraph or (subject if is_named else "")).rstrip(".!?")):
        return None
    tag = evident_type(name_key(name)) or "name" if claim.kind == "entity" else CONCEPT
    return shelf.home_of(Subject(name[0].upper() + name[1:], tag, frozenset([name])))


def _count_unusable(found: Digest, error: UnusableReply) -> None:
    if isinstance(error, AwaitingAnswer):
        found.stopped = str(error)
    else:
        found.rejected["the reply could not be used"] += 1


def _restating(note: Note) -> Prompt:
    return Prompt(RESTATE, flat(note.quote), (note.paragraph.id,), max_tokens=30 + len(note.quote) // 3)


def _stretches(wiki: ResearchWiki, staged: Staged, shelf: Shelf, model: Model) -> list[Stretch]:
    schema = wiki.layout.schema_page
    rules = excerpt(wiki.cleared(schema), 0, LONGEST_SCHEMA) if wiki.exists(schema) else NOTHING
    spare = 2 * (model.context_tokens - REPLY_TOKENS) - LONGEST_SCHEMA - LONGEST_LIST - 2_000
    stretches = []
    for group in _groups(staged, min(LONGEST_STRETCH, max(3_000, spare))):
        known = known_claims(wiki, staged, shelf, "\n".join(passage.text for passage in group))
        stretches.append(Stretch(group, known, _reading(group, known, staged.title, rules)))
    return stretches


def _groups(staged: Staged, room: int) -> Iterator[list[Passage]]:
    group: list[Passage] = []
    size = 0
    for passage in (passage for paragraph in prose(staged.paragraphs) for passage in passages(paragraph)):
        if group and size + len(passage.text) > room:
            yield group
            group, size = [], 0
        group.append(passage)
        size += len(passage.text) + 6
    if group:
        yield group


def _reading(group: list[Passage], known: list[Claim], title: Cleared, rules: Cleared) -> Prompt:
    lines = [compose("{n}. {text}", n=number, text=flat(passage.text)) for number, passage in enumerate(group, 1)]
    return Prompt(
        READ,
        join("\n", [compose("Title: {title}", title=title), *lines, *listed(known)]),
        tuple(dict.fromkeys([*(p.message.id for p in group), *(c.id for claim in known for c in claim.citations)])),
        max_tokens=min(REPLY_TOKENS, 400 + sum(len(passage.text) for passage in group)),
        question=compose("The owner's rules for this wiki:\n\n{rules}", rules=rules) if rules else None,
    )
