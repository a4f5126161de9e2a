"""Install Likeness into `.venv` if it is not there yet, and run it. Needs nothing but Python.

python run.py demo      any other `likeness` command works too, and none opens the app
python run.py test      further arguments go to pytest
python run.py check     ruff, mypy and import-linter
python run.py lock      renew `locks/`; --check only proves them, and other arguments go to uv

The syntax is that of Python 3.6, so that an old Python gets as far as being told so.
"""

import hashlib
import os
import platform
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
LOCKS = ROOT / "locks"
TORCH_FOR_CPUS = "https://download.pytorch.org/whl/cpu"
# Reordered by their number of tests, the slowest files would come last, and leave the other cores idle.
SHARING = ("--dist=loadfile", "--no-loadscope-reorder")
CHECKS = (("ruff", "check"), ("ruff", "format", "--check"), ("mypy",), ("lint-imports",))
PYTHONS = ((3, 11), (3, 12), (3, 13), (3, 14))
FAILED = "The installation failed. Check the messages above and your connection, then run this again."


class Machine(NamedTuple):
    """`version` is that of macOS, or of glibc on Linux."""

    system: str
    processor: str
    version: "tuple[int, ...]"
    python: "tuple[int, int]"

    @property
    def is_older_mac(self) -> bool:
        """It has no wheel of torch, and none of the newer onnxruntime."""
        return self.system == "darwin" and (self.processor != "arm64" or self.version < (14,))

    def refusal(self) -> str:
        """Why the locks cannot be installed here, or nothing."""
        pythons = PYTHONS[:-1] if self.is_older_mac else PYTHONS
        if self.system == "darwin" and self.version < (13,):
            return "Likeness needs macOS 13 or later."
        if self.system == "win32" and self.processor != "amd64":
            return "On Windows, Likeness needs the x64 build of Python, which also runs on ARM."
        if self.system == "linux" and (self.processor not in ("x86_64", "aarch64") or self.version < (2, 28)):
            return "On Linux, Likeness needs a 64-bit Intel, AMD or ARM processor, and glibc 2.28 or later."
        if self.system not in ("darwin", "win32", "linux"):
            return "Likeness runs on Linux, macOS and Windows only."
        if self.python not in pythons:
            oldest, newest, found = (".".join(map(str, python)) for python in (pythons[0], pythons[-1], self.python))
            return f"On this machine Likeness needs Python {oldest} to {newest}, and this is {found}."
        return ""

    def locks(self, *, develops: bool) -> "list[str]":
        return ["base"] + ["torch"] * (not self.is_older_mac) + ["dev"] * develops


def this_machine() -> Machine:
    processor, version = platform.machine() if sys.maxsize > 2**32 else "32-bit", ()
    if sys.platform == "darwin":
        version = (int(platform.release().split(".")[0]) - 9,)  # Some builds of Python call every macOS 10.16.
    elif sys.platform == "win32":
        processor = sysconfig.get_platform().partition("-")[2]  # The build's, which may be emulated.
    elif platform.libc_ver()[0] == "glibc":
        version = tuple(map(int, re.findall(r"\d+", platform.libc_ver()[1])))
    return Machine(sys.platform, processor, version, sys.version_info[:2])


def call(program: str, *arguments: str, folder: "Path | None" = ROOT, silent: bool = False) -> int:
    """The exit code as a shell gives it: above 128 after a signal."""
    errors = subprocess.DEVNULL if silent else None
    with subprocess.Popen([str(PROGRAMS / program), *arguments], cwd=folder, stderr=errors) as process:
        while process.returncode is None:
            try:  # noqa: SIM105
                process.wait()
            except KeyboardInterrupt:
                pass  # The program has it too, and must be left to stop in good order.
    return process.returncode if process.returncode >= 0 else 128 - process.returncode


def pip_install(*arguments: str, silent: bool = False) -> bool:
    options = ["--quiet", "--disable-pip-version-check", "--no-deps", "--no-compile"]
    return call("python", "-m", "pip", "install", *options, *arguments, silent=silent) == 0


def install_lock(name: str) -> bool:
    lock = LOCKS / f"{name}.txt"
    if name == "torch" and sys.platform == "linux":
        # There the usual build brings several GB of CUDA libraries, which the lock leaves out.
        torch = re.findall(r"(?m)^torch==\S+", lock.read_text(encoding="utf-8"))[0]
        if not (pip_install("--no-index", torch, silent=True) or pip_install("--index-url", TORCH_FOR_CPUS, torch)):
            return False
    if not pip_install("--require-hashes", "--only-binary=:all:", "--requirement", str(lock)):
        return False
    return name != "base" or pip_install("--no-build-isolation", "--editable", ".")


def install(locks: "list[str]") -> None:
    stamps = {name: ENVIRONMENT / f"installed-{name}-{fingerprint(name)}" for name in locks}
    missing = [name for name in locks if not stamps[name].exists()]
    if missing:
        what = "the development tools" if missing == ["dev"] else "Likeness"
        print(f"Installing {what} into .venv. This takes a few minutes, once.", file=sys.stderr)
    if "base" in missing:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    for name in missing:
        for earlier in ENVIRONMENT.glob(f"installed-{name}-*"):
            earlier.unlink()
        if not install_lock(name):
            sys.exit(FAILED)
        stamps[name].touch()
    if missing and "dev" not in locks:
        # For a quick first start. pip would take twice as long: it uses one core, and compiles libraries' tests too.
        folders = [ENVIRONMENT.name, "core", "cli", "tui"]
        call("python", "-m", "compileall", "-qq", "-j0", "-x", r"[/\\]tests[/\\]", *folders, silent=True)


def fingerprint(lock: str) -> str:
    paths = [LOCKS / f"{lock}.txt"] + [ROOT / "pyproject.toml"] * (lock == "base")
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:16]


def main(arguments: "list[str]") -> int:
    machine, (command, *rest) = this_machine(), arguments or [""]
    if machine.refusal():
        sys.exit(machine.refusal())
    if platform.python_implementation() != "CPython" or sysconfig.get_config_var("Py_GIL_DISABLED"):
        sys.exit("Likeness needs the standard build of Python, not PyPy or a free-threaded one.")
    install(machine.locks(develops=command in ("test", "check", "lock")))
    if command == "test":
        workers = min(4, (os.cpu_count() or 1) + 1)  # The app's tests often wait, which leaves room for one more.
        return call("pytest", f"--numprocesses={workers}", *SHARING, *rest)
    if command == "check":
        return max(call(*check) for check in CHECKS)
    if command == "lock":
        return call("python", "-m", "locks.locking", *rest)
    return call("likeness", *arguments, folder=None)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
