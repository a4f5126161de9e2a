import os
import re
import runpy
import signal
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LINUX = ("linux", "x86_64", (2, 36))


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The names of run.py, with an environment of its own. `installed` lists the locks in place of installing them."""
    names = runpy.run_path(str(ROOT / "run.py"))["main"].__globals__
    names |= {"ENVIRONMENT": tmp_path, "PROGRAMS": Path(sys.executable).parent, "installed": []}
    names["install_lock"] = lambda name: not names["installed"].append(name)
    monkeypatch.setattr("venv.create", lambda *_, **__: None)
    return names


def on(run, *machine):
    run["this_machine"] = lambda: run["Machine"](*machine)


@pytest.mark.parametrize(
    ("machine", "sentence"),
    [
        ((*LINUX, (3, 10)), "needs Python 3.11 to 3.14, and this is 3.10"),
        ((*LINUX, (3, 15)), "needs Python 3.11 to 3.14, and this is 3.15"),
        (("darwin", "x86_64", (15,), (3, 14)), "needs Python 3.11 to 3.13"),
        (("darwin", "arm64", (13,), (3, 14)), "needs Python 3.11 to 3.13"),
        (("darwin", "arm64", (12,), (3, 12)), "macOS 13 or later"),
        (("win32", "arm64", (), (3, 12)), "x64 build of Python"),
        (("linux", "x86_64", (), (3, 12)), "glibc 2.28"),
        (("linux", "armv7l", (2, 36), (3, 12)), "64-bit"),
        (("freebsd14", "amd64", (), (3, 12)), "Linux, macOS and Windows"),
    ],
)
def test_an_unsupported_machine_gets_one_sentence_and_nothing_is_installed(run, tmp_path, machine, sentence):
    on(run, *machine)
    with pytest.raises(SystemExit, match=sentence) as stop:
        run["main"](["demo"])
    assert ". " not in str(stop.value)
    assert not run["installed"]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("machine", "for_users"),
    [
        ((*LINUX, (3, 14)), ["base", "torch"]),
        (("win32", "amd64", (), (3, 11)), ["base", "torch"]),
        (("darwin", "arm64", (14,), (3, 14)), ["base", "torch"]),
        (("darwin", "arm64", (13,), (3, 13)), ["base"]),
        (("darwin", "x86_64", (15,), (3, 11)), ["base"]),
    ],
)
def test_only_tests_and_checks_add_the_development_tools_and_nothing_is_installed_twice(run, machine, for_users):
    on(run, *machine)
    run["call"] = lambda *_, **__: 0
    run["main"](["demo"])
    assert run["installed"] == for_users
    for command in ("check", "test", "demo"):
        run["main"]([command])
    assert run["installed"] == [*for_users, "dev"]


def test_a_failed_installation_is_tried_again(run):
    run["call"], succeeds, run["install_lock"] = lambda *_, **__: 0, run["install_lock"], lambda name: False
    with pytest.raises(SystemExit, match="installation failed"):
        run["main"]([])
    run["install_lock"] = succeeds
    run["main"]([])
    assert "base" in run["installed"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signals")
def test_a_check_that_is_killed_fails(run):
    run["install"] = lambda locks: None
    run["CHECKS"] = [("python", "-c", code) for code in ("pass", "import os; os.kill(os.getpid(), 9)", "pass")]
    assert run["main"](["check"]) == 128 + signal.SIGKILL


@pytest.mark.parametrize("name", ["base", "torch", "dev"])
def test_a_lock_holds_pins_with_hashes_and_nothing_else(name):
    pin = r"[\w.-]+==[\w.]+( ; [\w '.=!<>()]+)?( \\\n    --hash=sha256:[0-9a-f]{64})+\n"
    assert re.fullmatch(rf"#.*\n({pin})+", (ROOT / "locks" / f"{name}.txt").read_text(encoding="utf-8"))
