"""However a system spells a name, it is the same name."""

import json
import os
import subprocess
import sys
import unicodedata

import pytest

from support.command import likeness
from support.reading import read, save, zipped

CHAT = "13/03/24, 10:00 - Zoë Müller: hi\n14/03/24, 10:01 - Dan Roy: ok\n"


def decomposed(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize(
    "files",
    [
        {"WhatsApp Chat with Zoë.TXT": CHAT},
        {decomposed("WhatsApp Chat with Zoë.Txt"): CHAT},
        {"in/WhatsApp Chat - Zoë.ZIP": zipped({"_chat.TXT": CHAT})},
        {"Zoë.MD": "A note."},
    ],
)
def test_no_extension_stays_in_a_title(tmp_path, files):
    assert {message.metadata["title"] for message in read(save(tmp_path, files), "Dan")} == {"Zoë"}


@pytest.mark.parametrize("packed", [False, True])
def test_decomposed_accents_in_a_name_change_nothing(tmp_path, packed):
    def messages(name, spell):
        files = {
            spell("Été/Zoë.csv"): "speaker,text\nDan,hi\nZoë,ok\n",
            spell("Été/.obsidian/templates.json"): {"folder": "Modèles"},
            spell("Été/Modèles/Jour.md"): "Not written by anyone.",
            spell("Été/Café.md"): "A note.",
        }
        return read(save(tmp_path / name / "in", {"a.zip": zipped(files)} if packed else files), "Dan")

    assert messages("composed", str) == messages("decomposed", decomposed)
    assert len(messages("composed", str)) == 3


def test_arguments_are_composed_and_a_path_stays_as_the_disk_has_it(tmp_path):
    path = save(tmp_path, {decomposed("Zoë.txt"): CHAT})
    likeness("init", "--slug", decomposed("zoë"), "--name", "Dan")
    likeness("ingest", "--slug", "zoë", f"--source={path}", "--no-embed")
    likeness("source", "persona", "zoe", "--persona-name", decomposed("Zoë Müller"))


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere names are always Unicode.")
def test_an_ascii_locale_finds_an_accented_name_and_path(tmp_path):
    path = save(tmp_path, {"WhatsApp Chat with Zoë.txt": CHAT})
    program = [sys.executable, "-c", "from likeness.cli.main import main; main()"]
    variables = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run([*program, "parse", path, "--persona-name", "Zoë"], env=variables, capture_output=True)
    first = json.loads(done.stdout.splitlines()[0])
    assert (first["role"], first["metadata"]["title"]) == ("assistant", "Zoë")
