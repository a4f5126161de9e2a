"""What the user has done to the generated lines, in Likeness or in another editor, as the facts need to know it."""

from dataclasses import dataclass, field

from likeness.core.facts.verdicts import Verdicts, save_verdicts, wiki_stamp
from likeness.core.wiki import markup
from likeness.core.wiki.authorship import Entry
from likeness.core.wiki.claims import Claim, ClaimLine, ClaimReader
from likeness.core.wiki.folder import WikiFolder
from likeness.core.wiki.layout import is_archived


@dataclass
class Review:
    """`reworded` pairs a generated line with the user's line that took its place."""

    rejected: list[Entry] = field(default_factory=list)
    reworded: list[tuple[Entry, Claim]] = field(default_factory=list)


def is_turned_down(wiki: WikiFolder, entry: Entry) -> bool:
    """Of an entry whose line is gone. Doing away with a whole page says nothing against the facts on it."""
    return entry.status == "rejected" or not entry.rests_on or (wiki.exists(entry.page) and not is_archived(entry.page))


def review_of(wiki: WikiFolder) -> Review:
    authorship, review = wiki.authorship(), Review()
    reader, present = ClaimReader(wiki, authorship), set()
    own: dict[tuple[str, str], ClaimLine] = {}
    for name in wiki.pages(candidates=True):
        for line, entry in reader.lines(wiki.read(name)):
            if entry:
                present.add(entry.place)
            elif labels := markup.footnote_labels(line.source):
                own.setdefault((name, labels[0][:8]), line)
                own.setdefault((name, " ".join(label[:8] for label in labels) + "."), line)
    for place, entry in authorship.lines.items():
        if place not in present and not wiki.layout.is_system(entry.page) and is_turned_down(wiki, entry):
            labels = [cited.id[:8] for cited in entry.citations]
            alike = (own.get((entry.page, key)) for key in (" ".join(labels) + ".", *labels))  # All of them, or one.
            if found := next(filter(None, alike), None):
                review.reworded.append((entry, reader.claim(entry.page, found, None)))
            else:
                review.rejected.append(entry)
    return review


def note_verdicts(wiki: WikiFolder) -> None:
    """For a persona's wiki, under the write lock."""
    dataset = wiki.evidence.dataset
    stamp, rejected = wiki_stamp(dataset), review_of(wiki).rejected
    traces = dict.fromkeys(trace for entry in rejected for trace in entry.traces)
    save_verdicts(dataset, Verdicts(rejected=list(traces), keys=sorted({e.key for e in rejected if e.key})), stamp)
