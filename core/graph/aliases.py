"""The other names of the people who speak, for search."""

from likeness.core.graph.upkeep import speaker_names
from likeness.core.language.names import name_key
from likeness.core.privacy.catalog import Catalog


def speaker_aliases(catalog: Catalog) -> dict[str, set[str]]:
    """By the speaker's name as messages have it. Speakers who were merged have each other's names.

    Speakers with no other name are left out.
    """
    own, others = speaker_names(catalog)
    by_key = {name_key(name): names for names in others for name in names}
    found: dict[str, set[str]] = {}
    for speaker in catalog.speakers():
        key = name_key(speaker.name)
        names = [catalog.persona_name, *own] if speaker.is_persona or key in map(name_key, own) else by_key.get(key, [])
        if rest := {str(name) for name in names if name_key(name) != key}:
            found[speaker.name] = rest
    return found


def usual_name(catalog: Catalog, speaker: str) -> str:
    """What someone other than the persona is called, after any merge or renaming."""
    return next((names[0] for names in speaker_names(catalog)[1] if name_key(speaker) in map(name_key, names)), speaker)
