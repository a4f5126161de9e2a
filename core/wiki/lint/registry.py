"""The rules of lint. Each is a function that registers itself, for the layouts that name its group."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from likeness.core.privacy.catalog import Source
from likeness.core.wiki import fields
from likeness.core.wiki.claims import Claim, ClaimReader
from likeness.core.wiki.links import Target
from likeness.core.wiki.page import Link, Page
from likeness.core.wiki.wiki import Wiki

Severity = Literal["error", "warning", "suggestion"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "suggestion")
Group = Literal["every", "persona", "research", "schema", "vault"]


@dataclass(frozen=True)
class Hit:
    """`line` is 0 if the matter is the whole page, and `page` empty if it is the whole wiki."""

    message: str
    page: str = ""
    line: int = 0


class Inspection:
    """What the rules look at, read once."""

    def __init__(self, wiki: Wiki) -> None:
        self.wiki = wiki
        self.layout = wiki.layout
        self.resolver = wiki.resolver()
        self.authorship = wiki.authorship()
        self.with_candidates = [wiki.read(name) for name in wiki.pages(candidates=True)]
        self.pages = [page for page in self.with_candidates if not self.layout.is_candidate(page.name)]

    def system_page(self, name: str) -> Page | None:
        return self.wiki.read(name) if name and not self.layout.is_vault and self.wiki.exists(name) else None

    @cached_property
    def citing_pages(self) -> list[Page]:
        return [*self.with_candidates, *filter(None, [self.system_page("_contradictions")])]

    @cached_property
    def links(self) -> list[tuple[Link, Target]]:
        """Those in logs, in the schema and in the archive are history or examples, and are not looked at."""
        pages = [*self.citing_pages, *filter(None, map(self.system_page, (self.layout.index_page, "overview")))]
        return [(link, self.resolver.follow(link)) for page in pages for link in page.links]

    @cached_property
    def graph(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {page.name: set() for page in self.pages}
        for link, target in self.links:
            if link.page in found and target.kind in ("page", "elsewhere") and target.path != link.page:
                found[link.page].add(target.path)
        return found

    @cached_property
    def claims(self) -> list[Claim]:
        reader = ClaimReader(self.wiki, self.authorship)
        return [claim for page in self.citing_pages for claim in reader.claims(page)]

    @cached_property
    def sources(self) -> list[Source]:
        return self.wiki.evidence.sources()

    @cached_property
    def unused_sources(self) -> list[Source]:
        """A source is used if a claim cites it, or a page names its file or links to it."""
        if not self.sources:
            return []
        cited = Counter(citation.source for claim in self.claims for citation in claim.citations)
        named = [item for page in self.pages for item in fields.as_list(page.frontmatter.get("sources"))]
        linked = {target.path for _, target in self.links} | {self.source_target(item).path for item in named}
        text = "\n".join(page.text for page in self.pages)

        def is_used(source: Source) -> bool:
            stem = source.file_name.rpartition(".")[0]
            return source.label in cited or source.file_name in linked or stem in text or f":{source.label}]" in text

        return [source for source in self.sources if not is_used(source)]

    def source_target(self, item: str) -> Target:
        """What an entry of a page's `sources` names."""
        return self.resolver.resolve(item.strip("[]").partition("|")[0].partition("#")[0].removeprefix("./"))


Check = Callable[[Inspection], Iterator[Hit]]


@dataclass(frozen=True)
class Rule:
    """A rule without a `check` is judged by a model."""

    name: str
    severity: Severity
    group: Group
    about: str
    check: Check | None = None


RULES: dict[str, Rule] = {}


def rule(severity: Severity, group: Group = "every") -> Callable[[Check], Check]:
    """The function's name is the finding's type, and its docstring says what it finds."""

    def register(check: Check) -> Check:
        RULES[check.__name__] = Rule(check.__name__, severity, group, (check.__doc__ or "").strip(), check)
        return check

    return register
