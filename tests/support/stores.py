"""One dataset with something in every store, and how to look at each store from outside."""

import json
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.export.curation import Curation
from likeness.core.export.history import list_exports
from likeness.core.facts.current import load_facts
from likeness.core.facts.fact import Fact, cited
from likeness.core.facts.store import Store
from likeness.core.graph import upkeep as graph
from likeness.core.graph.edits import load_corrections
from likeness.core.llm.cache import FILE_NAME, ReplyCache
from likeness.core.llm.delegation import Errand
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.address_books import load_contacts
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.choices import with_mark
from likeness.core.privacy.decisions import load_decisions
from likeness.core.privacy.review import find_message
from likeness.core.search.index import Index
from likeness.core.sources.store import adding_source, new_entry
from likeness.core.usecases.deciding import apply_decisions
from likeness.core.usecases.forget import carry_out, prepare_to_forget
from likeness.core.usecases.forget_plan import Target
from likeness.core.wiki.build.builder import build_wiki
from likeness.core.wiki.wiki import persona_wiki
from support.command import likeness
from support.datasets import chat, with_ids
from support.journeys import LIFE, dataset_with, ingest, message_id, read_facts

BROTHER = "My brother Zephyrin is the person I trust most, and I love him."
FORGOTTEN = ("Zephyrin", "trust most", "confidant")
"""A name, part of its message, and a model's word for it."""
MASKED = "canal"
"""Too short to be looked for by itself."""
NOTE = "I was born in Hexham and I grew up on a farm there.\n\nThe rest of this page is a list of things to buy."
OWN_LINE = "Ada never leaves a book unfinished."
OWN_ANSWER = "I live in Leeds, worse luck."
MODEL = "scripted"


def full_dataset(folder):
    """A model has read three messages, and the user has worked on the wiki, the graph and an export."""
    dataset = dataset_with(folder, [*LIFE, f"Ada: {BROTHER}"])
    (folder / "diary.md").write_text(NOTE)
    ingest(folder / "diary.md")
    cards = (f"BEGIN:VCARD\nFN:{name}\nTEL:0770090012{n}\nEND:VCARD\n" for n, name in enumerate(["Zephyrin", "Odile"]))
    (folder / "contacts.vcf").write_text("".join(cards))
    ingest(folder / "contacts.vcf", read=False)
    with Catalog(dataset) as catalog:
        for words, kind, text in [
            (MASKED, "taste", "Ada likes wet weather."),
            ("trust most", "people", "Ada has a confidant."),
            ("bookbinder", "work", "Ada binds."),
        ]:
            message = catalog.get(message_id(dataset, words))
            quotes = (cited(message, message.content),)
            fact = Fact(id=message.id[:12], kind=kind, text=text, citations=quotes, importance=0.9, author=MODEL)
            Store(dataset).kept.add([fact])
            prompt, cache = Prompt("State one fact.", message.content, (message.id,)), ReplyCache(dataset, MODEL)
            cache.put(cache.key(prompt), "text", prompt, text, cache.scrubs())
            Errand(dataset, kind).post(prompt, None)
    build(dataset)
    likeness("kg", "rename", "Ines", "Ines Quill")
    likeness("kg", "rename", "Zephyrin", "Zephyrin Quill")
    page = dataset.wiki / "values.md"
    page.write_text(page.read_text("utf-8").replace("## Sources", f"{OWN_LINE}\n\n## Sources"), "utf-8")
    likeness("export", "--version", "for-zephyrin")
    pairs = likeness("export", "pairs", "--json").json_lines
    for words, answer in [("Leeds", OWN_ANSWER), ("is my brother", "Zephyrin, of course.")]:
        likeness("export", "edit", next(pair["id"] for pair in pairs if words in pair["answer"]), "--answer", answer)
    with dataset.editing_manifest() as manifest:
        manifest.stats = manifest.stats.model_copy(update={"my_own": 7})
    likeness("stats")
    return dataset


def copy_of(dataset, folder):
    return Dataset(shutil.copytree(dataset.path, folder / dataset.slug))


def build(dataset):
    finish(build_wiki(dataset, Settings()))


def forgetting(dataset):
    """The work that is left once the user has agreed. It also has an interrupted import to finish."""
    with dataset.writing(), adding_source(dataset, new_entry(dataset, "later")) as writer:
        writer.write(with_ids(dataset, chat("Ben: see you", start="2025-01-20T10:00:00")))
    return carry_out(dataset, finish(prepare_to_forget(dataset, Target("text", "Zephyrin"))))


def masking(dataset):
    with Catalog(dataset) as catalog:
        message = find_message(catalog, message_id(dataset, MASKED))
    return apply_decisions(dataset, with_mark(load_decisions(dataset), dataset, message, MASKED))


def _indexed(catalog):
    with Index(catalog.dataset) as index:
        return sorted(text for (text,) in index.database.execute("SELECT text FROM words"))


def _on_cards(catalog):
    return [card.name for card in load_contacts(catalog.dataset).cards]


def _facts(catalog):
    read_facts(catalog.dataset)
    return sorted(fact.said for fact in load_facts(catalog.dataset).facts)


def _claims(catalog):
    """The pages that a build would choose differently for, given one message less, are left out."""
    claims = persona_wiki(catalog).claims(["identity", "values", "relationships"])
    return sorted(claim.text for claim in claims if claim.author != "user")


def _replies(catalog):
    if not (path := catalog.dataset.cache / FILE_NAME).exists():
        return []
    with closing(sqlite3.connect(path)) as database:
        return sorted(reply for (reply,) in database.execute("SELECT reply FROM replies"))


def _exports(catalog):
    return [(row.state in ("exposed", "withdrawn") and row.state, bool(row.path)) for row in list_exports(catalog)]


def _counts(catalog):
    stats = json.loads(catalog.dataset.manifest_path.read_bytes())["stats"]
    return stats["sources"], stats["total_messages"], stats["assistant_turns"]


@dataclass(frozen=True)
class Seen:
    """`places` are the patterns of a store's files. `has_own_work` tells if what cannot be made again is there.

    `replaceable` is the pattern of a file that the store can do without. `rolled_back_alone` are those of files
    whose older copy is tried by itself too.
    """

    places: tuple[str, ...]
    contents: Callable
    has_own_work: Callable
    replaceable: str = ""
    rolled_back_alone: tuple[str, ...] = ()

    def files(self, dataset):
        found = {path for place in self.places for path in dataset.path.glob(place) if path.is_file()}
        return sorted(path.relative_to(dataset.path).as_posix() for path in found)


SEEN = {
    "contacts": Seen(("sources/.contacts.json",), _on_cards, lambda catalog: "Odile" in _on_cards(catalog)),
    "facts": Seen(
        ("graph/facts/**/*",),
        _facts,
        lambda catalog: "Ada binds." in _facts(catalog),
        "graph/facts/selected/*",
        ("graph/facts/selected/*", "graph/facts/kept/*"),
    ),
    "wiki": Seen(
        ("wiki/**/*",),
        _claims,
        lambda catalog: OWN_LINE in [claim.text for claim in persona_wiki(catalog).claims()],
        "wiki/.likeness/ledger.json",
        ("wiki/.likeness/ledger.json", "wiki/relationships.md", "wiki/interests.md", "wiki/people/zeph*"),
    ),
    "graph": Seen(
        ("graph/*.json",),
        lambda catalog: graph.counts(catalog.dataset),
        lambda catalog: "Ines Quill" in [correction.name for correction in load_corrections(catalog.dataset)],
        "graph/summary.json",
    ),
    "model cache": Seen(("cache/**/*",), _replies, lambda catalog: "Ada binds." in _replies(catalog)),
    "exports": Seen(
        ("exports/**/*", "dataset.json"),
        _exports,
        lambda catalog: OWN_ANSWER in [edit.answer for edit in Curation(catalog.dataset).edits.values()],
    ),
    "search index": Seen(
        (".mempalace/palace/search-*",),
        _indexed,
        lambda catalog: len(_indexed(catalog)) > len(LIFE),
        ".mempalace/palace/search-*3",
    ),
    "counts": Seen(("dataset.json",), _counts, lambda catalog: catalog.dataset.manifest().stats.my_own == 7),
}
