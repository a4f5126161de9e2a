import os
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from likeness.core.base.files import write_json
from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.embedding import encoder
from likeness.core.embedding.encoder import OnnxEncoder, open_encoder
from likeness.core.embedding.models import REVISIONS
from likeness.core.privacy.erasure import Erasure
from likeness.core.search import embedding, upkeep
from likeness.core.search.chroma import ChromaStore
from likeness.core.search.embedding import embed_pending, embed_small_backlog
from likeness.core.search.index import Index
from support.datasets import chat

LINES = [f"{'Ada' if n % 2 else 'Ben'}: note number {n} about the garden" for n in range(200)]
LIKENESS = [sys.executable, "-c", "from likeness.cli.main import main; main()"]


@pytest.fixture
def encoded(monkeypatch):
    """The texts that the real encoder is given, in steps of 50."""
    texts, encode = [], OnnxEncoder.encode
    monkeypatch.setattr(OnnxEncoder, "encode", lambda self, batch: (texts.extend(batch), encode(self, batch))[1])
    monkeypatch.setattr(embedding, "PASSAGES_PER_STEP", 50)
    return texts


def until_some_are_done(made):
    work = embed_pending(made.dataset, made.settings)
    next(step for step in work if step.stage == "Preparing search by meaning" and step.done)
    return work


def test_the_persona_and_the_newest_come_first_and_a_cancelled_run_resumes(indexed, encoded):
    made = indexed(chat(*LINES))
    until_some_are_done(made).close()
    assert encoded == [f"note number {n} about the garden" for n in range(199, 100, -2)]
    assert "50 of 200 messages are embedded" in made.searcher.notice
    assert made.embed().embedded == 150
    assert len(encoded) == len(set(encoded)) == upkeep.embedded_messages(made.catalog) == 200
    assert made.found("number 8")[0] == "note number 8 about the garden"


def test_a_repeated_text_is_embedded_once(indexed, encoded):
    made = indexed(chat(*["Ada: ok"] * 120), embed=True)
    made.add(chat("Ben: ok", start="2025-01-01T00:00:00"), "later")
    assert encoded == ["ok"]
    assert upkeep.embedded_messages(made.catalog) == 121


def test_text_removed_while_it_is_embedded_gets_no_vector(indexed, monkeypatch):
    made = indexed(chat("Ada: stays"))
    made.add(chat("Ada: goes", start="2025-01-01T00:00:00"), "secret")
    encode = OnnxEncoder.encode

    def removing_meanwhile(self, texts):
        made.remove("secret")
        finish(upkeep.SearchStore().forget(made.catalog, Erasure()))
        return encode(self, texts)

    monkeypatch.setattr(OnnxEncoder, "encode", removing_meanwhile)
    assert made.embed().embedded == 1
    with Index(made.dataset) as index:
        assert index.number("SELECT max(number) FROM vectors") == 1
    assert upkeep.SearchStore().check(made.catalog) == []


def test_searching_and_writing_go_on_beside_embedding(indexed, encoded):
    made = indexed(chat(*LINES))
    with made.dataset.writing(), ThreadPoolExecutor(2) as pool:
        runs = [pool.submit(made.embed) for _ in range(2)]
        while not all(run.done() for run in runs):
            assert made.found("number 7")[0] == "note number 7 about the garden"
    assert sum(run.result().embedded for run in runs) == 200
    assert upkeep.SearchStore().check(made.catalog) == []


def test_a_store_whose_write_was_cut_short_is_refilled(indexed, encoded):
    made = indexed(chat(*LINES[:20]), embed=True)
    store = ChromaStore(made.dataset)
    write_json(made.dataset.palace / "chroma.json", store.state().model_copy(update={"stamp": ""}))
    assert made.found("flowers")
    encoded.clear()
    assert made.embed().warning == ""
    assert encoded == []
    assert upkeep.SearchStore().check(made.catalog) == []


def test_vectors_that_another_process_adds_are_found(indexed):
    made = indexed(chat(*LINES[:20]), embed=True)
    assert made.found("garden")
    made.add(chat("Ada: We took home a greyhound", start="2025-01-01T00:00:00"), "later")
    subprocess.run([*LIKENESS, "embed"], check=True, capture_output=True)
    vector = finish(open_encoder(made.settings)).encode(["dog"])[0]
    with Index(made.dataset) as index:
        assert ChromaStore(made.dataset).nearest(index, None, vector, 1) == ([21], 21)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_every_file_is_private(indexed):
    made = indexed(chat(*LINES[:3]), embed=True)
    assert made.found("garden")
    assert [path for path in made.dataset.palace.parent.rglob("*") if path.stat().st_mode & 0o077] == []


def test_only_a_small_backlog_is_embedded_on_the_spot(indexed, monkeypatch):
    made = indexed(chat(*LINES[:20]))
    with monkeypatch.context() as patch:
        patch.setattr(embedding, "SMALL_BACKLOG", 100)
        assert finish(embed_small_backlog(made.dataset, made.settings)).embedded == 0
    assert "likeness embed" in made.searcher.notice
    assert finish(embed_small_backlog(made.dataset, made.settings)).embedded == 20


def test_a_cached_model_opens_no_connection(indexed, monkeypatch):
    finish(open_encoder(Settings()))
    monkeypatch.setattr(encoder, "_encoders", {})
    attempts = []
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: attempts.append(address))
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_, **__: attempts.append(host) or [])
    assert indexed(chat(*LINES[:3]), embed=True).found("flowers")
    assert attempts == []


DRIFT = pytest.mark.xfail(reason="On one phrase repeated to the length limit, the int8 model agrees only to 0.92.")


@pytest.mark.parametrize(
    "text", ["We took home a greyhound", pytest.param("The bus is late " * 200, marks=DRIFT, id="long")]
)
def test_the_light_model_agrees_with_the_whole_one(text):
    whole, light = (finish(open_encoder(Settings(embedding_device=device))) for device in ("cpu:0", "cpu"))
    assert np.vdot(whole.encode([text]), light.encode([text])) > 0.95


def test_another_model_replaces_the_vectors(indexed, tmp_path):
    from sentence_transformers import SentenceTransformer

    light = finish(open_encoder(Settings(embedding_device="cpu")))
    made = indexed(chat("Ada: We took home a greyhound", "Ben: the bus is late"), embed=True)
    model = SentenceTransformer(light.name, revision=REVISIONS[light.name], local_files_only=True, truncate_dim=128)
    model.save(str(tmp_path / "narrow"))
    made.settings = Settings(embedding_model=str(tmp_path / "narrow"))
    assert made.embed().embedded == 2
    with Index(made.dataset) as index:
        assert index.state().model == str(tmp_path / "narrow")
        assert index.database.execute("SELECT DISTINCT length(value) FROM vectors").fetchall() == [(128,)]
    assert made.found("dog")[0] == "We took home a greyhound"


class Hub(BaseHTTPRequestHandler):
    """Has one file of 3 MB, and refuses all others."""

    def do_HEAD(self):
        self.send_response(200 if self.path.endswith("/weights.bin") else 403)
        for name, value in {"X-Repo-Commit": "a" * 40, "ETag": '"abc"', "Content-Length": "3000000"}.items():
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(bytes(3_000_000))

    def log_message(self, *_):
        pass


@pytest.fixture
def no_model(tmp_path):
    """The environment of a process that has an empty model cache."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{hub.server_port}"
        yield os.environ | {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_ENDPOINT": address, "NO_PROXY": "127.0.0.1"}
        hub.shutdown()


def test_without_the_model_search_says_so_and_goes_by_keyword(indexed, no_model):
    indexed(chat("Ada: a heron!", "Ben: where?"))
    done = subprocess.run([*LIKENESS, "search", "heron"], env=no_model, capture_output=True, text=True, check=True)
    assert "a *heron*!" in done.stdout
    assert "cannot be downloaded" in done.stderr
    assert done.stderr.count("\n") == 1


def test_a_download_shows_its_progress(no_model):
    code = (
        "from likeness.core.embedding.models import model_file; print(list(model_file('a/b', 'weights.bin'))[-1].count)"
    )
    done = subprocess.run([sys.executable, "-c", code], env=no_model, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "3,000 of 3,000 kB"


def test_chroma_keeps_nothing_of_the_memory_that_its_empty_slots_came_from(indexed):
    made = indexed(chat(*LINES[:5]))
    made.embed()
    slots = list(made.dataset.palace.glob("chroma*/*/data_level0.bin"))
    assert slots
    assert not any(path.read_bytes().strip(b"\0") for path in slots), "so few vectors are still in Chroma's log"
    with Index(made.dataset) as index:
        assert len(ChromaStore(made.dataset).nearest(index, None, np.ones(384, np.float32), 5)[0]) == 5
