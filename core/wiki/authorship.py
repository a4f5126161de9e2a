"""Who wrote each line, and what the user made of it. A line that is not on record is the user's."""

from typing import Literal

from pydantic import BaseModel

from likeness.core.facts.fact import RULE, USER, Level, Trace

COPY = "copy"
"""In the extras of a line that repeats, on the overview or a subject's page, one that stands elsewhere."""
WRITTEN = "written"
"""In the extras of a sentence that a model wrote from other facts."""
ADDED = "added"
"""In the extras of a line that tells a fact which the user added. It needs no review, and follows that fact."""
MERGED = "merged"
"""In the extras of a line that was merged with others. Its copies keep their own words, and so their own evidence."""
Status = Literal["unreviewed", "accepted", "rejected"]
PageState = Literal["draft", "reviewed", "verified", "stale", "archived"]


class Cited(BaseModel, frozen=True):
    """`own` says that the message was the persona's when it was cited."""

    id: str
    quote: str = ""
    own: bool = True


class Entry(BaseModel, frozen=True):
    """A line that a build wrote. If the page no longer has it, the user took it out, and it is not written again.

    `fingerprint` and `marks` are keyed hashes: of the line, and of the ways in which the same claim could return.
    `traces` stand for the facts or the relation that it tells. It goes when one of those in `rests_on` is rejected.
    `moved_from` are the pages on which it stood before the user moved it, and where no build writes it again.
    """

    page: str
    fingerprint: str
    marks: tuple[str, ...] = ()
    key: str = ""
    section: str = ""
    statement: str = ""
    quote: str = ""
    level: Level = "L1"
    author: str = RULE
    status: Status = "unreviewed"
    citations: tuple[Cited, ...] = ()
    extras: dict[str, str] = {}
    traces: tuple[Trace, ...] = ()
    rests_on: tuple[str, ...] = ()
    moved_from: tuple[str, ...] = ()

    @property
    def place(self) -> str:
        return place_of(self.page, self.fingerprint)

    def status_on(self, page: str) -> Status:
        """A line that the user added, or took to another page by hand, needs no review."""
        return self.status if self.page == page and ADDED not in self.extras else "accepted"

    def tombstone(self, *, reworded: bool = False) -> "Entry":
        """Enough to keep the claim from coming back, and none of its text.

        One that was `reworded` keeps the ids that it cites, by which the user's line is known to stand for it.
        """
        cited = tuple(Cited(id=cited.id) for cited in self.citations if reworded)
        known_by = self.model_dump(include={"page", "fingerprint", "marks", "key"})
        return Entry(**known_by, traces=self.traces, citations=cited, status="rejected")


class PageRecord(BaseModel, frozen=True):
    """A page that a build made or the user decided on. `home` is where a candidate or an archived page belongs."""

    author: str = USER
    created: str = ""
    home: str = ""
    moved_to: str = ""
    renamed: bool = False
    verified: str = ""
    linked: tuple[str, ...] = ()


class Authorship(BaseModel):
    """`revision` is the last one that changed it, so an older copy can catch up from the history."""

    revision: int = 0
    lines: dict[str, Entry] = {}
    pages: dict[str, PageRecord] = {}

    def put(self, entry: Entry) -> None:
        self.lines[entry.place] = entry

    def shallow_copy(self) -> "Authorship":
        return Authorship.model_construct(lines=dict(self.lines), pages=dict(self.pages))

    def without(self, other: "Authorship") -> "Authorship":
        """What stands here and not, or otherwise, there."""
        return Authorship.model_construct(
            lines={place: entry for place, entry in self.lines.items() if other.lines.get(place) != entry},
            pages={name: record for name, record in self.pages.items() if other.pages.get(name) != record},
        )

    def exchange(self, old: "Authorship", new: "Authorship") -> None:
        for place in old.lines:
            self.lines.pop(place, None)
        for name in old.pages:
            self.pages.pop(name, None)
        self.lines |= new.lines
        self.pages |= new.pages

    def move(self, page: str, target: str) -> None:
        for entry in [entry for entry in self.lines.values() if entry.page == page]:
            del self.lines[entry.place]
            self.put(entry.model_copy(update={"page": target}))


def place_of(page: str, fingerprint: str) -> str:
    return f"{page}#{fingerprint}"
