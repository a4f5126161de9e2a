"""Find a model's files: in a folder, in the Hugging Face cache, or failing those on the hub."""

import logging
import os
import time
from collections.abc import Callable
from concurrent.futures import wait
from pathlib import Path
from typing import Any, TypeVar

from likeness.core.base.background import in_background
from likeness.core.base.errors import LikenessError
from likeness.core.base.progress import Progress, Work

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RETRY_AFTER_SECONDS = 60
Loaded = TypeVar("Loaded")

_failed_at: dict[str, float] = {}


class ModelUnavailable(LikenessError):
    """The model is not on this machine and cannot be downloaded, or it does not load."""

    def __init__(self, name: str) -> None:
        super().__init__(f"The model {name} cannot be downloaded or loaded.", hint="Check its name and the connection.")


def full_name(model: str) -> str:
    """As sentence-transformers reads a name: a folder, or a repository whose owner may be left out."""
    folder = Path(model).expanduser()
    if os.path.isdir(folder):
        return str(folder.absolute())
    return model if "/" in model else f"sentence-transformers/{model}"


def model_file(repository: str, name: str) -> Work[Path]:
    """A file that is cached opens no connection."""
    _quieten_libraries()
    from huggingface_hub import try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(repository, name), str):
        return Path(cached)
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    bars: list[Any] = []

    class Counter(tqdm):  # type: ignore[type-arg]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            options["disable"] = True
            super().__init__(*arguments, **options)
            bars.append(self)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0

    def progress() -> Progress:
        done, total = (bars[-1].n, bars[-1].total or 0) if bars else (0, 0)
        return Progress("Downloading the embedding model", int(done) // 1000, int(total) // 1000 or None, "kB")

    return Path(
        (yield from _fetch(repository, lambda: hf_hub_download(repository, name, tqdm_class=Counter), progress))
    )


def torch_model(kind: str, name: str, device: str) -> Work[Any]:
    """Load a class of sentence-transformers, from the cache if the model is there."""
    yield Progress(f"Loading {name}")
    _quieten_libraries()
    import sentence_transformers
    from transformers.utils import logging as transformers_logging

    transformers_logging.disable_progress_bar()
    transformers_logging.set_verbosity_error()
    load, chosen = getattr(sentence_transformers, kind), None if device == "auto" else device
    try:
        return load(name, device=chosen, local_files_only=True)
    except Exception:
        pass  # Not cached, or only in part.
    return (yield from _fetch(name, lambda: load(name, device=chosen), lambda: Progress(f"Downloading {name}")))


def _fetch(name: str, download: Callable[[], Loaded], progress: Callable[[], Progress]) -> Work[Loaded]:
    if name in _failed_at and time.monotonic() - _failed_at[name] < RETRY_AFTER_SECONDS:
        raise ModelUnavailable(name)
    future = in_background(download)
    yield progress()
    while not wait([future], timeout=0.1).done:
        yield progress()
    yield progress()
    try:
        return future.result()
    except Exception as error:  # The hub, httpx and torch share no base class.
        _failed_at[name] = time.monotonic()
        raise ModelUnavailable(name) from error


def _quieten_libraries() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    logging.getLogger("sentence_transformers").setLevel(logging.ERROR)
