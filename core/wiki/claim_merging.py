"""Make one claim of several. It is the user's line, and cites all that they cited."""

import re
from collections.abc import Iterable, Sequence

from likeness.core.base.errors import BadInput
from likeness.core.facts.fact import RULE
from likeness.core.facts.kinds import PRIVATE_PAGE
from likeness.core.language.terms import terms
from likeness.core.wiki import markup, repeated_lines, system_pages
from likeness.core.wiki.authorship import COPY, MERGED, Cited
from likeness.core.wiki.claim_moving import own_footnotes, with_notes
from likeness.core.wiki.claim_review import Found, Outcome, find_claims, require_wording, stood_for, take_off
from likeness.core.wiki.claims import ClaimLine, cited_message
from likeness.core.wiki.folder import WikiFolder
from likeness.core.wiki.history import Edit, editing

MOST_MERGED = 20


def merged_wording(wiki: WikiFolder, claim_ids: Iterable[str]) -> tuple[list[str], str]:
    """What each says, and the Markdown that is offered for all of them."""
    found = _several(Edit(wiki), claim_ids)
    return [markup.plain(item.line.source) for item in found], _joined(found)


def merge_claims(wiki: WikiFolder, claim_ids: Iterable[str], wording: str | None = None) -> Outcome:
    """It stands where the first stood. Their facts are not rejected, so the graph and other pages keep them."""
    with editing(wiki, "merge-claims") as edit:
        first, *others = found = _several(edit, claim_ids)
        require_wording(wording := _joined(found) if wording is None else wording)
        labels = list(dict.fromkeys(label for item in found for label in markup.footnote_labels(item.line.source)))
        entries = [item.entry for item in found if item.entry]
        cited = tuple(Cited(id=message.id) for label in labels if (message := cited_message(wiki, label)))
        replaced, is_private = stood_for(edit, found), wiki.layout.is_persona and first.page == PRIVATE_PAGE
        # The copies of a reworded line would take the merged words, and cite too little for them.
        going = [*entries, *replaced] if is_private else [entry for entry in replaced if MERGED not in entry.extras]
        for entry in (*entries, *replaced):
            merged = {"page": first.page, "citations": cited, "extras": {} if entry in going else {MERGED: "yes"}}
            edit.authorship.lines.pop(entry.place, None)
            edit.authorship.put(entry.tombstone().model_copy(update=merged))
        notes, page, line = own_footnotes(edit, found), edit.read(first.page), first.line
        lines = list(page.lines)
        lines[line.first - 1] = _merged_line(found, wording, labels)
        edit.write(first.page, with_notes(page.with_lines(lines), notes).text)
        wrapped = Found(first.page, ClaimLine(line.first + 1, line.last, line.section, ""), None)
        take_off(edit, [wrapped, *others])
        repeated_lines.withdraw(edit, going)
        repeated_lines.accept(edit, entries)
        system_pages.count_evidence(edit)
    return Outcome(len(found), edit.revision)


def _several(edit: Edit, claim_ids: Iterable[str]) -> list[Found]:
    """A private line comes first, so that what it says stays private, and a fact's own line before a copy."""
    found = find_claims(edit, claim_ids)
    if not 2 <= len(found) <= MOST_MERGED:
        problem = f"Merging takes 2 to {MOST_MERGED} claims, not {len(found):,}."
        raise BadInput(problem, hint="Choose the ones that say the same.")
    return sorted(found, key=lambda item: (item.page != PRIVATE_PAGE, bool(item.entry and COPY in item.entry.extras)))


def _joined(found: Sequence[Found]) -> str:
    """Sentences follow one another, without those that add no word. Of bare quotes, the longest stands for all."""
    if all(item.entry and item.entry.quote and item.entry.author == RULE for item in found):
        return max((markup.wording_of(item.line.source) for item in found), key=len)
    said = {markup.wording_of(item.line.source): terms(markup.plain(item.line.source)) for item in found}
    kept: list[str] = []
    for wording in sorted(said, key=lambda wording: -len(said[wording])):
        if not any(said[wording] <= said[other] for other in kept):
            kept.append(wording)
    *earlier, last = (wording for wording in said if wording in kept)
    return " ".join([*(wording + "." * bool(re.search(r"[\w)]$", wording)) for wording in earlier), last])


def _merged_line(found: Sequence[Found], wording: str, labels: Sequence[str]) -> str:
    """In the words of one of them it keeps that one's tag. In other words it is as sure as the least sure."""
    sources = [item.line.source for item in found]
    same = next((source for source in sources if markup.wording_of(source) == wording), None)
    line = same or markup.reworded(max(sources, key=markup.tags_of), wording)
    end = max((note.end() for note in markup.FOOTNOTE.finditer(markup.active(line))), default=len(line))
    others = "".join(f"[^{label}]" for label in labels if label not in markup.footnote_labels(line))
    return line[:end] + others + line[end:]
