"""Settings: flags first, then the environment, then a TOML file."""

import os
import tomllib
from pathlib import Path
from typing import Any, Literal

from platformdirs import user_config_path
from pydantic import BaseModel, Field, ValidationError

from likeness.core.base.errors import BadInput
from likeness.core.base.files import first_problem, write_text

NO_MODEL = "none"


class Settings(BaseModel, frozen=True, extra="forbid", protected_namespaces=()):
    """Each field is also read from `LIKENESS_<FIELD>`, the two tables aside."""

    model: str = NO_MODEL
    api_base: str | None = None
    model_size: Literal["auto", "small", "large"] = "auto"
    context_tokens: int | None = Field(None, gt=0)
    parallel_calls: int | None = Field(None, ge=1, le=64)
    timeout_seconds: float = Field(180, gt=0)
    model_options: dict[str, str | int | float | bool] = {}
    embedding_model: str = "all-MiniLM-L6-v2"
    embedding_device: str = "auto"
    rerank_model: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    chroma_url: str | None = None
    theme: str | None = None
    keys: dict[str, str] = {}

    @property
    def has_model(self) -> bool:
        return self.model.strip().lower() not in {"", NO_MODEL}


def config_path() -> Path:
    chosen = os.environ.get("LIKENESS_CONFIG")
    return Path(chosen).expanduser() if chosen else user_config_path("likeness", appauthor=False) / "config.toml"


def load_settings(**flags: object) -> Settings:
    """A flag that is None was not given."""
    environment = {
        name: value
        for name in Settings.model_fields.keys() - {"model_options", "keys"}
        if (value := os.environ.get(f"LIKENESS_{name.upper()}"))
    }
    return _validated(_read_config() | environment | {name: v for name, v in flags.items() if v is not None})


def save_settings(**changes: object) -> None:
    """Change the file and keep its comments. None removes a setting."""
    import tomlkit

    _validated({name: value for name, value in (_read_config() | changes).items() if value is not None})
    document = tomlkit.parse(_config_text())
    for name, value in changes.items():
        if value is None:
            document.pop(name, None)
        else:
            document[name] = value
    write_text(config_path(), tomlkit.dumps(document))


def _config_text() -> str:
    from likeness.core.base.decoding import decode

    try:
        return decode(config_path().read_bytes())
    except FileNotFoundError:
        return ""


def _read_config() -> dict[str, Any]:
    try:
        return tomllib.loads(_config_text())
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{config_path()} is not valid TOML: {error}.", hint="Mend or delete it.") from None


def _validated(values: dict[str, Any]) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise BadInput(
            f"A setting is wrong ({first_problem(error)}).",
            hint=f"Check {config_path()} and the LIKENESS_ variables.",
        ) from None
