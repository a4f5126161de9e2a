"""The things that the app can go to by name."""

from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.usecases.wiki_pages import page_names


def pages_and_entities(dataset: Dataset | None, research: Path | None) -> list[tuple[str, str, str]]:
    """Each as what it is, the pane that shows it, and its name."""
    from likeness.tui.graph.web import load_web

    subject = dataset or research
    pages = [("page", "wiki", name) for name in page_names(subject)] if subject else []
    return pages + [(kind, "graph", name) for name, kind in load_web(dataset, None).kinds.items()]
