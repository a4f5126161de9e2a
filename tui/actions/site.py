"""Publish the open wiki as a static site, and offer to show it."""

from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Button, Checkbox, Input, Label, Static

from likeness.core.base.text import printable
from likeness.core.usecases.site_publishing import Published, SiteOptions, publish_site
from likeness.tui.dialogs.dialog import Confirm, Dialog
from likeness.tui.shell import Shell

Choice = tuple[Path, SiteOptions]


def begin(shell: Shell) -> None:
    subject = shell.research or shell.require_dataset()

    def done(published: Published) -> None:
        text = "\n\n".join([published.sentence, *published.notes])
        dialog = Confirm("The site is ready", text, "Open it in a browser", dangerous=False)
        shell.push_screen(dialog, lambda yes: shell.open_url(published.home.as_uri()) if yes else None)

    def chosen(choice: Choice | None) -> None:
        if choice:
            shell.start("Publishing", partial(publish_site, subject, *choice), done)

    name = subject.name if isinstance(subject, Path) else subject.slug
    shell.push_screen(SiteForm(f"~/{name}-site", is_research=isinstance(subject, Path)), chosen)


class SiteForm(Dialog[Choice]):
    HELP = """The site is a folder of files that opens in any browser. Nothing is uploaded. Private details are masked,
    and suggested pages that you have not added are left out, as is any page with `publish: false` in its frontmatter.
    The folder must be new or empty, or hold an earlier site, which is replaced."""

    def __init__(self, folder: str, *, is_research: bool) -> None:
        super().__init__("Publish a site")
        self._folder, self._is_research = folder, is_research

    def compose_body(self) -> ComposeResult:
        lead = "A new or empty folder, or one that holds an earlier site."
        yield Static(lead if self._is_research else f"{lead} Forgetting does not reach it.", classes="lead")
        yield Label("Folder")
        yield Input(printable(self._folder), id="folder", compact=True)
        yield Label("Title")
        yield Input(placeholder="The name or subject", id="title", compact=True)
        yield Label("Address, if it will be on the web")
        yield Input(placeholder="https://example.org/wiki/", id="address", compact=True)
        if self._is_research:
            yield Checkbox("Include the raw texts, masked", value=True, id="sources", compact=True)
        yield Checkbox("Include images, which cannot be masked", id="images", compact=True)
        with Horizontal(classes="buttons"):
            yield Button("Publish", "primary", compact=True)

    def on_input_submitted(self) -> None:
        self.on_button_pressed()

    def on_button_pressed(self) -> None:
        folder, title, address = (box.value.strip() for box in self.query(Input))
        ticked = {box.id for box in self.query(Checkbox) if box.value}
        if folder:
            options = SiteOptions(title, address, sources="sources" in ticked, images="images" in ticked)
            self.dismiss((Path(folder), options))
        else:
            self.query_one("#folder").focus()
