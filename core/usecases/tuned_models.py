"""Find the models that were tuned on a dataset's exports, and talk to one."""

from collections.abc import Sequence
from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput, Damaged, NotFound
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.export import history
from likeness.core.export.formats import TUNING
from likeness.core.llm.discovery import addresses, find_servers
from likeness.core.llm.model import Budget, Model
from likeness.core.persona.tuned import Tuned, TunedChat, model_name
from likeness.core.usecases.export_versions import check_versions, list_versions
from likeness.core.usecases.opening import prepare
from likeness.core.usecases.persona_chat import ChatSession, open_persona

__all__ = ["Tuned", "find_tuned", "open_tuned", "open_tuned_chat"]

UNLIMITED = Budget()


def find_tuned(dataset: Dataset, settings: Settings) -> Work[list[Tuned]]:
    """Those that a running server has under the name that their README gave. Oldest first, and at least one."""
    yield from _catch_up(dataset)
    rows = [row for row in list_versions(dataset) if row.format == TUNING and row.state != "exposed"]
    if not (folders := [row.path for row in rows if row.path]):
        raise NotFound("There is no export to tune a model on.", hint=f"Make one in the format `{TUNING}`.")
    yield Progress("Looking for tuned models")
    served = _served(settings)
    if found := [(folder.name, served[name]) for folder in folders if (name := model_name(folder)) in served]:
        return [Tuned(_folder(dataset, version), _model(settings, *place)) for version, place in found]
    raise _not_served(folders[-1])


def open_tuned(
    dataset: Dataset, settings: Settings, wanted: Sequence[str], api_base: str | None = None, budget: Budget = UNLIMITED
) -> Work[list[Tuned]]:
    """Each is `VERSION`, whose model is looked for, or `VERSION=MODEL`, whose model is at `api_base`."""
    yield from _catch_up(dataset)
    names = dict(choice.partition("=")[::2] for choice in wanted)
    if len(names) < len(wanted):
        raise BadInput("A version is given twice.", hint="Give --tuned once for each.")
    folders = {version: _folder(dataset, version) for version in names}
    served, opened = {} if all(names.values()) else _served(settings), []
    for version, folder in folders.items():
        if not (place := (names[version], api_base) if names[version] else served.get(model_name(folder))):
            raise _not_served(folder)
        opened.append(Tuned(folder, _model(settings, *place, budget)))
    return opened


def open_tuned_chat(dataset: Dataset, settings: Settings, tuned: Tuned) -> Work[ChatSession]:
    return ChatSession(TunedChat((yield from open_persona(dataset, settings)), tuned))


def _catch_up(dataset: Dataset) -> Work[None]:
    yield from prepare(dataset)
    yield from check_versions(dataset)


def _folder(dataset: Dataset, version: str) -> Path:
    folder = history.export_folder(dataset, version)
    row = next(row for row in reversed(list_versions(dataset)) if row.version == version)
    if row.format != TUNING:
        raise BadInput(f"The export {version} is not for tuning.", hint=f"Run `likeness export --format {TUNING}`.")
    if row.state == "exposed":
        raise BadInput(
            f"The export {version} holds text that has been hidden since, and so may its model.",
            hint=f"Remove the model with `ollama rm {model_name(folder)}`, and train on a new export.",
        )
    if faults := history.verify_export(dataset, version).faults:
        raise Damaged(f"The export {version} is damaged: {faults[0]}.", hint="Make a new one.")
    return folder


def _served(settings: Settings) -> dict[str, tuple[str, str | None]]:
    """By its name on its server: each model's name in the settings, and that server."""
    return {
        model.name.partition("/")[2].lower(): (model.name, server.api_base)
        for server in reversed(find_servers(addresses(settings)))
        for model in server.models
    }


def _model(settings: Settings, name: str, api_base: str | None, budget: Budget = UNLIMITED) -> Model:
    """With no cache, since training again puts a new model under the same name. What was set for another is dropped."""
    own = {"model": name, "api_base": api_base, "model_size": "small", "context_tokens": None}
    return Model(settings.model_copy(update={**own, "model_options": {}}), None, budget)


def _not_served(folder: Path) -> NotFound:
    return NotFound(
        f"No running server has the model of {folder.name}, {model_name(folder)}.",
        hint="Train it and put it in Ollama, as the export's README.md shows. If you have, start Ollama.",
    )
