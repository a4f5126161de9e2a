"""Private, atomic file writes, and validated reads."""

import errno
import hashlib
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO, TypeVar

from pydantic import BaseModel, ValidationError

from likeness.core.base.errors import Damaged

Model = TypeVar("Model", bound=BaseModel)
PARTIAL_SUFFIX = ".partial"
NO_ROOM = (errno.EFBIG, errno.ENOSPC, errno.EDQUOT)


def now() -> str:
    """The bookkeeping time: ISO 8601 in UTC."""
    return datetime.now(UTC).isoformat(timespec="microseconds")


def make_private_folder(path: Path) -> Path:
    """Like `mkdir -p`, except that the parents it creates are private too."""
    if not path.is_dir():
        make_private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
    return path


def open_private(path: str, flags: int) -> int:
    """An `opener` for `open` that creates files for their owner alone."""
    return os.open(path, flags, 0o600)


@contextmanager
def naming_on_failure(path: Path) -> Iterator[None]:
    """A write that runs out of room does not say where."""
    try:
        yield
    except OSError as error:
        if error.errno in NO_ROOM and not error.filename:
            error.filename = str(path)
        raise


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file that appears whole or not at all."""
    partial = make_private_folder(path.parent) / f".{secrets.token_hex(6)}{PARTIAL_SUFFIX}"
    try:
        with naming_on_failure(path):
            with open(partial, "xb", opener=open_private) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_json(path: Path, value: object) -> None:
    write_bytes(path, as_json_bytes(value))


def as_json_bytes(value: object) -> bytes:
    if isinstance(value, BaseModel):
        value = value.model_dump(mode="json", by_alias=True)
    return (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode()


def read_json(path: Path, model: type[Model]) -> Model:
    """Read a stored file. One that is missing gives the model's defaults, if it has them all."""
    try:
        data = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    except FileNotFoundError:
        data = b"{}"
    try:
        return model.model_validate_json(data)
    except ValidationError as error:
        raise Damaged(
            f"{path} cannot be read: {first_problem(error)}.", hint="Mend it or restore it from a backup."
        ) from None


def read_json_or_none(path: Path, model: type[Model]) -> Model | None:
    """For a file whose damage the caller can get round."""
    try:
        return read_json(path, model)
    except Damaged:
        return None


def first_problem(error: ValidationError) -> str:
    """Name what is wrong without quoting the value, which pydantic's own message would."""
    problem = error.errors(include_input=False, include_url=False)[0]
    place = ".".join(map(str, problem["loc"]))
    return f"{place}: {problem['msg']}" if place else problem["msg"]


def file_digest(path: Path) -> str:
    """The file's SHA-256, in hex."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
