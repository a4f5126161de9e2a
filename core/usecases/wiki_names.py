"""What an agent calls a wiki's pages. A page's name may hold something private, so it passes the gate too."""

from collections import Counter

from likeness.core.privacy.cleared import Cleared
from likeness.core.wiki.wiki import Wiki


def masked_names(wiki: Wiki) -> dict[str, Cleared]:
    """By real name. Names that read the same once they are masked get a number."""
    shown, seen = {}, Counter[str]()
    for name in wiki.all_pages():
        seen[cleared := wiki.gate.clear(name)] += 1
        shown[name] = cleared if seen[cleared] == 1 else wiki.gate.clear(f"{cleared}~{seen[cleared]}")
    return shown


def page_called(wiki: Wiki, names: dict[str, Cleared], name: str) -> str | None:
    """Only one of the `masked_names` is ever found, so no name is used as a path."""
    listed = {str(shown): page for page, shown in names.items()}
    page = listed.get(name.removesuffix(".md")) or wiki.resolve(name).page
    return page if page in names else None
