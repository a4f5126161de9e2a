"""The Datasets pane: every dataset and research wiki, and an overview of the open one."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import LikenessError
from likeness.core.base.library import slugify
from likeness.core.base.text import counted
from likeness.core.usecases.datasets import Listed, list_library, remove_dataset, rename_person, start_dataset
from likeness.tui.datasets.overview import OverviewPanel
from likeness.tui.dialogs.dialog import Confirm, Field, Form
from likeness.tui.jobs import at_once
from likeness.tui.literal import literal_line
from likeness.tui.shell import Chosen, Navigate, Pane
from likeness.tui.widgets.empty import Empty, hint, key_for

Entry = tuple[Dataset | Path, str, str]
"""What it is, its name, and a line about it."""


class Library(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", "Open", tooltip="Open the dataset or wiki", show=False, id="datasets.open")
    ]


class DatasetsPane(Pane):
    HELP = """A dataset holds one person's messages, wiki, graph and exports, all on this computer. The wiki is
    made of claims: short statements that each cite a message. The graph links the names in them. An export is a set of
    files for training a model. The kinds of message are a rough count, by their wording.

    A research wiki is about a subject instead of a person, and grows from articles and papers. An Obsidian vault
    opens as a wiki too, and is never changed."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "next_step", "Next step", tooltip="Take the suggested next step", id="datasets.next-step"),
        Binding("n", "new", "New", tooltip="Create a dataset", id="datasets.new"),
        Binding("r", "rename", "Rename", tooltip="Change the person's name", id="datasets.rename"),
        Binding("d", "delete", "Delete", tooltip="Delete a dataset, or take a wiki off the list", id="datasets.delete"),
        Binding("w", "new_wiki", "Start a research wiki", show=False, id="datasets.new-wiki"),
        Binding("o", "open_wiki", "Open an Obsidian vault or a research wiki", show=False, id="datasets.open-wiki"),
        Binding("f", "app.open('forget')", "Forget a text or a person for good", show=False, id="datasets.forget"),
        Binding("c", "app.open('doctor')", "Check the dataset for damage", show=False, id="datasets.doctor"),
        Binding("s", "sample", "Open the fictional sample", show=False, id="datasets.sample"),
    ]

    _entries: list[Entry] = []  # noqa: RUF012

    def compose(self) -> ComposeResult:
        with Horizontal():
            yield Library(id="library")
            yield OverviewPanel()
            yield Empty()

    def on_mount(self) -> None:
        self.query_one("#library").border_title = "Datasets"

    def reload(self) -> None:
        self.shell.load(self, _entries, self._show)
        self.query_one(OverviewPanel).show(self.shell.dataset)

    def wait(self) -> None:
        super().wait()
        self.query_one(OverviewPanel).wait()

    def enter(self, target: str | None = None) -> None:
        self._take_focus()
        if target == "new":
            self.action_new()
        elif target == "new-wiki":
            self.action_new_wiki()
        elif target == "open-wiki":
            self.action_open_wiki()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "rename":
            return isinstance(self._under_cursor(), Dataset)
        if action == "delete":
            return self._under_cursor() is not None
        return action != "next_step" or self.shell.dataset is not None

    def on_option_list_option_highlighted(self) -> None:
        self.refresh_bindings()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.post_message(Chosen(self._entries[event.option_index][0]))

    async def action_next_step(self) -> None:
        await self.query_one(OverviewPanel).take_next_step()

    def action_new(self, name: str = "", slug: str = "") -> None:
        if not self.shell.may_leave():
            return

        def created(dataset: Dataset) -> None:
            self.post_message(Chosen(dataset))
            self.post_message(Navigate("ingest", "import"))

        def answered(answers: list[str] | None) -> None:
            if answers:
                name, slug = answers

                def failed(error: Exception) -> None:
                    self.shell.show_error(error)
                    self.action_new(name, slug)

                create = partial(start_dataset, slug or slugify(name), name)
                self.shell.start("Creating", partial(at_once, create), created, failed)

        fields = (
            Field("The person's name", name, "As it appears in their chats"),
            Field("A short name for the folder", slug, "Leave empty to use the name", required=False),
        )
        self.app.push_screen(Form("New dataset", *fields), answered)

    def action_new_wiki(self) -> None:
        from likeness.tui.datasets.wikis import start_wiki

        if self.shell.may_leave():
            start_wiki(self.shell)

    def action_open_wiki(self) -> None:
        from likeness.tui.datasets.wikis import find_wiki

        if self.shell.may_leave():
            find_wiki(self.shell)

    def action_rename(self) -> None:
        if isinstance(dataset := self._under_cursor(), Dataset):

            def answered(answers: list[str] | None) -> None:
                if answers:
                    self.shell.change("Renaming", partial(rename_person, dataset, answers[0]))

            name = next(name for subject, name, _ in self._entries if subject == dataset)
            self.app.push_screen(Form("Rename", Field("The person's name", name)), answered)

    def action_delete(self) -> None:
        if isinstance(dataset := self._under_cursor(), Dataset):
            text = f"The dataset {dataset.slug} goes for good, with its sources, wiki and exports."
            self.app.push_screen(
                Confirm("Delete it?", text, "Delete"), lambda yes: self._delete(dataset) if yes else None
            )
        elif (path := dataset) is not None:
            from likeness.tui.datasets.wikis import unlist

            text = f"{path.name} leaves this list. Its files stay where they are."
            dialog = Confirm("Take it off the list?", text, "Take it off", dangerous=False)
            self.app.push_screen(dialog, lambda yes: unlist(self.shell, path) if yes and self._close(path) else None)

    def action_sample(self) -> None:
        from likeness.core.usecases.demo import build_demo

        self.shell.start(
            "Sample", partial(build_demo, self.shell.settings), lambda demo: self.post_message(Chosen(demo))
        )

    def _delete(self, dataset: Dataset) -> None:
        readers = [job for job in self.shell.jobs if not job.writes] if dataset == self.shell.dataset else []

        def remove() -> None:
            for job in readers:  # Embedding that went on would make the folder anew.
                job.cancel()
                job.wait()
            remove_dataset(dataset)

        if self._close(dataset):
            self.shell.change("Deleting", remove)

    def _close(self, subject: Dataset | Path) -> bool:
        """If it is the open one, open another. False if a pane will not let go of it."""
        if subject in (self.shell.dataset, self.shell.research):
            if not self.shell.may_leave():
                return False
            self.shell.dataset = self.shell.research = None
            self.post_message(Chosen(next((other for other, _, _ in self._entries if other != subject), None)))
        return True

    def _take_focus(self) -> None:
        """With no list to hold the focus, the empty state does, or the keys that it names would not work."""
        self.screen.set_focus(self.query_one(Empty if self.has_class("-empty") else OptionList))

    def _under_cursor(self) -> Dataset | Path | None:
        index = self.query_one("#library", OptionList).highlighted
        return None if index is None else self._entries[index][0]

    def _show(self, entries: list[Entry]) -> None:
        library, current = self.query_one("#library", OptionList), self.shell.dataset or self.shell.research
        self._entries = entries
        library.set_options(
            Option(
                Text("\n", no_wrap=True).join(
                    [
                        literal_line(f"{'●' if subject == current else '○'} {name}", "bold"),
                        Text("  ") + literal_line(about, "not bold italic"),
                    ]
                )
            )
            for subject, name, about in entries
        )
        library.highlighted = next(
            (n for n, entry in enumerate(entries) if entry[0] == current), 0 if entries else None
        )
        empty, was_empty = self.query_one(Empty), self.has_class("-empty")
        empty.can_focus = not entries
        self.set_class(not entries, "-empty")
        new = hint("Press", key_for(self, "datasets.new", "n"), "to create one.")
        sample = hint("Press", key_for(self, "datasets.sample", "s"), "to look around a fictional sample.")
        research = hint("Press", key_for(self, "datasets.new-wiki", "w"), "for a research wiki about a subject.")
        vault = hint("Press", key_for(self, "datasets.open-wiki", "o"), "to open an Obsidian vault.")
        if self.shell.research:
            wiki = hint("Press", key_for(self, "pane.wiki", "3"), "for its pages,")
            what = "an Obsidian vault" if self.shell.is_vault else "a research wiki"
            empty.say(f"This is {what}.", wiki, hint("or", key_for(self, "pane.graph", "4"), "for their links."))
        else:
            empty.say("No dataset is open." if entries else "No datasets yet.", new, sample, research, vault)
        empty.display = self.shell.dataset is None
        if self.display and was_empty != (not entries):
            self._take_focus()
        self.refresh_bindings()


def _entry(listed: Listed) -> Entry:
    dataset = listed.dataset
    if listed.manifest is None:
        return dataset, dataset.slug, "cannot be opened"
    return dataset, listed.manifest.name, "fictional" if listed.is_demo else dataset.slug


def _entries() -> list[Entry]:
    from likeness.core.usecases.research_wikis import known_wikis

    entries = [_entry(listed) for listed in list_library(with_demo=True)]
    with suppress(LikenessError, OSError):  # A damaged list of wikis must not hide the datasets.
        entries += [(wiki.path, wiki.name, f"{wiki.kind}, {counted(wiki.pages, 'page')}") for wiki in known_wikis()]
    return entries
