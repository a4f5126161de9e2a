"""Compile or repair a research wiki. Each is planned first, and applied as one change that can be undone."""

from pathlib import Path

from likeness.core.research import compiling, schema_repair
from likeness.core.research.compiling import Compiled, CompilePlan
from likeness.core.research.schema_repair import Mend
from likeness.core.wiki.research_wiki import open_wiki

__all__ = ["CompilePlan", "Compiled", "Mend", "apply_compile", "apply_repair", "plan_compile", "plan_repair"]


def plan_compile(path: Path) -> CompilePlan:
    return compiling.plan_compile(open_wiki(path))


def apply_compile(path: Path, agreed: CompilePlan) -> Compiled:
    """Refused if the wiki has changed so that the plan would differ."""
    return compiling.apply_compile(open_wiki(path), agreed)


def plan_repair(path: Path) -> list[Mend]:
    return schema_repair.repair(open_wiki(path))


def apply_repair(path: Path) -> list[Mend]:
    """Mends what needs it now, and returns that."""
    return schema_repair.repair(open_wiki(path), apply=True)
