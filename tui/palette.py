"""The command palette: things to do, and pages and people by name."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from textual.command import Hit, Hits, Provider

from likeness.core.base.errors import LikenessError
from likeness.core.base.text import one_line, printable
from likeness.tui.dialogs.narrowing import matches
from likeness.tui.literal import literal_line
from likeness.tui.shell import Navigate, Shell, shell_of

MOST_HITS = 30


def _always(_: Shell) -> bool:
    return True


def _with_dataset(shell: Shell) -> bool:
    return shell.dataset is not None


def _with_wiki(shell: Shell) -> bool:
    return shell.dataset is not None or shell.research is not None


def _with_own_wiki(shell: Shell) -> bool:
    return _with_wiki(shell) and not (shell.research and shell.is_vault)


@dataclass(frozen=True)
class Command:
    title: str
    help: str
    action: str
    applies: Callable[[Shell], bool] = _with_dataset


COMMANDS = (
    Command("dataset: new", "Start a dataset for a person", "show('datasets', 'new')", _always),
    Command("research wiki: new", "Start a wiki about a subject", "show('datasets', 'new-wiki')", _always),
    Command("research wiki: open", "Add a wiki that you already have", "show('datasets', 'open-wiki')", _always),
    Command("Obsidian vault: open", "Browse, search and check a vault", "show('datasets', 'open-wiki')", _always),
    Command("dataset: check", "Look for damage, repair it, and rebuild the indexes", "open('doctor')"),
    Command("ingest: import", "Read a chat export or a folder of writings", "show('ingest', 'import')"),
    Command("ingest: sync transcripts", "Import your chats with coding agents", "open('sync')", _with_own_wiki),
    Command("privacy: review details", "Mask or keep addresses, numbers and the like", "show('ingest', 'review')"),
    Command("privacy: review topics", "Keep, withhold or drop sensitive messages", "show('ingest', 'topics')"),
    Command("privacy: forget", "Remove a text or a person for good", "open('forget')"),
    Command("search: messages", "Find a memory by its words or its meaning", "open('search')"),
    Command("search: ask", "Answer a question, with citations", "open('ask')", _with_wiki),
    Command("wiki: update", "Add cited claims from new messages", "open('build')"),
    Command("wiki: add a fact", "Write down something that no message says", "open('add_fact')"),
    Command("people: list", "Everyone in every source, and who may be the same", "open('people')"),
    Command("wiki: review", "Go through the claims, one key for each", "show('wiki', ':review')", _with_own_wiki),
    Command("wiki: wake-up summary", "The person in one paragraph, to give to an AI", "open('wake_up')"),
    Command("export: next version", "Write files to train a model on", "export"),
    Command("persona: chat", "Talk to a likeness of the person, with citations", "open('chat')"),
    Command("persona: voice", "Charts of how the person writes", "open('voice')"),
    Command("persona: evaluate", "Compare replies made as the person with their real ones", "open('evaluate')"),
    Command("tuned model: chat", "Talk to a model that you trained on an export", "open('tuned_chat')"),
    Command("tuned model: compare", "Score the models of two export versions", "open('tuned_scores')"),
    Command("site: publish", "Turn the wiki into pages for a browser", "open('site')", _with_own_wiki),
    Command("model: set up", "Find a language model, try it, and save it in the settings", "open('settings')", _always),
    Command("app: help", "What this pane is for, and all its keys", "help", _always),
    Command("app: quit", "Leave Likeness", "quit", _always),
)


class Finder(Provider):
    _places: list[tuple[str, str, str]]

    async def startup(self) -> None:
        try:
            self._places = await asyncio.to_thread(_places, shell_of(self.app))
        except LikenessError:
            self._places = []

    async def search(self, query: str) -> Hits:
        typed = query.strip()
        found = [place for place in self._places if matches(typed, place[2])]
        for kind, pane, name in sorted(found, key=lambda place: len(place[2]))[:MOST_HITS]:
            go = partial(self.app.post_message, Navigate(pane, name))
            label = f"{kind}: {name}"
            yield Hit(len(typed) / len(name) * 1000, literal_line(label), go, printable(one_line(label)))


def _places(shell: Shell) -> list[tuple[str, str, str]]:
    from likeness.tui.places import pages_and_entities

    return pages_and_entities(shell.dataset, shell.research)
