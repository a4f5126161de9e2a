"""What else goes when text stops being visible. It is shown before anything is removed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from likeness.core.base.text import counted, shorten
from likeness.core.export import upkeep as exports
from likeness.core.export.copies import remembered_sites
from likeness.core.graph import upkeep as graph
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.erasure import Erasure
from likeness.core.wiki import upkeep as wiki

EXAMPLES = 5


@dataclass(frozen=True)
class ErasurePreview:
    """`copies` are the folders that the `exports` were copied to. Likeness reaches neither them nor `sites`."""

    claims: list[str] = field(default_factory=list)
    user_lines: list[str] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)
    exports: list[str] = field(default_factory=list)
    copies: list[str] = field(default_factory=list)
    sites: list[str] = field(default_factory=list)

    @property
    def needs_consent(self) -> bool:
        """Generated claims and facts can be made again. These cannot."""
        return bool(self.exports or self.user_lines)

    def describe(self) -> Iterator[str]:
        yield from listed(f"{counted(len(self.claims), 'wiki claim')} to remove or quote anew", self.claims)
        yield from listed(f"{counted(len(self.facts), 'graph fact')} to remove", self.facts)
        lines = counted(len(self.user_lines), "wiki line")
        yield from listed(f"{lines} of your own, holding or citing it", self.user_lines, len(self.user_lines))
        if self.exports:
            yield f"{counted(len(self.exports), 'export')} to withdraw: {', '.join(self.exports)}"
        yield from (f"A copy that stays, out of reach: {path}" for path in self.copies)
        yield from (f"A site that stays as it is until you publish it again: {path}" for path in self.sites)


def preview_erasure(catalog: Catalog, erasure: Erasure) -> ErasurePreview:
    if not erasure:
        return ErasurePreview()
    affected, holding = wiki.affected(catalog, erasure), exports.holding(catalog.dataset, erasure)
    return ErasurePreview(
        claims=[f"{claim.page}: {claim.text}" for claim in affected.generated],
        user_lines=[f"{claim.page}, line {claim.line}: {claim.text}" for claim in affected.user_lines],
        facts=list(graph.affected(catalog, erasure)),
        exports=holding,
        copies=exports.copies_of(catalog.dataset, holding),
        sites=remembered_sites(catalog.dataset),
    )


def listed(heading: str, items: Sequence[str], most: int = EXAMPLES, total: int | None = None) -> Iterator[str]:
    """Nothing at all if there are no items."""
    if items:
        yield f"{heading}:"
        yield from (f"  {shorten(item, 110)}" for item in items[:most])
        if (more := (len(items) if total is None else total) - len(items[:most])) > 0:
            yield f"  and {more:,} more"
