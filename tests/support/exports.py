"""Datasets to export, and readers that follow each consumer's documented rules."""

import json
import math
from dataclasses import replace

from likeness.core.base.progress import finish
from likeness.core.export.exporter import check_export, make_export
from likeness.core.export.options import ExportOptions
from support.datasets import add_source, chat, make_dataset, note
from support.topics import judge

CARD = " ".join(["4111", "1111", "1111", "1111"])
LIFE = [
    "Ben: Where do you work these days?",
    "Ada: I work at Harbour Maps as a cartographer, mostly on coastal charts",
    "Ben: And the family?",
    "Ada: My sister Mia lives in Leeds and teaches the cello to small children",
    "Ben: Any news?",
    "Ada: I adopted a greyhound last week and she sleeps in the bath",
    "Ben: Book the trip then",
    f"Ada: Sure, my card is {CARD} if you do the booking",
    "Ben: What are you reading?",
    "Ada: My favourite book is Persuasion, because nobody in it hurries",
    "Ben: How do you stay calm?",
    "Ada: I believe in long walks and in turning up when people are ill",
]
ANIMALS = "otter heron badger puffin beetle salmon falcon weasel marten curlew".split()  # noqa: SIM905
PLACES = "orchard quarry lighthouse meadow canal chapel bakery harbour".split()  # noqa: SIM905
DEEDS = "sketched quietly|photographed twice|counted at dawn|followed for miles|fed by mistake".split("|")  # noqa: SIM905


def days_of_talk(days=24):
    """A conversation a day, in two chats. Each ends on the other person, whose last line nobody answers."""
    messages = []
    for day in range(days):
        friend, animal, place, deed = ("Ben", "Cleo")[day % 2], ANIMALS[day % 10], PLACES[day % 8], DEEDS[day % 5]
        messages += chat(
            f"{friend}: day{day} seen anything?",
            f"Ada: day{day} {animal} {deed} near {place}",
            f"{friend}: day{day} and later?",
            f"Ada: day{day} tea",
            f"Ada: then {place} accounts until {day} bells rang",
            f"{friend}: day{day} unanswered farewell",
            start=f"2024-04-{day + 1:02}T09:00:00",
            conversation=friend.lower(),
        )
    return messages


def lived_in(slug="ada"):
    dataset = make_dataset(chat(*LIFE), slug=slug)
    add_source(dataset, days_of_talk(), "with-cleo")
    text = "I sort every decision into small and large, and I sleep twice on the large ones before I answer."
    add_source(dataset, [note(text, title="How I decide", date="2024-01-02")], "notes")
    return judge(dataset)


def export(dataset, model=None, **options):
    """With nothing flagged that the test has not flagged itself."""
    check_export(dataset, ExportOptions(**options))
    return finish(make_export(judge(dataset), ExportOptions(**options), model))


def with_metadata(message, **metadata):
    return replace(message, metadata=metadata)


def records(path):
    text = path.read_text(encoding="utf-8")
    return json.loads(text) if path.suffix == ".json" else [json.loads(line) for line in text.splitlines()]


def everything_in(folder):
    """All the names and the text of a folder's files."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return "\n".join(f"{path.relative_to(folder)}\n{path.read_text(errors='replace')}" for path in paths)


def trainer_samples(folder):
    """The system prompt, training pairs and evaluation pairs that persona-model-trainer would prepare."""
    turns = [
        turn for path in [*sorted((folder / "raw").iterdir()), folder / "conversations.jsonl"] for turn in records(path)
    ]
    samples = [
        (first["content"].strip(), second["content"].strip())
        for first, second in zip(turns, turns[1:], strict=False)  # noqa: RUF007
        if (first["role"], second["role"]) == ("user", "assistant")
    ]
    samples = [(prompt, reply) for prompt, reply in samples if len(prompt) >= 3 and len(reply) >= 5]
    lines = (folder / "profile.md").read_text(encoding="utf-8").splitlines()
    system = " ".join(line for line in lines if line.strip() and not line.startswith("#"))[:500]
    cut = max(1, math.floor(0.9 * len(samples)))
    return system, samples[:cut], samples[cut:]
