"""How good the graph is with no model: the timeline against labelled events, and a sample of relations to judge.

    python benchmarks/graph_quality.py FOLDER [--matches] [--sample 50] [--seed 1] [--speed MESSAGES]

FOLDER holds `chats/NAME/_chat.txt` with a `gold.json`, {"persona": NAME, "events": [{"told_on": DAY, "text": ...}]},
and `franklin/writings/`, the chapters of Franklin's autobiography as Markdown.

A labelled event counts as held if one timeline entry was told on the same day and shares two word stems with it
(or the only one or two that it has), not counting names of speakers, stop words and words of time.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from likeness.core.base.library import open_dataset
from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.graph.knowledge import KnowledgeGraph, Relation, load_graph
from likeness.core.graph.reading import Reader
from likeness.core.language.lists import word_list
from likeness.core.language.words import content_words
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki.build.builder import build_wiki
from likeness.core.wiki.wiki import persona_wiki

Entry = tuple[str, str]
"""When it was told, and the quote."""

LIKENESS = [sys.executable, "-P", "-c", "from likeness.cli.main import main; main()"]
EMPTY_WORDS = word_list("time-words") | {
    "really",
    "great",
    "lot",
    "get",
    "got",
    "goes",
    "go",
    "went",
    "time",
    "new",
    "also",
    "one",
}
PAST_FORMS = {"lost": "lose", "won": "win", "met": "meet", "took": "take", "wrote": "write", "made": "make"}
PAST_FORMS |= {"gave": "give", "sent": "send", "found": "find", "ran": "run", "began": "begin", "bought": "buy"}
FRANKLIN = (("Josiah", "parent_of"), ("James", "sibling_of"), ("Keimer", "reports_to"))


def imported(slug: str, persona: str, source: Path) -> Catalog:
    for command in (
        ["init", "--name", persona],
        ["ingest", "--source", str(source), "--no-embed", *(["--persona-name", persona] if source.is_file() else [])],
    ):
        subprocess.run([*LIKENESS, *command, "--slug", slug], check=True, stdout=subprocess.DEVNULL)
    return Catalog(open_dataset(slug))


def stems(text: str, names: set[str]) -> set[str]:
    kept = (word.removesuffix("'s") for word in content_words(text))
    words = (PAST_FORMS.get(word, word) for word in kept if word not in EMPTY_WORDS and word not in names)
    return {re.sub(r"(?<=\w{3})(?:ing|ed|es|s|e)$", "", word)[:6] for word in words}


def holder(labelled: dict[str, str], entries: list[Entry], names: set[str]) -> str | None:
    wanted = stems(labelled["text"], names)
    same_day = [quote for told, quote in entries if told.startswith(labelled["told_on"])]
    best = max(same_day, key=lambda quote: len(wanted & stems(quote, names)), default="")
    return best if len(wanted & stems(best, names)) >= (2 if len(wanted) > 2 else 1) else None


def timelines(catalog: Catalog, graph: KnowledgeGraph) -> dict[str, list[Entry]]:
    finish(build_wiki(catalog.dataset, Settings()))
    claims = [claim for claim in persona_wiki(catalog).claims() if claim.page.startswith("timeline")]
    return {
        "kg --events": [(event.citation.timestamp or "", event.quote) for event in graph.timeline()],
        "wiki pages": [(claim.citations[0].timestamp, claim.quote) for claim in claims],
    }


def report_timelines(name: str, catalog: Catalog, graph: KnowledgeGraph, labelled: list, show: bool) -> Counter[str]:
    names = {word for speaker in catalog.speakers() for word in content_words(speaker.name)}
    found: Counter[str] = Counter()
    for kind, entries in timelines(catalog, graph).items():
        held = [holder(event, entries, names) for event in labelled]
        found[kind] = sum(map(bool, held))
        print(f"{name}, {kind}: {found[kind]} of {len(labelled)} in {len(entries)} entries")
        for event, quote in zip(labelled, held, strict=True) if show else ():
            print(f"  {event['text']}\n    -> {quote or 'missed'}")
    return found


def report_sample(relations: list[Relation], size: int, seed: int) -> None:
    """That two speakers talk with each other is always true, so it is left out."""
    telling = sorted((r for r in relations if r.type != "talks_with"), key=lambda r: (r.sentence, r.citations[0].quote))
    print(f"\n{min(size, len(telling))} of {len(telling)} relations, seed {seed}:")
    for number, relation in enumerate(random.Random(seed).sample(telling, min(size, len(telling))), 1):
        citation = relation.citations[0]
        print(f"{number}. {relation} [{relation.dates}]\n    {citation.speaker}: {' '.join(citation.quote.split())}")


def report_speed(catalog: Catalog, count: int) -> None:
    """The best of several passes over one chat: the rules alone, without storage."""
    messages, passes = list(catalog.messages()), []
    for _ in range(max(2, count // len(messages))):
        reader, started = Reader(catalog), time.perf_counter()
        for message in messages:
            reader.read(message)
        passes.append(time.perf_counter() - started)
    length = sum(len(message.content) for message in messages) / len(messages)
    print(f"The rules read {len(messages) / min(passes):,.0f} messages a second, of {length:.0f} characters each")


def measure(options: argparse.Namespace) -> None:
    relations: list[Relation] = []
    held, wanted = Counter[str](), 0
    for path in sorted(options.folder.glob("chats/*/gold.json")):
        gold, name = json.loads(path.read_text(encoding="utf-8")), path.parent.name
        with imported(name, gold["persona"], path.parent / "_chat.txt") as catalog:
            graph = load_graph(catalog)
            held += report_timelines(name, catalog, graph, gold["events"], options.matches)
            if options.speed and not wanted:
                report_speed(catalog, options.speed)
        wanted += len(gold["events"])
        relations += graph.relations()
    for kind, found in held.items():
        print(f"All chats, {kind}: {found} of {wanted} events ({found / wanted:.0%})")
    if (writings := options.folder / "franklin" / "writings").is_dir():
        with imported("franklin", "Benjamin Franklin", writings) as catalog:
            graph = load_graph(catalog)
        for name, wanted_type in FRANKLIN:
            found_there = [r for r in graph.between(graph.persona, name) if r.type == wanted_type]
            print(found_there[0] if found_there else f"Missing: {name}, {wanted_type}")
        relations += graph.relations()
    report_sample(relations, options.sample, options.seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--matches", action="store_true", help="show each labelled event beside its entry")
    parser.add_argument("--sample", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--speed", type=int, default=0, metavar="MESSAGES", help="time the rules on so many")
    with tempfile.TemporaryDirectory() as work:
        os.environ.update(OPENPERSONA_KNOWLEDGE=work, LIKENESS_CONFIG=f"{work}/config.toml", LIKENESS_MODEL="none")
        measure(parser.parse_args())


if __name__ == "__main__":
    main()
