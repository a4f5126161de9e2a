"""What else goes when text stops being visible. It is shown before anything is removed."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from likeness.core.base.text import counted, shorten
from likeness.core.export import upkeep as exports
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.erasure import Erasure
from likeness.core.usecases.stores import STORES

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


def preview_erasure(catalog: Catalog, erasure: Erasure, spared_exports: Collection[str] = ()) -> ErasurePreview:
    """Exports that an earlier erasure left exposed go with this one, unless they are spared."""
    dataset, found = catalog.dataset, defaultdict[str, list[str]](list)
    for loss in (loss for store in STORES if erasure for loss in store.affected(catalog, erasure)):
        found[loss.kind].append(loss.text)
    versions = dict.fromkeys([*exports.exposed(dataset), *found.pop("exports", [])])
    going = [version for version in versions if version not in spared_exports]
    return ErasurePreview(**found, exports=going, copies=exports.copies_of(dataset, going) if going else [])


def listed(heading: str, items: Sequence[str], most: int = EXAMPLES, total: int | None = None) -> Iterator[str]:
    """Nothing at all if there are no items."""
    if items:
        yield f"{heading}:"
        yield from (f"  {shorten(item, 110)}" for item in items[:most])
        if (more := (len(items) if total is None else total) - len(items[:most])) > 0:
            yield f"  and {more:,} more"
