"""The other names of the people who speak."""

from dataclasses import replace

from likeness.core.graph.upkeep import speaker_names
from likeness.core.language.names import name_key
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, ClearedMessage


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


class UsualNames:
    """What each speaker other than the persona is called, after any merge or renaming."""

    def __init__(self, catalog: Catalog) -> None:
        groups = speaker_names(catalog)[1]
        self._by_key = {name_key(name): catalog.gate.clear(names[0]) for names in groups for name in names}

    def of(self, speaker: Cleared) -> Cleared:
        return self._by_key.get(name_key(speaker), speaker)

    def on(self, message: ClearedMessage) -> ClearedMessage:
        return (
            replace(message, speaker=self.of(message.speaker)) if self._by_key and not message.is_persona else message
        )
