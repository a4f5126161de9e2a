"""What the code declares to other programs, as lines of text. More lines never break a caller; fewer do."""

import ast
import dataclasses
import inspect
import re
import tomllib
from importlib import import_module
from pathlib import Path
from typing import Literal, get_args, get_origin

import typer.main

import likeness.core
from likeness.cli.parser import build_app
from likeness.core import api
from likeness.core.base.settings import Settings
from likeness.core.readers import protocol
from likeness.tui.key_table import bindings
from support.command import likeness as run

ROOT = Path(likeness.core.__file__).resolve().parents[1]
VARIABLE = re.compile(
    r"(LIKENESS|OPENPERSONA|OLLAMA|XDG)_[A-Z_]+|\w*WIKI_PATH|[A-Z]+_(API_BASE|BASE_URL)|HF_HOME|VISUAL|EDITOR"
)


def python():
    for name in api.__all__:
        yield from _member(f"api.{name}", getattr(api, name))
    error = api.NeedsConsent("Why.", hint="What next.")
    yield f"api.NeedsConsent is a LikenessError: {isinstance(error, api.LikenessError)}, {error.message} {error.hint}"
    for name, value in vars(protocol).items():
        if name.isupper():
            yield f"protocol.{name} = {value!r}"
        elif name in ("ExportFile", "ReadOptions") or getattr(value, "__module__", "") == protocol.__name__:
            yield from _member(f"protocol.{name}", value)
    yield from (f"protocol.Family takes {family}" for family in get_args(protocol.Family))
    yield from (f"protocol.Item takes {kind.__name__}" for kind in get_args(protocol.Item))


def readers():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    yield from (f"program {name}" for name in project["scripts"])
    for group, entries in project["entry-points"].items():
        for name, target in entries.items():
            module, attribute = target.split(":")
            reader = getattr(import_module(module), attribute)
            yield f"{group}: {name} reads as {reader.name}, of the family {reader.family}"


def commands(command=None, name="likeness"):
    command = command or typer.main.get_command(build_app("--help"))
    yield f"{name} requires {sorted(p.opts[0] for p in command.params if p.required and _is_option(p))}"
    arguments = [parameter for parameter in command.params if not _is_option(parameter)]
    yield from (
        f"{name} runs with {n} arguments" for n in range(sum(p.required for p in arguments), len(arguments) + 1)
    )
    for parameter in command.params:
        is_option = _is_option(parameter)
        for spelling in [*parameter.opts, *parameter.secondary_opts] if is_option else [arguments.index(parameter)]:
            about = f"{name} {spelling}" if is_option else f"{name} argument {spelling}"
            yield f"{about} is a switch" if is_option and parameter.is_flag else f"{about} has a value"
            if parameter.multiple or parameter.nargs == -1:
                yield f"{about} may be repeated"
            if parameter.default:
                yield f"{about} defaults to {getattr(parameter.default, 'value', parameter.default)}"
            yield from (f"{about} takes {choice}" for choice in _choices(parameter.type_descriptor.annotation))
    for own, subcommand in getattr(command, "commands", {}).items():
        yield from commands(subcommand, f"{name} {own}")


def settings():
    for name, field in Settings.model_fields.items():
        yield f"{name} defaults to {field.default!r}"
        yield from (f"{name} takes {choice}" for choice in _choices(field.annotation))


def variables():
    """Those that the code names. The settings' own are tried in `observed`."""
    for path in (path for folder in ("core", "cli", "tui") for path in (ROOT / folder).rglob("*.py")):
        if VARIABLE.search(text := path.read_text(encoding="utf-8")):
            strings = (node.value for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Constant))
            yield from (string for string in strings if isinstance(string, str) and VARIABLE.fullmatch(string))


def keys():
    return bindings()


def names(relations, halls):
    yield from (f"relation {name}" for name in relations)
    yield from (f"hall {name}" for name in halls)
    rules = run("lint", "--rules", "--json").json
    yield from (f"lint {rule['type']}: {rule['severity']}" for rule in rules["rules"])


def declare(relations, halls):
    parts = {part.__name__: set(part()) for part in (python, readers, commands, settings, variables, keys)}
    return parts | {"names": set(names(relations, halls))}


def _member(name, value):
    yield name
    if inspect.isfunction(value):
        yield from _signature(name, value)
    elif inspect.isclass(value) and not issubclass(value, Exception):
        fields = [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
        if value.__module__ == protocol.__name__:  # The others are handed to a caller, who never makes one.
            yield from _signature(name, value)
        for own in (own for own in (*fields, *vars(value)) if not own.startswith("_")):
            yield from _member(f"{name}.{own}", getattr(value, own, None))


def _signature(name, function):
    parameters = inspect.signature(function).parameters.values()
    yield f"{name} requires {[p.name for p in parameters if p.default is p.empty]}"
    for place, parameter in enumerate(parameters):
        where = "by name" if parameter.kind is parameter.KEYWORD_ONLY else f"at {place}"
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        yield f"{name}({parameter.name}{default}) {where}"


def _is_option(parameter):
    return parameter.param_type_name == "option"


def _choices(annotation):
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    if members := getattr(annotation, "__members__", None):
        return [member.value for member in members.values()]
    return [choice for part in get_args(annotation) for choice in _choices(part)]
