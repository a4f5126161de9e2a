"""Save the graph for other tools."""

from functools import partial
from pathlib import Path

from likeness.core.usecases.graph_queries import KnowledgeGraph, save_graph
from likeness.tui.dialogs.dialog import Field, Form
from likeness.tui.shell import Shell


def offer_to_save(shell: Shell, graph: KnowledgeGraph, when: str | None) -> None:
    def save(name: str) -> Path:
        return save_graph(graph, Path(name).expanduser(), when)

    def answered(answers: list[str] | None) -> None:
        if answers:
            shell.change("Saving", partial(save, answers[0]), lambda path: shell.tell(f"Saved {path}."))

    text = "End the name in .graphml for GraphML, or in .mmd for Mermaid."
    shell.push_screen(Form("Save the graph", Field("File", "graph.graphml"), text=text), answered)
