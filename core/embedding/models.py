"""Find a model's files: in a folder, in the Hugging Face cache, or failing those on the hub."""

import logging
import os
import time
from collections.abc import Callable
from concurrent.futures import wait
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from likeness.core.base.background import in_background
from likeness.core.base.errors import LikenessError
from likeness.core.base.progress import Progress, Work

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ONNX_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
ENTAILMENT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
MATCHING_MODEL = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
REVISIONS = {
    DEFAULT_MODEL: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MULTILINGUAL_MODEL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ONNX_REPOSITORY: "751bff37182d3f1213fa05d7196b954e230abad9",
    ENTAILMENT_MODEL: "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    MATCHING_MODEL: "1427fd652930e4ba29e8149678df786c240d8825",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
}
"""Stored vectors, the selector's weights and every threshold rest on these. A user's own model follows `main`."""
RETRY_AFTER_SECONDS = 60
Loaded = TypeVar("Loaded")

_failed_at: dict[str, float] = {}


class ModelUnavailable(LikenessError):
    """The model is not on this machine and cannot be downloaded, or it does not load."""

    def __init__(self, name: str) -> None:
        super().__init__(f"The model {name} cannot be downloaded or loaded.", hint="Check its name and the connection.")


class TorchMissing(ModelUnavailable):
    def __init__(self, name: str) -> None:
        hint = "It has no build for Intel Macs or macOS 13; elsewhere, install sentence-transformers."
        LikenessError.__init__(self, f"The model {name} needs PyTorch, which is not installed.", hint=hint)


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

    revision = REVISIONS.get(repository)
    if isinstance(cached := try_to_load_from_cache(repository, name, revision=revision), str):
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
        return Progress("Downloading a model", int(done) // 1000, int(total) // 1000 or None, "kB")

    download = partial(hf_hub_download, repository, name, revision=revision, tqdm_class=Counter)
    return Path((yield from _fetch(repository, download, progress)))


def torch_model(kind: str, name: str, device: str) -> Work[Any]:
    """Load a class of sentence-transformers, from the cache if the model is there."""
    yield Progress(f"Loading {name}")
    _quieten_libraries()
    try:
        import sentence_transformers
        from transformers.utils import logging as transformers_logging
    except (ImportError, OSError) as error:  # On Windows, a missing DLL is the latter.
        raise TorchMissing(name) from error

    transformers_logging.disable_progress_bar()
    transformers_logging.set_verbosity_error()
    chosen = None if device == "auto" else device
    load = partial(getattr(sentence_transformers, kind), name, device=chosen, revision=REVISIONS.get(name))
    try:
        return load(local_files_only=True)
    except Exception:
        pass  # Not cached, or only in part.
    return (yield from _fetch(name, load, lambda: Progress(f"Downloading {name}")))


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
