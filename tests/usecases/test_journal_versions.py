"""An entry of a journal is known by its own id, not by the file that holds them all."""

from likeness.core.privacy.catalog import Catalog
from support.command import likeness
from support.datasets import make_dataset
from support.reading import save, zipped


def test_an_edited_entry_replaces_itself_and_no_other(tmp_path):
    def ingest(name, **texts):
        entries = [{"uuid": key, "creationDate": f"2024-07-0{key[1]}T08:00:00Z", "text": texts[key]} for key in texts]
        path = save(tmp_path, {name: zipped({"Journal.json": {"entries": entries}})})
        likeness("ingest", "--source", path, "--no-embed")

    dataset = make_dataset()
    ingest("july.zip", d1="Ran by the canal today", d2="A first draft")
    ingest("later.zip", d2="Wholly other words", d3="Ran by the canal again today")
    with Catalog(dataset) as catalog:
        shown = sorted(message.content for message in catalog.messages())
    assert shown == ["Ran by the canal again today", "Ran by the canal today", "Wholly other words"]
