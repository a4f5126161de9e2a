"""Open a research wiki as it is, whichever tool made it, or a plain vault. Nothing is written."""

import os
from pathlib import Path

from likeness.core.base.errors import BadInput, NotFound
from likeness.core.base.obsidian import SETTINGS_FOLDER
from likeness.core.wiki.layout import LAYOUT_A, LAYOUT_B, LAYOUT_C, STATE_FOLDER, Layout
from likeness.core.wiki.raw import RawFiles
from likeness.core.wiki.vault import Vault, is_vault
from likeness.core.wiki.wiki import Wiki

VARIABLES = ("LLM_WIKI_PATH", "WIKI_PATH")
USUAL_PLACE = "~/wiki/llm-wiki"


class ResearchWiki(Wiki):
    """Open one for each task: it reads the raw files once."""

    def __init__(self, base: Path, layout: Layout) -> None:
        self.raw = RawFiles(base, layout)
        super().__init__(base, layout, self.raw)


def chosen_path(flag: Path | None = None) -> Path | None:
    """`--wiki`, else the first of the two variables that is set."""
    chosen = flag or next(filter(None, map(os.environ.get, VARIABLES)), None)
    return Path(os.path.abspath(Path(chosen).expanduser())) if chosen else None


def path_or_usual(flag: Path | None = None) -> Path:
    return chosen_path(flag) or Path(USUAL_PLACE).expanduser()


def layout_of(base: Path) -> Layout | None:
    """A wiki that has lost some of its folders is still known, so that lint can say which."""
    if _is_plain_vault(base):
        return None
    pages = base / "wiki"
    if pages.is_dir() and not (base / "SCHEMA.md").exists() and not (base / "dataset.json").exists():
        has_c_folders = any((pages / name).is_dir() for name in ("syntheses", "candidates", "sources"))
        if (base / "raw" / "sessions").is_dir() or ((base / "raw").is_dir() and has_c_folders):
            return LAYOUT_C
        if (base / "sources").is_dir():
            return LAYOUT_B
        if (pages / "index.md").exists() or (pages / "log.md").exists():
            return LAYOUT_B.with_raw_folder("raw") if (base / "raw").is_dir() else LAYOUT_B
    if sum((base / name).exists() for name in ("SCHEMA.md", "index.md", "raw", "entities", "concepts")) < 2:
        return None
    return LAYOUT_A.with_single_log() if (base / "log.md").exists() and not (base / "log").is_dir() else LAYOUT_A


def _is_plain_vault(base: Path) -> bool:
    """Many have an index, or a folder called raw or wiki. Taken for a research wiki, they would be written to."""

    def has(*names: str) -> int:
        return sum((base / name).exists() for name in names)

    if not (base / SETTINGS_FOLDER).is_dir() or has(STATE_FOLDER, f"wiki/{STATE_FOLDER}"):
        return False
    own, usual = has("SCHEMA.md", "raw"), has("index.md", "log.md", "log", "entities", "concepts")
    inside = has("wiki/index.md", "wiki/log.md", "wiki/syntheses", "wiki/candidates", "wiki/sources")
    return not (own == 2 or (own and usual >= 2) or inside >= 2 or (inside and has("raw", "sources")))


def open_folder(path: Path) -> ResearchWiki | Vault:
    """A research wiki, or else a plain vault. For layouts B and C, `path` may be the project or its `wiki/` folder."""
    base = Path(os.path.abspath(path.expanduser()))
    if not base.is_dir():
        raise NotFound(
            f"There is no wiki at {base}.", hint="Start one with `likeness wiki new --wiki PATH --domain TEXT`."
        )
    if any((folder / "dataset.json").exists() for folder in (base, base.parent)):
        raise BadInput(f"{base} belongs to a persona's dataset.", hint="Choose it with --slug instead.")
    if base.name == "wiki" and not (base / "SCHEMA.md").exists() and not (base / "raw").is_dir():
        base = base.parent if layout_of(base.parent) else base
    if layout := layout_of(base):
        return ResearchWiki(base, layout)
    has_settings = (base / SETTINGS_FOLDER).is_dir()
    items = [item for item in base.iterdir() if item.name[0] != "." and item.name != "README.md"]
    inner = sorted(item.name for item in items if os.path.isdir(item) and layout_of(item))
    if inner and (len(inner) == len(items) or not has_settings):
        raise BadInput(f"{base} is not a wiki.", hint=f"Choose one of the wikis in it: {', '.join(inner)}.")
    if not has_settings and (top := next((up for up in base.parents if os.path.isdir(up / SETTINGS_FOLDER)), None)):
        raise BadInput(f"{base} is not a wiki, but a folder in a vault.", hint=f"Open the whole vault, {top}.")
    if is_vault(base):
        return Vault(base)
    raise BadInput(f"{base} is not a wiki.", hint="Choose an Obsidian vault, or start a wiki with `likeness wiki new`.")


def open_wiki(path: Path) -> ResearchWiki:
    """For what only a research wiki does, all of which leads to a change."""
    wiki = open_folder(path)
    wiki.check_changeable()
    assert isinstance(wiki, ResearchWiki)
    return wiki
