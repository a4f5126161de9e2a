"""The other names of the people who speak, for search."""

from likeness.core.graph.assembly import corrected_draft
from likeness.core.graph.upkeep import outline
from likeness.core.language.names import name_key
from likeness.core.privacy.catalog import Catalog


def speaker_aliases(catalog: Catalog) -> dict[str, set[str]]:
    """By the speaker's name as messages have it. Speakers with no other name are left out."""
    draft = corrected_draft(catalog, outline(catalog))
    found: dict[str, set[str]] = {}
    for speaker in catalog.speakers():
        node = draft.persona if speaker.is_persona else draft.named(speaker.name)
        names = [node.name, *node.aliases] if node and not node.is_deleted else []
        if others := {str(name) for name in names if name_key(name) != name_key(speaker.name)}:
            found[speaker.name] = others
    return found
