"""Where a link leads in a plain vault. As in Obsidian, case never counts, and of namesakes the nearest wins."""

import posixpath
from functools import cached_property

from likeness.core.wiki.links import Resolver, Target, folded


class VaultResolver(Resolver):
    def resolve(self, target: str, source: str = "") -> Target:
        """A link is `ambiguous` if neither its path nor its page's folder chooses among namesakes."""
        if not target:
            return Target("page", source)
        wanted, folder = folded(target), folded(posixpath.dirname(source))
        if "." not in (name := posixpath.basename(wanted)) or name not in self._by_name:
            wanted += ".md"
        named = {folded(path): path for path in self._by_name.get(posixpath.basename(wanted), [])}
        beside = posixpath.normpath(posixpath.join(folder, wanted))
        is_relative = wanted.startswith(("./", "../"))
        for place in [beside] if is_relative else [wanted.lstrip("/"), beside]:
            if place in named:
                return self._target(named[place])
        ending = [path for path in named if path.endswith(f"/{wanted}")]
        nearby = [path for path in ending if path.startswith(f"{folder}/")] or ending
        if not nearby:
            return Target("missing")
        return self._target(named[min(nearby, key=len)], is_ambiguous=len(nearby) > 1)

    def by_alias(self, alias: str) -> str | None:
        """No link finds a note this way: Obsidian writes an alias as the link's label."""
        return self._aliases.get(folded(alias))

    @cached_property
    def _aliases(self) -> dict[str, str]:
        pages = map(self._wiki.read, reversed(self._wiki.pages()))
        return {folded(alias): page.name for page in pages for alias in page.aliases}

    def _target(self, path: str, *, is_ambiguous: bool = False) -> Target:
        page = self._pages.get(path)
        return Target("page" if page else "file", page or path, "ambiguous" if is_ambiguous else "")
