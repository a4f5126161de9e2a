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
    """`copies` are the folders that the `exports` were copied to. Likeness reaches neither them nor `sites`.

    `user_pairs` are those that the user reworded. `lost_pages` and `lost_pairs` are the user's too, and go whole.
    `renamed` are files of the wiki that stay under another name. `exposed_exports` stay too, and hold a message that
    is pending again. `own_facts` are those that the user added, and go with the message or name that they rest on.
    """

    claims: list[str] = field(default_factory=list)
    user_lines: list[str] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)
    exports: list[str] = field(default_factory=list)
    copies: list[str] = field(default_factory=list)
    sites: list[str] = field(default_factory=list)
    user_pairs: list[str] = field(default_factory=list)
    lost_pages: list[str] = field(default_factory=list)
    lost_pairs: list[str] = field(default_factory=list)
    renamed: list[str] = field(default_factory=list)
    exposed_exports: list[str] = field(default_factory=list)
    own_facts: list[str] = field(default_factory=list)

    @property
    def own_work(self) -> list[str]:
        """What the user may keep with the words blotted out, or have removed."""
        return [*self.user_lines, *self.user_pairs]

    @property
    def needs_consent(self) -> bool:
        """Generated claims and facts can be made again. These cannot."""
        return bool(self.exports or self.own_work or self.renamed or self.own_facts)

    def describe(self) -> Iterator[str]:
        yield from listed(f"{counted(len(self.claims), 'wiki claim')} to remove or quote anew", self.claims)
        yield from listed(f"{counted(len(self.facts), 'graph fact')} to remove", self.facts)
        lines = counted(len(self.user_lines), "wiki line")
        yield from listed(f"{lines} of your own, holding or citing it", self.user_lines, len(self.user_lines))
        pages, its = counted(len(self.lost_pages), "page"), "their" if self.lost_pages[1:] else "its"
        reworded, lost = (
            f"{counted(len(own), 'pair')} that you reworded" for own in (self.user_pairs, self.lost_pairs)
        )
        for heading, items in {
            f"{pages} of your own about it, to delete with {its} earlier versions": self.lost_pages,
            f"{counted(len(self.renamed), 'wiki file')} with it in the name, to keep under another": self.renamed,
            f"{reworded}, holding it or made from it": self.user_pairs,
            f"{lost}, to delete with the message that gave the answer": self.lost_pairs,
            f"{counted(len(self.own_facts), 'fact')} that you added, to remove or quote anew": self.own_facts,
        }.items():
            yield from listed(heading, items, len(items))
        if self.exports:
            yield f"{counted(len(self.exports), 'export')} to withdraw: {', '.join(self.exports)}"
        yield from self.describe_what_stays()

    def describe_what_stays(self) -> Iterator[str]:
        for version in self.exposed_exports:
            yield f"The export {version} holds hidden text. Remove it with `likeness export withdraw {version}`."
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
