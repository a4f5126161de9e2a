import json
import os
import subprocess
import sys
from contextlib import closing

import pytest

from likeness.core.base.database import connect
from likeness.core.base.errors import BadInput
from likeness.core.base.library import create_dataset
from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.llm.cache import FILE_NAME, CacheStore, ReplyCache
from likeness.core.llm.model import AwaitingAnswer, Budget, BudgetSpent, UnusableReply, open_model
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.erasure import Erasure
from support.model_server import OLLAMA, OPENAI
from support.prompts import PRIVATE, Fact, files_holding, prompt

GONE, STAYS = "1" * 32, "2" * 32


def scrub(dataset, erasure):
    with Catalog(dataset) as catalog:
        finish(CacheStore().forget(catalog, erasure))


def test_nothing_is_paid_for_twice_and_no_prompt_is_stored(server, dataset):
    server.script({"text": "fact"}, "some words")
    for _ in range(2):
        model = open_model(server.settings(), dataset)
        assert model.ask(prompt(), Fact).text == "fact"
        assert "".join(model.stream(prompt())) == "some words"

    assert (len(server.requests), model.usage.cached) == (2, 2)
    assert not files_holding(dataset.path, PRIVATE)
    assert os.name == "nt" or (dataset.cache / FILE_NAME).stat().st_mode & 0o777 == 0o600


def test_the_key_depends_on_the_dataset_the_model_and_the_prompt(dataset):
    keys = {
        ReplyCache(where, name).key(asked)
        for where in (dataset, create_dataset("other", "Other"))
        for name in (OPENAI, OLLAMA)
        for asked in (prompt(), prompt("else"), prompt(question="why?"), prompt(temperature=0.7))
    }
    assert len(keys) == 16


def test_a_reply_outlives_a_process_that_dies_at_once(server, dataset):
    script = """
import os
from likeness.core.base.library import open_dataset
from likeness.core.llm.cache import ReplyCache
from likeness.core.llm.prompt import Prompt
cache, asked = ReplyCache(open_dataset(), "openai/scripted"), Prompt("State one fact.", "x")
cache.put(cache.key(asked), "text", asked, "kept", 0)
os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert open_model(server.settings(), dataset).say(prompt("x")) == "kept"


def test_a_damaged_cache_starts_afresh(server, dataset):
    dataset.cache.mkdir()
    (dataset.cache / FILE_NAME).write_bytes(b"Quillomax " * 1000)
    scrub(dataset, Erasure(texts=("Quillomax",)))
    assert not files_holding(dataset.path, "Quillomax")
    assert open_model(server.settings(), dataset).say(prompt()) == "{}"


def test_scrub_leaves_no_byte_and_keeps_the_rest(server, dataset):
    model = open_model(server.settings(), dataset)
    replies = {
        "a": ("paraphrased " * 2000, (STAYS, GONE)),
        "b": (json.dumps({"text": "with ZOË QUILLOMAX"}), (STAYS,)),
        "c": ("unattributed", ()),
        "d": ("innocent", (STAYS,)),
    }
    with closing(connect(dataset.cache / FILE_NAME)) as reader:
        reader.execute("PRAGMA user_version")  # An open reader keeps the journal on disk.
        for material, (reply, ids) in replies.items():
            server.script(reply)
            model.say(prompt(material, ids))
        scrub(dataset, Erasure(frozenset({GONE}), ("Zoë Quillomax",)))

        for text in ("paraphrased", "QUILLOMAX", "unattributed", GONE):
            assert not files_holding(dataset.path, text)
    assert model.say(prompt("d", (STAYS,))) == "innocent"


def test_a_reply_on_its_way_during_a_scrub_is_not_kept(server, dataset):
    server.respond = lambda request: scrub(dataset, Erasure(frozenset({GONE}))) or "paraphrased"
    assert open_model(server.settings(), dataset).say(prompt(ids=(GONE,))) == "paraphrased"
    assert not files_holding(dataset.path, "paraphrased")


def delegate(dataset, asked):
    """Leave a prompt for the agent; return its file and where the answer goes."""
    model = open_model(Settings(model="agent"), dataset)
    before = set(model.prompt_folder.glob("*.prompt.json"))
    with pytest.raises(AwaitingAnswer):
        model.ask(asked, Fact)
    (path,) = set(model.prompt_folder.glob("*.prompt.json")) - before
    return path, path.with_name(json.loads(path.read_text(encoding="utf-8"))["answer_file"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_agents_answer_is_read_on_the_next_run_and_then_cached(dataset, encoding):
    path, answer = delegate(dataset, prompt())
    written = json.loads(path.read_text(encoding="utf-8"))
    assert (written["messages"], written["answer_schema"]) == (prompt().as_chat(), Fact.model_json_schema())
    answer.write_bytes('```json\r\n{"text": "Zoë"}\r\n```'.encode(encoding))

    for _ in range(2):
        model = open_model(Settings(model="agent"), dataset)
        assert model.ask(prompt(), Fact).text == "Zoë"
    assert [file.name for file in model.prompt_folder.iterdir()] == ["README.md"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [('{"text": 5}', "schema"), ("", "empty"), ("x" * 2**21, "1 MB")],
    ids=["wrong", "empty", "huge"],
)
def test_a_bad_answer_is_refused_and_asked_for_again(dataset, text, problem):
    path, answer = delegate(dataset, prompt())
    answer.write_text(text)
    with pytest.raises(UnusableReply):
        open_model(Settings(model="agent"), dataset).ask(prompt(), Fact)

    assert problem in json.loads(path.read_text(encoding="utf-8"))["problem"]
    assert not answer.exists()


def test_max_calls_limits_the_prompts_that_are_written(dataset):
    model = open_model(Settings(model="agent"), dataset, Budget(max_calls=1))
    with pytest.raises(AwaitingAnswer):
        list(model.stream(prompt("one")))
    with pytest.raises(BudgetSpent):
        model.say(prompt("two"))
    assert len(list(model.prompt_folder.glob("*.prompt.json"))) == 1


def test_the_agent_needs_a_dataset():
    with pytest.raises(BadInput):
        open_model(Settings(model="agent"), None).say(prompt())


def test_scrub_covers_the_agents_folder(dataset):
    delegate(dataset, prompt("erased by id", (GONE,)))[1].write_text("paraphrased")
    delegate(dataset, prompt("about\nQuillomax", (STAYS,)))
    delegate(dataset, prompt("harmless", (STAYS,)))[1].write_text("Quillomax")
    path, answer = delegate(dataset, prompt("innocent", (STAYS,)))
    answer.write_text("innocent too")
    (path.parent / "drafts").mkdir()
    (path.parent / "drafts" / "notes.txt").write_text("paraphrased")

    scrub(dataset, Erasure(frozenset({GONE}), ("Quillomax",)))
    assert {file.name for file in path.parent.iterdir()} == {"README.md", path.name, answer.name}
