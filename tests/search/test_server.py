import socket
import subprocess
import sys
import time

import pytest

from likeness.core.base.progress import finish
from likeness.core.base.settings import save_settings
from likeness.core.privacy.erasure import Erasure
from likeness.core.search import chroma, embedding, upkeep
from likeness.core.search.chroma import StoreUnavailable
from likeness.core.search.embedding import embed_pending
from support.datasets import chat

LINES = [f"Ada: note number {n} about the garden" for n in range(149)]
DOG = "We took home a greyhound"


class Server:
    """A real `chroma run` on loopback."""

    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.folder, self.url = folder, f"http://127.0.0.1:{self.port}"

    def start(self):
        options = ["run", "--path", self.folder, "--host", "127.0.0.1", "--port", str(self.port)]
        command = [sys.executable, "-c", "from chromadb.cli.cli import app; app()", *options]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while self.process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.05)
        pytest.fail("chroma run did not start")

    def stop(self):
        self.process.kill()
        self.process.wait()

    def contents(self):
        with chroma._client(self.url) as client:
            return [collection.get() for collection in client.list_collections()]


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    running = Server(tmp_path / "server")
    running.start()
    yield running
    running.stop()


def test_a_server_that_stops_midway_loses_nothing(indexed, server, monkeypatch):
    monkeypatch.setattr(embedding, "PASSAGES_PER_STEP", 50)
    made = indexed(chat(*LINES[:50]), embed=True, chroma_url=server.url)
    made.add(chat(f"Ada: {DOG}", *LINES[50:], start="2025-01-01T00:00:00"), "later")
    work = embed_pending(made.dataset, made.settings)
    next(step for step in work if step.done)
    server.stop()
    assert "does not answer" in finish(work).warning
    assert upkeep.embedded_messages(made.catalog) == 150
    assert made.found("dog")[0] == DOG
    assert "does not answer" in made.searcher.notice

    server.start()
    assert made.embed().warning == ""
    (held,) = server.contents()
    assert len(held["ids"]) == 150
    assert set(held["documents"]) == set(held["metadatas"]) == {None}
    assert not list(made.dataset.palace.glob("chroma*/"))
    assert upkeep.SearchStore().check(made.catalog) == []


def test_a_deletion_is_owed_until_the_server_is_back(indexed, server):
    save_settings(chroma_url=server.url)
    made = indexed(chat(*LINES[:5]), chroma_url=server.url)
    made.add(chat(f"Ada: {DOG}", start="2025-01-01T00:00:00"), "secret")
    made.embed()
    assert made.found("dog")[0] == DOG
    assert made.searcher.notice == ""

    server.stop()
    made.remove("secret")
    finish(upkeep.SearchStore().forget(made.catalog, Erasure()))
    assert [problem.harmless for problem in upkeep.SearchStore().check(made.catalog)] == [False]
    with pytest.raises(StoreUnavailable):
        upkeep.reset(made.dataset)

    server.start()
    made.embed()
    assert [len(held["ids"]) for held in server.contents()] == [5]
    upkeep.reset(made.dataset)
    assert server.contents() == []


def test_a_server_that_never_replies_is_given_up_on(indexed, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setitem(chroma.SERVER_PATIENCE_SECONDS, "write", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        made = indexed(chat(f"Ada: {DOG}"), chroma_url=f"http://127.0.0.1:{silent.getsockname()[1]}")
        assert "does not answer" in made.embed().warning
        assert made.found("dog") == [DOG]
