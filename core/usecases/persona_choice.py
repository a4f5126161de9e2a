"""Who the persona is. The choice is remembered, and a wrong one is corrected without touching the sources."""

from collections.abc import Iterable, Sequence

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput
from likeness.core.base.message import OTHER, OWNER, PERSONA, Role
from likeness.core.base.progress import Work
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.originals import find_source, originals
from likeness.core.sources.corrections import correcting, load_corrections, source_key, speaker_key
from likeness.core.usecases.update_stores import update_stores


def remember_persona(dataset: Dataset, persona: Iterable[str], others: Iterable[str]) -> None:
    known = load_corrections(dataset).persona_speakers
    chosen = {speaker_key(dataset, name) for name in persona if name != OWNER}
    wanted = (known - {speaker_key(dataset, name) for name in others}) | chosen
    if wanted != known:
        with correcting(dataset) as corrections:
            corrections.persona_speakers = wanted


def correct_roles(dataset: Dataset, roles: dict[str, dict[str, Role]]) -> None:
    """`roles` is by source file and speaker."""
    if roles:
        with correcting(dataset) as corrections:
            for filename, speakers in roles.items():
                chosen = corrections.roles.setdefault(source_key(dataset, filename), {})
                chosen |= {speaker_key(dataset, speaker): role for speaker, role in speakers.items()}


def set_persona(dataset: Dataset, label: str, names: Sequence[str]) -> Work[None]:
    """Make these speakers of one source, and no others, the persona. Names are as the catalog shows them."""
    with dataset.writing():
        with Catalog(dataset) as catalog:
            imports = find_source(dataset, catalog.database, label)
            numbers = ",".join(map(str, imports))
            query = f"SELECT min(seq), speaker FROM messages WHERE source IN ({numbers}) GROUP BY speaker"
            shown: dict[int, str] = dict(catalog.database.execute(query))
            written = {shown[seq]: message.speaker for seq, message in originals(dataset, catalog.database, shown)}
        wanted = {name.casefold() for name in names}
        if not wanted or wanted - {name.casefold() for name in written}:
            raise BadInput(f"That is not a speaker of {label}.", hint=f"Its speakers are: {', '.join(written)}.")
        persona = {speaker for name, speaker in written.items() if name.casefold() in wanted}
        roles: dict[str, Role] = {speaker: PERSONA if speaker in persona else OTHER for speaker in written.values()}
        correct_roles(dataset, {entry.filename: roles for entry in imports.values()})
        remember_persona(dataset, persona, set(written.values()) - persona)
        yield from update_stores(dataset)
