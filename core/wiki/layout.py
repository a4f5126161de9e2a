"""What sets one kind of wiki apart from another, as data. Everything else in the engine serves them all."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from likeness.core.wiki.persona_pages import PAGES, PersonaPage

STATE_FOLDER = ".likeness"
SUBJECT_FOLDERS = {"person": "people", "pet": "pets", "place": "places", "interest": "interests"}
CANDIDATES = "candidates"
ARCHIVE = "_archive"


@dataclass(frozen=True)
class Layout:
    """`pages_folder`, `raw_folder` and `required` are relative to the wiki's base; page names to `pages_folder`."""

    name: str
    pages_folder: str = ""
    raw_folder: str = ""
    raw_kinds: Mapping[str, str] = field(default_factory=dict)
    required: tuple[str, ...] = ()
    core_pages: Mapping[str, PersonaPage] = field(default_factory=dict)
    system_pages: frozenset[str] = frozenset()
    system_prefixes: tuple[str, ...] = ()
    type_folders: Mapping[str, str] = field(default_factory=dict)
    required_fields: tuple[str, ...] = ()
    schema_page: str = ""
    index_page: str = ""
    log: Literal["changelog", "daily", "single"] = "single"
    content_heading: str = ""
    lint_groups: frozenset[str] = frozenset()
    templates: Container[str] = ()

    @property
    def is_persona(self) -> bool:
        return bool(self.core_pages)

    @property
    def is_vault(self) -> bool:
        """A plain Obsidian vault is only read, and no name of a folder or a note means anything in it."""
        return self.name == "vault"

    def is_candidate(self, page: str) -> bool:
        return not self.is_vault and is_candidate(page)

    def is_archived(self, page: str) -> bool:
        return not self.is_vault and is_archived(page)

    def with_raw_folder(self, folder: str) -> "Layout":
        def moved(path: str) -> str:
            return folder + path.removeprefix(self.raw_folder) if path.startswith(self.raw_folder) else path

        kinds = {kind: moved(path) for kind, path in self.raw_kinds.items()}
        return replace(self, raw_folder=folder, raw_kinds=kinds, required=tuple(map(moved, self.required)))

    def with_single_log(self) -> "Layout":
        return replace(self, log="single", required=tuple(path for path in self.required if path != "log/"))

    def type_of(self, page: str) -> str:
        """The type that its folder stands for."""
        return next((kind for kind, home in self.type_folders.items() if page.startswith(f"{home}/")), "concept")

    def is_system(self, page: str) -> bool:
        if self.is_vault:
            return page in self.templates
        if is_archived(page):
            return False
        is_kept_by_a_tool = page.startswith(self.system_prefixes) or (self.log == "daily" and page.startswith("log/"))
        return is_kept_by_a_tool or page.lower() in self.system_pages or page.rpartition("/")[2].startswith("_")


def is_candidate(page: str) -> bool:
    return page.startswith(f"{CANDIDATES}/")


def is_archived(page: str) -> bool:
    return page.startswith((f"{ARCHIVE}/", "archive/"))


PERSONA = Layout(
    name="persona",
    core_pages={name: page for name, page in PAGES.items() if page.placeholder},
    schema_page="_schema",
    log="changelog",
    content_heading="Content",
    lint_groups=frozenset({"every", "persona"}),
)

VAULT = Layout(name="vault", lint_groups=frozenset({"vault"}))

HOUSE_FILES = frozenset(
    {"index", "log", "schema", "readme", "claude", "agents", "gemini", "overview", "dashboard"}
    | {"memory", "soul", "critical_facts", "hints", "hot"}
)

LAYOUT_A = Layout(
    name="A",
    raw_folder="raw",
    raw_kinds={
        "article": "raw/articles",
        "paper": "raw/papers",
        "transcript": "raw/transcripts",
        "asset": "raw/assets",
        "ref": "raw/refs",
    },
    required=(
        *("SCHEMA.md", "index.md", "log/", "raw/articles/", "raw/papers/", "raw/transcripts/", "raw/assets/"),
        *("raw/refs/", "entities/", "concepts/", "comparisons/", "queries/", f"{ARCHIVE}/"),
    ),
    system_pages=HOUSE_FILES,
    type_folders={
        "entity": "entities",
        "concept": "concepts",
        "comparison": "comparisons",
        "query": "queries",
        "summary": "summaries",
    },
    required_fields=("title", "created", "updated", "type", "tags", "sources"),
    schema_page="SCHEMA",
    index_page="index",
    log="daily",
    lint_groups=frozenset({"every", "research", "schema"}),
)

LAYOUT_B = Layout(
    name="B",
    pages_folder="wiki",
    raw_folder="sources",
    raw_kinds=dict.fromkeys(("article", "paper", "transcript", "ref"), "sources") | {"asset": "sources/assets"},
    required=("wiki/index.md", "wiki/log.md", "sources/"),
    system_pages=HOUSE_FILES,
    type_folders=LAYOUT_A.type_folders,
    schema_page="SCHEMA",
    index_page="index",
    lint_groups=frozenset({"every", "research"}),
)

LAYOUT_C = Layout(
    name="C",
    pages_folder="wiki",
    raw_folder="raw",
    raw_kinds={**LAYOUT_A.raw_kinds, "transcript": "raw/sessions"},
    required=("wiki/index.md", "raw/"),
    system_pages=HOUSE_FILES,
    system_prefixes=("hot/", "categories/", "log-archive-"),
    type_folders={
        "entity": "entities",
        "concept": "concepts",
        "comparison": "syntheses",
        "query": "syntheses",
        "summary": "sources",
    },
    required_fields=("title", "type"),
    schema_page="SCHEMA",
    index_page="index",
    lint_groups=frozenset({"every", "research"}),
)
