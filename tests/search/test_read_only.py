import json
import shutil
import subprocess
import sys

import pytest

from likeness.core.base.library import library_path
from support.command import likeness
from support.journeys import dataset_with, ingest, whatsapp

AS_A_READER = """
import ctypes, os, sys
if os.getuid() == 0:  # Root may write anywhere, until it gives up its capabilities.
    header, none = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    assert ctypes.CDLL(None).capset(header, none) == 0
from likeness.cli.main import main
from likeness.core.base.library import open_dataset
assert open_dataset("copy").is_read_only
for arguments in (["search", "dog"], ["search", "oboe"], ["doctor"]):
    sys.argv = ["likeness", *arguments, "--slug", "copy", "--json"]
    try:
        main()
    except SystemExit as stop:
        assert not stop.code, arguments
    print("\\0")
assert "chromadb" not in sys.modules
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such mode for a folder.")
def test_a_read_only_copy_is_searched_by_meaning_and_its_backlog_by_keyword(tmp_path):
    dataset = dataset_with(tmp_path)
    likeness("embed")
    ingest(whatsapp(tmp_path / "later.txt", ["Ada: I have taken up the oboe"], "2025-01-20T10:00"))
    copy = shutil.copytree(dataset.path, library_path() / "copy")
    for path in (copy, *copy.rglob("*")):
        path.chmod(0o500 if path.is_dir() else 0o400)
    done = subprocess.run([sys.executable, "-c", AS_A_READER], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    dog, oboe, doctor = map(json.loads, done.stdout.split("\0")[:3])
    assert "greyhound" in dog["results"][0]["content"]
    assert "oboe" in oboe["results"][0]["content"]
    assert doctor["consistent"]
