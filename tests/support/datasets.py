"""Small datasets for tests of the stops after the gate. They fill `sources/` and the catalog, and nothing else."""

from datetime import datetime, timedelta

from likeness.core.base.library import create_dataset
from likeness.core.base.message import OWNER, Message
from likeness.core.base.progress import finish
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.sync import sync_catalog
from likeness.core.sources.identity import IdMaker
from likeness.core.sources.store import adding_source, new_entry


def chat(*lines, persona="Ada", start="2024-03-14T08:00:00", conversation="chat"):
    """Each line is "Speaker: text". They come a minute apart."""
    first = datetime.fromisoformat(start)
    return [
        Message(
            role="assistant" if speaker == persona else "user",
            speaker=speaker,
            content=text,
            timestamp=(first + timedelta(minutes=n)).isoformat(),
            conversation_id=conversation,
            source_file=f"{conversation}.txt",
            source_type="whatsapp",
        )
        for n, (speaker, text) in enumerate(line.split(": ", 1) for line in lines)
    ]


def note(text, title="Note", date="2024-05-19"):
    return Message(
        role="assistant",
        speaker=OWNER,
        content=text,
        timestamp=date,
        conversation_id=f"notes/{title}.md",
        source_file=f"{title}.md",
        source_type="markdown",
        metadata={"title": title},
    )


def with_ids(dataset, messages):
    ids = IdMaker(dataset)
    for message in messages:
        message.id = ids.next_id(message)
        yield message


def add_source(dataset, messages, label="chat"):
    with dataset.writing(), adding_source(dataset, new_entry(dataset, label)) as writer:
        writer.write(with_ids(dataset, messages))
    sync(dataset)


def sync(dataset):
    with Catalog(dataset) as catalog:
        finish(sync_catalog(dataset, catalog.database))


def make_dataset(messages=(), slug="ada", name="Ada Quill", label="chat"):
    dataset = create_dataset(slug, name)
    if messages:
        add_source(dataset, messages, label)
    return dataset
