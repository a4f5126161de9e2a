"""What one call of an agent sees: the wiki as it is now, with names and standings that have passed the gate."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, TypeVar

from pydantic import Field

from likeness.core.base.errors import NotFound
from likeness.core.base.settings import Settings
from likeness.core.llm.model import Model
from likeness.core.privacy.cleared import Cleared
from likeness.core.usecases.wiki_names import masked_names, page_called
from likeness.core.usecases.wiki_pages import PageStatus, list_pages
from likeness.core.usecases.wikis import Shareable, Subject, current_wiki
from likeness.core.wiki.claims import Claim
from likeness.core.wiki.layout import is_archived, is_candidate

Record = dict[str, Any]
Item = TypeVar("Item")

Name = Annotated[str, Field(min_length=1, max_length=500)]
Filter = Annotated[str, Field(max_length=500)]
Offset = Annotated[int, Field(ge=0, le=10**9, description="How many to skip: the last result's next_offset.")]
Limit = Annotated[int, Field(ge=1, le=200)]
Part = Annotated[int, Field(ge=1, le=10**6, description="Which part of a long text. The result says how many it has.")]
Candidates = Annotated[bool, Field(description="Also pages that the user has not reviewed yet.")]
Archived = Annotated[bool, Field(description="Also pages that the user has put away.")]

PART_CHARACTERS = 16_000


@dataclass(frozen=True)
class Served:
    """A dataset, or the folder of a research wiki. The one `model` keeps its budget and consent between calls."""

    subject: Subject
    settings: Settings
    model: Model | None = None

    @contextmanager
    def view(self) -> Iterator["View"]:
        """Nothing is kept from one view to the next, so each follows the latest decisions."""
        with current_wiki(self.subject, self.settings) as wiki:
            yield View(wiki, self.settings, self.model)


@dataclass
class View:
    wiki: Shareable
    settings: Settings
    model: Model | None

    @property
    def is_persona(self) -> bool:
        return self.wiki.layout.is_persona

    def clear(self, text: str) -> Cleared:
        return self.wiki.gate.clear(text)

    @cached_property
    def names(self) -> dict[str, Cleared]:
        """What an agent calls each page."""
        return masked_names(self.wiki)

    @cached_property
    def page_statuses(self) -> dict[str, PageStatus]:
        return {found.page: found for found in list_pages(self.wiki, archived=True)}

    def find(self, name: str, *, candidates: bool = False, archived: bool = False) -> str:
        if (page := page_called(self.wiki, self.names, name)) is None:
            raise NotFound("There is no such page in this wiki.", hint="list_pages gives their names.")
        if not is_shown(page, candidates=candidates, archived=archived):
            kind, flag = ("archived", "archived") if is_archived(page) else ("a candidate", "candidates")
            raise NotFound(f"That page is {kind}.", hint=f"read_page shows it with include_{flag}.")
        return page

    def page_record(self, page: str) -> Record:
        """The index, the log and the like have no standing."""
        found = self.page_statuses.get(page)
        about = ("state", "confidence", "author", "updated", "words", "unreviewed")
        return {
            "page": self.names[page],
            "title": found.title if found else self.clear(self.wiki.read(page).title),
            "candidate": is_candidate(page),
        } | {name: getattr(found, name, None) for name in about}

    def claim_record(self, claim: Claim) -> Record:
        """`state` and `confidence` are its page's."""
        record, found = claim.as_record(), self.page_statuses.get(claim.page)
        del record["withheld"]  # An agent sees no claim that is.
        for citation in record["citations"]:
            if not citation["found"]:
                citation["id"] = self.clear(citation["id"])  # It is whatever someone typed in a footnote.
        standing = {name: getattr(found, name, None) for name in ("state", "confidence")}
        return record | standing | {"page": self.names[claim.page]}


def is_shown(page: str, *, candidates: bool = False, archived: bool = False) -> bool:
    return archived if is_archived(page) else candidates or not is_candidate(page)


def window(items: Sequence[Item], offset: int, limit: int) -> tuple[Sequence[Item], Record]:
    """The items asked for, and the fields that say how to get the rest."""
    end = offset + limit
    return items[offset:end], {"total": len(items), "next_offset": end if end < len(items) else None}


def parts_of(text: str) -> int:
    return max(1, math.ceil(len(text) / PART_CHARACTERS))


def share(length: int, part: int, parts: int) -> slice:
    if part > parts:
        raise NotFound(f"There is no part {part}.", hint=f"The last is {parts}.")
    return slice(length * (part - 1) // parts, length * part // parts)
