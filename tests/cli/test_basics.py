import os
import pkgutil
import subprocess
import sys
from importlib import import_module

import pytest
from typer.main import get_group

from likeness.cli import commands
from likeness.cli.parser import COMMANDS
from likeness.core import api
from likeness.core.base.errors import explain
from likeness.core.base.library import library_path
from likeness.core.base.settings import config_path, load_settings, save_settings
from support.command import likeness
from support.journeys import LIFE, dataset_with, whatsapp

HEAVY = {"chromadb", "litellm", "onnxruntime", "sentence_transformers", "textual", "tokenizers", "torch"}
RUN_AND_LIST_MODULES = """
import sys
from likeness.cli.main import main
try:
    main()
finally:
    print(*sys.modules, file=sys.stderr)
"""
RUN_WITHOUT_A_NETWORK = """
import os, shlex, sys
def refuse(event, arguments):
    if event in {"socket.connect", "socket.getaddrinfo", "socket.sendto", "socket.gethostbyname"}:
        print(event, arguments, flush=True, file=sys.stderr)
        os._exit(99)
sys.addaudithook(refuse)
from likeness.cli.parser import build_app
for line in sys.argv[1:]:
    build_app('--help')(shlex.split(line), standalone_mode=False)
if os.path.isdir("/proc/self/fd"):  # Native code goes round the hook, but its sockets show here.
    held = {os.path.realpath(f"/proc/self/fd/{n}").rpartition("[")[2][:-1] for n in os.listdir("/proc/self/fd")}
    tables = [f"/proc/self/net/{name}" for name in ("tcp", "tcp6", "udp", "udp6")]
    assert not held & {row.split()[9] for table in tables if os.path.exists(table) for row in open(table)}
"""


@pytest.mark.parametrize("command", ["--help", "list", "stats"])
def test_quick_commands_load_no_heavy_library(tmp_path, command):
    dataset_with(tmp_path)
    done = subprocess.run([sys.executable, "-c", RUN_AND_LIST_MODULES, command], capture_output=True, text=True)
    assert done.returncode == 0
    assert "typer" in done.stderr.split()
    assert HEAVY & set(done.stderr.split()) == set()


def test_every_command_is_listed_under_its_module():
    modules = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    found = {name: set(get_group(import_module(f"{commands.__name__}.{name}").app).commands) for name in modules}
    assert found == {name: set(listed) for name, listed in COMMANDS.items()}


def test_with_cached_models_and_no_language_model_nothing_opens_a_connection(tmp_path):
    dataset_with(tmp_path)
    likeness("ask", "Where does Ada work?")  # Fills the model cache.
    whatsapp(tmp_path / "more.txt", [*LIFE, "Ada: mail ada@example.org"])
    steps = [
        "ingest --source more.txt --build",
        "search greyhound",
        "ask 'Where does Ada live?'",
        "pii decide redact --kind email",
        "kg --stats",
        "lint",
        "export",
        "forget --text Folio --yes",
        "reindex",
    ]
    done = subprocess.run([sys.executable, "-c", RUN_WITHOUT_A_NETWORK, *steps], capture_output=True, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert b"Indexed 12 messages" in done.stdout


@pytest.mark.parametrize("slug", ["../x", "a/b", "a\\b", "", ".hidden", "nul", "trailing.", "x" * 65])
def test_a_slug_cannot_leave_the_library(slug):
    assert "cannot be a slug" in likeness("init", "--slug", slug, "--name", "X", code=1).err
    assert not library_path().exists()


def test_datasets_are_created_listed_renamed_and_deleted():
    assert "likeness init" in likeness("stats", code=1).err
    for slug in ("ada", "ben"):
        likeness("init", "--slug", slug, "--name", slug.title())
    assert "already exists" in likeness("init", "--slug", "ada", "--name", "Other", code=1).err
    assert "ada, ben" in likeness("stats", code=1).err
    likeness("init", "--slug", "cy", code=2)
    likeness("rename", "--slug", "ada", "--name", "Ada Quill")
    assert "--yes" in likeness("delete", "--slug", "ben", code=1).err
    likeness("delete", "--slug", "ben", "--yes")
    assert [row["name"] for row in likeness("list", "--json").json["datasets"]] == ["Ada Quill"]
    assert likeness("init", "--slug", "ada", "--stats", "--json").json["wiki_pages"] == 11


def test_a_dataset_that_has_lost_its_manifest_is_listed_and_can_be_repaired_or_deleted():
    for slug in ("ada", "ben", "cy"):
        likeness("init", "--slug", slug, "--name", slug.title())
    for slug in ("ada", "ben"):
        (library_path() / slug / "dataset.json").unlink()
    rows = likeness("list", "--json").json["datasets"]
    assert ["is missing" in row.get("problem", "") for row in rows] == [True, True, False]
    assert "--yes" in likeness("doctor", "--slug", "ada", "--repair", code=1).err
    assert "consistent" in likeness("doctor", "--slug", "ada", "--repair", "--yes").out
    likeness("delete", "--slug", "ben", "--yes")
    assert [row["name"] for row in likeness("list", "--json").json["datasets"]] == ["Ada", "Cy"]


def test_the_app_needs_a_terminal():
    assert "needs a terminal" in likeness(code=1).err


def test_the_demo_goes_through_the_pipeline_in_a_place_of_its_own():
    summary = likeness("demo", "--no-tui", "--json").json
    assert summary["embedded_messages"] == summary["total_messages"] >= 150
    assert summary["pending_flags"] >= 3
    assert summary["wiki_claims"] >= 50
    assert likeness("list", "--json").json["datasets"] == []
    assert "marzipan" in likeness("wiki", "contradictions", "--slug", "demo").out
    likeness("init", "--slug", "mine", "--name", "Me Myself")
    assert likeness("stats", "--json").json["slug"] == "mine"


def test_terminal_escapes_are_never_printed(tmp_path):
    dataset_with(tmp_path, ["Ada: the walrus \x1b]0;owned\x07 \x9b31m sang"])
    for options in ([], ["--json"]):
        shown = likeness("search", "walrus", *options).out
        assert "sang" in shown
        assert not set(shown) & set("\x1b\x07\x9b")


def test_pipes_are_utf8_whatever_the_code_page(tmp_path):
    said = "I love pierogi from Łódź more than any other food 🥟"
    dataset_with(tmp_path, [f"Ada: {said}", "Ada: I love swimming in the sea at dawn"])
    done = subprocess.run(
        [sys.executable, "-c", "from likeness.cli.main import main; main()", "chat"],
        input="\ufeffŁódź pierogi?\n".encode(),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},  # It has no letter for the second byte of Ł.
    )
    assert done.returncode == 0, done.stderr
    assert said in done.stdout.decode()


def test_an_unexpected_error_repeats_no_text():
    assert "my secret" not in explain(ValueError("my secret"))


def test_flags_beat_the_environment_which_beats_the_file(monkeypatch):
    config_path().write_bytes('# Mine\r\nmodel = "file"\r\ntheme = "nord"\r\n'.encode("utf-16"))
    assert load_settings().model == "file"
    save_settings(model="saved")
    assert "# Mine" in config_path().read_text()
    monkeypatch.setenv("LIKENESS_MODEL", "environment")
    assert [load_settings().model, load_settings(model="flag").model] == ["environment", "flag"]
    assert load_settings().theme == "nord"


@pytest.mark.parametrize(("text", "words"), [("modle = 'x'", "modle"), ("model = ", "not valid TOML")])
def test_a_bad_config_file_is_named(text, words):
    config_path().write_text(text)
    error = likeness("model", "show", code=1).err
    assert words in error
    assert str(config_path()) in error


def test_the_python_interface_goes_from_an_export_to_v1(tmp_path):
    ada = api.create("ada", "Ada")
    assert ada.ingest(whatsapp(tmp_path / "chat.txt", LIFE))["messages"] == len(LIFE)
    assert "greyhound" in ada.search("a new dog", limit=1)[0]["content"]
    assert ada.build_wiki()["added"] == len(ada.claims()) > 0
    assert ada.export(output=tmp_path / "out")["version"] == "v1"
    assert api.slugs() == ["ada"]
    assert api.load().stats() == likeness("stats", "--json").json
    with pytest.raises(api.LikenessError, match="no dataset nobody"):
        api.load("nobody")
