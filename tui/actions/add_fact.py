"""Make a fact: from a message, which it then cites, or from nothing."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Label, Static, TextArea

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import finish
from likeness.core.base.text import printable, shorten
from likeness.core.usecases.graph_additions import Offer, add_fact, filed, propose_fact
from likeness.core.usecases.graph_corrections import Correction
from likeness.tui.dialogs.dialog import Dialog, Pick
from likeness.tui.graph.correcting import Corrector, record
from likeness.tui.literal import literal
from likeness.tui.shell import Shell

MESSAGE_SHOWN = 280
WITHHELD = "■ Its message is withheld, so no export or site gets this fact."


def begin(shell: Shell) -> None:
    dataset = shell.require_dataset()
    shell.push_screen(FactDialog(dataset), Corrector(shell, dataset, where=" in the Graph pane").report)


class FactDialog(Dialog[Correction]):
    """It stays open until the fact is stored, so that a refusal loses no typing."""

    HELP = """The fact goes on its page, into search and answers, and into the next export, and no update changes it.
    Left in the person's own words, it is a quote. Reworded, it is your sentence, and still cites the message.

    It is withheld whenever its message is, and goes if you forget the message."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "add", "Add", tooltip="Add the fact as it stands", priority=True, id="fact.add"),
        Binding("ctrl+t", "kind", "Kind", tooltip="Choose what it is about", priority=True, id="fact.kind"),
        Binding("ctrl+g", "page", "Page", tooltip="Choose the page that it goes on", priority=True, id="fact.page"),
    ]

    def __init__(self, dataset: Dataset, message_id: str = "", passage: str = "", sought: str = "") -> None:
        super().__init__("Add a fact")
        self._dataset, self._source = dataset, (message_id, passage, sought)
        self._offer: Offer | None = None
        self._is_adding = self._is_kind_chosen = False

    def compose_body(self) -> ComposeResult:
        yield Static(id="cited", classes="lead")
        yield Label("The fact")
        yield TextArea(compact=True, highlight_cursor_line=False)
        yield Static(id="place")
        yield Static("Reading the message…" if self._source[0] else "", classes="hint")

    def on_mount(self) -> None:
        settings = self.shell.settings
        self.shell.load(self, lambda: finish(propose_fact(self._dataset, settings, *self._source)), self._show)

    def action_add(self) -> None:
        """Enter may come before the proposal does, and before the box has taken all that was typed."""
        was_adding, self._is_adding = self._is_adding, True
        self.hold_keys()
        if self._offer and not was_adding:
            self.query_one(TextArea).call_later(self._add, self._offer)

    def action_kind(self) -> None:
        if offer := self._offer:
            kinds = list(offer.kinds)
            choices = [f"{kind.title}: {kind.meaning}" for kind in offer.kinds.values()]
            self._pick("What is it about?", choices, lambda n: self._change(kind=kinds[n], page=""))

    def action_page(self) -> None:
        if (offer := self._offer) and (offer.bound_to or offer.kinds[offer.fact.kind].page not in offer.pages):
            self.query_one(".hint", Static).update("What is sensitive stays on the private page.")
        elif offer:
            self._pick("Which page?", offer.pages, lambda n: self._change(page=offer.pages[n]))

    def _pick(self, heading: str, choices: list[str], then: Callable[[int], None]) -> None:
        self.app.push_screen(Pick(heading, choices), lambda index: None if index is None else then(index))

    def _change(self, **changes: str) -> None:
        assert self._offer
        self._is_kind_chosen |= "kind" in changes
        offer = self._offer = replace(self._offer, fact=replace(self._offer.fact, **changes))
        kind = offer.kinds[offer.fact.kind]
        page = literal(offer.bound_to or offer.fact.page or kind.page, "bold")
        self.query_one("#place", Static).update(Text.assemble("Kind: ", (kind.title, "bold"), "   Page: ", page))

    def _show(self, offer: Offer) -> None:
        self._offer, box = offer, self.query_one(TextArea)
        if message := offer.message:
            cited = f"{message.speaker}, {message.when}: “{shorten(offer.quote, MESSAGE_SHOWN)}”"
        else:
            cited = "It cites no message. To cite one, add the fact from a search result."
        self.query_one("#cited", Static).update(literal(cited, "dim"))
        if not box.text:
            box.text = printable(offer.fact.text)
            box.select_all()
        advice = "Enter adds it." + " Type to reword it." * bool(message)
        self.query_one(".hint", Static).update(f"{WITHHELD}\n" * offer.is_withheld + advice)
        self._change()
        if self._is_adding:
            self._add(offer)

    def _add(self, offer: Offer) -> None:
        kind = offer.fact.kind if self._is_kind_chosen else ""
        new, shell = replace(offer.fact, text=self.query_one(TextArea).text, kind=kind), self.shell

        def add() -> Correction:
            placed = finish(filed(self._dataset, shell.settings, new, offer.fact.kind))
            made = add_fact(self._dataset, placed)
            if placed.kind != offer.fact.kind:
                shell.tell(f"It is filed under {placed.kind}, which stays out of the profile and the wake-up.")
            return made

        self.query_one(".hint", Static).update("Adding…")
        record(self, add, self._refused)

    def _refused(self, reason: str) -> None:
        self._is_adding = False
        self.query_one(".hint", Static).update(literal(reason, "bold"))
