"""An empty state, which names the key that fills it."""

from rich.text import Text
from textual.dom import DOMNode
from textual.widgets import Static

from likeness.tui.shell import shell_of

LOADING = "Loading…"


def key_for(node: DOMNode, binding_id: str, default: str) -> str:
    """The key as the user has mapped it."""
    return shell_of(node).settings.keys.get(binding_id, default).split(",")[0]


def hint(before: str, key: str, after: str) -> Text:
    """As in "Press n to create one", with the key standing out."""
    return Text.assemble(before, " ", (f" {key} ", "bold reverse"), " ", after)


class Empty(Static):
    def say(self, heading: str, *advice: Text | str) -> None:
        self.update(Text("\n\n").join([Text(heading, style="bold"), *(Text.assemble(line) for line in advice)]))
        self.display = True

    def wait(self) -> None:
        """What it said may no longer be true, and the answer is on its way."""
        self.update(Text(LOADING, style="dim"))

    def say_no_dataset(self) -> None:
        other = "a vault" if shell_of(self).is_vault else "a research wiki"
        what = f"This pane needs a dataset, not {other}." if shell_of(self).research else "No dataset is open."
        self.say(what, hint("Press", key_for(self, "pane.datasets", "1"), "to choose or create one."))
