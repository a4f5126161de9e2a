"""What every store in `STORES` promises. A new one needs an entry in `support.stores.SEEN`."""

import shutil
import sqlite3
from contextlib import closing
from functools import cached_property

import pytest
from conftest import move_home

from likeness.core.base.dataset import Dataset, Stats
from likeness.core.base.progress import finish
from likeness.core.facts.store import ModelProgress, Store
from likeness.core.llm.delegation import Errand
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.palace import catalog_path
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.reading import read_export
from likeness.core.usecases.doctor import examine
from likeness.core.usecases.ingest import ingest
from likeness.core.usecases.opening import prepare
from likeness.core.usecases.stores import STORES, check_stores, rebuild_stores
from likeness.core.usecases.update_stores import is_up_to_date
from likeness.core.wiki.wiki import persona_wiki
from support.journeys import files_holding, message_id, read_facts
from support.stored import unpack
from support.stores import FORGOTTEN, MASKED, NOTE, SEEN, build, copy_of, forgetting, full_dataset, masking

FILES_OF_TRUTH = ("dataset.json", "graph/corrections.json", "exports/.pair-edits.json")
each_store = pytest.mark.parametrize("store", STORES, ids=lambda store: store.name)


class Story:
    """A full dataset has a name forgotten and a word masked. Each outcome is made once, for all the stores."""

    def __init__(self, before, folder, diary):
        self.before, self._folder, self._diary, self._copies = before, folder, diary, 0

    def copy(self, dataset):
        self._copies += 1
        return copy_of(dataset, self._folder / str(self._copies))

    @cached_property
    def forgotten(self):
        finish(forgetting(dataset := self.copy(self.before)))
        return dataset

    @cached_property
    def erased(self):
        finish(masking(dataset := self.copy(self.forgotten)))
        return dataset

    @cached_property
    def in_steps(self):
        """A note is also replaced, which erases nothing."""
        dataset = self.copy(self.erased)
        read_facts(dataset)
        build(dataset)
        assert "Hexham" in (dataset.wiki / "identity.md").read_text(encoding="utf-8")
        self._diary.write_text(NOTE.partition("\n\n")[2])
        with finish(read_export(self._diary, ReadOptions())) as reading:
            assert finish(ingest(dataset, reading, frozenset({reading.preview.speakers[0].name}))).superseded
        return dataset

    @cached_property
    def reindexed(self):
        finish(rebuild_stores(dataset := self.copy(self.in_steps)))
        return dataset

    @cached_property
    def from_nothing(self):
        """Only what the user decided or paid for is taken over."""
        dataset = self.copy(self.in_steps)
        for folder in (dataset.wiki, dataset.palace):
            shutil.rmtree(folder)
        Store(dataset).selected.clear()
        for name in ("summary.json", "facts/progress.json"):
            (dataset.graph / name).unlink(missing_ok=True)
        with dataset.editing_manifest() as manifest:
            manifest.stats = Stats()
        finish(rebuild_stores(dataset))
        build(dataset)
        return dataset

    @cached_property
    def killed(self):
        """A copy that is taken at a yield is what a kill would leave there. A round that changes no file is skipped."""
        dataset, copies, last = self.copy(self.before), [], None
        for step in forgetting(dataset):
            files = {path: path.stat().st_mtime_ns for path in dataset.path.rglob("*") if path.is_file()}
            if files != last:
                copies.append((step.stage, self.copy(dataset)))
            last = files
        for _, copy in copies:
            finish(prepare(copy))
        return copies

    @cached_property
    def older(self):
        dataset = Dataset(unpack("format-2.json"))
        dataset.cache.mkdir()
        with closing(sqlite3.connect(dataset.cache / "replies.sqlite")) as database, database:
            database.execute("CREATE TABLE replies (key, shape, message_ids, reply, PRIMARY KEY (key, shape))")
            database.execute("INSERT INTO replies VALUES ('key', 'text', ?, 'Paid for.')", ("0" * 32,))
        finish(prepare(dataset))
        copy = self.copy(dataset)
        assert is_up_to_date(copy)
        return copy

    @cached_property
    def harmed(self):
        """Each store that can make a file again has lost it, or half of it."""
        datasets = self.copy(self.forgotten), self.copy(self.forgotten)
        for pattern in filter(None, (seen.replaceable for seen in SEEN.values())):
            [deleted], [cut] = (list(dataset.path.glob(pattern)) for dataset in datasets)
            deleted.unlink()
            cut.write_bytes(cut.read_bytes()[: cut.stat().st_size // 2])
        for dataset in datasets:
            assert problems(dataset)
            finish(prepare(dataset))
        return datasets


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = move_home(patch, tmp_path_factory.mktemp("stores"))
        return full_dataset(folder), folder / "diary.md"


@pytest.fixture(scope="module")
def story(start, tmp_path_factory):
    return Story(start[0], tmp_path_factory.mktemp("story"), start[1])


def contents(store, dataset):
    with Catalog(dataset) as catalog:
        return SEEN[store.name].contents(catalog)


def holding(store, dataset, words=(*FORGOTTEN, MASKED)):
    files = {name: name.encode() + (dataset.path / name).read_bytes() for name in SEEN[store.name].files(dataset)}
    return [name for name, data in files.items() if any(word.lower().encode() in data.lower() for word in words)]


def faults(store, dataset):
    with Catalog(dataset) as catalog:
        return [problem.what for problem in store.check(catalog) if not problem.harmless]


def has_own_work(store, dataset):
    with Catalog(dataset) as catalog:
        return SEEN[store.name].has_own_work(catalog)


@each_store
def test_updating_in_steps_equals_a_rebuild(story, store):
    assert faults(store, story.in_steps) == []
    assert contents(store, story.in_steps) == contents(store, story.from_nothing) != contents(store, story.before)
    assert contents(store, story.reindexed) == contents(store, story.from_nothing)


@each_store
def test_a_kill_at_any_yield_is_recovered(story, store):
    assert len(story.killed) >= len(STORES)
    for stage, dataset in story.killed:
        assert (stage, holding(store, dataset, FORGOTTEN), faults(store, dataset)) == (stage, [], [])
        assert (stage, contents(store, dataset)) == (stage, contents(store, story.forgotten))


@each_store
def test_forgotten_bytes_are_gone(story, store):
    assert holding(store, story.before, FORGOTTEN)
    assert holding(store, story.forgotten, FORGOTTEN) == holding(store, story.erased) == []
    assert contents(store, story.forgotten) != contents(store, story.before)


@each_store
def test_an_older_version_opens(story, store):
    assert faults(store, story.older) == []
    assert any(contents(store, story.older)) == (store.name != "contacts")  # No release had any.


@each_store
def test_the_users_work_survives(story, store):
    assert [has_own_work(store, dataset) for dataset in (story.erased, story.reindexed)] == [True, True]


@each_store
def test_a_file_that_is_lost_or_cut_is_made_again(story, store):
    for dataset in story.harmed:
        assert (faults(store, dataset), contents(store, dataset)) == ([], contents(store, story.forgotten))


@pytest.mark.parametrize(
    "store", [store for store in STORES if store.name not in {"counts", "contacts"}], ids=lambda store: store.name
)
def test_an_older_copy_brings_nothing_back(story, store):
    """All of the store's files at once, and some alone. An older copy of a file of truth is refused instead."""
    seen = SEEN[store.name]
    alone = ([next(story.before.path.glob(name)).relative_to(story.before.path)] for name in seen.rolled_back_alone)
    for names in (*alone, [name for name in seen.files(story.before) if name not in FILES_OF_TRUTH]):
        dataset = put_back(story, names)
        assert holding(store, dataset) or contents(store, dataset) != contents(store, story.erased)
        assert problems(dataset) or not holding(store, dataset, FORGOTTEN)
        finish(prepare(dataset))
        assert (holding(store, dataset), problems(dataset), has_own_work(store, dataset)) == ([], [], True)
        assert store.name == "wiki" or contents(store, dataset) == contents(store, story.erased)


def put_back(story, names):
    """A single file with the masked word comes from after the forgetting, so that nothing else shows its age."""
    first = story.forgotten.path / names[0]
    source = (
        story.forgotten
        if len(names) == 1 and first.exists() and MASKED.encode() in first.read_bytes()
        else story.before
    )
    dataset = story.copy(story.erased)
    for name in names:
        (dataset.path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source.path / name, dataset.path / name)
    return dataset


def problems(dataset):
    stored = dataset.manifest().stats.total_messages
    return [problem for problem in check_stores(dataset, stored) if not problem.harmless]


@each_store
def test_the_contract_fails_for_a_store_that_does_nothing(start, tmp_path, monkeypatch, store):
    for method in ("update", "forget", "forget_again"):
        monkeypatch.setattr(type(store), method, lambda *_, **__: iter(()))
    broken = Story(start[0], tmp_path, start[1])
    with pytest.raises(AssertionError):
        test_forgotten_bytes_are_gone(broken, store)


def test_an_older_catalog_keeps_no_byte(story):
    finish(prepare(dataset := put_back(story, [catalog_path(story.before).relative_to(story.before.path)])))
    assert files_holding(dataset.path, "Zephyrin") == files_holding(dataset.path, MASKED, but="sources/") == []
    assert problems(dataset) == []


def test_a_lost_part_of_a_models_facts_is_noticed_and_counts_as_unread(story):
    store = Store(dataset := story.copy(story.before))
    store.save_model_progress(ModelProgress(read={"a passage"}))
    [part] = store.kept.parts()
    part.write_bytes(part.read_bytes()[:-9])
    assert problems(dataset)
    finish(prepare(dataset))
    assert ([fact.kind for fact in store.kept], store.model_progress().read) == (["taste", "people"], set())
    assert problems(dataset) == []


def test_a_forgotten_word_stays_where_the_user_types_it_again_in_likeness(story):
    with Catalog(dataset := story.copy(story.forgotten)) as catalog:
        persona_wiki(catalog).create("boats", text="The Zephyrin is a ketch.\n")
    finish(prepare(dataset))
    assert (dataset.wiki / "boats.md").read_text() == "The Zephyrin is a ketch.\n"


def test_a_new_prompt_from_a_masked_message_waits_for_the_agent(story):
    with Catalog(dataset := story.copy(story.erased)) as catalog:
        message = catalog.get(message_id(dataset, "[PRIVATE]"))
    errand = Errand(dataset, "new")
    errand.post(Prompt("State one fact.", message.content, (message.id,)), None)
    finish(prepare(dataset))
    assert errand.prompt_path.exists()


def test_a_fresh_copy_is_consistent_and_up_to_date(story):
    dataset = story.copy(story.before)
    assert is_up_to_date(dataset)
    assert all(problem.harmless for problem in finish(examine(dataset)))
