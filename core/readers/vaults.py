"""The notes in an Obsidian vault that are not its owner's writing: templates, and pages clipped from the web."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial

from likeness.core.base.obsidian import Templates
from likeness.core.readers.export import ExportFile
from likeness.core.readers.protocol import Caution, Skip

TEMPLATE = "Obsidian template"
CLIPPING = "page clipped from the web"
CLIPPINGS = "clippings"


def objections(file: ExportFile, fields: Mapping[str, object], tags: Collection[str]) -> Iterator[Skip | Caution]:
    """A `Skip` if the note is to be left out. `fields` are those of its frontmatter."""
    trail = file.trail
    for depth in range(1, len(trail) + 1):
        vault = tuple(trail[:depth])
        templates = file.export.once(("templates", vault), partial(_templates, file, vault))
        for name in templates.damaged:
            yield Caution(f"{vault[-1]}/{name} is damaged, so the templates that it names may be read as notes.")
        if "/".join([*trail[depth:], file.basename]) in templates:
            yield Skip(TEMPLATE)
            return
    if _is_clipped(file, fields, tags):
        yield Skip(CLIPPING)


def _templates(file: ExportFile, vault: tuple[str, ...]) -> Templates:
    def read(name: str) -> str | None:
        settings = file.export.vault_setting(vault, name)
        return settings.text() if settings else None

    return Templates(read)


def _is_clipped(file: ExportFile, fields: Mapping[str, object], tags: Collection[str]) -> bool:
    """People move clippings and change their tags, so any one of the Web Clipper's marks is enough."""
    folders = file.trail[len(file.export.root.parts) - 1 :]
    is_credited = str(fields.get("source")).startswith("http") and {"author", "published"} <= fields.keys()
    marks = [*(tag.partition("/")[0] for tag in tags), *folders]
    return is_credited or CLIPPINGS in map(str.casefold, marks)
