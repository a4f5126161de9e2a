"""Rules for a plain Obsidian vault, which owes nothing to the conventions of our own wikis."""

from collections.abc import Iterator

from likeness.core.wiki.lint.registry import Hit, Inspection, Severity, rule
from likeness.core.wiki.vault import Vault

SHARED: dict[str, Severity] = {
    "broken_link": "error",
    "ambiguous_link": "warning",
    "orphan": "warning",
    "invalid_frontmatter": "warning",
}
"""The other wikis' rules that hold in a vault too, and how much each weighs there."""


@rule("warning", "vault")
def broken_anchor(seen: Inspection) -> Iterator[Hit]:
    """A link names a heading or a block that its note does not have."""
    pages = {page.name: page for page in seen.pages}
    for link, target in seen.links:
        if link.anchor and (page := pages.get(target.page or "")) and not page.line_of(link.anchor):
            kind = "block" if link.anchor.startswith("^") else "heading"
            yield Hit(f"{page.name} has no {kind} {link.anchor}.", link.page, link.line)


@rule("error", "vault")
def unreadable_note(seen: Inspection) -> Iterator[Hit]:
    """A note is too large or is locked, so it is neither checked nor searched."""
    for page in seen.pages:
        if not page.text and isinstance(seen.wiki, Vault) and (trouble := seen.wiki.trouble_with(page.name)):
            yield Hit(f"{trouble}, so it counts as empty.", page.name)
