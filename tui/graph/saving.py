"""Save the graph for other tools."""

from functools import partial
from pathlib import Path

from likeness.core.usecases.graph_queries import save_graph
from likeness.tui.dialogs.dialog import Field, Form
from likeness.tui.shell import Shell


def offer_to_save(shell: Shell, when: str | None) -> None:
    def answered(answers: list[str] | None) -> None:
        if answers:
            save = partial(save_graph, shell.require_dataset(), Path(answers[0]).expanduser(), when)
            shell.start("Saving", save, lambda path: shell.tell(f"Saved {path}."))

    text = "End it in .graphml for Gephi or yEd, or in .mmd for a Mermaid diagram. What is withheld stays out."
    shell.push_screen(Form("Save the graph", Field("File", "graph.graphml"), text=text), answered)
