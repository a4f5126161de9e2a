"""Which model this machine has the memory for, and the commands that get it."""

import os
import sys
from dataclasses import dataclass
from shutil import which

MEMORY_SHARE = 2 / 3
"""For a model's weights. Its context, Likeness and the system need the rest."""
SERVE = "ollama serve"
INSTALL = "curl -fsSL https://ollama.com/install.sh | sh"
INSTALL_ON_WINDOWS = 'powershell -Command "irm https://ollama.com/install.ps1 | iex"'


@dataclass(frozen=True, slots=True)
class Download:
    """A model in Ollama's library."""

    name: str
    billions: float
    gigabytes: float


DOWNLOADS = (
    Download("qwen3:8b", 8, 5.2),
    Download("qwen3.5:9b", 9, 6.6),
    Download("gpt-oss:20b", 20, 14),
    Download("qwen3.5:35b-a3b", 35, 24),
)
"""The larger two use a few of their parameters for each word, and so are bearable without a graphics card."""


def memory_bytes() -> int | None:
    """None if the system does not tell. A graphics card's own memory is not counted."""
    if sys.platform == "win32":
        import ctypes

        kilobytes = ctypes.c_ulonglong()
        ctypes.windll.kernel32.GetPhysicallyInstalledSystemMemory(ctypes.byref(kilobytes))
        return kilobytes.value * 1024 or None
    try:
        return max(0, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")) or None
    except (ValueError, OSError):
        return None


def fits(size_bytes: float, memory: int) -> bool:
    return size_bytes <= MEMORY_SHARE * memory


def download_for(memory: int | None) -> Download | None:
    """The largest that fits; the smallest if the memory is unknown."""
    if memory is None:
        return DOWNLOADS[0]
    return next((model for model in reversed(DOWNLOADS) if fits(model.gigabytes * 1e9, memory)), None)


def commands_for(model: Download, *, has_running_ollama: bool) -> list[str]:
    pull = f"ollama pull {model.name}"
    if has_running_ollama:
        return [pull]
    if which("ollama"):
        return [SERVE, pull]
    return [INSTALL_ON_WINDOWS if sys.platform == "win32" else INSTALL, pull]
