import subprocess
import sys

import pytest

from likeness.core.base.progress import finish
from likeness.core.embedding.encoder import OnnxEncoder
from likeness.core.privacy.erasure import Erasure
from likeness.core.search import upkeep
from likeness.core.search.index import Index, index_path
from likeness.core.search.vectors import unpack
from support.datasets import add_source, chat

LINES = [f"Ada: note number {n} about the garden" for n in range(30)]


def faults(made):
    return [problem.what for problem in upkeep.SearchStore().check(made.catalog) if not problem.harmless]


def test_importing_loads_nothing_heavy():
    code = "import sys, likeness.core.search.upkeep; print(*{'numpy', 'chromadb', 'onnxruntime'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""


def test_an_update_reads_only_what_is_new_and_an_open_searcher_sees_it(indexed):
    made = indexed(chat(*LINES))
    assert made.found("heron") == []
    add_source(made.dataset, chat("Ada: a heron!", start="2025-01-01T00:00:00"), "later")
    assert not upkeep.SearchStore().is_current(made.catalog)
    assert faults(made)
    assert [step.total for step in upkeep.SearchStore().update(made.catalog)] == [1]
    assert made.found("heron") == ["a heron!"]
    assert upkeep.SearchStore().is_current(made.catalog)
    assert not faults(made)


def test_a_cancelled_update_carries_on(indexed, monkeypatch):
    monkeypatch.setattr(upkeep, "MESSAGES_PER_STEP", 7)
    made = indexed([])
    add_source(made.dataset, chat(*LINES))
    work = upkeep.SearchStore().update(made.catalog)
    assert [next(work).done for _ in range(3)] == [0, 7, 14]
    work.close()
    made.update()
    assert len(made.found("garden", limit=100)) == len(LINES)
    assert not faults(made)


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"rubbish" * 999)])
def test_a_missing_or_corrupt_index_is_reported_and_rebuilt(indexed, damage):
    made = indexed(chat(*LINES))
    damage(index_path(made.dataset))
    assert faults(made)
    assert not upkeep.SearchStore().is_current(made.catalog)
    made.update()
    assert made.found("number 17")[0] == "note number 17 about the garden"


def test_scrubbing_leaves_no_word_and_no_vector_and_embeds_nothing_again(indexed, monkeypatch):
    made = indexed(chat(*LINES))
    made.add(chat("Ada: zzyzxqua is my secret", start="2025-01-01T00:00:00"), "secret")
    made.embed()
    with Index(made.dataset) as index:
        (stored,) = index.database.execute("SELECT value FROM vectors ORDER BY number LIMIT 1").fetchone()
    traces = [b"zzyzxqua", stored, unpack([stored]).tobytes()]
    assert all(made.holds(trace) for trace in traces)
    assert "zzyzxqua" in made.found("zzyzxqua")[0]

    made.remove("secret")
    finish(upkeep.SearchStore().forget(made.catalog, Erasure(texts=("zzyzxqua",))))
    assert not any(made.holds(trace) for trace in [*traces, b"yzxqua"])
    assert len(made.found("flowers")) == 10
    monkeypatch.delattr(OnnxEncoder, "encode")
    assert made.embed().warning == ""
    assert not any(made.holds(trace) for trace in traces)
    assert upkeep.embedded_messages(made.catalog) == len(LINES)
    assert upkeep.SearchStore().check(made.catalog) == []


def test_reset_deletes_everything_and_an_open_searcher_follows(indexed):
    made = indexed(chat(*LINES), embed=True)
    assert made.found("flowers")
    upkeep.reset(made.dataset)
    assert not [path for path in made.dataset.palace.iterdir() if path.name.startswith(("search", "chroma"))]
    made.update()
    assert made.found("flowers") == []
    made.embed()
    assert made.found("flowers")
