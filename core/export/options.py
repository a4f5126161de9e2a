"""What the user chooses about an export."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import BaseModel, Field

from likeness.core.base.errors import NotFound
from likeness.core.export.formats import TRAINING
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import ClearedMessage

RawShape = Literal["messages", "dialogue"]
Level = Literal["L1", "L2", "L3", "L4"]
LEVELS: tuple[Level, ...] = get_args(Level)


class ExportOptions(BaseModel, frozen=True, extra="forbid"):
    """`sources` are labels; none means all. Both dates count as inside, and either one leaves out the undated.

    `without` names people to leave out. `others.with_people` finds their messages, and fills in `left_out_ids`.
    """

    format: str = TRAINING
    raw: RawShape = "messages"
    wiki_only: bool = False
    sources: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None
    levels: tuple[Level, ...] = LEVELS
    reviewed_only: bool = False
    pseudonyms: bool = False
    prompts_only: bool = False
    without: tuple[str, ...] = ()
    left_out_ids: frozenset[str] = Field(frozenset(), exclude=True, repr=False)
    eval_share: float = Field(0.1, ge=0, le=0.5)
    version: str | None = None
    output: Path | None = None

    @property
    def is_narrowed(self) -> bool:
        return bool(self.sources or self.since or self.until)

    @property
    def has_dialogue(self) -> bool:
        """Whether messages are exported as pairs, and not one by one."""
        return not self.wiki_only and (self.format != TRAINING or self.raw == "dialogue" or self.prompts_only)

    def admits(self, message: ClearedMessage) -> bool:
        if (self.sources and message.source not in self.sources) or message.id in self.left_out_ids:
            return False
        if not (self.since or self.until):
            return True
        return str(self.since or date.min) <= (message.timestamp or "")[:10] <= str(self.until or date.max)

    def messages(self, catalog: Catalog, source: str | None = None) -> Iterator[ClearedMessage]:
        return filter(self.admits, catalog.messages(source=source))

    def check_sources(self, catalog: Catalog) -> None:
        labels = list(dict.fromkeys(source.label for source in catalog.sources()))
        if unknown := [label for label in self.sources if label not in labels]:
            raise NotFound(f"There is no source {unknown[0]}.", hint=f"Give --source one of: {', '.join(labels)}.")

    def as_params(self) -> dict[str, Any]:
        """The choices that shape the content. No path or name is among them."""
        params = self.model_dump(mode="json", exclude={"version", "output", "sources", "without"})
        return params | {"all_sources": not self.sources, "people_left_out": len(self.without)}
