"""As on an Intel Mac or macOS 13, which get the base lock alone."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from likeness.core.base.errors import LikenessError
from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.embedding.encoder import NumpyEncoder, open_encoder
from likeness.core.embedding.models import MULTILINGUAL_MODEL, REVISIONS, model_file
from likeness.core.persona import flat_index
from support.journeys import LIFE, whatsapp

TESTS = Path(__file__).parents[1]
ABSENT = ("torch", "sentence_transformers", "transformers", "scipy", "sklearn", "faiss")
COMMANDS = f"""
import json, sys
sys.modules.update(dict.fromkeys({ABSENT}))
sys.path.insert(0, {str(TESTS)!r})
from support.command import likeness
print(json.dumps([vars(likeness(*command)) for command in json.loads(sys.argv[1])]))
"""
GERMAN = (
    "Ben: Was machst du eigentlich beruflich?",
    "Ada: Ich arbeite seit sechs Jahren als Buchbinderin bei einem kleinen Verlag.",
    "Ben: Und wo wohnst du jetzt?",
    "Ada: Ich wohne seit dem Frühling in Leipzig, direkt über einer Bäckerei.",
    "Ada: Meine Schwester Ines ist auch hier und sie spielt Cello.",
)


def without_torch(*commands):
    done = subprocess.run([sys.executable, "-c", COMMANDS, json.dumps(commands, default=str)], capture_output=True)
    assert not done.returncode, done.stderr.decode()
    return json.loads(done.stdout)


def test_the_main_job_runs_in_english_and_in_german_and_reranking_says_why_it_cannot(home):
    english, german = whatsapp(home / "en.txt", LIFE), whatsapp(home / "de.txt", GERMAN)
    *_, graph, found, reranked, export, _, chat, _, _, claims = without_torch(
        ["init", "--slug", "ada", "--name", "Ada"],
        ["ingest", "--source", english, "--build"],
        ["pii", "list"],
        ["kg"],
        ["search", "dog"],
        ["search", "dog", "--rerank"],
        ["export", "--json"],
        ["generate", "--slug", "ada", "--output", home / "kit"],
        ["chat", home / "kit", "--message", "Where does your sister live?"],
        ["init", "--slug", "de", "--name", "Ada"],
        ["ingest", "--slug", "de", "--source", german, "--build", "--no-embed"],
        ["wiki", "claims", "--slug", "de"],
    )
    assert "Marlow Press" in graph["out"]
    assert "greyhound" in found["out"]
    assert "greyhound" in reranked["out"]
    assert "needs PyTorch, which is not installed. The results are not reranked." in reranked["err"]
    assert json.loads(export["out"])["pairs"]
    assert "Porto" in chat["out"]
    assert "Ines is Ada's sister" in claims["out"]


def test_numpy_gives_what_the_selector_was_fitted_on():
    texts = [*GERMAN, "", "  我住在北京 😀\n", "Łódź " * 200]
    fitted_on = finish(open_encoder(Settings(embedding_model=MULTILINGUAL_MODEL)))
    own = NumpyEncoder(
        *(finish(model_file(MULTILINGUAL_MODEL, name)) for name in ("tokenizer.json", "model.safetensors"))
    )
    assert not isinstance(fitted_on, NumpyEncoder)
    assert np.allclose(own.encode(texts), fitted_on.encode(texts), atol=1e-5)
    for tokens, wanted in zip(own.read(texts), fitted_on.read(texts), strict=True):
        assert tokens.spans == list(wanted.spans)
        assert np.allclose(tokens.states, wanted.states, atol=1e-3)


def test_every_model_that_the_code_names_is_pinned():
    sources = (path.read_text(encoding="utf-8") for path in (TESTS.parent / "core").rglob("*.py"))
    named = {name for text in sources for name in re.findall(r'"([\w-]+/[\w-]*(?:MiniLM|bert)[\w.-]*)"', text)}
    assert named == set(REVISIONS)
    assert all(re.fullmatch("[0-9a-f]{40}", revision) for revision in REVISIONS.values())


def test_a_flat_index_is_searched_as_faiss_searches_it_and_another_type_needs_faiss(tmp_path, monkeypatch):
    faiss, path = pytest.importorskip("faiss"), tmp_path / "index.faiss"
    vectors = np.random.default_rng(0).normal(size=(50, 8)).astype(np.float32)
    monkeypatch.setattr(flat_index, "ROWS_A_READ", 16)
    for index in (faiss.IndexFlatIP(8), faiss.IndexFlatL2(8)):
        index.add(vectors)
        path.write_bytes(faiss.serialize_index(index))
        assert (flat_index.read_index(path).search(vectors[:3], 5)[1] == index.search(vectors[:3], 5)[1]).all()
    monkeypatch.setitem(sys.modules, "faiss", None)
    with pytest.raises(LikenessError, match="needs faiss-cpu"):
        flat_index.read_index(path)
    with path.open("wb") as file:
        flat_index.FlatIndexWriter(file, 8).add(vectors)
    path.write_bytes(path.read_bytes()[:-4])
    with pytest.raises(LikenessError, match="not a FAISS index"):
        flat_index.read_index(path)
