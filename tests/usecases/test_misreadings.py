"""`doctor` names what an earlier release took for the persona's writing, and its way back works."""

import re
import shlex

import pytest

from likeness.core.base.files import PARTIAL_SUFFIX
from likeness.core.base.library import create_dataset
from likeness.core.base.message import OWNER, Message
from likeness.core.base.progress import finish
from likeness.core.sources.store import list_sources, update_entry
from likeness.core.usecases.update_stores import update_stores
from support.command import likeness
from support.datasets import add_source
from support.journeys import files_holding, ingest
from support.reading import save

TALK = [
    ("Piet Aldous", "I work as a harbour pilot in Rotterdam. What do you do?"),
    ("Ada", "I work as a bookbinder at Marlow Press."),
    ("Piet Aldous", "Where do you live?"),
    ("Ada", "I live in Leeds above a bakery."),
]
CHAT = "\n".join(f"{speaker}: {text}" for speaker, text in TALK)
TABLE = "time,wer,text\n" + "".join(f"2024-03-01T10:0{n}:00,{who},{text}\n" for n, (who, text) in enumerate(TALK))


@pytest.fixture
def ada():
    return create_dataset("ada", "Ada")


def as_an_earlier_release(dataset, folder, files):
    """Each text is one document, and each row of a table is the persona's."""
    path, messages = save(folder, files), []
    for name, text in files.items():
        is_table, own = name.endswith(".csv"), {"role": "assistant", "speaker": OWNER, "source_file": name}
        if is_table:
            rows = [line.split(",") for line in text.splitlines()[1:]]
            messages += [Message(**own, content=row[-1], timestamp=row[0], source_type="csv") for row in rows]
        else:
            place = name if path.is_file() else f"{path.name}/{name}"
            messages.append(Message(**own, content=text, conversation_id=place, source_type="plaintext"))
    add_source(dataset, messages, path.stem)
    entry = list_sources(dataset)[-1]
    origin = dataset.keyed_hash("origin", str(path.resolve()))
    with dataset.writing():
        update_entry(dataset, entry.filename, entry.model_copy(update={"source": str(path), "origin": origin}))
        finish(update_stores(dataset))
    return path


def findings(code=0):
    problems = likeness("doctor", "--json", code=code).json["problems"]
    return [problem for problem in problems if "import it again" in problem["remedy"]]


@pytest.mark.parametrize(
    ("files", "first_step", "flags"),
    [
        ({"harbour-talk.txt": CHAT}, "source remove harbour-talk", []),
        ({"harbour-talk.txt": CHAT, "glue.txt": "Wheat paste keeps for a week."}, "forget --message", []),
        ({"t.csv": TABLE}, "source remove t", ["--speaker-column", "wer"]),
    ],
    ids=["alone", "among notes", "table"],
)
def test_the_way_back_takes_the_others_words_from_the_persona(ada, tmp_path, files, first_step, flags):
    as_an_earlier_release(ada, tmp_path / "in", files)
    likeness("wiki", "build")
    assert files_holding(ada.wiki, "harbour pilot")
    [found] = findings(code=1)
    assert next(iter(files)) in found["what"]
    remove, again = re.findall("`likeness (.*?)`", found["remedy"])
    assert remove.startswith(first_step)
    likeness(*shlex.split(remove), "--yes")
    likeness(*shlex.split(again), "--no-embed", *flags)
    claims = [claim["text"] for claim in likeness("wiki", "claims", "--json").json["claims"]]
    assert any("bookbinder" in text for text in claims)
    assert not files_holding(ada.wiki, "harbour pilot")
    if len(files) == 1 and not flags:  # The source is back under its old name, which was erased with it.
        likeness("export")
    assert not findings()


def test_what_the_user_insists_on_is_not_named(ada, tmp_path):
    ingest(save(tmp_path, {"play.txt": CHAT.replace("Piet", "Joan")}), "--as-document", read=False)
    assert not findings()
    for files, flags in (({"talk.txt": CHAT}, ["--as-document"]), ({"t.csv": TABLE}, ["--speaker-column", "none"])):
        path = as_an_earlier_release(ada, tmp_path, files)
        assert findings(code=1)
        assert ingest(path, *flags, read=False).json["messages"] == 0
        assert not findings()


def test_an_exports_guide_is_named_and_the_personas_own_files_are_not(ada, tmp_path):
    as_an_earlier_release(ada, tmp_path / "notes", {"README.txt": "My notes on glue.", "a.txt": "Paste keeps."})
    as_an_earlier_release(ada, tmp_path, {"posts.csv": "time,text\n2024-03-01T10:00:00,One\n2024-03-01T10:01:00,Two"})
    assert not findings()
    as_an_earlier_release(ada, tmp_path / "takeout", {"Keep/Labels.txt": "Thoughts"})
    assert ["Keep/Labels.txt" in found["what"] for found in findings()] == [True]


def test_a_moved_table_is_only_suspected_and_a_private_name_stays_masked(ada, tmp_path):
    as_an_earlier_release(ada, tmp_path, {"t.csv": TABLE}).unlink()
    [found] = findings()
    assert "--source PATH" in found["remedy"]
    as_an_earlier_release(ada, tmp_path / "texts", {"sms/+12025550147.txt": CHAT})
    (ada.sources / f".lost{PARTIAL_SUFFIX}").touch()  # Another problem must not hide these.
    assert "5550147" not in str(both := findings(code=1))
    assert len(both) == 2
